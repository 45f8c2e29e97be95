from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from ladder.backups.carrying import Carried, reapply_restrictions
from ladder.backups.database import Database
from ladder.backups.restoring import restore
from ladder.management.base import LadderCommand
from ladder.services.ready import database_server, ensure_database, pending_migrations


class Command(LadderCommand):
    help = "Load a backup into an empty database, all or nothing."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="back up what the database holds and replace it, keeping its restrictions",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with database_server():
            connection.close()  # It would count as a running Ladder.
            before = restore(Database(connection.settings_dict), options["file"], replace=options["replace"])
        lines = [f"Restored {options['file']}. Check it with `ladder verify`."]
        if before:
            lines.append(f"What the database held before is in {before}.")
        carried = None
        if settings.LADDER_PRIVATE_DATABASE or not pending_migrations():
            ensure_database()
            carried = reapply_restrictions()
            lines.extend(carried.lines())
        else:
            lines.append("The backup is from an older Ladder, so run `ladder migrate` first.")
            if before:
                lines.append("The command after that will carry over later revocations and hidden jobs.")
        if before and carried == Carried():
            lines.append("It had no later revocation, narrower permission or hidden job to carry over.")
        self.report({"restored": str(options["file"]), "before": before and str(before), "carried": carried}, lines)
