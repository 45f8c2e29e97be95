"""The change feed. An entry holds no facts: its job is looked up, under today's permissions, when it is read."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Max, QuerySet
from rest_framework.exceptions import ValidationError

from api.published import PublishedJob
from api.search.publication import open_jobs
from api.search.reorderings import newest_change
from jobs.models import Change

KINDS = Change.Kind.values
# A restore raises the feed's numbers by at least this much, so that none is given out twice.
LEAP = 10**8


@dataclass(frozen=True)
class FeedEntry:
    number: int
    kind: str
    job_id: UUID
    at: datetime
    backfill: bool
    merged_into: UUID | None
    job: PublishedJob | None


@dataclass(frozen=True)
class FeedPage:
    entries: list[FeedEntry]
    cursor: int
    has_more: bool


def feed() -> QuerySet[Change]:
    return Change.objects.order_by("pk")


def last_changed(job_ids: Collection[UUID]) -> dict[UUID, datetime]:
    return dict(Change.objects.filter(job__any=job_ids).values_list("job").annotate(Max("at")))


def read_page(changes: QuerySet[Change], cursor: str, size: int, now: datetime) -> FeedPage:
    if cursor == "latest":
        return FeedPage([], newest_change(), has_more=False)
    start = read_cursor(cursor)
    later = changes.filter(pk__gt=start).values_list("pk", "kind", "job_id", "at", "backfill", "merged_into_id")
    rows = list(later[: size + 1])
    has_more = len(rows) > size
    rows = rows[:size]
    # Jobs are read after their entries, so a job is never older than the entry that carries it.
    job_ids = {job_id for _, _, job_id, *_ in rows}
    jobs = {job.id: job for job in open_jobs(job_ids, now)}
    entries = [
        FeedEntry(number, kind, job_id, at, backfill, merged_into, jobs.get(job_id))
        for number, kind, job_id, at, backfill, merged_into in rows
    ]
    return FeedPage(entries, entries[-1].number if entries else start, has_more)


def read_cursor(cursor: str) -> int:
    if re.fullmatch(r"[0-9]{0,18}", cursor):
        number = int(cursor or 0)
        if number <= newest_change() and not is_lost(number):
            return number
    raise ValidationError({"cursor": [f"{cursor!r} is no cursor of this feed. Give none to start again."]})


def is_lost(cursor: int) -> bool:
    """Whether it lies in the gap that a restore left. Its reader holds jobs that no entry will ever close."""
    return cursor > 0 and not Change.objects.filter(pk__gte=cursor, pk__lt=cursor + LEAP // 2).exists()
