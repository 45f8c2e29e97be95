"""The ways in which vendors page, each written once with its proof."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Generator, Iterable

from msgspec.structs import replace

from sources.adapters.base import Adapter
from sources.adapters.proof import Tally, prove
from sources.adapters.types import Board, BrokenResponse, Page, Request, Row, Walk
from sources.adapters.values import places

ATTEMPTS = 3
# From the rows received so far, and the number of pages, to the next request.
RequestAt = Callable[[int, int], Request]


class OnePage(Adapter):
    """The whole board comes in one answer. A strict parse to its end, and any count in it, is the proof."""

    @abstractmethod
    def list_url(self, board: Board) -> str: ...

    def walk(self, board: Board) -> Walk:
        return prove(board, [(yield Request(self.list_url(board)))])


def fetch(request: Request, transient: Collection[int]) -> Generator[Request, Page, Page]:
    """Ask again after a status that is final elsewhere, and that this vendor's healthy boards give now and then."""
    for _ in range(ATTEMPTS - 1):
        try:
            return (yield request)
        except BrokenResponse as error:
            if error.status not in transient:
                raise
    return (yield request)


def walk_counted(
    board: Board,
    request_at: RequestAt,
    *,
    cap: int | None = None,
    from_the_end: RequestAt | None = None,
    transient: Collection[int] = (),
    first: Page | None = None,
) -> Walk:
    """Every page repeats the total. At `cap` the vendor may stop serving rows, and the rest is read `from_the_end`.

    `first` is the first page, if the adapter has already asked for it.
    """
    pages, cut_at = yield from read_counted(request_at, cap, transient, set(), first)
    if not cut_at:
        return prove(board, pages)
    tally = Tally()
    tally.add(pages, [cut_at])
    if from_the_end:
        rest, _ = yield from read_counted(from_the_end, cap, transient, set(tally.rows))
        tally.rows = {row.id: row for page in rest for row in page.rows} | tally.rows
        pages += rest
    # The two runs overlap, so only their distinct ids can be set against the total.
    is_whole = {page.total for page in pages} == {len(tally.rows)}
    doubt = f"The vendor stops at row {cut_at}, and {len(tally.rows)} of {pages[0].total} postings were read."
    return replace(tally.board_list(board), doubt="" if is_whole else doubt, odd_rows=())


def read_counted(
    request_at: RequestAt, cap: int | None, transient: Collection[int], seen: set[str], first: Page | None = None
) -> Generator[Request, Page, tuple[list[Page], int]]:
    """Pages up to the total, or up to one with nothing new. With them, the row at which the cap cut them off, or 0."""
    pages: list[Page] = []
    offset = 0
    while True:
        is_past_cap = cap is not None and offset >= cap
        request = request_at(offset, len(pages))
        page = first if first and not pages else (yield from fetch_rows(request, transient, is_past_cap=is_past_cap))
        if not page.is_list:
            raise BrokenResponse("malformed", "The answer is another of the site's pages, not a list of postings.")
        # Past the last row that they serve, vendors may drop the total and the offset too.
        if is_past_cap and not page.received:
            return pages, offset
        if offset and not page.total and not page.received:
            return pages, 0
        start = offset if page.offset is None else page.offset
        if start < offset or (offset and not page.total):
            raise BrokenResponse("wrong_page", f"The answer is not the page from row {offset}.")
        pages.append(page)
        ids = {row.id for row in page.rows}
        offset = start + (page.step or page.received)  # The vendor may lower the limit without saying so.
        if offset >= (page.total or 0) or ids <= seen:
            return pages, 0
        seen |= ids


def fetch_rows(request: Request, transient: Collection[int], *, is_past_cap: bool) -> Generator[Request, Page, Page]:
    """Past its cap, a vendor may answer with an error page and status 200. The walk is then cut off there."""
    try:
        return (yield from fetch(request, transient))
    except BrokenResponse as error:
        if is_past_cap and error.reason == "malformed":
            return Page([], received=0)
        raise


def walk_uncounted(board: Board, request_at: RequestAt, size: int, *, transient: Collection[int] = ()) -> Walk:
    """There is no total, so a page of exactly `size` rows may be cut, and is followed by another request."""
    pages = [(yield from fetch(request_at(0, 0), transient))]
    seen = {row.id for row in pages[0].rows}
    while pages[0].received == size and pages[-1].received:
        received = sum(page.received for page in pages)
        page = yield from fetch(request_at(received, len(pages)), transient)
        ids = {row.id for row in page.rows}
        if page.rows and ids <= seen:
            return prove(board, pages, f"The page from row {received} only repeats earlier rows.")
        pages.append(page)
        if page.received and not page.rows:  # Its rows have no ids, so nothing shows whether the list has moved on.
            return prove(board, pages, f"The page from row {received} holds no id.")
        seen |= ids
    # An empty page after a full one may be the end or a fault.
    at_cap = len(pages) > 1 and pages[-2].received == size
    return prove(board, pages, f"The list ends exactly at a page of {size}." if at_cap else "")


def walk_linked(board: Board, request_at: RequestAt, first: Page, *, cap: int) -> Walk:
    """Only a link to the next page shows that there is more, and nothing proves the end."""
    pages = [first]
    seen = {row.id for row in first.rows}
    offset = first.received
    while offset < cap and any(kind == "next" for kind, _ in pages[-1].links):
        page = yield request_at(offset, len(pages))
        ids = {row.id for row in page.rows}
        if ids <= seen:
            break
        pages.append(page)
        seen |= ids
        offset += page.received
    tally = Tally()
    tally.add(pages)
    return replace(tally.board_list(board), doubt="The list does not say exactly how long it is.", odd_rows=())


def merge_places(page: Page) -> Page:
    """Make one row of a posting that the vendor repeats for each of its places."""
    merged = joined(page.rows)
    return replace(page, rows=list(merged.values()), received=page.received - len(page.rows) + len(merged))


def joined(rows: Iterable[Row]) -> dict[str, Row]:
    """The first row of each id, with the places of all."""
    merged: dict[str, Row] = {}
    for row in rows:
        first = merged.setdefault(row.id, row)
        if first is not row and first.posting and row.posting:
            everywhere = places([*first.posting.places, *row.posting.places])
            whole = Row.of(row.id, replace(first.posting, places=everywhere))
            merged[row.id] = replace(whole, index=first.index, page=first.page)
    return merged
