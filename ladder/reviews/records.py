"""Opening and closing tasks. The caller holds the lock of whatever the task is about."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from identity import matching
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.stakes import set_stakes
from sources.models import Source

LADDER = matching.BY  # Who signs what no person decided.
FOLDED = "It is part of a vendor incident, which has its own task."


@dataclass(frozen=True)
class Outcome:
    summary: str
    effect: dict[str, Any] = field(default_factory=dict)


def open_task(
    kind: ReviewTask.Kind,
    cause: str,
    source: Source | None,
    summary: str,
    evidence: dict[str, Any],
    now: datetime,
) -> ReviewTask:
    """Open the cause's task, or bring its open one up to date."""
    task = ReviewTask.objects.open().filter(cause=cause).first() or ReviewTask(cause=cause, opened_at=now)
    if (task.summary, task.evidence) != (summary, evidence):
        task.kind, task.source, task.summary, task.evidence = kind, source, summary, evidence
        if not task.pk or kind != ReviewTask.Kind.VENDOR_INCIDENT:  # Its boards join one by one; upkeep weighs it.
            set_stakes([task])
        task.save()
    return task


def save_all(tasks: list[ReviewTask]) -> None:
    set_stakes(tasks)
    ReviewTask.objects.bulk_update([task for task in tasks if task.pk], ["source", "summary", "evidence", "stake"], 500)
    ReviewTask.objects.bulk_create([task for task in tasks if not task.pk], 2000)


def close_task(cause: str, why: str, now: datetime) -> None:
    """Close the cause's task, if it has one, because there is nothing left to ask."""
    close_tasks(list(ReviewTask.objects.open().filter(cause=cause)), why, now)


def close_tasks(tasks: list[ReviewTask], why: str, now: datetime) -> None:
    if tasks:
        ReviewTask.objects.filter(pk__any=[task.pk for task in tasks]).update(closed_at=now)
        cleared = (decision(task, ReviewDecision.CLEARED, LADDER, "", Outcome(why), now) for task in tasks)
        ReviewDecision.objects.bulk_create(cleared, 2000)


def record(task: ReviewTask, action: str, by: str, note: str, outcome: Outcome, now: datetime) -> ReviewDecision:
    """Save the task, and the decision that closed or reopened it."""
    task.save()
    made = decision(task, action, by, note, outcome, now)
    made.save()
    return made


def decision(task: ReviewTask, action: str, by: str, note: str, outcome: Outcome, now: datetime) -> ReviewDecision:
    said = {"outcome": outcome.summary, "effect": outcome.effect, "evidence": task.evidence}
    return ReviewDecision(task=task, action=action, by=by, at=now, note=note, **said)
