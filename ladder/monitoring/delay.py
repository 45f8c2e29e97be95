"""How long early-career jobs have lately taken from their posting to their publication."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from jobs.models import Change, SearchDocument
from sources.facts.level import EARLY_CAREER

WINDOW = timedelta(days=7)
MOST_JOBS = 5000


class Delay(NamedTuple):
    measured: int
    untimed: int  # Jobs whose vendor gives no time of day.
    median: timedelta | None
    p95: timedelta | None


def measure(now: datetime) -> Delay:
    """A job that came with its source's first scan, or with a wider scope, says nothing about the cadence."""
    opening = Change.objects.filter(job=OuterRef("job"), kind=Change.Kind.OPENED, backfill=False).order_by("pk")
    listed = SearchDocument.objects.filter(status=SearchDocument.Status.ACTIVE, level__in=EARLY_CAREER)
    recent = listed.filter(listed_at__gt=now - WINDOW, backfill=False).order_by("-listed_at")
    rows = recent.values_list("listed_at", "first_seen_at", Subquery(opening.values("at")[:1]))[:MOST_JOBS]
    jobs = [(posted_at, seen_at, published_at) for posted_at, seen_at, published_at in rows if published_at]
    delays = sorted(
        max(timedelta(0), published_at - posted_at)
        for posted_at, seen_at, published_at in jobs
        if is_timed(posted_at, seen_at)
    )
    return Delay(len(delays), len(jobs) - len(delays), percentile(delays, 0.5), percentile(delays, 0.95))


def is_timed(listed_at: datetime, first_seen_at: datetime) -> bool:
    """A bare date is stored as its midnight, and a job with no date is listed at its discovery."""
    return listed_at.astimezone(UTC).time() != time.min and listed_at != first_seen_at


def percentile(ordered: Sequence[timedelta], share: float) -> timedelta | None:
    return ordered[math.ceil(len(ordered) * share) - 1] if ordered else None
