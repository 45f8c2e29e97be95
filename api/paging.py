"""Keyset paging. A page costs the same however deep it is, and a walk neither skips nor repeats a job."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any
from uuid import UUID

import msgspec
from django.db.models import Expression, F, Field, Func, QuerySet, Subquery, Value
from django.db.models.lookups import GreaterThan, LessThan
from rest_framework.exceptions import ValidationError

from api import changes, matching, publication, values
from api.filters import Search
from api.publication import Documents, Entry

Key = tuple[Any, ...]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
ChangeId = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Rank = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]

# How many index entries are tried for each job of a page, before the matches are fetched and sorted instead.
TRIES = 40
BROAD = {"level", "ordering", "pay_period"}


@dataclass(frozen=True)
class Order:
    """Columns that search documents and change entries both have, and the type of a cursor's values for them."""

    columns: tuple[Any, ...]
    shape: Any
    descending: bool = True
    indexed: bool = True

    @property
    def keys(self) -> dict[str, Any]:
        return {f"key{place}": column for place, column in enumerate(self.columns)}

    def key_of(self, row: Entry) -> Key:
        return tuple(row[name] for name in self.keys)

    def sort(self, rows: QuerySet[Any, Any], *, by_index: bool = True) -> QuerySet[Any, Any]:
        first, *rest = self.columns
        # No index holds this expression, though it is the column's own value.
        columns = (first if by_index else Func(first, first, function="GREATEST"), *rest)
        return rows.order_by(*(column.desc() if self.descending else column.asc() for column in columns))

    def past(self, rows: QuerySet[Any, Any], key: Key | None, *, backwards: bool = False) -> QuerySet[Any, Any]:
        """Rows compare in index order, which `a < x OR (a = x AND b < y)` does not."""
        compare = LessThan if self.descending != backwards else GreaterThan
        return rows.filter(compare(row(*self.columns), row(*map(Value, key)))) if key else rows


NEWEST = Order((F("listed_at"), F("job_id")), tuple[Moment, UUID])
SOONEST = Order((F("due_on"), F("job_id")), tuple[date, UUID], descending=False)


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    next_query: str | None


def order_of(search: Search) -> Order:
    ordering = search.chosen.get("ordering")
    if ordering == "relevance" and (rank := matching.relevance(search.chosen.get("q", ""))):
        return Order((rank, *NEWEST.columns), tuple[Rank, Moment, UUID], indexed=False)
    return SOONEST if ordering == "deadline" else NEWEST


def everything(search: Search) -> Iterator[Entry]:
    """Every match, from one snapshot, without holding them all."""
    return publication.entries(order_of(search).sort(search.documents()), search.now).iterator(2000)


def paginate(search: Search, size: int) -> Page:
    order, documents = order_of(search), search.documents()
    if cursor := search.query.get("cursor"):
        began, after = read_cursor(cursor, order)
        unmoved = documents.exclude(job__in=changes.moves_since(began).values("job"))
        # In this order: a job that moves between the two reads is then in both, and never in neither.
        found = fetch(search, unmoved, order, after, size + 1) + moved(search, order, began, after, size + 1)
        found = sorted({one["job_id"]: one for one in found}.values(), key=order.key_of, reverse=order.descending)
    else:
        found = fetch(search, documents, order, None, size + 1)
        began = (found and found[0]["newest_change"]) or 0
    if len(found) <= size:
        return Page(found, None)
    following = cursor_of(began, order.key_of(found[size - 1]))
    return Page(found[:size], values.changed(search.query, cursor=following).urlencode())


def fetch(search: Search, documents: Documents, order: Order, after: Key | None, limit: int) -> list[Entry]:
    """The planner cannot tell a rare word from a common one, and would walk the whole order in search of it.

    So it gets a short stretch of the order, which a common word fills. What does not fill it is rare, and is
    cheaper to find by its own index and sort.
    """

    def read(rows: Documents, *, by_index: bool = True) -> list[Entry]:
        columns = {"newest_change": Subquery(changes.newest()[:1]), **order.keys}
        return list(publication.entries(order.sort(rows, by_index=by_index), search.now, **columns)[:limit])

    documents = order.past(documents, after)
    if not order.indexed or search.chosen.keys() <= BROAD:
        return read(documents)
    ahead = order.sort(order.past(publication.listed_keys(), after)).values_list(*order.columns)
    edge = next(iter(ahead[limit * TRIES : limit * TRIES + 1]), None)
    found = read(order.past(documents, edge, backwards=True))
    return found if edge is None or len(found) == limit else read(documents, by_index=False)


def moved(search: Search, order: Order, began: int, after: Key, limit: int) -> list[Entry]:
    """The jobs whose date or title has changed since the walk began, at the places that they had then."""
    moves = changes.moves_since(began)
    first_moves = moves.filter(pk__in=moves.order_by("job_id", "pk").distinct("job_id").values("pk"))
    ahead = order.sort(order.past(first_moves, after)).filter(job__in=search.documents().values("job"))
    places = {place["job_id"]: place for place in ahead.values("job_id", **order.keys)[:limit]}
    if not places:
        return []
    documents = search.documents().filter(job__any=places)
    return [entry | places[entry["job_id"]] for entry in publication.entries(documents, search.now)]


def row(*columns: Expression) -> Func:
    return Func(*columns, function="ROW", output_field=Field())


def cursor_of(began: int, key: Key) -> str:
    return urlsafe_b64encode(msgspec.json.encode((began, key))).decode().rstrip("=")


def read_cursor(cursor: str, order: Order) -> tuple[int, Key]:
    try:
        return msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=tuple[ChangeId, order.shape])  # type: ignore[name-defined]
    except (ValueError, msgspec.DecodeError):
        raise ValidationError({"cursor": ["This is not a cursor from `next`, for this ordering."]}) from None
