"""What a task puts at stake: the postings that it is about, and how many are open early-career jobs."""

from collections.abc import Sequence

from django.db.models import QuerySet

from ladder.reviews.evidence import (
    DuplicateEvidence,
    IncidentEvidence,
    MassExpiryEvidence,
    ReportEvidence,
    SuggestionEvidence,
    UnreachableEvidence,
)
from ladder.reviews.models import ReviewTask
from scans.models import Affected, Occurrence
from sources.facts.level import EARLY_CAREER


def postings_of(task: ReviewTask) -> QuerySet[Occurrence]:
    active = Occurrence.objects.still_open().filter(status=Occurrence.Status.ACTIVE)
    match task.read_evidence():
        case MassExpiryEvidence(held=occurrence_ids) | DuplicateEvidence(occurrences=occurrence_ids):
            return Occurrence.objects.filter(pk__any=occurrence_ids)
        case IncidentEvidence(incident=incident_id):
            boards = Affected.objects.filter(incident=incident_id, recovered=False)
            return active.filter(source__in=boards.values("source"))
        case UnreachableEvidence(sources=source_ids):
            return active.filter(source__any=source_ids)
        case ReportEvidence(occurrence=occurrence_id):
            one_posting = active.filter(member__job__members__occurrence=occurrence_id).order_by("pk")[:1]
            return active.filter(pk__in=one_posting)  # The stake is one job, however many boards have it.
        case SuggestionEvidence():
            return active.none()
        case _:
            return active.filter(source=task.source_id)


def early_career(postings: QuerySet[Occurrence]) -> QuerySet[Occurrence]:
    return postings.filter(status=Occurrence.Status.ACTIVE, member__job__level__in=list(EARLY_CAREER))


def set_stakes(tasks: Sequence[ReviewTask]) -> None:
    """Count the early-career jobs that each task is about. The caller saves the tasks."""
    duplicate_tasks = []
    for task in tasks:
        if task.kind == ReviewTask.Kind.DUPLICATE_SUSPECTED:
            duplicate_tasks.append(task)
        else:
            task.stake = early_career(postings_of(task)).count()
    set_duplicate_stakes(duplicate_tasks)


def set_duplicate_stakes(tasks: Sequence[ReviewTask]) -> None:
    """These tasks can come by the thousand, so they share one query."""
    if not tasks:
        return
    groups = [task.evidence_as(DuplicateEvidence).occurrences for task in tasks]
    postings = Occurrence.objects.filter(pk__any=set().union(*groups))
    early_ids = set(early_career(postings).values_list("pk", flat=True))
    for task, group in zip(tasks, groups, strict=True):
        task.stake = len(early_ids.intersection(group))


def update_incident_stakes() -> None:
    for task in ReviewTask.objects.open().filter(kind=ReviewTask.Kind.VENDOR_INCIDENT):
        set_stakes([task])
        task.save(update_fields=["stake"])
