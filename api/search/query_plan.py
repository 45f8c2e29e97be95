"""Finding the first few matches in an order, without reading every match or walking the whole order."""

from api.search import matching, publication
from api.search.filters import Search
from api.search.orders import NEWEST, Key, Order
from api.search.publication import Documents

# How many index entries are tried at first for each job of a page.
TRIES = 20
# How many of those can be tried in the time that it takes to fetch and sort one match.
SORTING_COST = 3
BROAD = {"level", "ordering", "pay_period"}


def seek(search: Search, documents: Documents, order: Order, after: Key | None, limit: int) -> list[Key]:
    if not order.indexed:
        return by_relevance(documents, search.chosen["q"], order, after, limit)
    if search.chosen.keys() <= BROAD:
        return list(order.keys(order.past(documents, after))[:limit])
    return in_order(documents, order, after, limit)


def in_order(documents: Documents, order: Order, after: Key | None, limit: int) -> list[Key]:
    """From the order's own index while matches are common. Rare ones are found by their own index, and sorted."""
    found, ended = walk(documents, order, after, limit)
    if not ended:
        found += order.keys(order.past(documents, found[-1] if found else after), by_index=False)[: limit - len(found)]
    return found


def by_relevance(documents: Documents, text: str, order: Order, after: Key | None, limit: int) -> list[Key]:
    """Those of the best rank and those of the worst are each newest first. Only those between need ranking."""
    found: list[Key] = []
    rank, place = (after[0], after[1:]) if after else (matching.BEST, None)
    if rank == matching.BEST:
        best, _ = walk(documents.filter(matching.in_title(text)), NEWEST, place, limit)
        found += [(matching.BEST, *key) for key in best]
    if rank != matching.WORST and len(found) < limit:
        headed = documents.filter(matching.in_heading(text))
        found += order.keys(order.past(headed, found[-1] if found else after))[: limit - len(found)]
    if len(found) < limit:
        place = place if rank == matching.WORST else None
        worst = in_order(documents.exclude(matching.in_heading(text)), NEWEST, place, limit - len(found))
        found += [(matching.WORST, *key) for key in worst]
    return found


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
