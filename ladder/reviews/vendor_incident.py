"""The one task for a vendor's incident, which replaces the tasks of the boards in it."""

from datetime import datetime

from ladder.reviews import records
from ladder.reviews.evidence import IncidentEvidence
from ladder.reviews.models import ReviewTask
from scans import incidents

KIND = ReviewTask.Kind.VENDOR_INCIDENT


def sync(vendor: str, now: datetime) -> None:
    cause = f"incident:{vendor}"
    if incident := incidents.advance(vendor, now):
        members, recovered = incidents.progress(incident)
        summary = f"{members} {vendor} boards turned bad together, and {recovered} have recovered."
        records.open_task(KIND, cause, None, summary, IncidentEvidence(incident.pk), now)
    else:
        records.close_task(cause, "Half of its boards have recovered.", now)
