import io
import sys
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import QueryDict

from ladder.management.base import LadderCommand
from sources.errors import Refusal

LOOPBACK = "http://127.0.0.1:8000"


def pair(argument: str) -> tuple[str, str]:
    name, equals, value = argument.encode(errors="replace").decode().partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {argument!r} as NAME=VALUE, such as level=internship")
    return name, value


class Command(LadderCommand):
    help = "Write the public listing, or a search of it, to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("filters", nargs="*", type=pair, metavar="NAME=VALUE", help="the API's filters")
        parser.add_argument("--format", choices=["csv", "jsonl"], help="default: csv")

    def handle(self, *args: Any, **options: Any) -> None:
        from rest_framework.exceptions import ValidationError

        from api import tables
        from api.search import paging
        from api.search.filters import search_for
        from api.search.parameters import problems_of

        if self.as_json and options["format"]:
            raise Refusal("Give either --json or --format.")
        try:
            search = search_for(QueryDict(urlencode(options["filters"])))
        except ValidationError as error:
            raise Refusal(" ".join(problems_of(error))) from None
        if self.from_shell and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # A file's encoding must not follow the terminal's.
        write = tables.as_json if self.as_json else tables.as_lines if options["format"] == "jsonl" else tables.as_csv
        for piece in write(paging.everything(search), settings.LADDER_PUBLIC_URL or LOOPBACK):
            self.stdout.write(piece, ending="")
