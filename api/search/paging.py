"""Keyset paging. A page costs the same however deep it is, and a traversal neither skips nor repeats a job."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.http import QueryDict

from api.published import PublishedJob
from api.search import families, positions, publication, traversals
from api.search.effort import Effort
from api.search.filters import JobFilterSet, search_for
from api.search.orders import job_id_of
from api.search.publication import Documents
from api.search.query_plan import Found, Seeker
from api.search.traversals import Traversal

EXPORTED_AT_ONCE = 2000


@dataclass(frozen=True)
class Page:
    jobs: list[PublishedJob]
    next_cursor: str | None
    previous_cursor: str | None
    is_cut_short: bool  # The search stopped before the page was full, and a cursor leads on from there.
    is_partly_ranked: bool  # Its order has a horizon.


def everything(search: JobFilterSet) -> Iterator[PublishedJob]:
    """Every job that matched at one moment, without holding them all."""
    search = search.changed(exact="true")
    if search.is_grouped:
        yield from page_by_page(search)
        return
    keys = traversals.begin(Effort(search)).order.keys(search.qs).iterator(EXPORTED_AT_ONCE)
    while job_ids := [job_id_of(key) for key in islice(keys, EXPORTED_AT_ONCE)]:
        yield from publication.open_jobs(job_ids, search.now)


def page_by_page(search: JobFilterSet) -> Iterator[PublishedJob]:
    page = paginate(search.qs, search, EXPORTED_AT_ONCE, None)
    yield from page.jobs
    while page.next_cursor:
        page = paginate(search.qs, search, EXPORTED_AT_ONCE, page.next_cursor)
        yield from page.jobs


def find_page(query: QueryDict, size: int, *, may_stop: bool = False) -> tuple[JobFilterSet, Page]:
    """The search that a query asks for, and its page at the query's cursor. For callers outside DRF's views."""
    search = search_for(query, also=["cursor"])
    return search, paginate(search.qs, search, size, query.get("cursor"), may_stop=may_stop)


def paginate(
    documents: Documents, search: JobFilterSet, size: int, cursor: str | None, *, may_stop: bool = False
) -> Page:
    """A page of the search's documents. `may_stop` is for a reader who would rather follow a cursor than wait."""
    effort = Effort(search)
    traversal = traversals.resume(search, cursor) if cursor else traversals.begin(effort)
    (keys, stopped_at), jobs = read_on(documents, Seeker(effort, may_stop), traversal, size)
    if traversal.backwards and not (keys or stopped_at):  # All that stood before has closed.
        return paginate(documents, search, size, None, may_stop=may_stop)
    onward = keys[size - 1] if len(keys) > size else stopped_at
    back = keys[0] if keys and traversal.after else traversal.after
    after, before = (back, onward) if traversal.backwards else (onward, back)
    next_cursor, previous_cursor = traversals.cursors(traversal, after=after, before=before, now=search.now)
    in_order = jobs[::-1] if traversal.backwards else jobs
    return Page(in_order, next_cursor, previous_cursor, bool(stopped_at), bool(traversal.order.horizon))


def read_on(documents: Documents, seeker: Seeker, traversal: Traversal, size: int) -> tuple[Found, list[PublishedJob]]:
    """The keys and the jobs of a page. One more key tells that there is a page beyond."""
    search = seeker.effort.search
    if search.is_grouped:
        groups, stopped_at = families.next_groups(documents, seeker, traversal, size + 1)
        return Found([group.key for group in groups], stopped_at), families.read_leaders(groups[:size], search.now)
    found = positions.next_keys(documents, seeker, traversal, size + 1)
    return found, publication.open_jobs([job_id_of(key) for key in found.keys[:size]], search.now)
