"""The values that pass between an adapter and the scan that drives it."""

from collections.abc import Generator
from datetime import date, datetime
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from sources.digests import digest
from sources.html_limits import DESCRIPTION, cut_to_size
from sources.text import MAX_TEXT

MAX_PLACES = 200


class BrokenResponse(Exception):
    """An answer that says nothing about which postings exist."""

    def __init__(self, reason: str, message: str, *, status: int = 0, location: str = "") -> None:
        super().__init__(message)
        self.reason = reason
        self.status = status
        self.location = location
        # Postings that the walk found other than as rows of its pages.
        self.seen: frozenset[str] = frozenset()


class Incomplete(BrokenResponse):
    """The board answers, but too much of it was not read."""


class Board(Struct, frozen=True):
    vendor: str
    token: str
    host: str = ""  # Only where the token does not imply it.
    number: str = ""  # What its API calls it, where a walk had to find that out.

    @property
    def name(self) -> str:
        return f"{self.vendor}:{self.token}"


class Request(Struct, frozen=True):
    url: str
    body: str = ""  # JSON. A request that has one is a POST.
    headers: tuple[tuple[str, str], ...] = ()  # What the vendor's API needs. They cannot replace Ladder's name.

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def method(self) -> str:
        return "POST" if self.body else "GET"


class Place(Struct, frozen=True, omit_defaults=True):
    text: str
    city: str = ""
    region: str = ""
    country: str = ""  # In the employer's words.
    country_code: str = ""  # Only from a field that the vendor keeps in ISO alpha-2.


class Pay(Struct, frozen=True, omit_defaults=True):
    min: float | None = None
    max: float | None = None
    currency: str = ""
    period: str = ""


class PayRange(Struct, frozen=True):
    pay: Pay
    heading: str  # Such as "Zone 1" or "Monthly pay range".


class Posting(Struct, frozen=True, omit_defaults=True):
    """What a vendor says of one posting, in the vendor's words. Nothing here moves by itself."""

    title: str = ""
    url: str = ""
    employer: str = ""
    requisition: str = ""
    department: str = ""
    employment_type: str = ""
    seniority: str = ""
    workplace: str = ""
    places: tuple[Place, ...] = ()
    pay: Pay | None = None
    posted_at: datetime | None = None
    deadline: date | None = None
    description: str = ""  # The employer's HTML, not yet safe to show.
    offices: tuple[Place, ...] = ()  # Where the job is filed. They count only if its places name nowhere.
    pay_ranges: tuple[PayRange, ...] = ()  # Where a vendor gives several, or says more of one than `pay` holds.
    prospect: bool = False  # The vendor says that it only gathers applicants, for no job.

    def __post_init__(self) -> None:
        """Every posting passes here, whether an adapter made it or the database held it."""
        if len(self.url) >= MAX_TEXT:  # It may have been cut, and would then lead somewhere else.
            force_setattr(self, "url", "")
        if len(self.places) > MAX_PLACES:
            force_setattr(self, "places", self.places[:MAX_PLACES])
        if len(self.description) > DESCRIPTION.characters:
            force_setattr(self, "description", cut_to_size(self.description))


class Row(Struct, array_like=True):
    """One entry of a list page. Without `posting` it is small enough to keep between scans."""

    id: str
    title: str = ""
    digest: int = 0
    ref: str = ""  # What the detail request needs besides the id.
    unlisted: bool = False
    names: tuple[str, ...] = ()  # Set on a stub: a row that only hints at the posting it stands for.
    employer: str = ""
    title_place_digest: int = 0  # Of its title and places.
    content_digest: int = 0  # Of those, and its text or else its requisition.
    described: bool = False
    index: int = 0
    page: int = 0
    other_refs: tuple[str, ...] = ()  # The posting's other addresses, such as its translations.
    raw_digest: int = 0  # A digest of the bytes that it was read from, where the adapter knows them.
    posting: Posting | None = None
    # Stored outlines hold these fields by position, so a new one goes last.
    deadline: date | None = None
    url: str = ""  # Set only on a row without an id.

    @classmethod
    def of(cls, posting_id: str, posting: Posting, *, ref: str = "", unlisted: bool = False) -> "Row":
        title_place_digest = digest(posting.title, [place.text for place in posting.places])
        return cls(
            posting_id,
            posting.title,
            digest(posting, ref),
            ref,
            unlisted,
            employer=posting.employer,
            title_place_digest=title_place_digest,
            content_digest=digest(title_place_digest, posting.description or posting.requisition),
            described=bool(posting.description),
            posting=posting,
            deadline=posting.deadline,
        )


class Facet(Struct, frozen=True):
    name: str
    counts: dict[str, int]
    labels: dict[str, str] = {}  # What the values are called, if each posting has only one.

    @property
    def size(self) -> int:
        return sum(self.counts.values())


class Page(Struct):
    rows: list[Row]
    received: int  # Rows without a readable id included.
    total: int | None = None
    offset: int | None = None
    facets: tuple[Facet, ...] = ()
    doubt: str = ""
    step: int = 0  # How far the next offset is, where a page may be short in the middle of a board.
    last_page: int = 0
    # Each is a `link`, a `next` page, a `sitemap` or where to `apply`, and its address.
    links: tuple[tuple[str, str], ...] = ()
    is_sitemap: bool = False
    board_number: str = ""  # Set on a page that lists nothing, and only says what the API calls the board.
    rows_without_id: tuple[Row, ...] = ()  # With no `posting`.
    token: str = ""  # Set on a page that lists nothing, and only gives what the next requests must send back.
    rows_are_parts: bool = False  # Its rows are joined with those of other pages, which takes their postings.

    @property
    def is_list(self) -> bool:
        return not (self.board_number or self.token or self.is_sitemap)

    def outline(self) -> "Page":
        """A copy, without the postings unless they are needed to join rows."""
        rows = [msgspec.structs.replace(row, posting=row.posting if self.rows_are_parts else None) for row in self.rows]
        return msgspec.structs.replace(self, rows=rows)


class BoardList(Struct):
    """A whole walk. With no `doubt`, a posting that is not in it is not on the board."""

    board: Board  # As it answered, which is how details must be asked for.
    rows: dict[str, Row]
    stub_names: frozenset[str] = frozenset()
    doubt: str = ""
    # Rows without an id of their own. Set only when they are the whole doubt: any posting that the walk lost is one.
    odd_rows: tuple[Row, ...] = ()
    sitemaps: int = 0  # Of an employer's own site: how many of its sitemaps name a posting.

    def has_stub_for(self, posting_id: str) -> bool:
        # A stub gives the requisition, and the posting's id may add a copy number to that.
        return posting_id in self.stub_names or posting_id.rpartition("-")[0] in self.stub_names


# An adapter yields a request, and is sent its page or thrown its BrokenResponse.
Walk = Generator[Request, Page, BoardList]
