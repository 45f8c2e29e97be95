"""The change feed. An entry holds no facts: its job is looked up, under today's permissions, when it is read."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api.published import PublishedJob
from api.search import lasting, parameters
from api.search.filters import JobFilterSet
from api.search.publication import open_jobs
from api.search.reorderings import newest_change
from jobs import former
from jobs.models import Change

KINDS = Change.Kind.values
# A restore raises the feed's numbers by at least this much, so that none is given out twice.
LEAP = 10**8
COLUMNS = ("pk", "kind", "job_id", "at", "backfill", "merged_into_id")
# A filtered page looks at no more entries than these, so it can be short, or empty, and still have more behind it.
LOOKED_AT = 2000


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


def read_page(changes: QuerySet[Change], search: JobFilterSet, cursor: str, size: int) -> FeedPage:
    if cursor == "latest":
        return FeedPage([], newest_change(), has_more=False)
    start = read_cursor(cursor)
    is_filtered = bool(search.chosen.keys() - {"ordering", "exact"})
    most = LOOKED_AT if is_filtered else size
    later = changes.filter(pk__gt=start).values_list(*COLUMNS, named=True)
    rows = list(later[: most + 1])
    looked_at = rows[:most]
    # Jobs are read after their entries, so a job is never older than the entry that carries it.
    wanted = {row.job_id for row in looked_at}
    if is_filtered:
        wanted = set(search.qs.filter(job__any=wanted).values_list("job", flat=True))
    # No mirror holds a job before it has opened. Any later entry may be the one that takes it out of the search.
    others = [row for row in looked_at if row.job_id not in wanted and row.kind != Change.Kind.OPENED]
    held = possibly_held(search, {row.job_id for row in others})
    leaving = {row.pk for row in others if row.job_id in held}
    # After the former documents, since retention deletes those and marks the entry in one step.
    leaving |= to_every_search({row.pk for row in others} - leaving)
    shown = [row for row in looked_at if row.job_id in wanted or row.pk in leaving]
    if len(shown) > size:
        shown = shown[:size]
        looked_at = shown
    jobs = {job.id: job for job in open_jobs({row.job_id for row in shown} & wanted, search.now)}
    entries = [entry_of(row, jobs.get(row.job_id), is_filtered=is_filtered) for row in shown]
    end = looked_at[-1].pk if looked_at else start
    return FeedPage(entries, end, has_more=bool(rows) and rows[-1].pk > end)


def possibly_held(search: JobFilterSet, job_ids: set[UUID]) -> set[UUID]:
    """Those of these jobs that a mirror of the search may hold. A job's former words are not kept, so any may match."""
    if not job_ids:
        return set()
    query = QueryDict(mutable=True)
    query.update(search.data)
    kept = search.filters.keys() - {"q", "title", "ordering"}
    return former.ever_matching(parameters.changed(query, dropping=query.keys() - kept).urlencode(), job_ids)


def to_every_search(numbers: set[int]) -> set[int]:
    if not numbers:
        return set()
    return set(Change.objects.filter(pk__any=numbers, to_every_search=True).values_list("pk", flat=True))


def entry_of(row: Any, job: PublishedJob | None, *, is_filtered: bool) -> FeedEntry:
    has_left_the_search = is_filtered and job is None and row.kind in (Change.Kind.UPDATED, Change.Kind.REOPENED)
    kind = Change.Kind.REMOVED.value if has_left_the_search else row.kind
    return FeedEntry(row.pk, kind, row.job_id, row.at, row.backfill, row.merged_into_id, job)


def check_filters(search: JobFilterSet, query: QueryDict) -> None:
    """Refuse a search whose matches can change without an entry in the feed."""
    lasting.refuse_passing(search)
    if merged := lasting.merged_slugs(lasting.slugs_in(query)):
        words = "{!r} has merged into {!r}. Start again with that slug, and no cursor."
        raise ValidationError({"company": [words.format(*slugs) for slugs in merged]})


def read_cursor(cursor: str) -> int:
    if re.fullmatch(r"[0-9]{0,18}", cursor):
        number = int(cursor or 0)
        if number <= newest_change() and not is_lost(number):
            return number
    raise ValidationError({"cursor": [f"{cursor!r} is no cursor of this feed. Give none to start again."]})


def is_lost(cursor: int) -> bool:
    """Whether it lies in the gap that a restore left. Its reader holds jobs that no entry will ever close."""
    return cursor > 0 and not Change.objects.filter(pk__gte=cursor, pk__lt=cursor + LEAP // 2).exists()
