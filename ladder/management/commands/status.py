from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from ladder.management.base import LadderCommand, table
from ladder.monitoring import health


class Command(LadderCommand):
    help = "Show how each source is doing, and what needs a person."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="exit 1 when something needs a person")

    def handle(self, *args: Any, **options: Any) -> None:
        report = health.report(timezone.now())
        self.report(report, status_lines(report))
        if options["check"] and report["problems"]:
            self.fail(f"Something needs a person: {report['problems'][0]}")


def status_lines(report: dict[str, Any]) -> Iterator[str]:
    if report["sources"]:
        header = ["source", "status", "postings", "failures", "last success (UTC)", "note"]
        yield from table(header, map(cells, report["sources"]))
        yield ""
    else:
        yield "There are no sources. Add one with `ladder add_source URL`."
    yield (
        f"Scheduler {report['scheduler']}. {report['queue_depth']} source(s) due, {report['scans_running']} being"
        f" scanned. Projector lag {report['projector_lag_seconds']} s."
    )
    yield from report["problems"] or ["Nothing needs a person."]


def cells(row: dict[str, Any]) -> list[object]:
    notes = {
        "Silent.": row["silent"],
        "May not be fetched.": not row["may_fetch"],
        "May not be published.": not row["may_publish"],
        f"Always short. {row['always_short']}": row["always_short"],
        row["last_error"]: row["failing_since"],
    }
    success = f"{row['last_success_at']:%Y-%m-%d %H:%M}" if row["last_success_at"] else "never"
    note = " ".join(words for words, applies in notes.items() if applies)
    return [row["source"], row["status"], row["active_postings"], row["consecutive_failures"], success, note]
