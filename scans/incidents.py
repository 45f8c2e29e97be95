"""Vendor incidents: noticing that many boards have turned bad together, and that they have recovered."""

from datetime import datetime

from django.conf import settings
from django.db.models import Count, Max, Q

from scans.models import Affected, Incident
from sources.models import Source

FEWEST_BOARDS = 5
SMALLEST_SHARE = 0.2


def note_health(source: Source, now: datetime, *, bad: bool, worse: bool = False) -> bool:
    """Record how a locked source's scan went. True if it is bad as part of an open incident."""
    was_healthy, source.healthy = source.healthy, not bad
    if not bad:
        source.turned_bad_at = None
        if not was_healthy and source.verified:
            Affected.objects.still_bad().filter(source=source).update(recovered=True)
        return False
    if not was_healthy and not worse:
        return is_affected(source)
    source.turned_bad_at = now
    incident = open_incident(source.vendor)
    if incident:
        defaults = {"recovered": False, "withdraw_since": now - settings.LADDER_INCIDENT_WINDOW}
        Affected.objects.update_or_create(incident=incident, source=source, defaults=defaults)
    return incident is not None


def just_emptied(source: Source, now: datetime) -> bool:
    """A small board that was struck out within the hour has nothing more to lose, but it has not recovered."""
    since = now - settings.LADDER_INCIDENT_WINDOW
    return not source.healthy and source.scans.filter(started_at__gte=since, expired__gt=0).exists()


def is_affected(source: Source) -> bool:
    return Affected.objects.still_bad().filter(source=source).exists()


def open_incident(vendor: str) -> Incident | None:
    return Incident.objects.filter(vendor=vendor, ended_at=None).first()


def vendors_to_watch(now: datetime) -> set[str]:
    turning = Source.objects.filter(turned_bad_at__gte=now - settings.LADDER_INCIDENT_WINDOW).values_list(
        "vendor", flat=True
    )
    return {*turning.distinct(), *Incident.objects.filter(ended_at=None).values_list("vendor", flat=True)}


def turned_bad(vendor: str, now: datetime) -> list[int]:
    """Boards that turned bad within the hour. Those that an earlier incident covered do not count twice."""
    last_end = Incident.objects.filter(vendor=vendor).aggregate(at=Max("ended_at"))["at"]
    since = max(filter(None, [now - settings.LADDER_INCIDENT_WINDOW, last_end]))
    return list(Source.objects.enabled().filter(vendor=vendor, turned_bad_at__gt=since).values_list("pk", flat=True))


def is_widespread(vendor: str, bad: int, now: datetime) -> bool:
    if bad < FEWEST_BOARDS:
        return False
    since = now - settings.LADDER_INCIDENT_WINDOW
    failed = Q(last_error_at__gte=since, consecutive_failures__gt=0)
    scanned = Q(last_success_at__gte=since) | Q(turned_bad_at__gte=since) | failed
    return bad > Source.objects.filter(scanned, vendor=vendor).count() * SMALLEST_SHARE


def advance(vendor: str, now: datetime) -> Incident | None:
    """Open, grow or end the vendor's incident, and give it if it is open. The caller holds the vendor's lock."""
    incident, bad = open_incident(vendor), turned_bad(vendor, now)
    if incident is None:
        if not is_widespread(vendor, len(bad), now):
            return None
        incident = Incident.objects.create(vendor=vendor, opened_at=now)
    joining = set(bad) - set(incident.affected.values_list("source", flat=True))
    rows = [
        Affected(incident=incident, source_id=pk, withdraw_since=now - settings.LADDER_INCIDENT_WINDOW)
        for pk in sorted(joining)
    ]
    Affected.objects.bulk_create(rows, ignore_conflicts=True)
    members, recovered = progress(incident)
    if recovered * 2 < members:
        return incident
    end(incident, now)
    return None


def progress(incident: Incident) -> tuple[int, int]:
    """How many of its boards are still scanned, and how many of those have recovered."""
    scanned = incident.affected.filter(source__status__in=Source.ENABLED)
    counts = scanned.aggregate(members=Count("pk"), back=Count("pk", filter=Q(recovered=True)))
    return counts["members"], counts["back"]


def end(incident: Incident, now: datetime) -> None:
    incident.ended_at = now
    incident.save()


def resume(incident: Incident) -> None:
    """Undo a release. What its boards were struck for since is withdrawn in turn."""
    incident.affected.filter(recovered=False).update(withdraw_since=incident.ended_at)
    incident.ended_at = None
    incident.save()
