"""Vendor incidents: noticing that many boards have turned bad together, and when that is over."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from scans.models import Affected, Incident, Occurrence, Scan
from sources.models import Source

FEWEST_BOARDS = 5
SMALLEST_SHARE = 0.2
USUAL_END = timedelta(days=3)
PASSING_FAILURES = 3  # A board that failed no more often than this was not down.


def note_healthy(source: Source) -> None:
    """Record that a locked source's scan committed and lost little. The caller saves the source."""
    if not source.healthy and source.verified:
        Affected.objects.still_bad().filter(source=source).update(recovered=True)
    source.healthy = True
    source.turned_bad_at = None


def note_bad(source: Source, now: datetime, *, has_turned: bool) -> bool:
    """Record that a locked source's scan went badly. True if that is part of an open incident.

    `has_turned` means that it was well until now, and that the change is sudden.
    """
    source.healthy = False
    if not has_turned:
        return is_affected(source)
    source.turned_bad_at = now
    incident = open_incident(source.vendor)
    if incident is None:
        return False
    if is_old(incident, now) and not incident.affected.filter(source=source).exists():
        return False
    defaults = {"recovered": False, "withdraw_since": now - settings.LADDER_INCIDENT_WINDOW}
    Affected.objects.update_or_create(incident=incident, source=source, defaults=defaults)
    return True


def just_emptied(source: Source, now: datetime) -> bool:
    """A small board that was struck out within the hour has nothing more to lose, but it has not recovered."""
    since = now - settings.LADDER_INCIDENT_WINDOW
    return not source.healthy and source.scans.filter(started_at__gte=since, expired__gt=0).exists()


def is_affected(source: Source) -> bool:
    return Affected.objects.still_bad().filter(source=source).exists()


def is_old(incident: Incident, now: datetime) -> bool:
    """From then on, one board's new trouble is its own."""
    return now - incident.opened_at >= USUAL_END


def open_incident(vendor: str) -> Incident | None:
    return Incident.objects.filter(vendor=vendor, ended_at=None).first()


def vendors_to_watch(now: datetime) -> set[str]:
    turning = Source.objects.filter(turned_bad_at__gte=now - settings.LADDER_INCIDENT_WINDOW)
    in_incident = Incident.objects.filter(ended_at=None)
    return {*turning.values_list("vendor", flat=True).distinct(), *in_incident.values_list("vendor", flat=True)}


def turned_bad(vendor: str, now: datetime) -> list[int]:
    """Boards that turned bad within the hour. Those that an earlier incident covered do not count twice."""
    covered = Affected.objects.filter(source=OuterRef("pk"), incident__ended_at__gte=OuterRef("turned_bad_at"))
    recent = Source.objects.enabled().filter(vendor=vendor, turned_bad_at__gt=now - settings.LADDER_INCIDENT_WINDOW)
    return list(recent.exclude(Exists(covered)).values_list("pk", flat=True))


def is_widespread(vendor: str, bad: int, now: datetime) -> bool:
    if bad < FEWEST_BOARDS:
        return False
    since = now - settings.LADDER_INCIDENT_WINDOW
    failed = Q(last_error_at__gte=since, consecutive_failures__gt=0)
    scanned = Q(last_success_at__gte=since) | Q(turned_bad_at__gte=since) | failed
    return bad > Source.objects.filter(scanned, vendor=vendor).count() * SMALLEST_SHARE


def open_or_grow(vendor: str, now: datetime) -> Incident | None:
    """The vendor's open incident, with the boards that have just turned bad. The caller holds the incidents' lock."""
    incident = open_incident(vendor)
    bad = turned_bad(vendor, now)
    if (incident is None or is_old(incident, now)) and not is_widespread(vendor, len(bad), now):
        return incident
    incident = incident or Incident.objects.create(vendor=vendor, opened_at=now)
    joining = set(bad) - set(incident.affected.values_list("source", flat=True))
    since = now - settings.LADDER_INCIDENT_WINDOW
    rows = [Affected(incident=incident, source_id=pk, withdraw_since=since) for pk in sorted(joining)]
    Affected.objects.bulk_create(rows, ignore_conflicts=True)
    return incident


def reason_to_end(incident: Incident, now: datetime) -> str:
    """Empty while the incident should go on."""
    members, recovered = progress(incident)
    if recovered * 2 >= members:
        return "Half of its boards have recovered."
    if is_old(incident, now) and not most_are_still_bad(incident):
        return f"It has lasted {USUAL_END.days} days. The boards that are still bad now follow the ordinary rules."
    return ""


def most_are_still_bad(incident: Incident) -> bool:
    return are_most_boards(incident, incident.affected.filter(recovered=False))


def are_most_boards(incident: Incident, members: QuerySet[Affected]) -> bool:
    """A board whose postings have all left has nothing more to protect, so dead boards cannot keep an incident open."""
    boards = Source.objects.enabled().filter(vendor=incident.vendor, verified=True)
    has_postings = Exists(Occurrence.objects.still_open().filter(source=OuterRef("pk")))
    return boards.filter(has_postings, pk__in=members.values("source")).count() * 2 > boards.count()


def let_answering_boards_go(incident: Incident) -> None:
    """In an old incident of boards that fail, one that was never down only lost some jobs at the same time."""
    since = incident.opened_at - settings.LADDER_INCIDENT_WINDOW
    failures = Scan.objects.filter(source__vendor=incident.vendor, started_at__gte=since, state=Scan.State.FAILED)
    were_down = failures.values("source").annotate(count=Count("pk")).filter(count__gt=PASSING_FAILURES)
    still_bad = incident.affected.filter(recovered=False)
    if are_most_boards(incident, still_bad.filter(source__consecutive_failures__gt=0)):
        still_bad.filter(source__consecutive_failures=0).exclude(source__in=were_down.values("source")).delete()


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
