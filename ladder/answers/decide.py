"""Resolving a task, and undoing that. The admin and `ladder review` both come here."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import transaction
from django.utils import timezone

from ladder.answers import duplicates, mass_expiry, quarantine, unreachable, vendor_incident
from ladder.answers.answer import Answer, LockedTask
from ladder.pipeline import incident_watch
from ladder.pipeline.propagation import propagate_changes
from ladder.reviews import records
from ladder.reviews.evidence import UnreachableEvidence
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.sync import sync_tasks
from ladder.reviews.unreachable import review_imports
from scans import incidents
from sources.digests import digest
from sources.errors import Refusal
from sources.locks import lock_name, lock_source, lock_sources
from sources.models import Source

Kind = ReviewTask.Kind
ANSWERS: dict[str, dict[str, Answer]] = {
    Kind.MASS_EXPIRY_SUSPECTED: mass_expiry.ANSWERS,
    Kind.SCAN_QUARANTINED: quarantine.ANSWERS,
    Kind.DUPLICATE_SUSPECTED: duplicates.ANSWERS,
    Kind.SOURCE_UNREACHABLE: unreachable.ANSWERS,
    Kind.VENDOR_INCIDENT: vendor_incident.ANSWERS,
}


def fingerprint(task: ReviewTask) -> str:
    """A digest of what a reviewer is shown: an open task's evidence, or the decision that closed the task.

    The page sends it back with the answer, so that an answer given on an outdated page can be refused.
    """
    closing = last_decision(task) if task.closed_at else None
    return str(digest(closing.pk if closing else task.evidence))


def last_decision(task: ReviewTask) -> ReviewDecision | None:
    return task.decisions.order_by("pk").last()


def undoable(task: ReviewTask) -> ReviewDecision | None:
    decision = last_decision(task)
    return decision if decision and decision.action in ANSWERS[task.kind] else None


@contextmanager
def lock_task(task_id: int, by: str) -> Iterator[LockedTask]:
    """Lock what the task is about, and bring every task of its sources up to date afterwards."""
    tasks = ReviewTask.objects.select_related("source").filter(pk=task_id)
    task = tasks.first()
    if task is None:
        raise Refusal(f"There is no task {task_id}. `ladder review list` shows the open ones.")
    with transaction.atomic(), ExitStack() as locks:
        lock_name(task.kind)  # A task without a source has no company whose lock would protect it.
        task = tasks.get()
        sources = lock_sources_of(task, locks)
        # Read the task once more: a scan may have changed it while we waited for its sources.
        locked = LockedTask(tasks.get(), sources, by, timezone.now())
        yield locked
        if task.source:
            propagate_changes(locked.source.company_id, locked.changed, locked.now)
            sync_tasks(locked.source, locked.now)
        if task.kind == Kind.SOURCE_UNREACHABLE:
            review_imports(locked.now)
    if task.kind == Kind.VENDOR_INCIDENT:
        for vendor in incidents.vendors_to_watch(locked.now):
            incident_watch.watch(vendor)


def lock_sources_of(task: ReviewTask, locks: ExitStack) -> list[Source]:
    if task.source:
        return [locks.enter_context(lock_source(task.source))]
    evidence = task.read_evidence()
    return lock_sources(evidence.sources) if isinstance(evidence, UnreachableEvidence) else []


def resolve(
    task_id: int, action: str, *, by: str, note: str = "", to: str = "", shown: str | None = None
) -> ReviewDecision:
    with lock_task(task_id, by) as locked:
        task = locked.task
        answers = ANSWERS[task.kind]
        if action not in answers:
            raise Refusal(f"A {task.kind} task takes {' or '.join(answers)}, not {action!r}.")
        if task.closed_at and (last := last_decision(task)):
            raise Refusal(f"Task {task.pk} is already closed ({last.action}, by {last.by}). Nothing was changed.")
        if shown is not None and shown != fingerprint(task):
            raise Refusal(f"A newer scan has changed the evidence, so nothing was done. It now reads: {task.summary}")
        if to and not answers[action].needs_address:
            raise Refusal(f"{action} takes no address.")
        locked.to = to
        task.closed_at = locked.now
        outcome = answers[action].apply(locked)
        return records.record(task, action, by, note, outcome, locked.now)


def undo(task_id: int, *, by: str, note: str = "", shown: str | None = None) -> ReviewDecision:
    with lock_task(task_id, by) as locked:
        task = locked.task
        decision = undoable(task)
        if decision is None:
            raise Refusal(f"Task {task.pk} has no decision to undo.")
        if shown is not None and shown != fingerprint(task):
            raise Refusal(f"It has a newer answer ({decision.action}, by {decision.by}), so nothing was undone.")
        outcome = ANSWERS[task.kind][decision.action].undo(locked, decision)
        if not ReviewTask.objects.open().filter(cause=task.cause).exists():
            task.closed_at = None
        return records.record(task, ReviewDecision.UNDO, by, note, outcome, locked.now)
