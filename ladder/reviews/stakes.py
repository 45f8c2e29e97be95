"""What a task puts at stake: the postings that it is about, and how many are open early-career jobs."""

from collections.abc import Sequence

from django.db.models import QuerySet

from ladder.reviews.models import ReviewTask
from scans.models import Affected, Occurrence
from sources.facts.level import EARLY_CAREER


def postings_of(task: ReviewTask) -> QuerySet[Occurrence]:
    evidence = task.evidence
    if named := evidence.get("held") or evidence.get("occurrences"):
        return Occurrence.objects.filter(pk__any=named)
    active = Occurrence.objects.still_open().filter(status=Occurrence.Status.ACTIVE)
    if "incident" in evidence:
        members = Affected.objects.filter(incident=evidence["incident"], recovered=False)
        return active.filter(source__in=members.values("source"))
    return active.filter(source__any=evidence.get("sources", [task.source_id]))


def early_career(postings: QuerySet[Occurrence]) -> QuerySet[Occurrence]:
    return postings.filter(status=Occurrence.Status.ACTIVE, member__job__level__in=list(EARLY_CAREER))


def set_stakes(tasks: Sequence[ReviewTask]) -> None:
    """Set each task's stake. Duplicates can come by the thousand, so they share one query."""
    named = {pk for task in tasks for pk in task.evidence.get("occurrences", ())}
    early = set(early_career(Occurrence.objects.filter(pk__any=named)).values_list("pk", flat=True)) if named else set()
    for task in tasks:
        duplicates = task.evidence.get("occurrences")
        task.stake = len(early.intersection(duplicates)) if duplicates else early_career(postings_of(task)).count()


def update_incident_stakes() -> None:
    for task in ReviewTask.objects.open().filter(kind=ReviewTask.Kind.VENDOR_INCIDENT):
        set_stakes([task])
        task.save(update_fields=["stake"])
