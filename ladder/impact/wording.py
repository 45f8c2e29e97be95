"""An impact in plain words, and a message together with how it should be taken."""

from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID

from ladder.impact.measuring import Impact
from ladder.reviews.models import ReviewTask
from sources.plurals import counted


class Tone(Enum):
    SUCCESS = auto()
    WARNING = auto()  # It failed, or only a part of it was done.
    NOTHING_CHANGED = auto()


@dataclass(frozen=True)
class Report:
    """What a change has to say for itself, apart from its impact."""

    words: str
    tone: Tone = Tone.SUCCESS


def in_words(impact: Impact, *, future: bool = False) -> str:
    """Such as "2 jobs (1 early-career) left the public site. 1 review task opened (mass expiry suspected)." """
    sentences = []
    for job_ids, will, did in (
        (impact.appear, "will appear on the public site", "appeared on the public site"),
        (impact.leave, "will leave the public site", "left the public site"),
        (impact.merge, "will merge into another on the public site", "merged into another on the public site"),
        (impact.change, "will stay on the public site, with changes", "stayed on the public site, with changes"),
    ):
        if job_ids:
            sentences.append(f"{jobs_in_words(job_ids, impact)} {will if future else did}.")
    if not sentences:
        sentences.append("The public site will not change." if future else "The public site did not change.")
    for tasks, will, did in (
        (impact.tasks_opened, "will open", "opened"),
        (impact.tasks_closed, "will close", "closed"),
    ):
        if tasks:
            sentences.append(f"{counted(len(tasks), 'review task')} {will if future else did} ({kinds_of(tasks)}).")
    return " ".join(sentences)


def jobs_in_words(job_ids: set[UUID], impact: Impact) -> str:
    early_career = len(job_ids & impact.early_career)
    if early_career == len(job_ids):
        return counted(early_career, "early-career job")
    if early_career == 0:
        return f"{counted(len(job_ids), 'job')} (not early-career)"
    return f"{counted(len(job_ids), 'job')} ({early_career:,} early-career)"


def kinds_of(tasks: list[ReviewTask]) -> str:
    return ", ".join(dict.fromkeys(task.get_kind_display().lower() for task in tasks))
