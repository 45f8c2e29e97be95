"""Whether the pages of a walk add up to the whole board."""

from collections.abc import Callable, Sequence

from msgspec import Raw
from msgspec.structs import replace

from sources.adapters.types import Board, Incomplete, Listing, Page, Row
from sources.adapters.values import Json, loaded, mapping
from sources.digests import digest

# Up to this share of rows may be unaccounted for before a walk is useless. It never authorises a closure.
TOLERANCE = 0.02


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
    rows = []
    for index, row in enumerate(entries):
        if row.id:
            row.index = index
            rows.append(row)
    return Page(rows, received=len(entries))


class Tally:
    """Gathers runs of pages, and every reason to doubt that they are the whole board."""

    def __init__(self) -> None:
        self.rows: dict[str, Row] = {}
        self.doubts: list[str] = []
        self.expected = 0
        self.lost = 0

    def add(self, pages: Sequence[Page], totals: Sequence[int] = ()) -> None:
        """Count one run of pages against each total that the vendor gave for it."""
        rows = {row.id: row for page in pages for row in page.rows}
        received = sum(page.received for page in pages)
        low, high = min(totals, default=received), max(totals, default=received)
        self.rows |= rows
        self.expected += max(high, received)
        # Each posting that came or went during the walk can push one row across a page boundary.
        self.lost += max(0, max(low, received) - len(rows) - (high - low))
        self.doubts += [page.doubt for page in pages if page.doubt]
        if low != high:
            self.doubts.append(f"The total moved between {low} and {high} during the walk.")
        elif not low == received == len(rows):
            self.doubts.append(f"{low} postings were announced, and {received} rows held {len(rows)} ids.")

    def listing(self, board: Board) -> Listing:
        if self.lost > self.expected * TOLERANCE:
            message = f"{self.lost} of {self.expected} rows are missing, repeated or without an id."
            raise Incomplete("rows_unaccounted", message)
        return Listing(
            board,
            rows={key: row for key, row in self.rows.items() if not row.names},
            stub_names=frozenset(name for row in self.rows.values() for name in row.names),
            doubt=self.doubts[0] if self.doubts else "",
        )


def prove(board: Board, pages: Sequence[Page], doubt: str = "") -> Listing:
    """The listing of a board that is read in one run of pages."""
    tally = Tally()
    tally.add(pages, [page.total for page in pages if page.total is not None])
    if doubt:
        tally.doubts.append(doubt)
    return tally.listing(board)
