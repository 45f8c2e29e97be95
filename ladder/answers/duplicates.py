"""Answers to the task that asks whether some jobs are one."""

from uuid import UUID

from msgspec import Struct

from identity import decisions
from identity.ledger import Act
from ladder.answers.answer import Answer, LockedTask
from ladder.reviews.evidence import DuplicateEvidence
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome


class IdentityEffect(Struct):
    act: UUID  # Shared by the identity decisions that the answer made.


def act_of(locked: LockedTask) -> Act:
    return Act(locked.by, locked.now, f"Task {locked.task.pk}. {locked.task.summary}")


def merge(locked: LockedTask) -> Outcome:
    occurrence_ids = locked.task.evidence_as(DuplicateEvidence).occurrences
    act = act_of(locked)
    locked.changed |= decisions.merge(occurrence_ids, act)
    return Outcome(f"Merged {len(occurrence_ids)} jobs into the oldest.", IdentityEffect(act.id))


def distinct(locked: LockedTask) -> Outcome:
    occurrence_ids = locked.task.evidence_as(DuplicateEvidence).occurrences
    act = act_of(locked)
    locked.changed |= decisions.distinguish(occurrence_ids, act)
    return Outcome(f"The {len(occurrence_ids)} jobs stay apart.", IdentityEffect(act.id))


def undo(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    act = Act(locked.by, locked.now, f"The decision on task {locked.task.pk} was undone.")
    locked.changed |= decisions.undo(decision.effect_as(IdentityEffect).act, act)
    locked.changed.update(decision.evidence_as(DuplicateEvidence).occurrences)
    return Outcome("The jobs are as they were before.")


ANSWERS = {
    "merge": Answer(
        "Merge: one job", "The oldest keeps its id and gains every place. The others redirect to it.", merge, undo
    ),
    "distinct": Answer("Keep them distinct", "No rule will merge them, and this is not asked again.", distinct, undo),
}
