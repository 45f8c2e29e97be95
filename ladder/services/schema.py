"""Comparing the migrations that a database or a backup has had with those that this Ladder knows."""

from collections.abc import Iterable

from django.db.migrations.loader import MigrationLoader

from sources.errors import Refusal


def refuse_newer(what: str, applied: Iterable[tuple[str, str]], loader: MigrationLoader) -> None:
    """Old code on new tables would write rows that lack what the new code relies on."""
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    unknown = set(applied) - loader.disk_migrations.keys() - squashed
    if newer := sorted(f"{app}.{name}" for app, name in unknown if app in loader.migrated_apps):
        raise Refusal(
            f"{what} is from a newer Ladder, which added migration {newer[0]}."
            " Install that version, or restore an older backup."
        )
