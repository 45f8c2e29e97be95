"""What can be said about a job, at the command line or on its admin page."""

from jobs.merger import HIDDEN
from jobs.overrides import read_value
from ladder.actions import on_jobs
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


def carry_out(verb: str, words: list[str], by: str, note: str) -> str:
    """Gives the outcome in words."""
    match verb, words:
        case "merge", [_, _, *_]:
            return f"Merged into {on_jobs.merge(words, by, note).pk}."
        case "distinct", [_, _, *_]:
            on_jobs.distinguish(words, by, note)
            return "These jobs stay apart."
        case "split", [job_id, *postings] if all(map(str.isdecimal, postings)):
            jobs = on_jobs.split(job_id, [int(posting) for posting in postings], by, note)
            return f"Split into {', '.join(str(job.pk) for job in jobs)}."
        case "undo", [decision] if decision.isdecimal():
            on_jobs.undo_decision(int(decision), by, note)
            return f"Decision {decision} is undone."
        case "set", [job_id, field, value] if field != HIDDEN:
            on_jobs.override(job_id, field, read_value(field, value), by, note)
            return f"{field} is overridden until that is withdrawn."
        case "unset", [job_id, field]:
            on_jobs.withdraw_override(job_id, field, by, note)
            return f"{field} follows the board again."
        case "hide", [job_id]:
            on_jobs.override(job_id, HIDDEN, True, by, note)
            return "The job is hidden."
        case "unhide", [job_id]:
            on_jobs.withdraw_override(job_id, HIDDEN, by, note)
            return "The job is no longer hidden."
    raise Refusal(f"Write `ladder job {verb} {USAGE.get(verb, '')}`.")
