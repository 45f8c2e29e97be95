"""What a person does to jobs outside any task. Each function takes the locks, and propagates its change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.utils import timezone

from api.labels import label_of
from identity import decisions
from identity.ledger import Act
from identity.models import IdentityDecision, Move
from jobs import overrides
from jobs.models import Job, Member
from ladder.pipeline import moves
from ladder.pipeline.propagation import propagate_changes
from ladder.reviews.models import ReviewDecision
from ladder.reviews.sync import sync_tasks
from sources.errors import Refusal
from sources.locks import lock_source
from sources.models import Source


def find_member(job_id: str) -> Member:
    """The member whose home is this public id. Its `job` is the job with that id, or the one that it merged into."""
    try:
        job = Job.objects.get(pk=UUID(job_id))
    except (ValueError, Job.DoesNotExist):
        raise Refusal(f"There is no job {job_id!r}.") from None
    return Member.objects.select_related("job", "occurrence__source").get(job=job.merged_into_id or job.pk, home=job.pk)


@contextmanager
def lock_jobs(job_ids: Sequence[str]) -> Iterator[list[Member]]:
    with lock_source(find_member(job_ids[0]).occurrence.source) as source:
        members = [find_member(job_id) for job_id in job_ids]
        if any(member.occurrence.source.company_id != source.company_id for member in members):
            raise Refusal(
                "These jobs belong to different companies. If those are one employer, an operator can merge them.",
                command="company merge SLUG --into SLUG",
            )
        yield members


def merge(job_ids: Sequence[str], by: str, note: str) -> Job:
    with lock_jobs(job_ids) as members:
        act = Act(by, timezone.now(), note or "Merged by hand.")
        changed = decisions.merge([member.pk for member in members], act)
        propagate_changes(members[0].job.company_id, changed, act.at)
        return find_member(job_ids[0]).job


def distinguish(job_ids: Sequence[str], by: str, note: str) -> None:
    with lock_jobs(job_ids) as members:
        act = Act(by, timezone.now(), note or "Judged distinct by hand.")
        if len(set(members)) < 2:
            raise Refusal("Name two different jobs.")
        changed = decisions.distinguish([member.pk for member in members], act)
        propagate_changes(members[0].job.company_id, changed, act.at)


def split(job_id: str, occurrence_ids: Sequence[int], by: str, note: str) -> list[Job]:
    """Take these occurrences out of the job, or with none named take it wholly apart. Returns the resulting jobs."""
    with lock_jobs([job_id]) as [member]:
        all_of_it = set(member.job.members.values_list("pk", flat=True))
        if not all_of_it.issuperset(occurrence_ids):
            raise Refusal(f"This job's postings are {', '.join(map(str, sorted(all_of_it)))}.")
        act = Act(by, timezone.now(), note or "Split by hand.")
        if member.job.hidden:  # Postings that have joined it since it was hidden carry no mark of their own.
            overrides.hide(member.job, by, "It was split from a hidden job.", act.at)
        changed = decisions.split(set(occurrence_ids) or all_of_it, act)
        propagate_changes(member.job.company_id, changed, act.at)
        return list(Job.objects.filter(members__occurrence__any=all_of_it).distinct().order_by("pk"))


def undo_decision(decision_id: int, by: str, note: str) -> None:
    """Undo a person's identity decision, with those that were made together with it."""
    decision = IdentityDecision.objects.select_related("left__source", "right__source").filter(pk=decision_id).first()
    if decision is None:
        raise Refusal(f"There is no identity decision {decision_id}.", command="explain JOB_ID")
    if decision.rule:
        raise Refusal("A rule made that decision, and would make it again. Split or merge the jobs instead.")
    # These link a whole board at once, and undoing the links alone would leave its jobs closed under their old ids.
    if move := Move.objects.filter(act=decision.act).first():
        raise Refusal(
            f"It is part of the move from {move}. Undo that move instead.", command=f"move {move.old.argument} --undo"
        )
    if accepted := ReviewDecision.objects.filter(action="accept", effect__act=str(decision.act)).first():
        raise Refusal(f"It is part of accepting a scan. Undo the answer to task {accepted.task_id}.")
    with lock_source(decision.left.source) as source:
        superseded = not IdentityDecision.objects.not_superseded().filter(act=decision.act).exists()
        if superseded or source.company_id != Source.objects.get(pk=decision.right.source_id).company_id:
            raise Refusal(f"Decision {decision.pk} has been superseded, or is about two companies.")
        act = Act(by, timezone.now(), note or f"Decision {decision.pk} was undone.")
        changed = decisions.undo(decision.act, act)
        propagate_changes(source.company_id, changed, act.at)


def override(job_id: str, field: str, value: Any, by: str, note: str) -> str:
    """Returns a sentence if the level or the programme changed with it."""
    with lock_jobs([job_id]) as [member]:
        before = member.job.facts
        overrides.override(member.job, field, value, by, note, timezone.now())
        after = find_member(job_id).job.facts
    if field == "program" and after["level"] != before["level"]:
        return f"The level is now {label_of('level', after['level']).lower()}, to go with that programme."
    if field == "level" and before["program"] and not after["program"]:
        return f"The programme “{label_of('program', before['program'])}” does not go with that level, and was removed."
    return ""


def hide(job_id: str, by: str, note: str) -> None:
    with lock_jobs([job_id]) as [member]:
        if member.job.hidden:
            raise Refusal("This job is hidden already.")
        overrides.hide(member.job, by, note, timezone.now())


def withdraw_override(job_id: str, field: str, by: str, note: str) -> None:
    with lock_jobs([job_id]) as [member]:
        overrides.withdraw(member.job, field, by, note, timezone.now())


def move(source: Source, url: str, by: str) -> Move:
    with lock_source(source) as old:
        now = timezone.now()
        begun, changed = moves.begin(old, url, by, now)
        propagate_changes(old.company_id, changed, now)
        sync_tasks(old, now)
    return begun


def undo_move(source: Source, by: str) -> None:
    with lock_source(source) as old:
        begun = moves.current_move(old)
        if begun is None:
            raise Refusal(f"{old} has not moved.")
        now = timezone.now()
        changed = moves.undo(begun, old, by, now)
        propagate_changes(old.company_id, changed, now)
        sync_tasks(old, now)
