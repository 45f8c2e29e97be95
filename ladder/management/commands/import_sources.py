from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ladder.management.adding import AddingCommand
from sources.source_list import read_source_list


class Command(AddingCommand):
    help = "Add the boards in a CSV file with a `url` and an optional `company` column, or in a list of URLs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.add(read_source_list(options["file"]), options)
