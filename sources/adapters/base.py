"""What every vendor's adapter provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from sources.adapters.types import Board, BrokenResponse, Page, Posting, Request, Walk


@dataclass(frozen=True)
class Address:
    """A pasted URL: lower-case host, decoded path segments, and the first value of each parameter."""

    host: str
    path: tuple[str, ...]
    query: dict[str, str]

    def after(self, *prefix: str) -> str:
        """The segment that follows the given ones, if the path starts so."""
        size = len(prefix)
        return self.path[size] if self.path[:size] == prefix and len(self.path) > size else ""


class Adapter(ABC):
    vendor: ClassVar[str]
    # Raise it when the same bytes would be read differently: stored pages are then read again.
    version: ClassVar[int]
    # Requests a second to one host.
    rate: ClassVar[float] = 4
    # Descriptions are on detail pages, not in the list.
    needs_details: ClassVar[bool] = False
    # An unknown board answers exactly like an empty one.
    empty_is_ambiguous: ClassVar[bool] = False

    @abstractmethod
    def recognise(self, address: Address) -> Board | None:
        """The board that a careers, posting or API address belongs to."""

    def key(self, board: Board) -> str:
        """Equal for every spelling of one board."""
        return board.token.casefold()

    def employer_hint(self, board: Board) -> str:
        """The part of the token that names the employer."""
        return board.token

    @abstractmethod
    def walk(self, board: Board) -> Walk:
        """Name each list request in turn, and say whether their pages prove the whole board."""

    @abstractmethod
    def read_page(self, board: Board, body: bytes) -> Page:
        """Read a list page that came with status 200, or raise BrokenResponse."""

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request | None:
        """The request for one posting, where the vendor has one."""
        return None

    def read_detail(self, board: Board, body: bytes) -> Posting:
        """Read a detail page that came with status 200, or raise BrokenResponse."""
        raise BrokenResponse("malformed", f"{self.vendor} has no detail pages.")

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
        return "http_error", f"The vendor answered HTTP {status}."


def titled(posting: Posting) -> Posting:
    """A detail page counts only if it holds a posting. Errors can arrive with status 200."""
    if not posting.title:
        raise BrokenResponse("malformed", "The answer holds no posting.")
    return posting
