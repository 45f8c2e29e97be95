"""Resolving a task, and undoing that. The admin and `ladder review` both come here."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import transaction
from django.utils import timezone

from ladder.reviews import duplicates, ledger, mass_expiry, quarantine, unreachable, vendor_incident
from ladder.reviews.actions import Action, Case
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.sync import sync_tasks
from ladder.settling import settle
from scans import incidents
from sources.adapters.types import digest
from sources.errors import Refusal
from sources.locks import lock_name, lock_source, lock_sources

Kind = ReviewTask.Kind
ACTIONS: dict[str, dict[str, Action]] = {
    Kind.MASS_EXPIRY_SUSPECTED: mass_expiry.ACTIONS,
    Kind.SCAN_QUARANTINED: quarantine.ACTIONS,
    Kind.DUPLICATE_SUSPECTED: duplicates.ACTIONS,
    Kind.SOURCE_UNREACHABLE: unreachable.ACTIONS,
    Kind.VENDOR_INCIDENT: vendor_incident.ACTIONS,
}


def fingerprint(task: ReviewTask) -> str:
    """Stands for what a reviewer was shown: an open task's evidence, or the decision that closed it."""
    closing = last_decision(task) if task.closed_at else None
    return str(digest(closing.pk if closing else task.evidence))


def last_decision(task: ReviewTask) -> ReviewDecision | None:
    return task.decisions.order_by("pk").last()


def undoable(task: ReviewTask) -> ReviewDecision | None:
    decision = last_decision(task)
    return decision if decision and decision.action in ACTIONS[task.kind] else None


@contextmanager
def open_case(task_id: int, by: str) -> Iterator[Case]:
    """Lock what the task is about, and bring every task of its sources up to date afterwards."""
    tasks = ReviewTask.objects.select_related("source").filter(pk=task_id)
    task = tasks.first()
    if task is None:
        raise Refusal(f"There is no task {task_id}. `ladder review list` shows the open ones.")
    with transaction.atomic(), ExitStack() as locks:
        lock_name(task.kind)  # Tasks about no one source have no other lock.
        task = tasks.get()
        if task.source:
            sources = [locks.enter_context(lock_source(task.source))]
        else:
            sources = lock_sources(task.evidence.get("sources", []))
        case = Case(tasks.get(), sources, by, timezone.now())  # A newer scan may have come first.
        yield case
        if task.source:
            settle(case.source.company_id, case.changed, case.now)
            sync_tasks(case.source, case.now)
        if task.kind == Kind.SOURCE_UNREACHABLE:
            unreachable.review_imports(case.now)
    if task.kind == Kind.VENDOR_INCIDENT:
        for vendor in incidents.vendors_to_watch(case.now):
            vendor_incident.watch(vendor)


def resolve(
    task_id: int, action: str, *, by: str, note: str = "", to: str = "", shown: str | None = None
) -> ReviewDecision:
    with open_case(task_id, by) as case:
        task, actions = case.task, ACTIONS[case.task.kind]
        if action not in actions:
            raise Refusal(f"A {task.kind} task takes {' or '.join(actions)}, not {action!r}.")
        if task.closed_at and (last := last_decision(task)):
            raise Refusal(f"Task {task.pk} is already closed ({last.action}, by {last.by}). Nothing was changed.")
        if shown is not None and shown != fingerprint(task):
            raise Refusal(f"A newer scan has changed the evidence, so nothing was done. It now reads: {task.summary}")
        if to and not actions[action].needs_address:
            raise Refusal(f"{action} takes no address.")
        case.to, task.closed_at = to, case.now
        return ledger.record(task, action, by, note, actions[action].apply(case), case.now)


def undo(task_id: int, *, by: str, note: str = "", shown: str | None = None) -> ReviewDecision:
    with open_case(task_id, by) as case:
        task = case.task
        decision = undoable(task)
        if decision is None:
            raise Refusal(f"Task {task.pk} has no decision to undo.")
        if shown is not None and shown != fingerprint(task):
            raise Refusal(f"It has a newer answer ({decision.action}, by {decision.by}), so nothing was undone.")
        outcome = ACTIONS[task.kind][decision.action].undo(case, decision)
        if not ReviewTask.objects.open().filter(cause=task.cause).exists():
            task.closed_at = None
        return ledger.record(task, ReviewDecision.UNDO, by, note, outcome, case.now)
