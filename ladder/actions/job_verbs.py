"""The verbs of `ladder job`, which a job's admin page uses too. Each returns its outcome as a sentence."""

from collections.abc import Callable
from dataclasses import dataclass

from jobs.merger import HIDDEN
from jobs.models import Job
from jobs.override_values import read_value
from ladder.actions import on_jobs
from sources.errors import Refusal


def named(job: Job) -> str:
    return f"“{job.title}” ({job.pk})"


def merge(job_ids: list[str], by: str, note: str) -> str:
    job = on_jobs.merge(job_ids, by, note)
    if job.hidden:
        return f"Merged into {named(job)}, which is hidden, as the oldest of them was."
    return f"Merged into {named(job)}."


def distinct(job_ids: list[str], by: str, note: str) -> str:
    on_jobs.distinguish(job_ids, by, note)
    return "These jobs stay apart."


def split(arguments: list[str], by: str, note: str) -> str:
    job_id, *postings = arguments
    jobs = on_jobs.split(job_id, [int(posting) for posting in postings], by, note)
    outcome = f"Split into {' and '.join(map(named, jobs))}."
    return f"{outcome} Each part stays hidden." if all(job.hidden for job in jobs) else outcome


def undo(arguments: list[str], by: str, note: str) -> str:
    [decision] = arguments
    on_jobs.undo_decision(int(decision), by, note)
    return f"Decision {decision} is undone."


def set_field(arguments: list[str], by: str, note: str) -> str:
    job_id, field, value = arguments
    also = on_jobs.override(job_id, field, read_value(field, value), by, note)
    return f"The correction of “{field.replace('_', ' ')}” stands until it is withdrawn. {also}".strip()


def unset_field(arguments: list[str], by: str, note: str) -> str:
    job_id, field = arguments
    on_jobs.withdraw_override(job_id, field, by, note)
    return "The correction is withdrawn."


def hide(arguments: list[str], by: str, note: str) -> str:
    [job_id] = arguments
    on_jobs.hide(job_id, by, note)
    return "The job is hidden."


def unhide(arguments: list[str], by: str, note: str) -> str:
    [job_id] = arguments
    on_jobs.withdraw_override(job_id, HIDDEN, by, note)
    return "The job is no longer hidden."


@dataclass(frozen=True)
class Verb:
    run: Callable[[list[str], str, str], str]
    usage: str
    accepts: Callable[[list[str]], bool]


VERBS = {
    "merge": Verb(merge, "JOB_ID JOB_ID...", lambda given: len(given) >= 2),
    "distinct": Verb(distinct, "JOB_ID JOB_ID...", lambda given: len(given) >= 2),
    "split": Verb(split, "JOB_ID [POSTING...]", lambda given: len(given) >= 1 and all(map(str.isdecimal, given[1:]))),
    "undo": Verb(undo, "DECISION", lambda given: len(given) == 1 and given[0].isdecimal()),
    "set": Verb(set_field, "JOB_ID FIELD VALUE", lambda given: len(given) == 3 and given[1] != HIDDEN),
    "unset": Verb(unset_field, "JOB_ID FIELD", lambda given: len(given) == 2),
    "hide": Verb(hide, "JOB_ID", lambda given: len(given) == 1),
    "unhide": Verb(unhide, "JOB_ID", lambda given: len(given) == 1),
}
USAGE = {name: verb.usage for name, verb in VERBS.items()}


def carry_out(name: str, arguments: list[str], by: str, note: str) -> str:
    verb = VERBS.get(name)
    if verb is None or not verb.accepts(arguments):
        raise Refusal("Nothing was changed: that request is incomplete.", command=f"job {name} {USAGE.get(name, '')}")
    return verb.run(arguments, by, note)
