"""Paging through a Workday site, and splitting it by facet where the total is capped.

`total` and `facets` are real only at offset 0, and an offset past the end answers with the first page.
"""

import json
from collections import Counter
from collections.abc import Generator

from sources.adapters.proof import Tally
from sources.adapters.types import Board, BrokenResponse, Facet, Page, Request, Walk

PAGE_SIZE = 20
CAP = 2000
ABOUT_THE_CAP = range(CAP, CAP + PAGE_SIZE)

Filters = dict[str, list[str]]
Steps = Generator[Request, Page, None]


class WorkdayWalk:
    def __init__(self, board: Board, url: str) -> None:
        self.board = board
        self.url = url
        self.tally = Tally()
        self.answered = False

    def run(self) -> Walk:
        yield from self.read_slice({})
        return self.tally.board_list(self.board)

    def fetch(self, filters: Filters, offset: int) -> Generator[Request, Page, Page]:
        body = {"appliedFacets": filters, "limit": PAGE_SIZE, "offset": offset, "searchText": ""}
        page = yield Request(self.url, json.dumps(body))
        self.answered = True
        if offset == 0 and page.total is None:
            raise BrokenResponse("malformed", "The first page has no 'total'.")
        return page

    def read_slice(self, filters: Filters) -> Steps:
        first = yield from self.fetch(filters, 0)
        sizes = facet_sizes(first, filters)
        if first.total in ABOUT_THE_CAP and set(sizes) != {first.total}:
            if not (yield from self.split(filters, first)):
                # No slice holds a posting that lacks the facet, so read what the cap lets through as well.
                pages = yield from self.read_pages(filters, first)
                self.tally.add(pages, [min(first.total or 0, CAP)])
            return
        pages = yield from self.read_pages(filters, first)
        if len(pages) * PAGE_SIZE == CAP < (first.total or 0):  # A true total, over a list that is still capped.
            self.tally.add(pages, [CAP])
            yield from self.split(filters, first)
            return
        totals = [first.total or 0]
        if totals[0] > PAGE_SIZE:
            totals.append((yield from self.read_again(filters, pages)).total or 0)
            if not totals[1]:
                raise BrokenResponse("wrong_page", "The board was empty on a second read of its first page.")
        self.tally.add(pages, totals)

    def read_pages(self, filters: Filters, first: Page) -> Generator[Request, Page, list[Page]]:
        pages = [first]
        end = (first.total or 0) if first.rows else 0
        for offset in range(PAGE_SIZE, end, PAGE_SIZE):
            page = yield from self.fetch(filters, offset)
            if ids(page) == ids(first):  # Wrapped round.
                break
            pages.append(page)
        return pages

    def read_again(self, filters: Filters, pages: list[Page]) -> Generator[Request, Page, Page]:
        again = yield from self.fetch(filters, 0)
        if again.total == pages[0].total and not ids(again) <= set().union(*map(ids, pages)):
            self.tally.doubts.append("The first page changed during the walk.")
        return again

    def split(self, filters: Filters, first: Page) -> Generator[Request, Page, bool]:
        """Read a capped slice one facet value at a time. True if that is shown to have reached all of it."""
        size = true_size(first, filters)
        earlier_rows = self.tally.rows
        self.tally.rows = {}
        if facet := best_facet(first, filters):
            for value in facet.counts:
                yield from self.read_slice({**filters, facet.name: [value]})
        found = len(self.tally.rows)
        self.tally.rows = earlier_rows | self.tally.rows
        if found == size and true_size((yield from self.fetch(filters, 0)), filters) == size:
            return True
        self.tally.doubts.append(f"Workday caps this list at {CAP} postings, and its facets do not prove the rest.")
        return False


def ids(page: Page) -> set[str]:
    return {row.id for row in page.rows}


def unused_facets(page: Page, filters: Filters) -> list[Facet]:
    # Applying a facet does not narrow its own counts.
    return [facet for facet in page.facets if facet.name not in filters]


def is_single_valued(facet: Facet) -> bool:
    return "location" not in facet.name.lower()


def facet_sizes(page: Page, filters: Filters) -> Counter[int]:
    return Counter(facet.size for facet in unused_facets(page, filters) if is_single_valued(facet))


def true_size(page: Page, filters: Filters) -> int | None:
    """The largest sum on which two facets agree. A smaller sum only lacks postings with no value.

    One facet may add up to more, because it counts some postings twice. That must be the facet that the list is
    split on: its slices then show how many postings it really holds.
    """
    agreed = [size for size, facets in facet_sizes(page, filters).items() if facets >= 2]
    size = max(agreed, default=0)
    larger = [facet for facet in unused_facets(page, filters) if is_single_valued(facet) and facet.size > size]
    if not agreed or size < (page.total or 0) or larger not in ([], [best_facet(page, filters)]):
        return None
    return size


def best_facet(page: Page, filters: Filters) -> Facet | None:
    """Prefer a facet that covers every posting once, then the one whose largest slice is smallest."""
    return min(
        (facet for facet in unused_facets(page, filters) if len(facet.counts) > 1),
        key=lambda facet: (not is_single_valued(facet), -facet.size, max(facet.counts.values())),
        default=None,
    )
