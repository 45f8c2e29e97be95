"""The orders of the listing."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any
from uuid import UUID

import msgspec
from django.db.models import F, Func, QuerySet, Value

from api.search import matching
from api.search.filters import Search
from api.sql import Condition

Key = tuple[Any, ...]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
Rank = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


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
        keys: QuerySet[Any, Key] = self.sort(rows, by_index=by_index).values_list(*names)
        return keys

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


def order_of(search: Search) -> Order:
    ordering = search.chosen.get("ordering")
    if ordering == "relevance" and (rank := matching.relevance(search.chosen.get("q", ""))):
        return Order((rank, *NEWEST.columns), tuple[Rank, Moment, UUID], indexed=False)
    return SOONEST if ordering == "deadline" else NEWEST
