from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import QueryDict

from ladder.management.base import LadderCommand, short_text
from ladder.management.files import first_bytes, replace_file
from sources.errors import Refusal
from sources.plurals import counted

if TYPE_CHECKING:
    from api.exports.selection import Links, Selection

# The formats that each option suits.
FORMATS_OF = {
    "closed": ("markdown", "listings"),
    "employer_links": ("markdown", "listings"),
    "readme": ("markdown",),
    "max_bytes": ("markdown",),
}


def pair(argument: str) -> tuple[str, str]:
    name, equals, value = argument.encode(errors="replace").decode().partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {argument!r} as NAME=VALUE, such as level=internship")
    return name, value


def positive(argument: str) -> int:
    if not (argument.isascii() and argument.isdigit() and 0 < int(argument) < 10**9):
        raise ArgumentTypeError(f"{argument!r} is no whole number from 1 to 999999999")
    return int(argument)


class Command(LadderCommand):
    help = "Write the public listing, or a search of it: as CSV, JSON, a README's tables or a listings.json."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("filters", nargs="*", type=pair, metavar="NAME=VALUE", help="the API's filters")
        parser.add_argument("--format", choices=["csv", "jsonl", "markdown", "listings"], help="default: csv")
        target = parser.add_mutually_exclusive_group()
        target.add_argument("--output", type=Path, metavar="FILE", help="replace this file, and print no export")
        target.add_argument("--readme", type=Path, metavar="FILE", help="rewrite this file between its two markers")
        parser.add_argument(
            "--markers",
            nargs=2,
            type=short_text,
            metavar=("START", "END"),
            help="default: '<!-- ladder:start -->' '<!-- ladder:end -->'",
        )
        parser.add_argument("--closed", type=positive, metavar="DAYS", help="add jobs that closed in so many days")
        parser.add_argument("--max-bytes", type=positive, metavar="N", help="of the whole README. Default: 500000")
        parser.add_argument(
            "--employer-links", action="store_true", help="link straight to employers, where the hand-off is permitted"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from rest_framework.exceptions import ValidationError

        from api.addresses import configured_origin
        from api.exports.selection import Links, Selection
        from api.search.parameters import problems_of

        path = options["readme"] or options["output"]
        form = options["format"] or ("markdown" if options["readme"] else "csv")
        self.check_options(form, options)
        try:
            selection = Selection(QueryDict(urlencode(options["filters"])), options["closed"] or 0)
        except ValidationError as error:
            raise Refusal(" ".join(problems_of(error))) from None
        is_public = bool(settings.LADDER_PUBLIC_URL)
        links = Links(configured_origin(), is_public, to_employers=options["employer_links"])
        if form in FORMATS_OF["employer_links"] and not (links.is_public or links.to_employers):
            self.stderr.write(f"The links lead to {links.origin}. Set LADDER_PUBLIC_URL, or give --employer-links.")
        if form == "markdown":
            pieces: Iterable[bytes] = [self.markdown(selection, links, options)]
        else:
            pieces = map(str.encode, listed(selection, links, "json" if self.as_json and not path else form))
        if path is None:
            self.write_file(map(bytes.decode, pieces))
            return
        changed = replace_file(path, pieces)
        self.report({"file": str(path), "changed": changed}, [f"Wrote {path}." if changed else f"{path} is unchanged."])

    def check_options(self, form: str, options: dict[str, Any]) -> None:
        if self.as_json and options["format"] and not (options["readme"] or options["output"]):
            raise Refusal("Give either --json or --format, unless --output or --readme names a file.")
        if options["markers"] and not options["readme"]:
            raise Refusal("--markers needs --readme.")
        for name, formats in FORMATS_OF.items():
            if options[name] and form not in formats:
                raise Refusal(f"--{name.replace('_', '-')} needs --format {' or '.join(formats)}.")

    def markdown(self, selection: "Selection", links: "Links", options: dict[str, Any]) -> bytes:
        from api.exports import markdown, readme

        largest = options["max_bytes"] or markdown.LARGEST
        if options["readme"]:
            before = first_bytes(options["readme"], readme.LARGEST_READ + 1)
            rewritten = readme.rewrite(before, selection, links, options["markers"] or readme.MARKERS, largest)
            content = rewritten.content
            tables = rewritten.tables
        else:
            tables = markdown.as_markdown(selection, links, room=largest)
            content = tables.text.encode()
        if tables.left_out:
            self.stderr.write(f"To stay within {largest:,} bytes, it leaves out {counted(tables.left_out, 'job')}.")
        return content


def listed(selection: "Selection", links: "Links", form: str) -> Iterable[str]:
    from api import tables
    from api.exports.listings import as_listings

    if form == "listings":
        return as_listings(selection, links)
    writers = {"csv": tables.as_csv, "jsonl": tables.as_lines, "json": tables.as_json}
    return writers[form](selection.open_jobs(), links.origin)
