"""The age backstop: whatever else happens, a posting that nobody has seen for too long leaves."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, Min, OuterRef, Q, QuerySet

from scans import holds
from scans.models import Occurrence
from scans.models.occurrence import last_sighting
from scans.presence import Reason, change_presence
from sources.adapters.listed import LIST
from sources.models import Source

# After a long time switched off, one failed scan must not close a whole board.
GRACE_SHARE = 0.1
WARN_BEFORE = timedelta(days=7)


def window() -> timedelta:
    age: timedelta = settings.LADDER_JOB_MAX_AGE
    return age


def grace() -> timedelta:
    return window() * GRACE_SHARE


def grace_ends(source: Source) -> list[datetime]:
    return [since + grace() for since in (source.failing_since, source.gap_ended_at) if since]


def acts_at(source: Source, last_seen_at: datetime) -> datetime:
    """The earliest that it would take a posting of this source."""
    return max([last_seen_at + window(), *grace_ends(source)])


def cutoff_for(source: Source, now: datetime, *, try_due_first: bool) -> datetime | None:
    """Postings last seen before this moment expire. None if the source is left alone for now."""
    if source.is_list:  # Each of its jobs has an end date.
        return None
    if try_due_first and source.is_enabled and source.next_scan_at <= now:
        return None
    if source.failing_since and now < source.failing_since + grace():
        return None
    if (
        source.gap_ended_at
        and now < source.gap_ended_at + grace()
        and not hold_outlasted_gap(source, source.gap_ended_at)
    ):
        # The gap does not count yet, except against postings that were unseen for half of the window before it.
        # So a board that is scanned monthly and always fails still empties.
        return source.tried_before_gap_at and min(source.tried_before_gap_at - window() / 2, now - window())
    return now - window()


def hold_outlasted_gap(source: Source, gap_ended_at: datetime) -> bool:
    """Proven scans on both sides of the gap lacked the same postings, so there is nothing more to wait for."""
    if source.sighted_at is None or source.sighted_at < gap_ended_at or source.last_doubt:
        return False
    hold = holds.current_hold(source)
    return hold is not None and hold.opened_at < gap_ended_at and not hold.joined


def first_losses(sources: QuerySet[Source]) -> dict[Source, datetime]:
    """When each of these sources that has jobs would start to lose them, if it were never scanned again."""
    published = Occurrence.objects.still_open().filter(status=Occurrence.Status.ACTIVE, source__in=sources.values("pk"))
    seen_at = dict(published.values_list("source").annotate(oldest=Min(last_sighting())))
    return {
        source: acts_at(source, seen_at[source.pk])
        for source in Source.objects.filter(pk__any=seen_at).exclude(vendor=LIST)
    }


def paused_and_due_soon(now: datetime) -> dict[Source, datetime]:
    dates = first_losses(Source.objects.filter(status=Source.Status.PAUSED))
    return {source: date for source, date in dates.items() if date <= now + WARN_BEFORE}


def companies_to_sweep(now: datetime) -> list[int]:
    """The companies that may have a posting past the window. It reads sources and missing postings only."""
    cutoff = now - window()
    stale_source = (Q(sighted_at__lt=cutoff) | Q(sighted_at=None)) & Exists(
        Occurrence.objects.still_open().filter(source=OuterRef("pk"))
    )
    stale_posting = Q(pk__in=Occurrence.objects.still_open().filter(last_seen_at__lt=cutoff).values("source"))
    sources = Source.objects.filter(stale_source | stale_posting).exclude(vendor=LIST)
    return list(sources.order_by("company").values_list("company", flat=True).distinct())


def expire_unseen(sources: Iterable[Source], now: datetime, *, try_due_first: bool) -> dict[Source, set[int]]:
    """Expire what is past the window on these locked sources. Returns the ids, for each source that lost some."""
    evidence = f"Nothing has shown it for more than {span_in_words(window())}."
    expired = {}
    for source in sources:
        cutoff = cutoff_for(source, now, try_due_first=try_due_first)
        unseen = unseen_since(source, cutoff) if cutoff else []
        if unseen:
            expired[source] = change_presence(unseen, Reason.AGE_BACKSTOP, evidence, now)
            holds.drop_expired(source, now)
    return expired


def unseen_since(source: Source, cutoff: datetime) -> list[int]:
    """Its open postings that no scan has seen since then, whether or not that scan was applied."""
    old = source.occurrences.still_open().alias(seen=last_sighting()).filter(seen__lt=cutoff)
    unseen = dict(old.values_list("external_id", "pk"))
    if not unseen:
        return []
    staging = source.scans.filter(started_at__gte=cutoff, staged_ids__isnull=False)
    staged = {key for ids in staging.values_list("staged_ids", flat=True).distinct() for key in ids or ()}
    return [pk for key, pk in unseen.items() if key not in staged]


def span_in_words(span: timedelta) -> str:
    return f"{span / timedelta(days=1):g} days" if span > timedelta(days=1) else f"{span.total_seconds():g} seconds"
