from argparse import ArgumentParser
from typing import Any

from jobs.overrides import read_value
from jobs.portrait import HIDDEN
from jobs.projector import project
from ladder import curation
from ladder.management.base import LadderCommand, add_signer, long_text
from sources.adapters.values import text
from sources.errors import Refusal

USAGE = {
    "merge": "JOB_ID JOB_ID...",
    "distinct": "JOB_ID JOB_ID...",
    "split": "JOB_ID [POSTING...]",
    "undo": "DECISION",
    "set": "JOB_ID FIELD VALUE",
    "unset": "JOB_ID FIELD",
    "hide": "JOB_ID",
    "unhide": "JOB_ID",
}


class Command(LadderCommand):
    help = "Decide about jobs: " + "; ".join(f"{verb} {arguments}" for verb, arguments in USAGE.items()) + "."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=list(USAGE))
        parser.add_argument("words", nargs="+", type=text, metavar="ARGUMENT")
        parser.add_argument("--note", type=long_text, help="why, for the record")
        add_signer(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        outcome = decide(options["verb"], options["words"], options["by"], options["note"] or "")
        project()
        self.report({"outcome": outcome}, [outcome])


def decide(verb: str, words: list[str], by: str, note: str) -> str:
    match verb, words:
        case "merge", [_, _, *_]:
            return f"Merged into {curation.merge(words, by, note).pk}."
        case "distinct", [_, _, *_]:
            curation.distinguish(words, by, note)
            return "These jobs stay apart."
        case "split", [job_id, *postings] if all(map(str.isdecimal, postings)):
            jobs = curation.split(job_id, [int(posting) for posting in postings], by, note)
            return f"Split into {', '.join(str(job.pk) for job in jobs)}."
        case "undo", [decision] if decision.isdecimal():
            curation.undo_decision(int(decision), by, note)
            return f"Decision {decision} is undone."
        case "set", [job_id, field, value] if field != HIDDEN:
            curation.override(job_id, field, read_value(field, value), by, note)
            return f"{field} is overridden until you `unset` it."
        case "unset", [job_id, field]:
            curation.withdraw_override(job_id, field, by, note)
            return f"{field} follows the board again."
        case "hide", [job_id]:
            curation.override(job_id, HIDDEN, True, by, note)
            return "The job is hidden."
        case "unhide", [job_id]:
            curation.withdraw_override(job_id, HIDDEN, by, note)
            return "The job is no longer hidden."
    raise Refusal(f"Write `ladder job {verb} {USAGE[verb]}`.")
