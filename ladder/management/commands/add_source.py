from argparse import ArgumentParser
from typing import Any

from ladder.management.adding import AddingCommand
from ladder.management.base import short_text
from sources.adapters import ADAPTERS
from sources.registry import Entry


class Command(AddingCommand):
    help = "Add the board behind each careers or posting URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("urls", nargs="+", metavar="URL")
        parser.add_argument("--company", type=short_text, metavar="NAME", help="the employer's name")
        parser.add_argument(
            "--vendor", default="", choices=list(ADAPTERS), help="for a board on the employer's own domain"
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        entries = [Entry(url, options["company"] or "", options["vendor"]) for url in options["urls"]]
        additions = self.add(entries, options, alone=len(entries) == 1)
        for addition in additions:
            if addition.problem:
                self.fail(f"{addition.entry.url!r} was not added. {addition.problem}")
