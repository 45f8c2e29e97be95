"""Keyset paging. A page costs the same however deep it is, and a traversal neither skips nor repeats a job."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.http import QueryDict

from api.published import PublishedJob
from api.search import publication, reorderings, traversals
from api.search.filters import JobFilterSet, search_for
from api.search.orders import Key, job_id_of
from api.search.publication import Documents
from api.search.query_plan import seek

EXPORTED_AT_ONCE = 2000


@dataclass(frozen=True)
class Page:
    jobs: list[PublishedJob]
    next_cursor: str | None


def everything(search: JobFilterSet) -> Iterator[PublishedJob]:
    """Every job that matched at one moment, without holding them all."""
    keys = traversals.begin(search).order.keys(search.qs).iterator(EXPORTED_AT_ONCE)
    while job_ids := [job_id_of(key) for key in islice(keys, EXPORTED_AT_ONCE)]:
        yield from publication.open_jobs(job_ids, search.now)


def find_page(query: QueryDict, size: int) -> tuple[JobFilterSet, Page]:
    """The search that a query asks for, and its page at the query's cursor. For callers outside DRF's views."""
    search = search_for(query, also=["cursor"])
    return search, paginate(search.qs, search, size, query.get("cursor"))


def paginate(documents: Documents, search: JobFilterSet, size: int, cursor: str | None) -> Page:
    """A page of the search's documents. Every job keeps the place that it had when the first page was read."""
    traversal = traversals.resume(search, cursor) if cursor else traversals.begin(search)
    limit = size + 1  # One more tells whether there is a next page.
    keys = seek(
        search, reorderings.without_reordered(documents, traversal.began), traversal.order, traversal.after, limit
    )
    # In this order: a job that changes between the two reads is then in both, and never in neither.
    if reorderings.any_since(traversal.began):
        keys += earlier_keys(documents, traversal, limit)
        one_for_each_job = {job_id_of(key): key for key in keys}
        keys = sorted(one_for_each_job.values(), reverse=traversal.order.descending)
    jobs = publication.open_jobs([job_id_of(key) for key in keys[:size]], search.now)
    next_cursor = traversals.cursor_after(traversal, keys[size - 1], search.now) if len(keys) > size else None
    return Page(jobs, next_cursor)


def earlier_keys(documents: Documents, traversal: traversals.Traversal, limit: int) -> list[Key]:
    """The jobs whose date or title has changed since the traversal began, at the places that they had then."""
    changes = reorderings.first_since(traversal.began).filter(job__in=documents.values("job"))
    return list(traversal.order.keys(traversal.order.after(changes, traversal.after))[:limit])
