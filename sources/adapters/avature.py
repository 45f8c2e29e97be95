"""Avature: HTML pages that may say "1-12 of 436". A token is `host/portal`, or `host/locale/portal`."""

import re
from collections.abc import Generator
from urllib.parse import urlsplit

from sources.adapters import avature_pages, links
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, name_in_host
from sources.adapters.paging import walk_counted, walk_linked
from sources.adapters.types import Board, BrokenResponse, Page, Posting, Request, Walk

DOMAIN = "avature.net"
LAST_OFFSET = 2000  # Past it comes an error page, with status 200.
MOST_REDIRECTS = 3
# Some portals have given their list another name.
LIST_NAMES = ("SearchJobs", "OpenRoles")
PORTAL = r"(?P<portal>(?:[a-z]{2}_[A-Z]{2}/)?(?![a-z]{2}_[A-Z]{2}(?:/|$))[A-Za-z][\w-]*)"
ANY_PAGE = re.compile(rf"{PORTAL}(?:/.*)?")
JOB_PAGE = re.compile(rf"{PORTAL}/(?:JobDetail|SearchJobs)(?:/.*)?")
# On the vendor's own host, these show a portal of jobs too. Its other portals are for events and talent pools.
FRONT_PAGE = re.compile(rf"{PORTAL}(?:/(?:Home|Login|ApplicationMethods|OpenRoles))?")
NOT_FOR_JOBS = re.compile(r"talent|event|asset|portalpacks", re.IGNORECASE)


class Avature(Adapter):
    vendor = "avature"
    version = 1
    rate = 1
    throttle_statuses = (406, 429)
    accept = "text/html"
    needs_details = True
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        front_page = address.match(FRONT_PAGE)
        is_for_jobs = address.match(JOB_PAGE) or (front_page and not NOT_FOR_JOBS.search(front_page["portal"]))
        return self.at(address) if address.below(DOMAIN) and is_for_jobs else None

    def guess(self, address: Address) -> Board | None:
        return self.at(address) if address.match(JOB_PAGE) else None

    def at(self, address: Address) -> Board | None:
        found = address.match(ANY_PAGE)
        return Board(self.vendor, f"{address.host}/{found['portal']}", address.host) if found else None

    def key(self, board: Board) -> str:
        parts = board.token.casefold().split("/")
        return f"{parts[0]}/{parts[-1]}"  # A locale changes the words of a portal, and not its postings.

    def employer_hint(self, board: Board) -> str:
        return board.host.partition(".")[0] if board.host.endswith(f".{DOMAIN}") else name_in_host(board.host)

    def careers_url(self, board: Board) -> str:
        return f"https://{board.token}/SearchJobs/"

    def public_url(self, board: Board) -> str:
        return f"https://{board.token}/JobDetail/"

    def walk(self, board: Board) -> Walk:
        url, first = yield from find_list(board)

        def request_at(offset: int, number: int) -> Request:
            return Request(f"{url}?jobOffset={offset}")

        if first.total is None:
            return (yield from walk_linked(board, request_at, first, cap=LAST_OFFSET))
        return (yield from walk_counted(board, request_at, cap=LAST_OFFSET, first=first))

    def read_page(self, board: Board, body: bytes) -> Page:
        return avature_pages.read_list(self.careers_url(board), body)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(links.resolve(self.careers_url(board), ref) or self.public_url(board))

    def follow(self, request: Request, location: str) -> Request | None:
        # A closed posting leads to the portal's error page, whose status says why.
        url = links.resolve(request.url, location)
        is_error = urlsplit(url).path.rstrip("/").endswith("/Error") and Request(url).host == request.host
        is_same = avature_pages.posting_id(url) == avature_pages.posting_id(request.url)
        return Request(url) if url and (is_error or is_same) else None

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return avature_pages.read_posting(body)

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 404 and b"avature.portal" in body

    def diagnose(self, status: int, body: bytes, location: str) -> tuple[str, str]:
        if status == 202:
            return "http_error", "The site answers with a challenge for browsers (HTTP 202), which Ladder never takes."
        return super().diagnose(status, body, location)


def find_list(board: Board) -> Generator[Request, Page, tuple[str, Page]]:
    """The list's address, and its first page."""
    usual, other = LIST_NAMES
    try:
        return (yield from follow_to_list(f"https://{board.token}/{usual}/"))
    except BrokenResponse as error:
        if error.reason != "not_found" and not error.location.rstrip("/").endswith("/Error"):
            raise
        try:
            return (yield from follow_to_list(f"https://{board.token}/{other}/"))
        except BrokenResponse:
            raise error from None


def follow_to_list(url: str) -> Generator[Request, Page, tuple[str, Page]]:
    """Most portals redirect, to a locale or to the employer's own domain. That is followed only to the same list."""
    name = url.split("/")[-2]
    for _ in range(MOST_REDIRECTS):
        try:
            return url, (yield Request(f"{url}?jobOffset=0"))
        except BrokenResponse as error:
            onward = links.resolve(url, error.location).partition("?")[0].rstrip("/")
            if error.reason != "redirect" or not onward.endswith(f"/{name}"):
                raise
            url = f"{onward}/"
    return url, (yield Request(f"{url}?jobOffset=0"))
