"""Finding the first few matches in an order, without reading every match or walking the whole order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from api.search import publication, samples, sql
from api.search.effort import Effort
from api.search.filters import OPTIONS
from api.search.orders import NEWEST, OLDEST, SOONEST, Key, Order
from api.search.parameters import DEFAULT_SIZE
from api.search.publication import Documents
from api.search.words.conditions import BEST, WORST, Ranking

# How many index entries are tried at first for each job of a page.
TRIES = 20
# How many of those can be tried in the time that it takes to fetch and sort one match.
SORTING_COST = 3
# A search by these alone matches so many jobs that the order's own index always finds a page at once.
BROAD_FILTERS = {"level", "pay_period", *OPTIONS}


class Found(NamedTuple):
    keys: list[Key]
    stopped_at: Key | None = None  # Too few were found up to this place, and no later job has been looked at.


# It gives so many matches, after a place or from the beginning.
Reader = Callable[[Key | None, int], Found]
# The same for a part of an order, with the place settled.
Part = Callable[[int], Found]


@dataclass(frozen=True)
class Seeker:
    effort: Effort
    may_stop: bool

    @property
    def stops(self) -> bool:
        return self.may_stop and self.effort.must_walk

    def seek(self, documents: Documents, order: Order, after: Key | None, limit: int) -> Found:
        if order.sections:
            return joined(self.sections(documents, order, after), limit)
        if order.ranking and not order.horizon and self.effort.has_rare_words:
            # No part of the order is likely to fill the page, and each would search the same indexes again.
            return sorted_whole(self.effort.search.intersected(documents), order, after, limit)
        if order.ranking:
            return joined(self.ranks(documents, order.ranking, order, after), limit)
        if self.effort.search.chosen.keys() <= BROAD_FILTERS:
            return sorted_whole(documents, order, after, limit)
        return (self.some_way if self.stops else self.all_the_way)(documents, order, after, limit)

    def all_the_way(self, documents: Documents, order: Order, after: Key | None, limit: int) -> Found:
        return Found(in_order(documents, order, after, limit, self.effort.search.intersected(documents)))

    def some_way(self, documents: Documents, order: Order, after: Key | None, limit: int) -> Found:
        """Whoever asks for a large page is ready to wait longer."""
        distance = self.effort.affordable(samples.MOST_READ) * max(1, limit // DEFAULT_SIZE)
        end = order.key_at(publication.active_documents(), after, distance)
        keys = walked(order.up_to(documents, end), order, after, limit).keys
        return Found(keys, end if len(keys) < limit else None)

    def sections(self, documents: Documents, order: Order, after: Key | None) -> list[Part]:
        """No index holds the whole order, but the index of deadlines holds each section."""
        within = SOONEST.reversed() if order.descending else SOONEST
        parts = []
        for number, section in enumerate(order.sections):
            read = partial(self.seek, documents.filter(section.condition), within)
            parts.append(numbered(number, read, order, after, None if order.descending else section.start))
        return parts[::-1] if order.descending else parts

    def ranks(self, documents: Documents, ranking: Ranking, order: Order, after: Key | None) -> list[Part]:
        """Those of the best rank and those of the worst are each newest first. Only those between need ranking."""
        within, horizon = NEWEST if order.descending else OLDEST, order.horizon
        read_best = walked if horizon and horizon.holds_for_titles else self.all_the_way
        best = numbered(BEST, partial(read_best, documents.filter(ranking.in_title), within), order, after)
        others = documents.exclude(ranking.in_title)
        between = partial(walked if horizon else sorted_whole, others.filter(ranking.in_heading), order, after)
        parts = [best]
        if not after or after[0] != (WORST if order.descending else BEST):
            parts.append(between)
        unranked = others.exclude(ranking.in_heading)
        if horizon and not self.stops:  # Few of the recent jobs may be unranked, which says nothing of the older.
            recent, older = unranked.filter(horizon.is_recent), NEWEST.after(unranked, horizon.key)
            start = horizon.key if order.descending else None
            parts.append(numbered(WORST, partial(walked, recent, within), order, after))
            parts.append(numbered(WORST, partial(self.all_the_way, older, within), order, after, start))
        else:
            parts.append(numbered(WORST, partial(self.seek, unranked, within), order, after))
        return parts if order.descending else parts[::-1]


def numbered(number: int, read: Reader, order: Order, after: Key | None, start: Key | None = None) -> Part:
    """A part whose jobs all have this number in the order's first column. None of them stands before `start`."""

    def part(limit: int) -> Found:
        if after and order.is_after(after[:1], (number,)):
            return Found([])
        has_begun = after and after[0] == number and order.is_after(after[1:], start)
        keys, stopped_at = read(after[1:] if after and has_begun else start, limit)
        return Found([(number, *key) for key in keys], stopped_at and (number, *stopped_at))

    return part


def joined(parts: Iterable[Part], limit: int) -> Found:
    keys: list[Key] = []
    for part in parts:
        found = part(limit - len(keys))
        keys += found.keys
        if found.stopped_at or len(keys) == limit:
            return Found(keys, found.stopped_at)
    return Found(keys)


def sorted_whole(documents: Documents, order: Order, after: Key | None, limit: int) -> Found:
    return Found(list(order.keys(order.after(documents, after))[:limit]))


def walked(documents: Documents, order: Order, after: Key | None, limit: int) -> Found:
    """For documents that all lie in a short stretch of an index."""
    with sql.walking():
        return sorted_whole(documents, order, after, limit)


def in_order(documents: Documents, order: Order, after: Key | None, limit: int, when_rare: Documents) -> list[Key]:
    """From the order's own index while matches are common. Rare ones are found by their own index, and sorted.

    `when_rare` is the same matches, asked for in the way that suits that.
    """
    with sql.walking():
        keys, is_complete = read_index(documents, order, after, limit)
    if not is_complete:
        rest = order.after(when_rare, keys[-1] if keys else after)
        keys += order.keys(rest, by_index=False)[: limit - len(keys)]
    return keys


def read_index(documents: Documents, order: Order, after: Key | None, limit: int) -> tuple[list[Key], bool]:
    """The first matches, as far as reading the order's index pays, and whether they are all that is wanted.

    The planner cannot tell a rare word from a common one, and would read the whole index in search of it. So it
    gets a stretch at a time. What those have held tells how far the page would take, and how many match in all.
    """
    keys: list[Key] = []
    entries_read = 0
    stretch = limit * TRIES
    while True:
        end = order.key_at(publication.active_documents(), after, stretch)
        keys += order.keys(order.up_to(order.after(documents, after), end))[: limit - len(keys)]
        if end is None or len(keys) == limit:
            return keys, True
        entries_read += stretch
        if is_sorting_quicker(len(keys), limit, entries_read):
            return keys, False
        after = end
        stretch = entries_read * 3


def is_sorting_quicker(found: int, wanted: int, entries_read: int) -> bool:
    if not found:
        return True
    share = found / entries_read
    entries_to_read = (wanted - found) / share
    matches_to_sort = share * publication.rough_count()
    return entries_to_read > SORTING_COST * matches_to_sort
