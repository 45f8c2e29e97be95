from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from ladder.backups.upgrade import upgrade
from ladder.management.base import LadderCommand
from sources.errors import Refusal


class Command(LadderCommand):
    help = "Move the private database to the newest PostgreSQL that is installed. The old cluster is kept."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--from-backup", type=Path, metavar="FILE", help="take the data from here, when the old programs are gone"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.LADDER_PRIVATE_DATABASE:
            raise Refusal(
                "DATABASE_URL is set. Upgrade that server with its own tools, or restore a backup to a new one."
            )
        done = upgrade(settings.LADDER_HOME, options["from_backup"])
        versions = {"old_version": done.old_version, "new_version": done.new_version}
        lines = [
            f"Moved from PostgreSQL {done.old_version} to {done.new_version}, with the data in {done.backup}.",
            f"The old cluster is in {done.old_cluster}. Delete it when you are sure, after `ladder verify`.",
        ]
        self.report({**versions, "backup": str(done.backup), "old_cluster": str(done.old_cluster)}, lines)
