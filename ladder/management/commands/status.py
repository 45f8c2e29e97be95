from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from ladder.management.base import LadderCommand, table
from ladder.monitoring import health
from sources.plurals import counted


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
        f"Scheduler {report['scheduler']}. {counted(report['queue_depth'], 'source')} due,"
        f" {report['scans_running']} being scanned. Projector lag {report['projector_lag_seconds']} s."
    )
    yield from report["problems"] or ["Nothing needs a person."]
    if report["workers_suspended"]:
        yield "`ladder rqresume` resumes the workers."


def cells(row: dict[str, Any]) -> list[object]:
    notes = {
        "Silent.": row["silent"],
        f"{row['restriction']}.".capitalize(): row["restriction"],
        "May not be fetched.": not row["may_fetch"],
        "May not be published.": not row["may_publish"],
        f"Always short. {row['always_short']}": row["always_short"],
        row["present_error"]: row["present_error"],
    }
    success = f"{row['last_success_at']:%Y-%m-%d %H:%M}" if row["last_success_at"] else "never"
    note = " ".join(words for words, applies in notes.items() if applies)
    return [row["source"], row["status"], row["active_postings"], row["consecutive_failures"], success, note]
