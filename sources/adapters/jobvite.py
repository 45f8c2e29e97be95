"""Jobvite: HTML pages that say "1-50 of 131"."""

import re
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sources.adapters import documents, links, schema_org, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, titled
from sources.adapters.documents import words_in
from sources.adapters.paging import walk_counted
from sources.adapters.proof import page_of
from sources.adapters.types import Board, BrokenResponse, Page, Place, Posting, Request, Row, Walk
from sources.text import markup, text

RANGE = re.compile(r"([\d,]{1,9})\s*-\s*([\d,]{1,9})\s+of\s+([\d,]{1,9})")
POSTING_LINK = re.compile(r"/job/([\w-]+)")
NO_JOBS = re.compile(r"\bno (?:open |current )?(?:jobs?|openings|positions|results)\b", re.IGNORECASE)
PLACE_SUMMARY = re.compile(r"\d+ \w+")  # "3 Locations".
SEPARATOR = re.compile(r"<span[^>]*jv-inline-separator[^>]*>")
DESCRIPTION = "jv-job-detail-description"


class Jobvite(Adapter):
    vendor = "jobvite"
    version = 2
    rate = 1
    accept = "text/html"
    needs_details = True
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        company = address.board_name(may_follow=("careers",))
        is_board = address.host == "jobs.jobvite.com" and company and "/" not in company
        return Board(self.vendor, company) if is_board else None

    def careers_url(self, board: Board) -> str:
        return f"https://jobs.jobvite.com/{quote(board.token)}"

    def public_url(self, board: Board) -> str:
        return f"{self.careers_url(board)}/job/"

    def walk(self, board: Board) -> Walk:
        # Without the slash after `search`, every page can be the first.
        return walk_counted(board, lambda _, number: Request(f"{self.careers_url(board)}/search/?p={number}"))

    def read_page(self, board: Board, body: bytes) -> Page:
        document = documents.whole_page(body)
        document.strip_tags(["script", "style", "template"])
        page = page_of([self.read_row(board, cell) for cell in document.css(".jv-job-list .jv-job-list-name:not(th)")])
        if span := RANGE.search(words_in(document, ".jv-pagination-text")):
            first, last, total = (int(f"0{number}".replace(",", "")) for number in span.groups())
            page.offset = max(0, first - 1)
            page.step = max(0, last - page.offset)
            page.total = total
        elif page.received:
            page.doubt = "The list does not say how long it is."
        elif b"jv-" not in body or not NO_JOBS.search(document.text(separator=" ")):
            raise BrokenResponse("malformed", "The page lists no postings, and does not say that there are none.")
        return page

    def read_row(self, board: Board, cell: LexborNode) -> Row:
        entry = cell.parent or cell  # A table's row, or a link round the whole entry.
        link = entry if entry.tag == "a" else entry.css_first("a[href]")
        found = POSTING_LINK.search(link.attributes.get("href") or "") if link else None
        if not found:
            return Row("")
        place = words_in(entry, ".jv-job-list-location")
        posting = Posting(
            title=text(cell.text(separator=" ")),
            url=self.detail_request(board, found[1], "").url,
            places=values.places([] if PLACE_SUMMARY.fullmatch(place) else [Place(place)]),
        )
        return Row.of(values.identifier(found[1]), posting)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{self.careers_url(board)}/job/{quote(posting_id, safe='')}")

    def follow(self, request: Request, location: str) -> Request | None:
        # A closed posting leads to the board's list, and only that page says why.
        url = links.resolve(request.url, location)
        return Request(url) if "error=404" in url and Request(url).host == request.host else None

    def read_detail(self, board: Board, body: bytes) -> Posting:
        marked_up = schema_org.postings_on(documents.links_and_scripts(body))
        return marked_up[0] if marked_up else titled(read_plain_page(documents.page(body)))

    def is_gone(self, status: int, body: bytes) -> bool:
        says_so = b"job listing no longer exists" in body and DESCRIPTION.encode() not in body
        return status in (404, 410) or (status == 200 and says_so)


def read_plain_page(document: LexborHTMLParser) -> Posting:
    description = document.css_first(f".{DESCRIPTION}")
    meta = document.css_first(".jv-job-detail-meta")
    if not description:
        return Posting()
    # The line under the title is "Department | Place | Place". A requisition or the pay may follow, after a label.
    parts = SEPARATOR.split(markup(meta and meta.html).partition("<br")[0])
    department, *names = (words_in(documents.page(part.encode()), "body") for part in parts)
    return Posting(
        title=words_in(document, ".jv-header") or words_in(document, "h2"),
        department=department if names else "",
        places=values.places(Place(name) for name in names if ":" not in name),
        description=markup(description.html),
    )
