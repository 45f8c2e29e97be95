"""What one walk found, staged for its commit."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from scans.models import AppliedPage, Snapshot
from sources.adapters import ADAPTERS
from sources.adapters.types import BoardList, Page, Posting, Row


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
    earlier: AppliedPage | None = None  # As the last applied scan read it, with the same adapter.


@dataclass(frozen=True)
class Detail:
    posting: Posting
    snapshot_id: int
    fetched_at: datetime


@dataclass(frozen=True)
class IndexShape:
    size: int  # How many postings it names.
    most_sitemaps: int  # The most that it has ever been read from.


class CheckResult(StrEnum):
    """What a direct check of one posting came to."""

    STILL_THERE = "still_there"
    GONE = "gone"
    UNLISTED = "unlisted"
    UNCONFIRMED = "unconfirmed"  # Called gone, but the vendor has shown no live posting beside it.
    STALE = "stale"  # Its page is up, but the site no longer links it, or its date is long past.
    NOT_SHOWN = "not_shown"  # A page came, without this posting.
    NONE = "none"  # The request failed.


@dataclass
class Reading:
    """A whole walk, and the answers to the requests that followed it. Postings go by their ids at the vendor."""

    board_list: BoardList
    pages: list[FetchedPage]
    details: dict[str, Detail] = field(default_factory=dict)
    failed_details: set[str] = field(default_factory=set)
    checks: dict[str, CheckResult] = field(default_factory=dict)
    # Of an index: pages that were read as a test of it, and pages in doubt that it names and that were not read.
    sampled: set[str] = field(default_factory=set)
    staged_ids: set[str] = field(default_factory=set)
    # Of an index too: its shape, and the postings whose links it is believed to have dropped.
    index: IndexShape | None = None
    dropped: set[str] = field(default_factory=set)
    # The occurrences that each odd row could be, and the missing postings that none of them can be.
    odd_row_candidates: dict[str, list[int]] = field(default_factory=dict)
    ruled_out: set[str] = field(default_factory=set)
    work_pending: bool = False
    made_checks: bool = False

    def __post_init__(self) -> None:
        self.listed = {key: row for key, row in self.board_list.rows.items() if not row.unlisted}
        self.reread: dict[int, dict[int, Row]] = {}
        self.digests: dict[int, dict[str, int]] = {}  # Of each page's rows, by id.

    @property
    def is_empty(self) -> bool:
        return not (self.board_list.rows or self.board_list.stub_names or self.board_list.doubt)

    def lacks(self, posting_id: str) -> bool:
        return posting_id not in self.board_list.rows and not self.board_list.has_stub_for(posting_id)

    def answered(self, answer: CheckResult) -> set[str]:
        return {posting_id for posting_id, given in self.checks.items() if given is answer}

    def set_aside(self, row: Row) -> None:
        """Take a row for no sighting, until its own page says otherwise."""
        del self.board_list.rows[row.id], self.listed[row.id]

    def add_row(self, row: Row) -> None:
        self.board_list.rows[row.id] = self.listed[row.id] = row

    def is_as_its_page_gives_it(self, row: Row) -> bool:
        """A walk may make one row of several. That one cannot be read again from its page alone."""
        if row.page not in self.digests:
            self.digests[row.page] = {given.id: given.digest for given in self.pages[row.page].page.rows}
        return self.digests[row.page].get(row.id) == row.digest

    def posting(self, row: Row) -> Posting:
        """A row in full. A page that was not parsed, because it had not changed, is parsed now."""
        if row.posting is None and row.page not in self.reread:
            board = self.board_list.board
            content = Snapshot.objects.select_related("body").get(pk=self.pages[row.page].snapshot_id).content
            self.reread[row.page] = {row.index: row for row in ADAPTERS[board.vendor].read_page(board, content).rows}
        return row.posting or self.reread[row.page][row.index].posting or Posting()
