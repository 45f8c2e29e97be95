"""Finding the first few matches in an order, without reading every match or walking the whole order."""

from typing import NamedTuple

from api.search import publication
from api.search.filters import JobFilterSet
from api.search.orders import NEWEST, OLDEST, SOONEST, Key, Order
from api.search.publication import Documents
from api.search.words.conditions import BEST, WORST, Ranking

# How many index entries are tried at first for each job of a page.
TRIES = 20
# How many of those can be tried in the time that it takes to fetch and sort one match.
SORTING_COST = 3
# A search by these alone matches so many jobs that the order's own index always finds a page at once.
BROAD_FILTERS = {"level", "ordering", "group", "pay_period"}


class Found(NamedTuple):
    keys: list[Key]
    is_complete: bool


def seek(search: JobFilterSet, documents: Documents, order: Order, after: Key | None, limit: int) -> list[Key]:
    if order.sections:
        return by_sections(search, documents, order, after, limit)
    if search.ranking and not order.indexed:
        seek_ranked = by_relevance if order.descending else back_by_relevance
        return seek_ranked(documents, search.ranking, order, after, limit)
    if search.chosen.keys() <= BROAD_FILTERS:
        return list(order.keys(order.after(documents, after))[:limit])
    return in_order(documents, order, after, limit)


def in_order(documents: Documents, order: Order, after: Key | None, limit: int) -> list[Key]:
    """From the order's own index while matches are common. Rare ones are found by their own index, and sorted."""
    keys, is_complete = read_index(documents, order, after, limit)
    if not is_complete:
        rest = order.after(documents, keys[-1] if keys else after)
        keys += order.keys(rest, by_index=False)[: limit - len(keys)]
    return keys


def by_sections(search: JobFilterSet, documents: Documents, order: Order, after: Key | None, limit: int) -> list[Key]:
    """No index holds the whole order, but the index of deadlines holds each section."""
    keys: list[Key] = []
    is_backwards = order.descending
    first_number = after[0] if after else 0
    sections = list(enumerate(order.sections))
    for number, section in sections[first_number::-1] if is_backwards else sections[first_number:]:
        if len(keys) < limit:
            start = None if is_backwards else section.start
            if after and number == first_number:
                start = after[1:]
            within = SOONEST.reversed() if is_backwards else SOONEST
            found = seek(search, documents.filter(section.condition), within, start, limit - len(keys))
            keys += [(number, *key) for key in found]
    return keys


def by_relevance(documents: Documents, ranking: Ranking, order: Order, after: Key | None, limit: int) -> list[Key]:
    """Those of the best rank and those of the worst are each newest first. Only those between need ranking."""
    keys: list[Key] = []
    rank = after[0] if after else BEST
    within_rank = after[1:] if after else None
    if rank == BEST:
        best = read_index(documents.filter(ranking.in_title), NEWEST, within_rank, limit)
        keys += [(BEST, *key) for key in best.keys]
    if rank != WORST and len(keys) < limit:
        ranked = documents.filter(ranking.in_heading)
        keys += order.keys(order.after(ranked, keys[-1] if keys else after))[: limit - len(keys)]
    if len(keys) < limit:
        unranked = documents.exclude(ranking.in_heading)
        start = within_rank if rank == WORST else None
        keys += [(WORST, *key) for key in in_order(unranked, NEWEST, start, limit - len(keys))]
    return keys


def back_by_relevance(documents: Documents, ranking: Ranking, order: Order, after: Key | None, limit: int) -> list[Key]:
    """The same three parts, from the worst to the best."""
    keys: list[Key] = []
    rank = after[0] if after else WORST
    within_rank = after[1:] if after else None
    if rank == WORST:
        unranked = documents.exclude(ranking.in_heading)
        keys += [(WORST, *key) for key in in_order(unranked, OLDEST, within_rank, limit)]
    if rank != BEST and len(keys) < limit:
        ranked = documents.filter(ranking.in_heading).exclude(ranking.in_title)
        keys += order.keys(order.after(ranked, after))[: limit - len(keys)]
    if len(keys) < limit:
        best = documents.filter(ranking.in_title)
        start = within_rank if rank == BEST else None
        keys += [(BEST, *key) for key in in_order(best, OLDEST, start, limit - len(keys))]
    return keys


def read_index(documents: Documents, order: Order, after: Key | None, limit: int) -> Found:
    """The first matches, as far as reading the order's index pays.

    The planner cannot tell a rare word from a common one, and would read the whole index in search of it. So it
    gets a stretch at a time. What those have held tells how far the page would take, and how many match in all.
    """
    keys: list[Key] = []
    entries_read = 0
    stretch = limit * TRIES
    while True:
        end = end_of_stretch(order, after, stretch)
        keys += order.keys(order.up_to(order.after(documents, after), end))[: limit - len(keys)]
        if end is None or len(keys) == limit:
            return Found(keys, is_complete=True)
        entries_read += stretch
        if is_sorting_quicker(len(keys), limit, entries_read):
            return Found(keys, is_complete=False)
        after = end
        stretch = entries_read * 3


def end_of_stretch(order: Order, after: Key | None, length: int) -> Key | None:
    later = order.keys(order.after(publication.active_documents(), after))
    return next(iter(later[length : length + 1]), None)


def is_sorting_quicker(found: int, wanted: int, entries_read: int) -> bool:
    if not found:
        return True
    share = found / entries_read
    entries_to_read = (wanted - found) / share
    matches_to_sort = share * publication.rough_count()
    return entries_to_read > SORTING_COST * matches_to_sort
