"""Starting a scan: permission first, then a lease and the source's next generation."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import cache

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from scans import schedule
from scans.commit import discard
from scans.gateway.client import Forbidden
from scans.models import DatabaseMode, Scan
from sources.db import bulk
from sources.db.compiled import compiled
from sources.locks import in_lock_order
from sources.models import Prompt, Source

FETCHING_IS_OFF = (
    "Live fetching is off. To allow requests to real boards, whoever runs this server must start it with LADDER_LIVE=1."
)


def claim(source_id: int, now: datetime, *, only_if_due: bool) -> Scan | None:
    return claim_all([source_id], now, only_if_due=only_if_due).get(source_id)


@transaction.atomic
def claim_all(source_ids: Collection[int], now: datetime, *, only_if_due: bool) -> dict[int, Scan]:
    """A running scan or a refused one, for each of these sources that is to be scanned now.

    A scan asked for by name does not wait for a live lease: the older walk goes stale.
    """
    sources = lock_those_due(source_ids, now) if only_if_due else lock_those_enabled(source_ids)
    mode = cache(database_mode)
    scans = {source.pk: begin(source, now, mode, only_if_due=only_if_due) for source in sources}
    bulk.update(Source, [bulk.row_of(source) for source in sources])
    bulk.create(list(scans.values()))
    return scans


def begin(source: Source, now: datetime, mode: Callable[[], str], *, only_if_due: bool) -> Scan:
    scan = Scan(source=source, started_at=now, prompt=Prompt.ASKED, looks=source.looks)
    if only_if_due and not source.scan_requested_at:
        scan.prompt = source.prompt
        scan.prompt_evidence = source.prompt_evidence
    schedule.forget_prompt(source)
    schedule.note_attempt(source, now)
    try:
        require_permission(source, now, mode)
    except Forbidden as refusal:
        scan.state = Scan.State.REFUSED
        scan.reason = refusal.reason
        scan.message = str(refusal)
        scan.finished_at = now
        schedule.note_refusal(source, scan.message, now)
    else:
        overtake(source, now)
        scan.generation = source.generation
        source.lease_until = now + settings.LADDER_LEASE
    return scan


@compiled
def lock_those_due(source_ids: Collection[int], now: datetime) -> QuerySet[Source]:
    return Source.objects.due(now).select_for_update(no_key=True, skip_locked=True).filter(pk__any=source_ids)


@compiled
def lock_those_enabled(source_ids: Collection[int]) -> QuerySet[Source]:
    return in_lock_order(Source.objects.enabled().filter(pk__any=source_ids))


def overtake(source: Source, now: datetime) -> None:
    """Move a locked source to its next generation, so that a walk under way cannot commit. The caller saves it."""
    if source.lease_until:  # That walk's worker may be dead, and then nobody else would end its scan.
        for scan in source.scans.filter(state=Scan.State.RUNNING):
            discard(scan, now)
    source.generation = source.generation + 1
    source.lease_until = None


@transaction.atomic
def abandon(scan: Scan, now: datetime) -> None:
    """Give up a walk through no fault of its board's, so that it need not wait out its lease."""
    source = Source.objects.select_for_update(no_key=True).get(pk=scan.source_id)
    if source.generation == scan.generation and source.lease_until:
        overtake(source, now)
        source.next_scan_at = min(source.next_scan_at, now)
        source.save()


def fetching_is_on() -> bool:
    return bool(settings.LADDER_FETCH_ORIGIN or settings.LADDER_LIVE)


def require_fetching() -> None:
    if not fetching_is_on():
        raise Forbidden("live_off", FETCHING_IS_OFF)


def wanted_mode() -> str:
    return "rehearsal" if settings.LADDER_FETCH_ORIGIN else "live"


def database_mode() -> str:
    """The first scan that is permitted marks the database."""
    return str(
        (stored_mode() or DatabaseMode.objects.get_or_create(only_row=True, defaults={"mode": wanted_mode()}))[0].mode
    )


@compiled
def stored_mode() -> QuerySet[DatabaseMode]:
    return DatabaseMode.objects.all()


def require_permission(source: Source, now: datetime, mode: Callable[[], str] = database_mode) -> None:
    require_fetching()
    if not source.may("fetch", now):
        raise no_acquisition()
    require_mode(mode())


def require_mode(marked: str) -> None:
    if marked != wanted_mode():
        raise Forbidden(
            "wrong_database",
            f"This database holds {marked} scans. Use another LADDER_HOME or DATABASE_URL for {wanted_mode()} ones.",
        )


def no_acquisition() -> Forbidden:
    return Forbidden("no_acquisition", "There is no current acquisition decision. An operator must approve the source.")
