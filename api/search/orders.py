"""The orders of the listing."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Annotated, Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import Case, F, Func, Q, QuerySet, Value, When

from api.search.doubts import Doubts
from api.search.filters import JobFilterSet
from api.search.sql import Condition
from api.search.words.conditions import Ranking

# A job's place in an order: its value in each of the order's columns.
Key = tuple[Any, ...]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
Rank = Annotated[int, msgspec.Meta(ge=0, le=2**31 - 1)]


class Section(NamedTuple):
    """A part of the order by deadline. Its jobs are soonest first, and none of them stands before `start`."""

    condition: Q
    start: Key | None = None


class Horizon(NamedTuple):
    """The oldest job that relevance ranks. A traversal keeps the one that it began with."""

    listed_at: Moment
    job_id: UUID
    holds_for_titles: bool  # Otherwise a title with the whole query comes first, however old it is.

    @property
    def key(self) -> Key:
        return self[:2]

    @property
    def is_recent(self) -> Q:
        return NEWEST.comparison(">=", self.key)


@dataclass(frozen=True)
class Order:
    """Columns that search documents and change entries both have. The last is the job's id."""

    columns: tuple[Any, ...]
    key_type: Any
    descending: bool = True
    sections: tuple[Section, ...] = ()
    ranking: Ranking | None = None
    horizon: Horizon | None = None

    @property
    def selected(self) -> list[Any]:
        """A plain name is much quicker to select than an expression."""
        return [column.name if isinstance(column, F) else column for column in self.columns]

    def reversed(self) -> "Order":
        return replace(self, descending=not self.descending)

    def is_after(self, key: Key, other: Key | None) -> bool:
        return other is None or (key < other if self.descending else key > other)

    def keys(self, rows: QuerySet[Any, Any], *, by_index: bool = True) -> QuerySet[Any, Key]:
        keys: QuerySet[Any, Key] = self.sort(rows, by_index=by_index).values_list(*self.selected)
        return keys

    def sort(self, rows: QuerySet[Any, Any], *, by_index: bool = True) -> QuerySet[Any, Any]:
        first, *rest = self.columns
        if not by_index:
            first = Func(first, first, function="GREATEST")  # No index holds this, though it is the column's own value.
        return rows.order_by(*(column.desc() if self.descending else column.asc() for column in (first, *rest)))

    def after(self, rows: QuerySet[Any, Any], key: Key | None) -> QuerySet[Any, Any]:
        return self.compare(rows, "<" if self.descending else ">", key)

    def up_to(self, rows: QuerySet[Any, Any], key: Key | None) -> QuerySet[Any, Any]:
        return self.compare(rows, ">=" if self.descending else "<=", key)

    def key_at(self, rows: QuerySet[Any, Any], after: Key | None, distance: int) -> Key | None:
        """None if the rows end sooner."""
        return next(iter(self.keys(self.after(rows, after))[distance : distance + 1]), None)

    def compare(self, rows: QuerySet[Any, Any], sign: str, key: Key | None) -> QuerySet[Any, Any]:
        return rows.filter(self.comparison(sign, key)) if key else rows

    def comparison(self, sign: str, key: Key) -> Q:
        """Whole rows compare in index order, which `a < x OR (a = x AND b < y)` does not."""
        columns = Func(*self.columns, function="ROW")
        values = Func(*map(Value, key), function="ROW")
        return Q(Condition(f"{{columns}} {sign} {{values}}", columns=columns, values=values))


NEWEST = Order((F("listed_at"), F("job_id")), tuple[Moment, UUID])
OLDEST = NEWEST.reversed()
SOONEST = Order((F("due_on"), F("job_id")), tuple[date, UUID], descending=False)


def by_deadline(doubts: Doubts) -> Order:
    """The jobs that are in no doubt, then those that have long been unseen, then those past their deadline."""
    is_overdue = Q(due_on__lt=doubts.today)
    is_unseen = Q(job__any=doubts.unseen_ids)
    sections = (
        Section(~is_overdue & ~is_unseen, start=(doubts.today, UUID(int=0))),
        Section(~is_overdue & is_unseen),
        Section(is_overdue),
    )
    section_number = Case(*(When(section.condition, then=number) for number, section in enumerate(sections)))
    columns = (section_number, *SOONEST.columns)
    return Order(columns, tuple[Rank, date, UUID], descending=False, sections=sections)


def by_relevance(ranking: Ranking, horizon: Horizon | None) -> Order:
    if horizon:
        ranking = ranking.only_where(horizon.is_recent, titles_too=horizon.holds_for_titles)
    columns = (ranking.rank(), *NEWEST.columns)
    return Order(columns, tuple[Rank, Moment, UUID], ranking=ranking, horizon=horizon)


def order_of(search: JobFilterSet, doubts: Doubts | None, horizon: Horizon | None) -> Order:
    ordering = search.chosen.get("ordering")
    if ordering == "relevance" and search.ranking:
        return by_relevance(search.ranking, horizon)
    if ordering == "deadline":
        # A cursor from version 0.1 has no doubts. Its traversal ends in the order that it began in.
        return by_deadline(doubts) if doubts else SOONEST
    return NEWEST


def job_id_of(key: Key) -> UUID:
    job_id: UUID = key[-1]
    return job_id
