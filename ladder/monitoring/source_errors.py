"""A source's last error, for as long as its cause lasts."""

from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from scans.claim import fetching_is_on
from scans.models import Hold, Quarantine, Scan
from sources.models import Source


def with_causes(sources: QuerySet[Source]) -> QuerySet[Any]:
    """Adds what `present_error` reads."""
    ended = Scan.objects.filter(source=OuterRef("pk")).exclude(state__in=[Scan.State.RUNNING, Scan.State.STALE])
    latest = ended.order_by("-started_at", "-pk")[:1]
    still_open = {"source": OuterRef("pk"), "ended_at": None}
    return sources.annotate(
        last_state=Subquery(latest.values("state")),
        last_reason=Subquery(latest.values("reason")),
        has_hold=Exists(Hold.objects.filter(**still_open)),
        has_quarantine=Exists(Quarantine.objects.filter(**still_open)),
    )


def present_error(source: Any, now: datetime) -> str:
    """Empty once a scan has succeeded, or a person has removed the cause, though no scan has run since."""
    if not source.is_failing or source.status == Source.Status.RETIRED:
        return ""
    if source.last_state == Scan.State.COMMITTED:  # Undoing an accepted scan brings its quarantine back.
        return str(source.last_error) if source.has_quarantine else ""
    if source.last_state == Scan.State.QUARANTINED:
        return str(source.last_error) if source.has_hold or source.has_quarantine else ""
    is_mended = {
        "no_acquisition": source.may("fetch", now),
        "robots": source.may("ignore_robots", now),
        "live_off": fetching_is_on(),
    }
    return "" if is_mended.get(source.last_reason) else str(source.last_error)
