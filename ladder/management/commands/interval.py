from argparse import ArgumentParser
from typing import Any

from ladder.actions import on_sources
from ladder.management.base import LadderCommand
from sources.registry import find_sources


class Command(LadderCommand):
    help = "Scan a board at a fixed interval, or leave its cadence to Ladder again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="SOURCE")
        parser.add_argument("minutes", metavar="MINUTES", help='between its scans, or "auto"')

    def handle(self, *args: Any, **options: Any) -> None:
        [source] = find_sources([options["source"]])
        outcome = on_sources.set_interval(source, options["minutes"])
        self.report({"outcome": outcome}, [outcome])
