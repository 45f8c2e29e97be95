"""Resolving a task, and undoing that. The admin and `ladder review` both come here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from ladder.answers import duplicates, mass_expiry, quarantine, reports, suggestions, unreachable, vendor_incident
from ladder.answers.answer import Answer, Kind, LockedTask
from ladder.answers.undoing import require_clear_way
from ladder.impact.measuring import Impact, metering
from ladder.impact.wording import in_words
from ladder.pipeline import incident_watch
from ladder.pipeline.propagation import propagate_changes
from ladder.reviews import records
from ladder.reviews.evidence import UnreachableEvidence
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.records import Outcome
from ladder.reviews.sync import sync_tasks
from ladder.reviews.unreachable import review_imports
from sources.digests import digest
from sources.errors import Refusal
from sources.locks import lock_name, lock_source, lock_sources
from sources.models import Source

ANSWERS: dict[str, dict[str, Answer]] = {
    Kind.MASS_EXPIRY_SUSPECTED: mass_expiry.ANSWERS,
    Kind.SCAN_QUARANTINED: quarantine.ANSWERS,
    Kind.DUPLICATE_SUSPECTED: duplicates.ANSWERS,
    Kind.SOURCE_UNREACHABLE: unreachable.ANSWERS,
    Kind.VENDOR_INCIDENT: vendor_incident.ANSWERS,
    Kind.SUGGESTION: suggestions.ANSWERS,
    Kind.JOB_REPORTED: reports.ANSWERS,
}


@dataclass(frozen=True)
class Decided:
    decision: ReviewDecision
    remark: str
    impact: Impact

    @property
    def forecast(self) -> str:
        """What to say when it was only a preview."""
        return sentences(self.remark, in_words(self.impact, future=True))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def answers_to(task: ReviewTask) -> dict[str, Answer]:
    return {action: answer for action, answer in ANSWERS[task.kind].items() if answer.suits(task)}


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
    """Lock what the task is about."""
    tasks = ReviewTask.objects.select_related("source").filter(pk=task_id)
    task = tasks.first()
    if task is None:
        raise Refusal(f"There is no task {task_id}.", command="review list")
    with transaction.atomic(), ExitStack() as locks:
        lock_name(task.kind)  # A task without a source has no company whose lock would protect it.
        task = tasks.get()
        sources = lock_sources_of(task, locks)
        # Read the task once more: a scan may have changed it while we waited for its sources.
        yield LockedTask(tasks.get(), sources, by, timezone.now())


def lock_sources_of(task: ReviewTask, locks: ExitStack) -> list[Source]:
    if task.source:
        return [locks.enter_context(lock_source(task.source))]
    evidence = task.read_evidence()
    return lock_sources(evidence.sources) if isinstance(evidence, UnreachableEvidence) else []


def resolve(
    task_id: int,
    action: str,
    *,
    by: str,
    note: str = "",
    to: str = "",
    groups: Sequence[str] = (),
    shown: str | None = None,
) -> Decided:
    with lock_task(task_id, by) as locked:
        task = locked.task
        answer = ANSWERS[task.kind].get(action)
        if answer is None:
            raise Refusal(f"A {task.kind} task takes {' or '.join(answers_to(task))}, not {action!r}.")
        if task.closed_at and (last := last_decision(task)):
            raise Refusal(f"Task {task.pk} is already closed ({last.action}, by {last.by}). Nothing was changed.")
        if shown is not None and shown != fingerprint(task):
            news = "A newer message or check" if task.kind in (Kind.SUGGESTION, Kind.JOB_REPORTED) else "A newer scan"
            raise Refusal(f"{news} has changed the evidence, so nothing was done. It now reads: {task.summary}")
        if to and not answer.needs_address:
            raise Refusal(f"{action} takes no address.")
        if groups and not answer.needs_groups:
            raise Refusal(f"{action} takes no groups.")
        locked.to = to
        locked.groups = groups
        task.closed_at = locked.now
        return carry_out(locked, action, note, lambda: answer.apply(locked))


def undo(task_id: int, *, by: str, note: str = "", shown: str | None = None) -> Decided:
    with lock_task(task_id, by) as locked:
        task = locked.task
        decision = undoable(task)
        if decision is None:
            raise Refusal(f"Task {task.pk} has no decision to undo.")
        if shown is not None and shown != fingerprint(task):
            raise Refusal(f"It has a newer answer ({decision.action}, by {decision.by}), so nothing was undone.")
        answer = ANSWERS[task.kind][decision.action]
        require_clear_way(locked, decision, answer)
        if not ReviewTask.objects.open().filter(cause=task.cause).exists():
            task.closed_at = None
        return carry_out(locked, ReviewDecision.UNDO, note, lambda: answer.undo(locked, decision))


def carry_out(locked: LockedTask, action: str, note: str, change: Callable[[], Outcome]) -> Decided:
    """Make the change with all that follows from it, and record what it was measured to do."""
    task = locked.task
    decision_id = records.next_decision_id()
    with metering() as meter:
        outcome = change()
        task.save()
        propagate(locked)
    impact = meter.impact().apart_from([task])
    remark = sentences(outcome.remark, fate_of(task) if action == ReviewDecision.UNDO else "")
    words = sentences(outcome.summary, remark, in_words(impact))
    decision = records.build_decision(task, action, locked.by, note, Outcome(words, outcome.effect), locked.now)
    decision.pk = decision_id
    decision.save(force_insert=True)
    return Decided(decision, remark, impact)


def propagate(locked: LockedTask) -> None:
    """Bring jobs, and every task of the sources, up to date."""
    task = locked.task
    if task.source:
        is_duplicate = task.kind == Kind.DUPLICATE_SUSPECTED
        propagate_changes(locked.source.company_id, locked.changed, locked.now, only_regrouped=is_duplicate)
        sync_tasks(locked.source, locked.now)
    if task.kind == Kind.SOURCE_UNREACHABLE:
        review_imports(locked.now)
    if task.kind == Kind.VENDOR_INCIDENT:
        incident_watch.watch(vendor_incident.incident_of(locked).vendor, only_scanned=True)


def fate_of(task: ReviewTask) -> str:
    """Who asks the question, now that its answer has been undone."""
    asking = ReviewTask.objects.open().filter(cause=task.cause).first()
    if asking is None:
        return "There is nothing left to ask, so the task stays closed."
    return "The task asks again." if asking == task else f"Task {asking.pk} asks about it instead."
