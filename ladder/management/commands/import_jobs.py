from argparse import ArgumentParser
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ladder.actions.job_lists import Applied, Result, import_jobs
from ladder.impact.measuring import measure
from ladder.impact.wording import in_words
from ladder.management.adding import SHOWN_IN_FULL
from ladder.management.base import LadderCommand, add_signer, long_text, short_text, table
from ladder.management.listed_jobs import signed
from sources.errors import Refusal
from sources.plurals import counted
from sources.source_list import Columns
from sources.source_list.job_values import LEVELS
from sources.source_list.jobs import read_job_list


class Command(LadderCommand):
    help = "List the jobs in a CSV, xlsx or listings.json file that has a company, a title and a URL on each row."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--list", type=short_text, metavar="NAME", help="the list that this file replaces (default: its own name)"
        )
        parser.add_argument("--approve", type=long_text, metavar="REASON", help="record that they may be published")
        parser.add_argument("--level", default="", choices=list(LEVELS), help="for rows whose titles do not show one")
        parser.add_argument("--accept-loss", action="store_true", help="drop the jobs that it lacks, however many")
        parser.add_argument("--dry-run", action="store_true", help="show the result, and store nothing")
        parser.add_argument("--url-column", default="url", metavar="NAME")
        parser.add_argument("--company-column", default="", metavar="NAME")
        parser.add_argument("--title-column", default="", metavar="NAME")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        columns = Columns(options["url_column"], options["company_column"])
        try:
            with options["file"].open("rb") as file:
                rows = read_job_list(file, columns, options["title_column"])
        except OSError as error:
            raise Refusal(f"Cannot use {error.filename}: {error.strerror}.") from None
        name = options["list"] or options["file"].stem
        choices = {"level": options["level"], "believe": options["accept_loss"], "dry_run": options["dry_run"]}
        change = partial(import_jobs, name, rows, options["by"], signed(options, "approve"), **choices)
        if options["dry_run"]:
            applied = change()
            ending = ["This was a dry run: nothing was stored."]
        else:
            applied, impact = measure(change)
            undoing = [f"`ladder job revert {applied.change.pk}` undoes this."] if applied.change else []
            ending = [in_words(impact), *undoing]
        self.report(document_of(applied, options["dry_run"]), [*lines_of(applied), *ending])
        if all(result == Result.UNREADABLE for _, result in applied.results):
            self.fail("No row could be read.")


def document_of(applied: Applied, dry_run: bool) -> dict[str, Any]:
    return {
        "rows": [
            {"row": row.origin, "result": result, "job": row.details, "problem": row.problem or None}
            for row, result in applied.results
        ],
        "counts": applied.counts,
        "dropped": len(applied.dropped),
        "held": applied.held,
        "awaiting_decision": [source.name for source in applied.unpublished],
        "change": applied.change.pk if applied.change and not dry_run else None,
    }


def lines_of(applied: Applied) -> Iterator[str]:
    is_short = len(applied.results) <= SHOWN_IN_FULL
    shown = [(row, result) for row, result in applied.results if is_short or result == Result.UNREADABLE]
    if shown:
        cells = ([result.replace("_", " "), row.origin, row.label] for row, result in shown)
        yield from table(["result", "row", "job, or why not"], cells)
    yield applied.in_words()
    if applied.held:
        yield "To accept it, import the file again with --accept-loss."
    if applied.unpublished:
        yield (
            f"The jobs of {counted(len(applied.unpublished), 'source')} may not be published, such as"
            f" {applied.unpublished[0]}. --approve REASON approves those about which nothing is decided yet."
        )
