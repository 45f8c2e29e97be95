import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from django.conf import settings
from django.utils import timezone
from tqdm import tqdm

from jobs.projector import project
from ladder import upkeep
from ladder.fleet import Fleet, Result
from ladder.management.base import LadderCommand, table
from ladder.reviews.models import ReviewTask
from scans.models import Scan
from sources.errors import Refusal
from sources.models import Source
from sources.registry import find_sources

COUNTS = ("seen", "new", "changed", "struck", "expired", "reopened")
PUBLISH_EVERY_SECONDS = 2
# A longer run lists only the scans that have something to say.
SHOWN_IN_FULL = 40


class Command(LadderCommand):
    help = "Scan sources now, then run the age backstop and publish."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="*", metavar="SOURCE", help="vendor:token; every enabled one if none")
        parser.add_argument("--due", action="store_true", help="only those whose time has come")

    def handle(self, *args: Any, **options: Any) -> None:
        results = run(choose(options["sources"], options["due"]), options["due"])
        scans = [result.scan for result in results if result.scan]
        sweep = upkeep.expire_stale(try_due_first=True)
        upkeep.ask_about_kept_holds()
        project()
        errors = [f"{result.source}: {result.error}" for result in results if result.error] + sweep.errors
        document = {"scans": [as_json(scan) for scan in scans], "aged_out": sweep.expired, "errors": errors}
        self.report(document, describe(scans, sweep.expired))
        if errors:
            self.fail(errors[0])
        if scans and all(scan.state == Scan.State.REFUSED for scan in scans):
            self.fail(f"Every scan was refused. {scans[0].message}")


def choose(names: list[str], only_due: bool) -> list[Source]:
    if not names:
        sources = Source.objects.due(timezone.now()) if only_due else Source.objects.enabled()
        return list(sources.order_by("pk"))
    named = find_sources(names)
    for source in named:
        if not source.is_enabled:
            raise Refusal(f"{source} is {source.status}. Resume it in the admin to scan it.")
    return named


def run(sources: list[Source], only_due: bool) -> list[Result]:
    fleet = Fleet(only_if_due=only_due, threads=min(settings.LADDER_CONCURRENCY, len(sources)))
    fleet.add(sources)
    results = {}
    published_at = time.monotonic()
    with (
        tqdm(total=len(sources), unit="board", disable=None, leave=False) as bar,
        closing(fleet.run()) as steps,
    ):
        for result in steps:
            if result:
                results[result.source.pk] = result
            bar.update(1 if result else 0)
            if time.monotonic() - published_at > PUBLISH_EVERY_SECONDS:
                project()
                published_at = time.monotonic()
    return [results[source.pk] for source in sources]


def as_json(scan: Scan) -> dict[str, Any]:
    return {
        "source": scan.source.name,
        "generation": scan.generation,
        "state": scan.state,
        "reason": scan.reason or None,
        **{name: getattr(scan, name) for name in (*COUNTS, "held")},
        "message": scan.message or None,
    }


def describe(scans: list[Scan], aged_out: int) -> Iterator[str]:
    shown = [scan for scan in scans if scan.reason or len(scans) <= SHOWN_IN_FULL]
    if shown:
        rows = ([scan.source, scan.state, *(getattr(scan, name) for name in COUNTS), scan.message] for scan in shown)
        yield from table(["source", "state", *COUNTS, ""], rows)
        yield ""
    if scans:
        states = Counter(str(scan.state) for scan in scans)
        yield f"Scans: {', '.join(f'{count} {state}' for state, count in states.most_common())}."
    else:
        yield (
            "No source was due."
            if Source.objects.enabled().exists()
            else "No source is enabled. Add one with `ladder add_source URL`."
        )
    totals = [f"{sum(getattr(scan, name) for scan in scans)} {name}" for name in COUNTS]
    yield f"Postings: {', '.join(totals)}, {aged_out} aged out."
    if open_tasks := ReviewTask.objects.open().count():
        yield f"{open_tasks} task(s) wait for a person: `ladder review list`."
