from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from ladder.actions import trial_case, trial_tables
from ladder.actions.trying import Trial, outcome_in_words, try_source
from ladder.management.base import LadderCommand, long_text, table
from scans.models import Scan
from sources.adapters import ADAPTERS
from sources.text import text


class Command(LadderCommand):
    help = "Fetch one board and show what would be published. It stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", metavar="URL", help="of the board or the careers page, or of any posting on it")
        parser.add_argument(
            "--approve", metavar="REASON", type=long_text, required=True, help="why you may fetch it, this once"
        )
        parser.add_argument(
            "--vendor", default="", choices=list(ADAPTERS), help="for a board on the employer's own domain"
        )
        parser.add_argument("--save", metavar="FOLDER", type=Path, help="write the exchange there, as a fixture case")

    def handle(self, *args: Any, **options: Any) -> None:
        folder = options["save"]
        if folder:
            trial_case.require_empty(folder)
        trial = try_source(options["url"], options["vendor"])
        if folder:
            trial_case.save_case(trial, folder)
        self.report(document_of(trial) | {"saved": folder and str(folder)}, lines_of(trial, folder))
        if trial.walk.verdict.state != Scan.State.COMMITTED:
            self.fail("The board could not be read whole.")


def document_of(trial: Trial) -> dict[str, Any]:
    verdict = trial.walk.verdict
    return {
        "source": trial.board.name,
        "state": str(verdict.state),
        "reason": verdict.reason or None,
        "message": verdict.message or None,
        "seen": len(trial.jobs) + trial.left_out,
        "requests": [trial_case.described(exchange) for exchange in trial.walk.exchanges],
        "jobs": [
            {"id": job.posting_id, **asdict(job.facts), "has_description": job.has_description, "url": job.apply_to}
            for job in trial.jobs
        ],
    }


def lines_of(trial: Trial, folder: Path | None) -> Iterator[str]:
    yield from table(trial_tables.REQUEST_COLUMNS, trial_tables.request_rows(trial))
    if trial.jobs:
        yield ""
        yield from table(trial_tables.JOB_COLUMNS, trial_tables.job_rows(trial))
    yield ""
    yield text(outcome_in_words(trial))
    if folder:
        yield f"The exchange is in {folder}. It holds the employer's own text, so read it before you share it."
