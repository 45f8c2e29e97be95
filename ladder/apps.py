from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


def create_roles(**signal: Any) -> None:
    from ladder.accounts import ROLES, role_group

    for role in ROLES:
        role_group(role)


class LadderConfig(AppConfig):
    name = "ladder"

    def ready(self) -> None:
        # This app is installed after Ladder's others, so their permissions exist by then.
        post_migrate.connect(create_roles, sender=self)
