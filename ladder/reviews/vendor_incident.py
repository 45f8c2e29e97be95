"""The one task for a vendor's incident, into which its boards' own tasks fold."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from ladder.reviews import ledger
from ladder.reviews.actions import Action, Case
from ladder.reviews.ledger import LADDER, Outcome
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.sync import sync_tasks
from ladder.settling import settle
from scans import decisions, holds, incidents
from scans.models import Affected, Incident
from sources.errors import Refusal
from sources.locks import lock_name, lock_source

KIND = ReviewTask.Kind.VENDOR_INCIDENT


def watch(vendor: str) -> None:
    """Open, grow or end the vendor's incident, and shelter the boards that have joined it."""
    with transaction.atomic():
        lock_name(KIND)
        sync(vendor, timezone.now())
    joined = Affected.objects.filter(incident__vendor=vendor, incident__ended_at=None, withdraw_since__isnull=False)
    for member in joined.select_related("source"):
        shelter(member)


def sync(vendor: str, now: datetime) -> None:
    cause = f"incident:{vendor}"
    if incident := incidents.advance(vendor, now):
        members, recovered = incidents.progress(incident)
        summary = f"{members} {vendor} boards turned bad together, and {recovered} have recovered."
        ledger.ask(KIND, cause, None, summary, {"incident": incident.pk}, now)
    else:
        ledger.clear(cause, "Half of its boards have recovered.", now)


def shelter(member: Affected) -> None:
    """Withdraw a board's recent strikes, and fold its own tasks into the incident's."""
    with lock_source(member.source) as source:
        member.refresh_from_db()
        if member.withdraw_since is None:
            return
        now, why = timezone.now(), "It went missing during an incident at its vendor."
        recent = source.scans.filter(finished_at__gte=member.withdraw_since)
        settle(source.company_id, decisions.withdraw_strikes(recent, why, LADDER, now), now)
        if hold := holds.standing_hold(source):
            holds.set_asking(source, hold, asking=False)
        member.withdraw_since = None
        member.save(update_fields=["withdraw_since"])
        sync_tasks(source, now)


def release(case: Case) -> Outcome:
    incident = Incident.objects.get(pk=case.task.evidence["incident"])
    incidents.end(incident, case.now)
    return Outcome(f"Ended the incident. Boards at {incident.vendor} that are still bad follow the ordinary rules.")


def undo_release(case: Case, decision: ReviewDecision) -> Outcome:
    incident = Incident.objects.get(pk=case.task.evidence["incident"])
    if incidents.open_incident(incident.vendor):
        raise Refusal(f"A newer incident at {incident.vendor} is open, so this one cannot be.")
    incidents.resume(incident)
    return Outcome(f"The incident at {incident.vendor} is open again, and its boards' absences are held.")


ACTIONS = {
    "release": Action(
        "Release the boards",
        "Ends the incident now. Missing postings then get strikes, and large losses open their own tasks.",
        release,
        undo_release,
    )
}
