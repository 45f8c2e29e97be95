"""What every vendor's adapter provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from sources.adapters.addresses import Address
from sources.adapters.types import Board, BrokenResponse, Page, Posting, Request, Row, Walk

GENERIC_LABELS = {"www", "careers", "career", "jobs", "job", "karriere", "work", "join", "apply", "co", "com"}


class Adapter(ABC):
    vendor: ClassVar[str]
    # Raise it when the same bytes would be read differently: stored pages are then read again.
    version: ClassVar[int]
    # Requests a second to one host.
    rate: ClassVar[float] = 4
    # Requests a second to all the hosts of one `limit_group`, where that is more than one host.
    shared_rate: ClassVar[float | None] = None
    # The statuses by which it asks for fewer requests, and for how long it may go on giving them.
    throttle_statuses: ClassVar[tuple[int, ...]] = (429,)
    throttle_seconds: ClassVar[float] = 60
    # How many requests it takes in that time from one `limit_group`, where someone has measured it.
    known_limit: ClassVar[int | None] = None
    accept: ClassVar[str] = "application/json"
    # Cookies that it sets are sent back, until the scan ends.
    keeps_cookies: ClassVar[bool] = False
    # Its sites often only show the postings of another vendor's board.
    may_front: ClassVar[bool] = False
    # Descriptions are on detail pages, not in the list.
    needs_details: ClassVar[bool] = False
    # An unknown board answers exactly like an empty one.
    empty_is_ambiguous: ClassVar[bool] = False

    # The list is an index of pages, and may go on naming one that is gone.
    list_may_lag: ClassVar[bool] = False

    @abstractmethod
    def recognise(self, address: Address) -> Board | None:
        """The board that a careers, posting or API address belongs to."""

    def guess(self, address: Address) -> Board | None:
        """The board on an employer's own domain, where the address has a form that is typical of this vendor."""
        return None

    def at(self, address: Address) -> Board | None:
        """The board at an address that is known to be this vendor's, which may be the employer's own domain."""
        return self.recognise(address)

    @abstractmethod
    def careers_url(self, board: Board) -> str:
        """An address from which `at` gives this board again."""

    def public_url(self, board: Board) -> str:
        """The board's own pages, if they are on its API's host. A robots.txt rule that bars them bars the API too."""
        return ""

    def limit_group(self, host: str) -> str:
        """Equal for the hosts that share a limit on requests. A refusal by one of them pauses them all."""
        return host

    def rate_at(self, host: str) -> float:
        return self.rate

    def is_throttled(self, status: int, body: bytes) -> bool:
        return status in self.throttle_statuses

    def key(self, board: Board) -> str:
        """Equal for every spelling of one board."""
        return board.token.casefold()

    def employer_hint(self, board: Board) -> str:
        """The part of the token that names the employer."""
        return name_in_host(board.host) if board.host and board.token.startswith(board.host) else board.token

    @abstractmethod
    def walk(self, board: Board) -> Walk:
        """Name each list request in turn, and say whether their pages prove the whole board."""

    @abstractmethod
    def read_page(self, board: Board, body: bytes) -> Page:
        """Read a list page that came with status 200, or raise BrokenResponse."""

    def read_changed_page(self, board: Board, body: bytes, earlier: Sequence[Row]) -> Page:
        """`read_page`, where the rows that it gave last time may stand for those that have not changed."""
        return self.read_page(board, body)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request | None:
        """The request for one posting, where the vendor has one."""
        return None

    def follow(self, request: Request, location: str) -> Request | None:
        """The request to make when a detail page redirects, if that still leads to the same posting."""
        return None

    def read_detail(self, board: Board, body: bytes) -> Posting:
        """Read a detail page that came with status 200, or raise BrokenResponse."""
        raise BrokenResponse("malformed", f"{self.vendor} has no detail pages.")

    def id_of(self, posting: Posting) -> str:
        """Which posting a detail page holds, where that can be another than the one asked for."""
        return ""

    def is_gone(self, status: int, body: bytes) -> bool:
        """Whether this answer to a detail request is the vendor's own word that the posting has left."""
        return False

    def diagnose(self, status: int, body: bytes, location: str) -> tuple[str, str]:
        """The reason and the plain words for a list answer other than 200."""
        if location and 300 <= status < 400:
            return "redirect", f"The board redirects (HTTP {status}) to {location}."
        if status == 404:
            return "not_found", "The vendor does not know this board (HTTP 404). It may have moved."
        if status == 429:
            return "throttled", "The vendor asks for fewer requests (HTTP 429)."
        if self.is_throttled(status, body):
            return "throttled", f"The vendor is blocking or throttling requests (HTTP {status})."
        return "http_error", f"The vendor answered HTTP {status}."


class Described(Adapter):
    """A vendor whose one list holds every description, so that it pays to read only the rows that changed."""

    def read_page(self, board: Board, body: bytes) -> Page:
        return self.read_changed_page(board, body, ())

    @abstractmethod
    def read_changed_page(self, board: Board, body: bytes, earlier: Sequence[Row]) -> Page: ...


class Hosted(Adapter):
    """A vendor that gives each employer a host of its own."""

    domains: ClassVar[tuple[str, ...]]
    home: ClassVar[str] = ""
    postings_path: ClassVar[str] = ""  # What the address of each posting's page starts with.

    def recognise(self, address: Address) -> Board | None:
        name = address.below(*self.domains)
        return Board(self.vendor, name, address.host) if name else None

    def at(self, address: Address) -> Board:
        return self.recognise(address) or Board(self.vendor, address.host, address.host)

    def careers_url(self, board: Board) -> str:
        return f"https://{board.host}/{self.home}"

    def public_url(self, board: Board) -> str:
        return f"https://{board.host}/{self.postings_path}"

    def is_gone(self, status: int, body: bytes) -> bool:
        return status in (404, 410)


def titled(posting: Posting) -> Posting:
    """A detail page counts only if it holds a posting. Errors can arrive with status 200."""
    if not posting.title:
        raise BrokenResponse("malformed", "The answer holds no posting.")
    return posting


def name_in_host(host: str) -> str:
    labels = [label for label in host.split(".")[:-1] if label not in GENERIC_LABELS]
    return labels[-1] if labels else host
