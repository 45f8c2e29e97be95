"""Moving the private database to the newest PostgreSQL that is installed."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from ladder.backups.database import Database
from ladder.backups.restoring import restore
from ladder.backups.saving import back_up, new_path
from ladder.services.postgres import UPGRADE_HOME, Postgres
from ladder.services.programs import SERVER, installed_versions
from sources.errors import Refusal


@dataclass(frozen=True)
class Upgrade:
    old_version: int
    new_version: int
    backup: Path
    old_cluster: Path


def upgrade(home: Path, backup: Path | None = None) -> Upgrade:
    """Fill a new cluster beside the old one, and swap them only when it is whole. The old one is kept.

    A dump, unlike pg_upgrade, also works from a backup alone, and rebuilds indexes under the new system's collations.
    """
    server, newest = Postgres(home), max(installed_versions(SERVER), default=0)
    if not server.version:
        raise Refusal(f"There is no private database in {home}.")
    with server.turn():
        if (version := server.version) >= newest:
            raise Refusal(f"The private database is on PostgreSQL {version}, and no newer one is installed.")
        old = Database(server.django_settings)
        if backup is None:
            server.start()
            old.require_alone()
            backup = back_up(old, new_path(occasion="before-upgrade"))
        if server.answers():
            old.require_alone()  # Whoever came during the dump has written what it lacks.
        server.halt()
        draft = Postgres(home / UPGRADE_HOME)
        try:
            fill(draft, backup)
            return Upgrade(version, newest, backup, server.replace_with(draft.data))
        finally:
            discard(draft)


def fill(draft: Postgres, backup: Path) -> None:
    discard(draft)  # Of an upgrade that was killed.
    with draft.turn():
        draft.start()
        draft.create_database()
        restore(Database(draft.django_settings), backup, replace=False)
        draft.halt()


def discard(draft: Postgres) -> None:
    draft.stop()
    shutil.rmtree(draft.home, ignore_errors=True)
