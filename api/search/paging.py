"""Keyset paging. A page costs the same however deep it is, and a walk neither skips nor repeats a job."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

import msgspec
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api.published import PublishedJob
from api.search import publication, reorderings
from api.search.filters import JobFilterSet, search_for
from api.search.orders import Key, Order, job_id_of, order_of
from api.search.publication import Documents
from api.search.query_plan import seek

ChangeId = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]

EXPORTED_AT_ONCE = 2000


@dataclass(frozen=True)
class Page:
    jobs: list[PublishedJob]
    next_cursor: str | None


def everything(search: JobFilterSet) -> Iterator[PublishedJob]:
    """Every job that matched at one moment, without holding them all."""
    keys = order_of(search).keys(search.qs).iterator(EXPORTED_AT_ONCE)
    while job_ids := [job_id_of(key) for key in islice(keys, EXPORTED_AT_ONCE)]:
        yield from publication.open_jobs(job_ids, search.now)


def find_page(query: QueryDict, size: int) -> tuple[JobFilterSet, Page]:
    """The search that a query asks for, and its page at the query's cursor. For callers outside DRF's views."""
    search = search_for(query, also=["cursor"])
    return search, paginate(search.qs, search, size, query.get("cursor"))


def paginate(documents: Documents, search: JobFilterSet, size: int, cursor: str | None) -> Page:
    """A page of the search's documents. Every job keeps the place that it had when the first page was read."""
    order = order_of(search)
    began, after = read_cursor(cursor, order) if cursor else (reorderings.newest_change(), None)
    limit = size + 1  # One more tells whether there is a next page.
    keys = seek(search, reorderings.without_reordered(documents, began), order, after, limit)
    # In this order: a job that changes between the two reads is then in both, and never in neither.
    if reorderings.any_since(began):
        keys += earlier_keys(documents, order, began, after, limit)
        one_for_each_job = {job_id_of(key): key for key in keys}
        keys = sorted(one_for_each_job.values(), reverse=order.descending)
    jobs = publication.open_jobs([job_id_of(key) for key in keys[:size]], search.now)
    next_cursor = cursor_of(began, keys[size - 1]) if len(keys) > size else None
    return Page(jobs, next_cursor)


def earlier_keys(documents: Documents, order: Order, began: int, after: Key | None, limit: int) -> list[Key]:
    """The jobs whose date or title has changed since the walk began, at the places that they had then."""
    changes = reorderings.first_since(began).filter(job__in=documents.values("job"))
    return list(order.keys(order.after(changes, after))[:limit])


def cursor_of(began: int, key: Key) -> str:
    return urlsafe_b64encode(msgspec.json.encode((began, key))).decode().rstrip("=")


def read_cursor(cursor: str, order: Order) -> tuple[int, Key]:
    try:
        return msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=tuple[ChangeId, order.key_type])  # type: ignore[name-defined]
    except (ValueError, msgspec.DecodeError):
        raise ValidationError({"cursor": ["This is not a cursor from `next`, for this ordering."]}) from None
