from typing import Any

from ladder.maintenance.retention import prune
from ladder.management.base import LadderCommand


class Command(LadderCommand):
    help = "Delete evidence that is older than LADDER_RETENTION_DAYS and that nothing cites. `up` does it daily."

    def handle(self, *args: Any, **options: Any) -> None:
        deleted = prune()
        counts = ", ".join(f"{number} {kind.replace('_', ' ')}" for kind, number in deleted.items())
        self.report({"deleted": deleted}, [f"Deleted {counts}."])
