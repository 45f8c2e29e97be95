from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from typing import Any

from jobs.projector import project
from ladder.management.base import LadderCommand, progress_bar, shown, table
from ladder.pipeline.replay import by_company, replay
from ladder.workers.processes import most_processes
from sources.plurals import counted
from sources.registry import find_sources

DIFFERENCES_SHOWN = 50


class Command(LadderCommand):
    help = "Run today's adapters and rules over the stored snapshots, with no network, and show what would differ."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="*", metavar="SOURCE", help="every source if none is named")
        parser.add_argument("--apply", action="store_true", help="keep the differences")

    def handle(self, *args: Any, **options: Any) -> None:
        companies = by_company(find_sources(options["sources"]))
        differences = []
        with progress_bar(len(companies), "company") as advance:
            for found in replay(
                companies, apply=options["apply"], processes=most_processes() if self.from_shell else 1
            ):
                differences += found
                advance()
        if options["apply"]:
            project()
        self.report(
            {"differences": differences, "applied": options["apply"]}, difference_lines(differences, options["apply"])
        )


def difference_lines(differences: list[dict[str, Any]], applied: bool) -> Iterator[str]:
    if not differences:
        yield "No open job differs."
        return
    rows = (
        [d["job"], d["title"], d["field"], shown(d["before"]), shown(d["after"])]
        for d in differences[:DIFFERENCES_SHOWN]
    )
    yield from table(["job", "title", "field", "before", "after"], rows)
    counts = ", ".join(f"{count} in {field}" for field, count in Counter(d["field"] for d in differences).most_common())
    rest = " --json lists them all." if len(differences) > DIFFERENCES_SHOWN else ""
    yield f"\n{counted(len(differences), 'difference')}: {counts}.{rest}"
    yield "They have been applied." if applied else "Nothing was changed. Run it again with --apply to keep them."
