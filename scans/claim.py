"""Starting a scan: permission first, then a lease and the source's next generation."""

from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from scans import bulk, schedule
from scans.commit import discard
from scans.gateway.client import Forbidden
from scans.models import DatabaseMode, Scan
from sources.models import Source
from sources.statements import compiled


@transaction.atomic
def claim(source_id: int, now: datetime, *, only_if_due: bool) -> Scan | None:
    """A running scan, a refused one, or None if the source is not to be scanned now.

    A scan asked for by name does not wait for a live lease: the older walk goes stale.
    """
    found = lock_if_due(source_id, now) if only_if_due else lock_if_enabled(source_id)
    if not found:
        return None
    source = found[0]
    scan = Scan(source=source, started_at=now)
    schedule.note_attempt(source, now)
    try:
        require_permission(source, now)
    except Forbidden as refusal:
        scan.state, scan.reason, scan.message = Scan.State.REFUSED, refusal.reason, str(refusal)
        scan.finished_at = now
        schedule.note_refusal(source, scan.message, now)
    else:
        overtake(source, now)
        scan.generation, source.lease_until = source.generation, now + settings.LADDER_LEASE
    bulk.save(source, scan)
    return scan


@compiled
def lock_if_due(source_id: int, now: datetime) -> QuerySet[Source]:
    return Source.objects.due(now).select_for_update(no_key=True, skip_locked=True).filter(pk=source_id)


@compiled
def lock_if_enabled(source_id: int) -> QuerySet[Source]:
    return Source.objects.enabled().select_for_update(no_key=True).filter(pk=source_id)


def overtake(source: Source, now: datetime) -> None:
    """Move a locked source to its next generation, so that a walk under way cannot commit. The caller saves it."""
    if source.lease_until:  # That walk's worker may be dead, and then nobody else would end its scan.
        for scan in source.scans.filter(state=Scan.State.RUNNING):
            discard(scan, now)
    source.generation, source.lease_until = source.generation + 1, None


@transaction.atomic
def abandon(scan: Scan, now: datetime) -> None:
    """Give up a walk through no fault of its board's, so that it need not wait out its lease."""
    source = Source.objects.select_for_update(no_key=True).get(pk=scan.source_id)
    if source.generation == scan.generation and source.lease_until:
        overtake(source, now)
        source.next_scan_at = min(source.next_scan_at, now)
        source.save()


def require_fetching() -> None:
    if not settings.LADDER_FETCH_ORIGIN and not settings.LADDER_LIVE:
        raise Forbidden("live_off", "Live fetching is off. Set LADDER_LIVE=1 to allow requests to real boards.")


def require_permission(source: Source, now: datetime) -> None:
    require_fetching()
    if not source.may("fetch", now):
        raise no_acquisition(source)
    wanted = "rehearsal" if settings.LADDER_FETCH_ORIGIN else "live"
    marked = (database_mode() or DatabaseMode.objects.get_or_create(only_row=True, defaults={"mode": wanted}))[0].mode
    if marked != wanted:
        raise Forbidden(
            "wrong_database",
            f"This database holds {marked} scans. Use another LADDER_HOME or DATABASE_URL for {wanted} ones.",
        )


@compiled
def database_mode() -> QuerySet[DatabaseMode]:
    return DatabaseMode.objects.all()


def no_acquisition(source: Source) -> Forbidden:
    fix = f"ladder policy approve {source.argument} --reason TEXT"
    return Forbidden("no_acquisition", f"There is no current acquisition decision. Record one with `{fix}`.")
