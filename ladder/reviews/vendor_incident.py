"""The one task for a vendor's incident, which replaces the tasks of the boards in it."""

from datetime import datetime

from ladder.reviews import records
from ladder.reviews.evidence import IncidentEvidence
from ladder.reviews.models import ReviewTask
from scans import incidents
from scans.models import Incident

KIND = ReviewTask.Kind.VENDOR_INCIDENT


def sync(vendor: str, now: datetime) -> None:
    """Open, grow or end the vendor's incident, and its task with it. The caller holds the incidents' lock."""
    incident = incidents.open_incident(vendor)
    # An old one ends before it can grow, so that a second wave of trouble gets its own three days.
    if incident and incidents.is_old(incident, now):
        incidents.let_answering_boards_go(incident)
        end_if_over(incident, now)
    incident = incidents.open_or_grow(vendor, now)
    if incident is None or end_if_over(incident, now):
        return
    members, recovered = incidents.progress(incident)
    summary = f"{members} {vendor} boards turned bad together, and {recovered} have recovered."
    records.open_task(KIND, cause_of(incident), None, summary, IncidentEvidence(incident.pk), now)


def end_if_over(incident: Incident, now: datetime) -> bool:
    why = incidents.reason_to_end(incident, now)
    if why:
        incidents.end(incident, now)
        records.close_task(cause_of(incident), why, now)
    return bool(why)


def cause_of(incident: Incident) -> str:
    return f"incident:{incident.vendor}"
