"""What `add_source` and `import_sources` share."""

from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from tqdm import tqdm

from ladder.actions.discovery import discover_all, site_to_ask
from ladder.actions.on_sources import import_sources
from ladder.management.base import LadderCommand, add_signer, how_to_approve, long_text, table
from scans.claim import require_fetching
from sources import policy
from sources.adapters.left_out import BY_HAND
from sources.errors import Refusal
from sources.models import Source
from sources.plurals import counted
from sources.registry import Addition, Entry, Result, awaiting_decision, result_in_words, summarise

# A longer list shows only the rows that need mending.
SHOWN_IN_FULL = 50


class AddingCommand(LadderCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--approve",
            metavar="REASON",
            type=long_text,
            help="record acquisition and full redistribution for a year, where nothing is decided yet",
        )
        parser.add_argument("--dry-run", action="store_true", help="show the result, and store nothing")
        parser.add_argument(
            "--discover", action="store_true", help="fetch other pages to find their boards; needs --approve"
        )
        add_signer(parser)

    def add(self, entries: list[Entry], options: dict[str, Any], *, alone: bool = False) -> list[Addition]:
        approval = options["approve"] and policy.Signing(options["by"], options["approve"], timezone.now())
        discovering = options["discover"] and not options["dry_run"]
        if discovering:
            if not approval:
                raise Refusal("--discover fetches pages, so it needs an acquisition decision: add --approve REASON.")
            require_fetching()
        additions = import_sources(entries, approval, dry_run=options["dry_run"], alone=alone)
        if discovering:
            found = discover_all(additions, approval)
            additions = list(tqdm(found, total=len(additions), unit="row", disable=None, leave=False))
        rows = [
            {
                "url": addition.entry.url.encode(errors="replace").decode(),
                "source": addition.source and addition.source.name,
                "result": addition.result,
                "problem": addition.problem or None,
                "disagreement": addition.disagreement or None,
            }
            for addition in additions
        ]
        document = {"rows": rows, "awaiting_decision": list(awaiting_decision(additions))}
        self.report(document, addition_lines(additions, options["dry_run"], discovered=discovering))
        return additions


def addition_lines(additions: list[Addition], dry_run: bool, *, discovered: bool = False) -> Iterator[str]:
    shown = [addition for addition in additions if addition.remark or len(additions) <= SHOWN_IN_FULL]
    if shown:
        yield from table(
            ["result", "source", "note"],
            ([result_in_words(row.result, future=dry_run), row.source or row.entry.url, row.remark] for row in shown),
        )
    yield summarise(additions, future=dry_run)
    yield from dict.fromkeys(how_to_approve(row.source, row.note) for row in additions if row.source and row.note)
    unsupported = [row for row in additions if row.result == Result.UNSUPPORTED]
    if not discovered and any(map(site_to_ask, unsupported)):
        yield "For an employer's own careers page, try --discover."
    if any(BY_HAND in row.problem for row in unsupported):
        yield "To add a job by hand: `ladder job add --company NAME --title TITLE --url URL`."
    if dry_run:
        yield "This was a dry run: nothing was stored."
        return
    source_ids = {addition.source.pk for addition in additions if addition.source}
    allowed = Source.objects.allowed_to("fetch", timezone.now()).filter(pk__any=source_ids).count()
    if waiting := len(source_ids) - allowed:
        yield f"{counted(waiting, 'source')} will not be scanned until `ladder policy approve SOURCE --reason TEXT`."
