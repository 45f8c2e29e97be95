from typing import Any

from ladder.maintenance.upkeep import expire_stale
from ladder.management.base import LadderCommand
from sources.plurals import counted


class Command(LadderCommand):
    help = "Expire the postings that nothing has shown for longer than LADDER_JOB_MAX_AGE_MS, then publish."

    def handle(self, *args: Any, **options: Any) -> None:
        sweep = expire_stale()
        self.report(
            {"expired": sweep.expired, "errors": sweep.errors}, [f"{counted(sweep.expired, 'posting')} aged out."]
        )
        if sweep.errors:
            self.fail(sweep.errors[0])
