from typing import Any

from django.conf import settings

from ladder.management.base import LadderCommand
from ladder.services.postgres import UPGRADE_HOME
from ladder.services.ready import stop_servers


class Command(LadderCommand):
    help = "Stop the private PostgreSQL and Redis. Their data stays."
    needs_database = False

    def handle(self, *args: Any, **options: Any) -> None:
        stopped = stop_servers(settings.LADDER_HOME)
        for folder in ("demo", UPGRADE_HOME):  # Left running only by a command that was killed.
            stop_servers(settings.LADDER_HOME / folder)
        line = f"Stopped {' and '.join(stopped)}." if stopped else "No private server was running."
        self.report({"stopped": stopped}, [line])
