"""The task that asks whether postings that went missing together have really gone."""

from collections import Counter
from datetime import datetime

from django.db.models import Q

from ladder.reviews import records
from ladder.reviews.evidence import MassExpiryEvidence
from ladder.reviews.models import ReviewTask
from scans import holds, incidents
from scans.models import Occurrence, Verification
from sources.models import Source

CLOSED_BY = {
    Verification.Reason.ABSENT: "found gone",
    Verification.Reason.UNLISTED: "found unlisted",
    Verification.Reason.REVIEWER: "closed by a decision",
    Verification.Reason.AGE_BACKSTOP: "taken by the age backstop",
    Verification.Reason.SOURCE_RETIRED: "closed with their source",
}
BY_A_PERSON = (Verification.Reason.REVIEWER, Verification.Reason.SOURCE_RETIRED)


def sync(source: Source, now: datetime) -> None:
    cause = f"hold:{source.pk}"
    hold = holds.current_hold(source)
    if not hold or not hold.needs_review:
        if incidents.is_affected(source):
            records.close_task(cause, records.PART_OF_INCIDENT, now)
        elif task := ReviewTask.objects.open().filter(cause=cause).first():
            records.close_tasks([task], how_it_ended(source, task), now)
        return
    active = source.occurrences.filter(status=Occurrence.Status.ACTIVE).count()
    summary = f"{len(hold.held)} of {active} open postings are missing from the board."
    records.open_task(ReviewTask.Kind.MASS_EXPIRY_SUSPECTED, cause, source, summary, MassExpiryEvidence(hold.held), now)


def how_it_ended(source: Source, task: ReviewTask) -> str:
    """What has become of the held postings since the task opened."""
    held = task.evidence_as(MassExpiryEvidence).held
    # While a hold stands, any posting that closes for being missing was in it. A person can close others too.
    was_held = Q(occurrence__any=held) | ~Q(reason__in=BY_A_PERSON)
    closures = Verification.objects.filter(was_held, occurrence__source=source, at__gte=task.opened_at)
    closures = closures.exclude(reason=Verification.Reason.REOPENED)
    closed = closures.filter(occurrence__status=Occurrence.Status.EXPIRED)
    latest = closed.order_by("occurrence", "-pk").distinct("occurrence").values_list("reason", flat=True)
    counts = Counter(CLOSED_BY[Verification.Reason(reason)] for reason in latest)
    last_held = Occurrence.objects.still_open().filter(pk__any=held)
    counts["listed again"] = last_held.filter(last_seen_at=None).count()
    counts["still missing, and no longer held"] = last_held.exclude(last_seen_at=None).count()
    fates = ", ".join(f"{count} {fate}" for fate, count in counts.items() if count)
    return f"The hold is over. Postings: {fates}." if fates else "The hold is over."
