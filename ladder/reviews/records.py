"""Opening and closing tasks. The caller holds the lock of whatever the task is about."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import msgspec

from identity import matching
from ladder.reviews.evidence import TaskEvidence
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.stakes import set_stakes
from sources.db.statements import run
from sources.listeners import Listeners
from sources.models import Source

LADDER = matching.BY  # The author of every decision that no person made.
PART_OF_INCIDENT = "It is part of a vendor incident, which has its own task."
# Each is told the id of a task that opens or closes because of its cause, and whether it was open until then.
LISTENERS = Listeners[Callable[[int, bool], None]]("tasks")


@dataclass(frozen=True)
class Outcome:
    """What a decision did to postings and sources, and whatever undoing it will need to know.

    What that did to the public site is measured, and is not for `summary` to say.
    """

    summary: str
    effect: msgspec.Struct | None = None
    remark: str = ""  # What a reviewer might not expect. It is in the present tense, so that a preview can say it too.


def open_task(
    kind: ReviewTask.Kind,
    cause: str,
    source: Source | None,
    summary: str,
    evidence: TaskEvidence,
    now: datetime,
) -> ReviewTask:
    """Open the cause's task, or bring its open one up to date."""
    task = ReviewTask.objects.open().filter(cause=cause).first()
    if task is None:
        task = ReviewTask(kind=kind, cause=cause, opened_at=now)
    elif task.summary == summary and task.read_evidence() == evidence:
        return task
    task.source = source
    task.summary = summary
    task.set_evidence(evidence)
    # Boards join an incident one at a time. Counting its jobs again for each would be slow, so upkeep does that.
    is_new = task.pk is None
    if is_new or kind != ReviewTask.Kind.VENDOR_INCIDENT:
        set_stakes([task])
    task.save()
    if is_new:
        tell_listeners([task], were_open=False)
    return task


def save_all(tasks: list[ReviewTask]) -> None:
    set_stakes(tasks)
    stored = [task for task in tasks if task.pk]
    new = [task for task in tasks if not task.pk]
    ReviewTask.objects.bulk_update(stored, ["source", "summary", "evidence", "stake"], batch_size=500)
    ReviewTask.objects.bulk_create(new, batch_size=2000)
    tell_listeners(new, were_open=False)


def tell_listeners(tasks: list[ReviewTask], *, were_open: bool) -> None:
    for listener in LISTENERS:
        for task in tasks:
            listener(task.pk, were_open)


def close_task(cause: str, why: str, now: datetime) -> None:
    """Close the cause's task, if it has one, because there is nothing left to ask."""
    close_tasks(list(ReviewTask.objects.open().filter(cause=cause)), why, now)


def close_tasks(tasks: list[ReviewTask], why: str, now: datetime) -> None:
    if not tasks:
        return
    ReviewTask.objects.filter(pk__any=[task.pk for task in tasks]).update(closed_at=now)
    cleared = [build_decision(task, ReviewDecision.CLEARED, LADDER, "", Outcome(why), now) for task in tasks]
    ReviewDecision.objects.bulk_create(cleared, batch_size=2000)
    tell_listeners(tasks, were_open=True)


def next_decision_id() -> int:
    """An answer is stored after all that follows from it has been measured, but must be listed before that."""
    [(pk,)] = run("SELECT nextval(pg_get_serial_sequence('reviews_reviewdecision', 'id'))")
    return int(pk)


def build_decision(
    task: ReviewTask, action: str, by: str, note: str, outcome: Outcome, now: datetime
) -> ReviewDecision:
    return ReviewDecision(
        task=task,
        action=action,
        by=by,
        at=now,
        note=note,
        outcome=outcome.summary,
        evidence=task.evidence,
        effect=msgspec.to_builtins(outcome.effect) if outcome.effect else {},
    )
