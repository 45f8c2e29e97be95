"""The age backstop: whatever else happens, a posting that nobody has seen for too long leaves."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q

from scans import holds
from scans.models import Occurrence, Scan
from scans.models.occurrence import last_sighting
from scans.presence import Reason, change_presence
from sources.models import Source

# After a long time switched off, one failed scan must not close a whole board.
GRACE_SHARE = 0.1


def window() -> timedelta:
    age: timedelta = settings.LADDER_JOB_MAX_AGE
    return age


def grace_ends(source: Source) -> list[datetime]:
    return [since + window() * GRACE_SHARE for since in (source.failing_since, source.resumed_at) if since]


def acts_at(source: Source, last_seen_at: datetime) -> datetime:
    """The earliest that it would take a posting of this source."""
    return max([last_seen_at + window(), *grace_ends(source)])


def is_spared(source: Source, now: datetime, *, try_due_first: bool) -> bool:
    untried = try_due_first and source.is_enabled and source.next_scan_at <= now
    return untried or any(now < end for end in grace_ends(source))


def companies_to_sweep(now: datetime) -> list[int]:
    """The companies that may have a posting past the window. It reads sources and missing postings only."""
    cutoff = now - window()
    stale_source = (Q(sighted_at__lt=cutoff) | Q(sighted_at=None)) & Exists(
        Occurrence.objects.still_open().filter(source=OuterRef("pk"))
    )
    stale_posting = Q(pk__in=Occurrence.objects.still_open().filter(last_seen_at__lt=cutoff).values("source"))
    sources = Source.objects.filter(stale_source | stale_posting)
    return list(sources.order_by("company").values_list("company", flat=True).distinct())


def expire_unseen(sources: Iterable[Source], now: datetime, *, try_due_first: bool) -> dict[Source, set[int]]:
    """Expire what is past the window on these locked sources. Gives the ids, for each source that lost some."""
    cutoff = now - window()
    evidence = f"Nothing has shown it for more than {span_in_words(window())}."
    expired = {}
    for source in sources:
        if is_spared(source, now, try_due_first=try_due_first):
            continue
        old = Occurrence.objects.still_open().filter(source=source).alias(seen=last_sighting()).filter(seen__lt=cutoff)
        unseen = dict(old.values_list("external_id", "pk"))
        staging = Scan.objects.filter(source=source, started_at__gte=cutoff, staged_ids__isnull=False)
        for staged in staging.values_list("staged_ids", flat=True).distinct() if unseen else ():
            for external_id in staged or ():
                unseen.pop(external_id, None)
        if ids := change_presence(list(unseen.values()), Reason.AGE_BACKSTOP, evidence, now):
            expired[source] = ids
            holds.drop_expired(source, now)
    return expired


def span_in_words(span: timedelta) -> str:
    return f"{span / timedelta(days=1):g} days" if span > timedelta(days=1) else f"{span.total_seconds():g} seconds"
