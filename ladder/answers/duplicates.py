"""The task that asks whether some jobs are one."""

from uuid import UUID

from identity import decisions
from identity.ledger import Act
from ladder.answers.answer import Answer, LockedTask
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome


def act_of(locked: LockedTask) -> Act:
    return Act(locked.by, locked.now, f"Task {locked.task.pk}. {locked.task.summary}")


def merge(locked: LockedTask) -> Outcome:
    postings, act = locked.task.evidence["occurrences"], act_of(locked)
    locked.changed |= decisions.merge(postings, act)
    return Outcome(f"Merged {len(postings)} jobs into the oldest.", {"act": str(act.id)})


def distinct(locked: LockedTask) -> Outcome:
    postings, act = locked.task.evidence["occurrences"], act_of(locked)
    locked.changed |= decisions.distinguish(postings, act)
    return Outcome(f"The {len(postings)} jobs stay apart.", {"act": str(act.id)})


def undo(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    act = Act(locked.by, locked.now, f"The decision on task {locked.task.pk} was undone.")
    locked.changed |= decisions.undo(UUID(decision.effect["act"]), act) | set(decision.evidence["occurrences"])
    return Outcome("The jobs are as they were before.")


ANSWERS = {
    "merge": Answer(
        "Merge: one job", "The oldest keeps its id and gains every place. The others redirect to it.", merge, undo
    ),
    "distinct": Answer("Keep them distinct", "No rule will merge them, and this is not asked again.", distinct, undo),
}
