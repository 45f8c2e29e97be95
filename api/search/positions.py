"""Where jobs stand in a traversal. Each keeps the place that it had when the first page was read."""

from typing import Any

from django.db.models import QuerySet

from api.search import reorderings
from api.search.filters import JobFilterSet
from api.search.orders import Key, Order, job_id_of
from api.search.publication import Documents
from api.search.query_plan import seek
from api.search.traversals import Traversal


def next_keys(documents: Documents, search: JobFilterSet, traversal: Traversal, limit: int) -> list[Key]:
    """The next matches, in the direction that the traversal is going."""
    order = traversal.direction
    keys = seek(search, reorderings.without_reordered(documents, traversal.began), order, traversal.after, limit)
    # In this order: a job that changes between the two reads is then in both, and never in neither.
    if reorderings.any_since(traversal.began):
        keys += earlier_keys(documents, traversal.began, order, traversal.after)[:limit]
        one_for_each_job = {job_id_of(key): key for key in keys}
        keys = sorted(one_for_each_job.values(), reverse=order.descending)
    return keys[:limit]


def earlier_keys(documents: Documents, began: int, order: Order, after: Key | None = None) -> QuerySet[Any, Key]:
    """The jobs whose date or title has changed since the traversal began, at the places that they had then."""
    changes = reorderings.first_since(began).filter(job__in=documents.values("job"))
    return order.keys(order.after(changes, after))
