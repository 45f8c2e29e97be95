"""Keyset paging. A page costs the same however deep it is, and a walk neither skips nor repeats a job."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from typing import Annotated, Any
from uuid import UUID

import msgspec
from django.db.models import F, Func, QuerySet, Value
from rest_framework.exceptions import ValidationError

from api import changes, matching, publication, values
from api.filters import Search
from api.publication import Documents, Entry
from api.sql import Condition

Key = tuple[Any, ...]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
ChangeId = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Rank = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]

# How many index entries are tried at first for each job of a page.
TRIES = 20
# How many of those can be tried in the time that it takes to fetch and sort one match.
SORTING_COST = 3
EXPORTED_AT_ONCE = 2000
BROAD = {"level", "ordering", "pay_period"}


@dataclass(frozen=True)
class Order:
    """Columns that search documents and change entries both have, and the type of a cursor's values for them.

    The last is the job's id.
    """

    columns: tuple[Any, ...]
    shape: Any
    descending: bool = True
    indexed: bool = True

    def keys(self, rows: QuerySet[Any, Any], *, by_index: bool = True) -> QuerySet[Any, Key]:
        # A plain name is much quicker to select than an expression.
        names = (column.name if isinstance(column, F) else column for column in self.columns)
        return self.sort(rows, by_index=by_index).values_list(*names)

    def sort(self, rows: QuerySet[Any, Any], *, by_index: bool = True) -> QuerySet[Any, Any]:
        first, *rest = self.columns
        # No index holds this expression, though it is the column's own value.
        columns = (first if by_index else Func(first, first, function="GREATEST"), *rest)
        return rows.order_by(*(column.desc() if self.descending else column.asc() for column in columns))

    def past(self, rows: QuerySet[Any, Any], key: Key | None) -> QuerySet[Any, Any]:
        return self.compare(rows, "<" if self.descending else ">", key)

    def up_to(self, rows: QuerySet[Any, Any], key: Key | None) -> QuerySet[Any, Any]:
        return self.compare(rows, ">=" if self.descending else "<=", key)

    def compare(self, rows: QuerySet[Any, Any], sign: str, key: Key | None) -> QuerySet[Any, Any]:
        """Rows compare in index order, which `a < x OR (a = x AND b < y)` does not."""
        if not key:
            return rows
        places = [f"{{{place}}}" for place in range(2 * len(key))]
        left, right = ", ".join(places[: len(key)]), ", ".join(places[len(key) :])
        return rows.filter(Condition(f"({left}) {sign} ({right})", *self.columns, *map(Value, key)))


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
    """Every job that matched at one moment, without holding them all."""
    keys = order_of(search).keys(search.documents()).iterator(EXPORTED_AT_ONCE)
    while some := [key[-1] for key in islice(keys, EXPORTED_AT_ONCE)]:
        yield from publication.listed(some, search.now)


def paginate(search: Search, size: int) -> Page:
    order, cursor = order_of(search), search.query.get("cursor")
    began, after = read_cursor(cursor, order) if cursor else (changes.newest(), None)
    keys = fetch(search, changes.unmoved_since(search.documents(), began), order, after, size + 1)
    # In this order: a job that moves between the two reads is then in both, and never in neither.
    if changes.any_move_since(began):
        keys += moved(search, order, began, after, size + 1)
        keys = sorted({key[-1]: key for key in keys}.values(), reverse=order.descending)
    entries = publication.listed([key[-1] for key in keys[:size]], search.now)
    if len(keys) <= size:
        return Page(entries, None)
    return Page(entries, values.changed(search.query, cursor=cursor_of(began, keys[size - 1])).urlencode())


def fetch(search: Search, documents: Documents, order: Order, after: Key | None, limit: int) -> list[Key]:
    """From the order's own index while matches are common. Rare ones are found by their own index, and sorted."""
    if order.indexed and search.chosen.keys() <= BROAD:
        return list(order.keys(order.past(documents, after))[:limit])
    found: list[Key] = []
    if order.indexed:
        found, ended = walk(documents, order, after, limit)
        if ended:
            return found
    elif not after or after[0] == matching.BEST:
        best, _ = walk(documents.filter(matching.in_title(search.chosen["q"])), NEWEST, after and after[1:], limit)
        found = [(matching.BEST, *key) for key in best]
    rest = order.past(documents, found[-1] if found else after)
    return found + list(order.keys(rest, by_index=not order.indexed)[: limit - len(found)])


def walk(documents: Documents, order: Order, after: Key | None, limit: int) -> tuple[list[Key], bool]:
    """The first matches, as far as walking the order pays, and whether no more need be looked for.

    The planner cannot tell a rare word from a common one, and would walk the whole order in search of it. So it
    gets a stretch at a time. What those have held tells how far the page would take, and how many match in all.
    """
    found: list[Key] = []
    walked, stretch = 0, limit * TRIES
    while True:
        edge = next(iter(order.keys(order.past(publication.listed_keys(), after))[stretch : stretch + 1]), None)
        found += order.keys(order.up_to(order.past(documents, after), edge))[: limit - len(found)]
        if edge is None or len(found) == limit:
            return found, True
        walked += stretch
        share = len(found) / walked
        if not found or (limit - len(found)) / share > SORTING_COST * share * publication.rough_count():
            return found, False
        after, stretch = edge, walked * 3


def moved(search: Search, order: Order, began: int, after: Key | None, limit: int) -> list[Key]:
    """The jobs whose date or title has changed since the walk began, at the places that they had then."""
    moves = changes.moves_since(began)
    first_moves = moves.filter(pk__in=moves.order_by("job_id", "pk").distinct("job_id").values("pk"))
    return list(order.keys(order.past(first_moves, after).filter(job__in=search.documents().values("job")))[:limit])


def cursor_of(began: int, key: Key) -> str:
    return urlsafe_b64encode(msgspec.json.encode((began, key))).decode().rstrip("=")


def read_cursor(cursor: str, order: Order) -> tuple[int, Key]:
    try:
        return msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=tuple[ChangeId, order.shape])  # type: ignore[name-defined]
    except (ValueError, msgspec.DecodeError):
        raise ValidationError({"cursor": ["This is not a cursor from `next`, for this ordering."]}) from None
