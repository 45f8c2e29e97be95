"""The task that asks whether some jobs are one."""

from uuid import UUID

from identity import decisions
from identity.ledger import Act
from ladder.reviews.actions import Action, Case
from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision


def act_of(case: Case) -> Act:
    return Act(case.by, case.now, f"Task {case.task.pk}. {case.task.summary}")


def merge(case: Case) -> Outcome:
    postings, act = case.task.evidence["occurrences"], act_of(case)
    case.changed |= decisions.merge(postings, act)
    return Outcome(f"Merged {len(postings)} jobs into the oldest.", {"act": str(act.id)})


def distinct(case: Case) -> Outcome:
    postings, act = case.task.evidence["occurrences"], act_of(case)
    case.changed |= decisions.distinguish(postings, act)
    return Outcome(f"The {len(postings)} jobs stay apart.", {"act": str(act.id)})


def undo(case: Case, decision: ReviewDecision) -> Outcome:
    act = Act(case.by, case.now, f"The decision on task {case.task.pk} was undone.")
    case.changed |= decisions.undo(UUID(decision.effect["act"]), act) | set(decision.evidence["occurrences"])
    return Outcome("The jobs are as they were before.")


ACTIONS = {
    "merge": Action(
        "Merge: one job", "The oldest keeps its id and gains every place. The others redirect to it.", merge, undo
    ),
    "distinct": Action("Keep them distinct", "No rule will merge them, and this is not asked again.", distinct, undo),
}
