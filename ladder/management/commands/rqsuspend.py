"""django-rq's own command works only with a queue named "default", and prints nothing."""

from argparse import ArgumentParser
from typing import Any

from ladder.management.base import LadderCommand
from ladder.monitoring.suspension import suspend_workers
from ladder.services.ready import ensure_redis
from sources.errors import Refusal

LONGEST_SECONDS = 365 * 86400


class Command(LadderCommand):
    help = "Suspend the workers: scans under way finish, and no other starts."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--duration", "-d", type=int, metavar="SECONDS", help="resume by itself after this long")

    def handle(self, *args: Any, **options: Any) -> None:
        seconds = options["duration"]
        if seconds is not None and not 1 <= seconds <= LONGEST_SECONDS:
            raise Refusal(f"--duration takes 1 to {LONGEST_SECONDS} seconds.")
        ensure_redis()
        suspend_workers(seconds)
        how_long = f"for {seconds} seconds" if seconds else "until `ladder rqresume`, or until Redis is emptied"
        words = f"The workers are suspended {how_long}. Scans under way will finish."
        self.report({"suspended": True, "seconds": seconds}, [words])
