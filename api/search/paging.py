"""Keyset paging. A page costs the same however deep it is, and a traversal neither skips nor repeats a job."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.http import QueryDict

from api.published import PublishedJob
from api.search import families, positions, publication, traversals
from api.search.filters import JobFilterSet, search_for
from api.search.orders import Key, job_id_of
from api.search.publication import Documents
from api.search.traversals import Traversal

EXPORTED_AT_ONCE = 2000


@dataclass(frozen=True)
class Page:
    jobs: list[PublishedJob]
    next_cursor: str | None
    previous_cursor: str | None


def everything(search: JobFilterSet) -> Iterator[PublishedJob]:
    """Every job that matched at one moment, without holding them all."""
    if search.is_grouped:
        yield from page_by_page(search)
        return
    keys = traversals.begin(search).order.keys(search.qs).iterator(EXPORTED_AT_ONCE)
    while job_ids := [job_id_of(key) for key in islice(keys, EXPORTED_AT_ONCE)]:
        yield from publication.open_jobs(job_ids, search.now)


def page_by_page(search: JobFilterSet) -> Iterator[PublishedJob]:
    page = paginate(search.qs, search, EXPORTED_AT_ONCE, None)
    yield from page.jobs
    while page.next_cursor:
        page = paginate(search.qs, search, EXPORTED_AT_ONCE, page.next_cursor)
        yield from page.jobs


def find_page(query: QueryDict, size: int) -> tuple[JobFilterSet, Page]:
    """The search that a query asks for, and its page at the query's cursor. For callers outside DRF's views."""
    search = search_for(query, also=["cursor"])
    return search, paginate(search.qs, search, size, query.get("cursor"))


def paginate(documents: Documents, search: JobFilterSet, size: int, cursor: str | None) -> Page:
    """A page of the search's documents."""
    traversal = traversals.resume(search, cursor) if cursor else traversals.begin(search)
    keys, jobs = read_on(documents, search, traversal, size)
    if traversal.backwards and not keys:  # All that stood before has closed.
        return paginate(documents, search, size, None)
    has_more = len(keys) > size
    onward = keys[size - 1] if has_more else None
    back = keys[0] if keys and traversal.after else traversal.after
    if traversal.backwards:
        return Page(jobs[::-1], *traversals.cursors(traversal, after=back, before=onward, now=search.now))
    return Page(jobs, *traversals.cursors(traversal, after=onward, before=back, now=search.now))


def read_on(
    documents: Documents, search: JobFilterSet, traversal: Traversal, size: int
) -> tuple[list[Key], list[PublishedJob]]:
    """The keys and the jobs of a page. One more key tells that there is a page beyond."""
    if search.is_grouped:
        groups = families.next_groups(documents, search, traversal, size + 1)
        return [group.key for group in groups], families.read_leaders(groups[:size], search.now)
    keys = positions.next_keys(documents, search, traversal, size + 1)
    return keys, publication.open_jobs([job_id_of(key) for key in keys[:size]], search.now)
