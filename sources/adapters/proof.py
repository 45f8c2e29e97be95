"""Whether the pages of a walk add up to the whole board."""

from collections.abc import Callable, Sequence

from msgspec import Raw
from msgspec.structs import replace

from sources.adapters.types import Board, BoardList, Incomplete, Page, Row
from sources.adapters.values import Json, loaded, mapping
from sources.digests import digest

# A walk that lost more than this share of its rows is not applied. One that lost fewer still proves no absence.
LARGEST_LOSS = 0.5
# So many rows without an id of their own count as having come. On a tiny board they would be most of it.
FEW_ODD_ROWS = 2


def read_rows(entries: list[object], read_row: Callable[[Json], Row]) -> Page:
    return page_of([read_row(mapping(entry)) for entry in entries])


def read_changed_rows(entries: list[object], read_row: Callable[[Json], Row], earlier: Sequence[Row]) -> Page:
    """Like `read_rows`, but an unread entry whose bytes gave one of the earlier rows stays unread."""
    known = {row.raw_digest: row for row in earlier if row.raw_digest}

    def row_of(entry: object) -> Row:
        raw_digest = digest(memoryview(entry)) if isinstance(entry, Raw) else 0
        return replace(known.get(raw_digest) or read_row(mapping(loaded(entry))), raw_digest=raw_digest)

    return page_of([row_of(entry) for entry in entries])


def page_of(entries: list[Row]) -> Page:
    for index, row in enumerate(entries):
        row.index = index
    without_id = tuple(with_only_its_address(row) for row in entries if not row.id)
    return Page([row for row in entries if row.id], received=len(entries), rows_without_id=without_id)


def with_only_its_address(row: Row) -> Row:
    return replace(row, posting=None, url=row.posting.url if row.posting else row.url)


class Tally:
    """Gathers runs of pages, and every reason to doubt that they are the whole board."""

    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self.doubts: list[str] = []
        self.odd_rows: list[Row] = []  # Of the runs that have no other flaw.
        self.expected = 0
        self.lost = 0
        self.lost_but_served = 0

    def add(self, pages: Sequence[Page], totals: Sequence[int] = ()) -> None:
        """Count one run of pages against each total that the vendor gave for it."""
        rows = {row.id: row for page in pages for row in page.rows}
        received = sum(page.received for page in pages)
        low = min(totals, default=received)
        high = max(totals, default=received)
        self.rows |= rows
        self.expected += max(high, received)
        # Each posting that came or went during the walk can push one row across a page boundary.
        self.lost += max(0, max(low, received) - len(rows) - (high - low))
        odd_rows = odd_rows_of(pages) if received > len(rows) else []
        self.lost_but_served += len(odd_rows)
        self.doubts += [page.doubt for page in pages if page.doubt]
        if low != high:
            self.doubts.append(f"The total moved between {low} and {high} during the walk.")
        elif not low == received == len(rows):
            if low == received == len(rows) + len(odd_rows):
                self.odd_rows += odd_rows
            else:
                self.doubts.append(f"{low} postings were announced, and {received} rows held {len(rows)} ids.")

    def board_list(self, board: Board) -> BoardList:
        forgiven = min(self.lost_but_served, FEW_ODD_ROWS) if self.rows else 0
        if self.lost - forgiven > self.expected * LARGEST_LOSS:
            message = f"{self.lost} of {self.expected} rows are missing, repeated or without an id."
            raise Incomplete("rows_unaccounted", message)
        board_list = BoardList(
            board,
            rows={key: row for key, row in self.rows.items() if not row.names},
            stub_names=frozenset(name for row in self.rows.values() for name in row.names),
        )
        if self.doubts:
            board_list.doubt = self.doubts[0]
        elif self.odd_rows:
            board_list.doubt = f"{len(self.odd_rows)} of {self.expected} rows have no id of their own."
            board_list.odd_rows = tuple(self.odd_rows)
        return board_list


def odd_rows_of(pages: Sequence[Page]) -> list[Row]:
    """Rows without an id, and those that repeat one on a board of one page.

    Across pages, a repeated row means that the order shifted, and it says nothing of the posting that it displaced.
    """
    odd_rows = [row for page in pages for row in page.rows_without_id]
    if len(pages) == 1:
        kept = {row.id: row for row in pages[0].rows}
        odd_rows += [row for row in pages[0].rows if kept[row.id] is not row]
    return odd_rows


def prove(board: Board, pages: Sequence[Page], doubt: str = "") -> BoardList:
    """The listing of a board that is read in one run of pages."""
    tally = Tally()
    tally.add(pages, [page.total for page in pages if page.total is not None])
    if doubt:
        tally.doubts.append(doubt)
    return tally.board_list(board)
