"""Opening and closing tasks. The caller holds the lock of whatever the task is about."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from ladder.reviews.models import ReviewDecision, ReviewTask
from sources.models import Source

LADDER = "Ladder"


@dataclass(frozen=True)
class Outcome:
    summary: str
    effect: dict[str, Any] = field(default_factory=dict)


def ask(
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
        task.save()
    return task


def clear(cause: str, why: str, now: datetime) -> None:
    """Close the cause's task, if it has one, because there is nothing left to ask."""
    for task in ReviewTask.objects.open().filter(cause=cause):
        close(task, ReviewDecision.CLEARED, LADDER, "", Outcome(why), now)


def close(task: ReviewTask, action: str, by: str, note: str, outcome: Outcome, now: datetime) -> ReviewDecision:
    task.closed_at = now
    task.save()
    return record(task, action, by, note, outcome, now)


def record(task: ReviewTask, action: str, by: str, note: str, outcome: Outcome, now: datetime) -> ReviewDecision:
    return task.decisions.create(
        action=action,
        by=by,
        at=now,
        note=note,
        outcome=outcome.summary,
        evidence=task.evidence,
        effect=outcome.effect,
    )
