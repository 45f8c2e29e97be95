from typing import Any

from ladder.maintenance.integrity import verify
from ladder.management.base import LadderCommand
from sources.plurals import counted


class Command(LadderCommand):
    help = "Check every stored invariant and the hash of every stored body. Exits 1 on a breach."

    def handle(self, *args: Any, **options: Any) -> None:
        checks = verify()
        breached = [check for check in checks if check.breaches]
        lines = [
            f"Broken {counted(one.breaches, 'time')}: {one.rule}. See {', '.join(one.examples)}." for one in breached
        ]
        self.report({"ok": not breached, "checks": checks}, lines or [f"All {len(checks)} checks pass."])
        if breached:
            self.fail(f"{len(breached)} of {len(checks)} checks failed.")
