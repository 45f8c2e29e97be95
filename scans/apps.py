from importlib import import_module

from django.apps import AppConfig


class ScansConfig(AppConfig):
    name = "scans"

    def ready(self) -> None:
        import_module("scans.bulk")  # Registers the `any` lookup.
