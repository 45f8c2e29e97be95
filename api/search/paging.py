"""Keyset paging. A page costs the same however deep it is, and a walk neither skips nor repeats a job."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

import msgspec
from rest_framework.exceptions import ValidationError

from api import changes, values
from api.search import publication
from api.search.filters import Search
from api.search.orders import Key, Order, order_of
from api.search.publication import Entry
from api.search.query_plan import seek

ChangeId = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]

EXPORTED_AT_ONCE = 2000


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    next_query: str | None


def everything(search: Search) -> Iterator[Entry]:
    """Every job that matched at one moment, without holding them all."""
    keys = order_of(search).keys(search.documents()).iterator(EXPORTED_AT_ONCE)
    while some := [key[-1] for key in islice(keys, EXPORTED_AT_ONCE)]:
        yield from publication.listed(some, search.now)


def paginate(search: Search, size: int) -> Page:
    order, cursor = order_of(search), search.query.get("cursor")
    began, after = read_cursor(cursor, order) if cursor else (changes.newest(), None)
    keys = seek(search, changes.not_reordered_since(search.documents(), began), order, after, size + 1)
    # In this order: a job that moves between the two reads is then in both, and never in neither.
    if changes.any_reordering_since(began):
        keys += moved(search, order, began, after, size + 1)
        keys = sorted({key[-1]: key for key in keys}.values(), reverse=order.descending)
    entries = publication.listed([key[-1] for key in keys[:size]], search.now)
    if len(keys) <= size:
        return Page(entries, None)
    return Page(entries, values.changed(search.query, cursor=cursor_of(began, keys[size - 1])).urlencode())


def moved(search: Search, order: Order, began: int, after: Key | None, limit: int) -> list[Key]:
    """The jobs whose date or title has changed since the walk began, at the places that they had then."""
    reorderings = changes.reorderings_since(began)
    first_moves = reorderings.filter(pk__in=reorderings.order_by("job_id", "pk").distinct("job_id").values("pk"))
    return list(order.keys(order.past(first_moves, after).filter(job__in=search.documents().values("job")))[:limit])


def cursor_of(began: int, key: Key) -> str:
    return urlsafe_b64encode(msgspec.json.encode((began, key))).decode().rstrip("=")


def read_cursor(cursor: str, order: Order) -> tuple[int, Key]:
    try:
        return msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=tuple[ChangeId, order.shape])  # type: ignore[name-defined]
    except (ValueError, msgspec.DecodeError):
        raise ValidationError({"cursor": ["This is not a cursor from `next`, for this ordering."]}) from None
