"""The requests of one discovery: reading an employer's page, and asking vendors about the boards that it suggests."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from scans.gateway.client import Gateway
from scans.gateway.transport import Reply
from scans.models import Snapshot
from scans.recorder import Recorder
from scans.walk import robots_as_broken_response
from sources.adapters import ADAPTERS, certain_board, first_valid, links, read_address
from sources.adapters.clues import boards_named
from sources.adapters.jsonld_crawl import Crawl
from sources.adapters.left_out import why_left_out
from sources.adapters.posting_ids import PostingId, guessed_tokens
from sources.adapters.types import Board, BrokenResponse, Page, Request
from sources.errors import Refusal
from sources.registry import identity_of
from sources.text import text

MOST_REDIRECTS = 5
MOST_BOARDS_FROM_A_PAGE = 3
# A board behind a site takes its place only if it has this share of the site's postings.
LEAST_SHARE = 0.9
LARGEST_TRUE_TOTAL = 2000  # Some vendors' totals stop here.


class BoardSearch:
    """The recorder permits each request and keeps it. Each obeys its host's robots.txt."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.gateways = {recorder.scan.source.vendor: recorder.gateway()}
        self.first_pages: dict[Board, Page] = {}
        # Of the latest search by id: the tokens that do not hold it, and what could not be asked.
        self.ruled_out: list[str] = []
        self.troubles: list[str] = []

    def gateway(self, vendor: str) -> Gateway:
        if vendor not in self.gateways:
            adapter = ADAPTERS[vendor]
            self.gateways[vendor] = Gateway(self.recorder, adapter, exempt_from_robots=False, is_unreadable=False)
        return self.gateways[vendor]

    def fetch(self, vendor: str, request: Request) -> Reply:
        """An answer with status 200, or BrokenResponse."""
        with robots_as_broken_response():
            reply = self.gateway(vendor).fetch(request, Snapshot.Purpose.LIST)
        if reply.status == 200:
            return reply
        if reply.error:
            raise BrokenResponse(reply.reason, reply.error)
        location = text(reply.headers.get("Location"))
        problem = ADAPTERS[vendor].diagnose(reply.status, reply.body, location)
        raise BrokenResponse(*problem, status=reply.status, location=location)

    def open_page(self, url: str) -> tuple[str, bytes]:
        """Where a page ends up, and its body. If it leads to a vendor's board, that address stands for the body."""
        redirects = 0
        while True:
            try:
                return url, self.fetch("jsonld", Request(url)).body
            except BrokenResponse as error:
                if error.reason == "not_found":
                    raise BrokenResponse(error.reason, "The site has no such page (HTTP 404).") from None
                redirects += 1
                url = links.resolve(url, error.location)
                if error.reason != "redirect" or not url or redirects == MOST_REDIRECTS:
                    raise
            if reason := why_left_out(read_address(url)):
                raise Refusal(reason)
            if certain_board(read_address(url)):
                return url, url.encode()

    def first_page(self, board: Board) -> Page:
        """The first page of a board's list, or BrokenResponse."""
        adapter = ADAPTERS[board.vendor]
        if url := adapter.public_url(board):
            with robots_as_broken_response():
                self.gateway(board.vendor).require_public(url)
        walk = adapter.walk(board)
        request = next(walk)
        while board not in self.first_pages:
            try:
                page = adapter.read_page(board, self.fetch(board.vendor, request).content)
            except BrokenResponse as error:
                request = walk.throw(error)
                continue
            if page.is_list:
                self.first_pages[board] = page
            else:
                request = walk.send(page)
        return self.first_pages[board]

    def shows_postings(self, site: Board) -> bool:
        """Whether a scan of this plain site would find any posting, on its pages or in its sitemaps."""
        adapter = ADAPTERS[site.vendor]
        crawl = Crawl(adapter.careers_url(site))
        walk = crawl.run()
        with suppress(StopIteration):
            request = next(walk)
            while not crawl.rows:
                try:
                    page = adapter.read_page(site, self.fetch(site.vendor, request).content)
                except BrokenResponse as error:
                    request = walk.throw(error)
                else:
                    request = walk.send(page)
        return bool(crawl.rows)

    def board_behind(self, site: Board) -> Board | None:
        """The board that a site only fronts, if that can be read and is as large as the site."""
        with suppress(BrokenResponse):
            page = self.first_page(site)
            board = self.applied_to(site, page) if ADAPTERS[site.vendor].may_front and page.rows else None
            if board and size_of(self.first_page(board)) >= LEAST_SHARE * min(size_of(page), LARGEST_TRUE_TOTAL):
                return board
        return None

    def applied_to(self, site: Board, page: Page) -> Board | None:
        """The one board to which the rows send applicants. Where they do not say, the first posting's page does."""
        if addresses := [url for kind, url in page.links if kind == "apply"]:
            boards = [next(iter(boards_named(url.encode())), None) for url in addresses]
            return boards[0] if len({board and identity_of(board) for board in boards}) == 1 else None
        request = ADAPTERS[site.vendor].detail_request(site, page.rows[0].id, page.rows[0].ref)
        return next(iter(boards_named(self.fetch(site.vendor, request).body)), None) if request else None

    def board_holding(self, posting: PostingId, candidates: Iterable[Board]) -> Board | None:
        """The first that has this posting. That a board exists proves nothing: its name may be another employer's."""
        self.ruled_out = []
        self.troubles = []
        asked = set()
        for board in candidates:
            if identity_of(board) in asked:
                continue
            asked.add(identity_of(board))
            try:
                if self.holds(board, posting.id):
                    return board
                self.ruled_out.append(board.token)
            except BrokenResponse as error:
                self.troubles.append(f"{board.name} could not be asked. {error}")
        return None

    def holds(self, board: Board, posting_id: str) -> bool:
        adapter = ADAPTERS[board.vendor]
        # Paylocity's page for a posting does not depend on the board, so only the list can confirm it.
        request = None if board.vendor == "paylocity" else adapter.detail_request(board, posting_id, "")
        try:
            if request:
                return bool(adapter.read_detail(board, self.fetch(board.vendor, request).content))
            return any(row.id == posting_id for row in self.first_page(board).rows)
        except BrokenResponse as error:
            if error.reason != "not_found":
                raise
            return False

    def candidates(self, url: str, posting: PostingId, company: str) -> Iterator[Board]:
        """The boards that the posting's page names, and then guesses. The page is fetched only when it is needed."""
        if posting.has_page:
            try:
                named = boards_named(self.open_page(url)[1])
                yield from [board for board in named if board.vendor == posting.vendor][:MOST_BOARDS_FROM_A_PAGE]
            except (BrokenResponse, Refusal, ValueError) as error:
                self.troubles.append(f"The page could not be read. {error}")
        yield from guessed_boards(url, posting, company)


def guessed_boards(url: str, posting: PostingId, company: str) -> list[Board]:
    tokens = guessed_tokens(read_address(url), posting, company)
    return [board for token in tokens if "/" not in token and (board := first_valid([Board(posting.vendor, token)]))]


def size_of(first_page: Page) -> int:
    return first_page.total or first_page.received * max(1, first_page.last_page)
