from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from ladder.backups.database import Database
from ladder.backups.saving import back_up, new_path, thin_out
from ladder.management.base import LadderCommand
from ladder.services.postgres import Postgres
from ladder.services.ready import ensure_server
from sources.errors import Refusal


class Command(LadderCommand):
    help = "Write the whole database to one file, while Ladder runs."
    needs_database = False  # A backup comes before a migration, and must not cause one.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", help="a new file, or a folder (default: LADDER_HOME/backups)")
        parser.add_argument("--keep", type=int, metavar="N", help="then delete all but the folder's newest N backups")

    def handle(self, *args: Any, **options: Any) -> None:
        named, keep = options["path"], options["keep"]
        is_folder = not named or named.endswith("/") or Path(named).is_dir()
        if keep is not None and (keep < 1 or not is_folder):
            raise Refusal("--keep takes 1 or more, and a folder. End a new folder's name with a slash.")
        if settings.LADDER_PRIVATE_DATABASE and not Postgres(settings.LADDER_HOME).version:
            raise Refusal(f"There is no database in {settings.LADDER_HOME}. Check LADDER_HOME and DATABASE_URL.")
        ensure_server()
        path = new_path(Path(named) if named else None) if is_folder else Path(named)
        back_up(Database(connection.settings_dict), path)
        deleted = thin_out(path, keep) if keep else []
        size = path.stat().st_size
        lines = [f"Backed up to {path} ({size / 2**20:.1f} MB).", *(f"Deleted {old}." for old in deleted)]
        self.report({"path": str(path), "bytes": size, "deleted": list(map(str, deleted))}, lines)
