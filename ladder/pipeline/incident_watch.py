"""Keeping a vendor's incident, its task and its boards' postings in step."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from ladder.pipeline.propagation import propagate_changes
from ladder.reviews import vendor_incident
from ladder.reviews.records import LADDER
from ladder.reviews.sync import sync_tasks
from scans import decisions, holds, source_status
from scans.models import Affected, Scan
from sources.locks import lock_name, lock_source


def watch(vendor: str, *, only_scanned: bool = False) -> None:
    """Open, grow or end the vendor's incident, and take in the boards that have joined it.

    A caller inside a transaction keeps every company's lock to its end. With `only_scanned`, the boards that have no
    scan to withdraw are left to upkeep.
    """
    with transaction.atomic():
        lock_name(vendor_incident.KIND)
        vendor_incident.sync(vendor, timezone.now())
    joined = Affected.objects.filter(incident__vendor=vendor, incident__ended_at=None, withdraw_since__isnull=False)
    if only_scanned:
        scanned = Scan.objects.filter(source=OuterRef("source"), finished_at__gte=OuterRef("withdraw_since"))
        joined = joined.filter(Exists(scanned))
    for member in joined.select_related("source"):
        fold_into_incident(member)


def fold_into_incident(member: Affected) -> None:
    """Withdraw a board's recent strikes, and fold its own tasks into the incident's."""
    with lock_source(member.source) as source:
        member.refresh_from_db()
        if member.withdraw_since is None:
            return
        now = timezone.now()
        why = "It went missing during an incident at its vendor."
        recent = source.scans.filter(finished_at__gte=member.withdraw_since)
        propagate_changes(source.company_id, decisions.withdraw_strikes(recent, why, LADDER, now), now)
        if hold := holds.current_hold(source):
            source_status.set_needs_review(source, hold, needs_review=False)
        member.withdraw_since = None
        member.save(update_fields=["withdraw_since"])
        sync_tasks(source, now)
