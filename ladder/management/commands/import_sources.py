from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ladder.management.adding import AddingCommand
from sources.errors import Refusal
from sources.source_list import Columns, read_source_list, write_source_list


class Command(AddingCommand):
    help = "Add the boards in a list of URLs, a CSV, xlsx or listings.json file with a `url` column, or a README."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--url-column", default="url", metavar="NAME")
        parser.add_argument("--company-column", default="", metavar="NAME")
        parser.add_argument(
            "--unresolved", type=Path, metavar="FILE", help="a new CSV for the rows that were not added"
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with ExitStack() as files:
            try:
                with options["file"].open("rb") as file:
                    entries = read_source_list(file, Columns(options["url_column"], options["company_column"]))
                # Opened first, so that a path that cannot be written stops the import and no file is overwritten.
                out = options["unresolved"] and files.enter_context(
                    options["unresolved"].open("x", encoding="utf-8-sig", errors="replace")
                )
            except FileExistsError as error:
                raise Refusal(f"{error.filename} exists already. Give --unresolved a new name, or delete it.") from None
            except OSError as error:
                raise Refusal(f"Cannot use {error.filename}: {error.strerror}.") from None
            additions = self.add(entries, options)
            if out:
                rows = (
                    [one.entry.url, one.entry.company, one.entry.vendor, one.problem]
                    for one in additions
                    if one.problem
                )
                write_source_list(out, ["url", "company", "vendor", "problem"], rows)
