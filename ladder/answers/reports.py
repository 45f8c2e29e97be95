"""Answers to visitors' reports that a job is closed or wrong."""

from msgspec import Struct

from jobs import overrides
from jobs.merger import HIDDEN
from ladder.answers.answer import UNDONE, Answer, LockedTask
from ladder.answers.suggestions import DISMISSAL, closing
from ladder.pipeline.listed import listed_jobs_of
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from ladder.reviews.sync import sync_tasks
from ladder.reviews.visitors import DISMISS, job_of
from scans import decisions
from scans.models import Occurrence
from sources.errors import Refusal
from sources.models import ListedJob, Source
from sources.plurals import counted


class ClosedEffect(Struct):
    postings: list[int]
    listed_jobs: list[int]


def close(locked: LockedTask) -> Outcome:
    job = job_of(locked.task)
    postings = Occurrence.objects.still_open().filter(member__job=job)
    sources = list(Source.objects.filter(pk__in=postings.values("source")))
    if not sources:
        raise Refusal("Nothing was changed, because the job has closed already.")
    evidence = "Visitors reported it as closed, and a reviewer agreed."
    for source in sources:
        own = list(postings.filter(source=source).values_list("pk", flat=True))
        locked.changed |= decisions.expire(source, own, evidence, locked.by, locked.now)
        sync_tasks(source, locked.now)  # It may have been the last posting of a hold.
    listed = list(listed_jobs_of(job.pk).current(locked.now).values_list("pk", flat=True))
    set_state(locked, listed, ListedJob.State.REMOVED)
    is_scanned = any(source.is_enabled and not source.is_list for source in sources)
    remark = "It reopens at the next scan if its board still lists it." if is_scanned else ""
    return Outcome(
        f"Closed {counted(len(locked.changed), 'posting')}.", ClosedEffect(sorted(locked.changed), listed), remark
    )


def set_state(locked: LockedTask, listed_ids: list[int], state: ListedJob.State) -> None:
    ListedJob.objects.filter(pk__any=listed_ids).update(state=state, changed_by=locked.by, changed_at=locked.now)


def undo_close(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    effect = decision.effect_as(ClosedEffect)

    locked.changed |= decisions.reopen(effect.postings, [decision.at], UNDONE, locked.by, locked.now)
    if not locked.changed:
        raise Refusal("There is nothing to undo. The job has reopened since.")
    set_state(locked, effect.listed_jobs, ListedJob.State.LISTED)
    return Outcome(f"Reopened {counted(len(locked.changed), 'posting')}.")


def hide(locked: LockedTask) -> Outcome:
    job = job_of(locked.task)
    if job.hidden:
        raise Refusal("This job is hidden already.")
    overrides.hide(job, locked.by, f"Visitors reported it, in task {locked.task.pk}.", locked.now)
    return Outcome("Hid the job.")


def undo_hide(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    note = f"The answer to task {locked.task.pk} was undone."
    overrides.withdraw(job_of(locked.task), HIDDEN, locked.by, note, locked.now)
    return Outcome("The job is no longer hidden.")


ANSWERS = {
    "close": Answer("It has closed", "Closes the job now.", close, undo_close),
    "hide": Answer("Hide it", "Keeps it off the site, whatever its board says.", hide, undo_hide, undo_waits_for=None),
    "done": closing("Corrected", "You have corrected it on the job’s own page.", "Marked it as corrected."),
    DISMISS: DISMISSAL,
}
