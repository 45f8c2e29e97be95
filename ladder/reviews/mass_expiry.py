"""The task that asks whether postings that went missing together have really gone."""

from datetime import datetime

from ladder.reviews import records
from ladder.reviews.evidence import MassExpiryEvidence
from ladder.reviews.models import ReviewTask
from scans import holds, incidents
from scans.models import Occurrence
from sources.models import Source


def sync(source: Source, now: datetime) -> None:
    cause = f"hold:{source.pk}"
    hold = holds.current_hold(source)
    if not hold or not hold.needs_review:
        if incidents.is_affected(source):
            records.close_task(cause, records.PART_OF_INCIDENT, now)
        else:
            records.close_task(cause, "The held postings came back, or have left by another way.", now)
        return
    active = source.occurrences.filter(status=Occurrence.Status.ACTIVE).count()
    summary = f"{len(hold.held)} of {active} open postings are missing from the board."
    records.open_task(ReviewTask.Kind.MASS_EXPIRY_SUSPECTED, cause, source, summary, MassExpiryEvidence(hold.held), now)
