"""Answers to the task that asks whether some jobs are one."""

from collections import defaultdict
from uuid import UUID

from msgspec import Struct

from identity import decisions
from identity.ledger import Act, Verdict
from identity.models import IdentityDecision
from ladder.answers.answer import Answer, LockedTask
from ladder.answers.undoing import InTheWay, standing_answers
from ladder.reviews.evidence import DuplicateEvidence
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.records import Outcome
from sources.errors import Refusal
from sources.plurals import counted


class IdentityEffect(Struct):
    act: UUID  # Shared by the identity decisions that the answer made.


def act_of(locked: LockedTask) -> Act:
    return Act(locked.by, locked.now, f"Task {locked.task.pk}. {locked.task.summary}")


def jobs_in(task: ReviewTask) -> list[int]:
    """An occurrence of each job, oldest first."""
    return task.evidence_as(DuplicateEvidence).occurrences


def merge(locked: LockedTask) -> Outcome:
    occurrence_ids = jobs_in(locked.task)
    act = act_of(locked)
    locked.changed |= decisions.merge(occurrence_ids, act)
    return Outcome(f"Made {len(occurrence_ids)} jobs one.", IdentityEffect(act.id), overruled_by(act))


def distinct(locked: LockedTask) -> Outcome:
    occurrence_ids = jobs_in(locked.task)
    act = act_of(locked)
    locked.changed |= decisions.distinguish(occurrence_ids, act)
    return Outcome(f"The {len(occurrence_ids)} jobs stay apart.", IdentityEffect(act.id))


def group(locked: LockedTask) -> Outcome:
    occurrence_ids = jobs_in(locked.task)
    if len(locked.groups) != len(occurrence_ids) or not all(locked.groups):
        raise Refusal(f"Choose a group for each of the {len(occurrence_ids)} jobs.")
    groups = defaultdict(list)
    for label, pk in zip(locked.groups, occurrence_ids, strict=True):
        groups[label].append(pk)
    act = act_of(locked)
    locked.changed |= decisions.group(list(groups.values()), act)
    summary = f"Grouped {len(occurrence_ids)} copies as {counted(len(groups), 'job')}."
    return Outcome(summary, IdentityEffect(act.id), overruled_by(act))


def overruled_by(act: Act) -> str:
    joined = IdentityDecision.objects.filter(act=act.id, verdict=Verdict.SAME, supersedes__verdict=Verdict.DISTINCT)
    people = sorted(set(joined.values_list("supersedes__by", flat=True)))
    if not people:
        return ""
    return f"This overrules {' and '.join(people)}, who had judged some of them distinct."


def undo(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    earlier = decision.effect_as(IdentityEffect).act
    if later := decisions.overruling(earlier):
        if answer := answer_behind(later):
            raise InTheWay(answer)
        raise Refusal(f"Nothing was undone, because {later.by} has decided about these jobs since. See their history.")
    act = Act(locked.by, locked.now, f"The decision on task {locked.task.pk} was undone.")
    locked.changed |= decisions.undo(earlier, act)
    locked.changed.update(decision.evidence_as(DuplicateEvidence).occurrences)
    return Outcome(f"Withdrew the answer “{decision.action}”.")


def answer_behind(decision: IdentityDecision) -> ReviewDecision | None:
    """The answer to a task that made this decision, if one did."""
    of_company = standing_answers().filter(task__source__company=decision.left.source.company_id)
    return of_company.filter(effect__act=str(decision.act)).first()


ANSWERS = {
    "merge": Answer(
        "Merge into one job",
        "The oldest keeps its id and gains every place. The others redirect to it.",
        merge,
        undo,
        undo_waits_for=None,
    ),
    "distinct": Answer(
        "Keep them distinct",
        "No rule will merge them, and this is asked again only if another copy comes.",
        distinct,
        undo,
        undo_waits_for=None,
    ),
    "group": Answer(
        "Merge only some",
        "Copies in the same group become one job. Different groups stay distinct.",
        group,
        undo,
        needs_groups=True,
        suits=lambda task: len(jobs_in(task)) > 2,
        undo_waits_for=None,
    ),
}
