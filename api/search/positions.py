"""Where jobs stand in a traversal. Each keeps the place that it had when the first page was read."""

from typing import Any

from django.db.models import QuerySet

from api.search import reorderings
from api.search.orders import Key, Order, job_id_of
from api.search.publication import Documents
from api.search.query_plan import Found, Seeker
from api.search.traversals import Traversal


def next_keys(documents: Documents, seeker: Seeker, traversal: Traversal, limit: int) -> Found:
    """The next matches, in the direction that the traversal is going."""
    order = traversal.direction
    unmoved = reorderings.without_reordered(documents, traversal.began)
    keys, stopped_at = seeker.seek(unmoved, order, traversal.after, limit)
    # In this order: a job that changes between the two reads is then in both, and never in neither.
    if reorderings.any_since(traversal.began):
        moved = earlier_keys(documents, traversal.began, order, traversal.after)[:limit]
        keys += [key for key in moved if not (stopped_at and order.is_after(key, stopped_at))]
        one_for_each_job = {job_id_of(key): key for key in keys}
        keys = sorted(one_for_each_job.values(), reverse=order.descending)
    return Found(keys[:limit], stopped_at if len(keys) < limit else None)


def earlier_keys(documents: Documents, began: int, order: Order, after: Key | None = None) -> QuerySet[Any, Key]:
    """The jobs whose date or title has changed since the traversal began, at the places that they had then."""
    changes = reorderings.first_since(began).filter(job__in=documents.values("job"))
    return order.keys(order.after(changes, after))
