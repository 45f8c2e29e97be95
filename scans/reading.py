"""What one walk found, staged for its commit."""

from dataclasses import dataclass, field
from datetime import datetime

from scans.models import Snapshot
from sources.adapters import ADAPTERS
from sources.adapters.types import Listing, Page, Posting, Row


@dataclass
class FetchedPage:
    request_digest: int
    snapshot_id: int
    sha256: str
    page: Page
    fetched_at: datetime
    etag: str = ""
    last_modified: str = ""
    already_applied: bool = False


@dataclass(frozen=True)
class Detail:
    posting: Posting
    snapshot_id: int
    fetched_at: datetime


@dataclass
class Reading:
    listing: Listing
    pages: list[FetchedPage]
    details: dict[str, Detail] = field(default_factory=dict)
    # The answers of direct checks.
    gone: set[str] = field(default_factory=set)
    still_there: set[str] = field(default_factory=set)
    # Detail requests and direct checks that proved nothing.
    unanswered: set[str] = field(default_factory=set)
    work_pending: bool = False

    def __post_init__(self) -> None:
        self.listed = {key: row for key, row in self.listing.rows.items() if not row.unlisted}
        self.reread: dict[int, dict[int, Row]] = {}

    @property
    def is_empty(self) -> bool:
        return not (self.listing.rows or self.listing.stub_names or self.listing.doubt)

    def set_aside(self, row: Row) -> None:
        """Take a row for no sighting, until its own page says otherwise."""
        del self.listing.rows[row.id], self.listed[row.id]

    def restore(self, row: Row) -> None:
        self.listing.rows[row.id] = self.listed[row.id] = row

    def posting(self, row: Row) -> Posting:
        """A row in full. A page that was not parsed, because it had not changed, is parsed now."""
        if row.posting is None and row.page not in self.reread:
            board = self.listing.board
            content = Snapshot.objects.select_related("body").get(pk=self.pages[row.page].snapshot_id).content
            self.reread[row.page] = {row.index: row for row in ADAPTERS[board.vendor].read_page(board, content).rows}
        return row.posting or self.reread[row.page][row.index].posting or Posting()
