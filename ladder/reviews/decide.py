"""Resolving a task, and undoing that. The admin and `ladder review` both come here."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from ladder.reviews import ledger, mass_expiry
from ladder.reviews.actions import Action, Case
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.sync import sync_tasks
from sources.adapters.types import digest
from sources.errors import Refusal
from sources.locks import lock_source

ACTIONS: dict[str, dict[str, Action]] = {ReviewTask.Kind.MASS_EXPIRY_SUSPECTED: mass_expiry.ACTIONS}


def fingerprint(task: ReviewTask) -> str:
    """Stands for the evidence that a reviewer was shown."""
    return str(digest(task.evidence))


def last_decision(task: ReviewTask) -> ReviewDecision | None:
    return task.decisions.order_by("pk").last()


def undoable(task: ReviewTask) -> ReviewDecision | None:
    decision = last_decision(task)
    return decision if decision and decision.action in ACTIONS[task.kind] else None


@contextmanager
def open_case(task_id: int, by: str) -> Iterator[Case]:
    task = ReviewTask.objects.select_related("source").filter(pk=task_id).first()
    if task is None or task.source is None:
        raise Refusal(f"There is no task {task_id}. `ladder review list` shows the open ones.")
    with lock_source(task.source) as source:
        task.refresh_from_db()  # Another reviewer, or a newer scan, may have come first.
        yield Case(task, source, by, timezone.now())


def resolve(task_id: int, action: str, *, by: str, note: str = "", shown: str | None = None) -> ReviewDecision:
    with open_case(task_id, by) as case:
        task, actions = case.task, ACTIONS[case.task.kind]
        if action not in actions:
            raise Refusal(f"A {task.kind} task takes {' or '.join(actions)}, not {action!r}.")
        if task.closed_at and (last := last_decision(task)):
            raise Refusal(f"Task {task.pk} is already closed ({last.action}, by {last.by}). Nothing was changed.")
        if shown is not None and shown != fingerprint(task):
            raise Refusal(f"The evidence has changed, so nothing was done. It now reads: {task.summary}")
        return ledger.close(task, action, by, note, actions[action].apply(case), case.now)


def undo(task_id: int, *, by: str, note: str = "") -> ReviewDecision:
    with open_case(task_id, by) as case:
        task = case.task
        decision = undoable(task)
        if decision is None:
            raise Refusal(f"Task {task.pk} has no decision to undo.")
        outcome = ACTIONS[task.kind][decision.action].undo(case, decision)
        undoing = ledger.record(task, ReviewDecision.UNDO, by, note, outcome, case.now)
        if not ReviewTask.objects.open().filter(cause=task.cause).exists():
            task.closed_at = None
            task.save()
        sync_tasks(case.source, case.now)
        return undoing
