"""JazzHR: one HTML page without a count, and JSON-LD on each posting.

Its XML feed is not used: it is a day old, and holds only the jobs that the employer syndicates.
"""

import re
from urllib.parse import quote

from selectolax.lexbor import LexborNode

from sources.adapters import documents, links, schema_org, values
from sources.adapters.base import Hosted
from sources.adapters.documents import words_in
from sources.adapters.paging import OnePage
from sources.adapters.proof import page_of
from sources.adapters.types import Board, BrokenResponse, Page, Place, Posting, Request, Row
from sources.text import text

POSTING_LINK = re.compile(r"/apply/(?:jobs/details/(\w+)|([A-Za-z0-9]{10})/)")


class JazzHr(Hosted, OnePage):
    vendor = "jazzhr"
    version = 1
    rate = 1
    accept = "text/html"
    domains = ("applytojob.com",)
    home = "apply"
    postings_path = "apply/"
    needs_details = True
    empty_is_ambiguous = True

    def list_url(self, board: Board) -> str:
        return f"https://{board.host}/apply/jobs"

    def read_page(self, board: Board, body: bytes) -> Page:
        document = documents.whole_page(body)
        if not document.css_first("#job_listings_wrapper"):
            raise BrokenResponse("malformed", "The page is not a list of postings.")
        page = page_of([self.read_row(board, entry) for entry in document.css("tr[id^=row_job_]")])
        # With no count, only its links would show that rows have come to be written in another way.
        unread = set(map(code_in, document.css("a[href]"))) - {"", *(row.id for row in page.rows)}
        if unread and not page.received:
            raise BrokenResponse("malformed", "The page links postings, and has no rows that can be read.")
        if unread:
            page.doubt = "The page links postings that are in none of its rows."
        return page

    def read_row(self, board: Board, entry: LexborNode) -> Row:
        link = entry.css_first("a.job_title_link")
        if not link:
            return Row("")
        code = code_in(link)
        later_cells = entry.css("td")[1:]
        posting = Posting(
            title=text(link.text(separator=" ")),
            url=self.detail_request(board, code, "").url,
            department=words_in(entry, ".resumator_department"),
            places=values.places(Place(text(cell.text(separator=" "))) for cell in later_cells[-1:]),
        )
        return Row.of(code, posting)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{self.list_url(board)}/details/{quote(posting_id, safe='')}")

    def follow(self, request: Request, location: str) -> Request | None:
        onward = Request(links.resolve(request.url, location))
        code = request.url.rpartition("/")[2]
        return onward if onward.host == request.host and f"/{code}" in onward.url else None

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return schema_org.the_posting(body)


def code_in(link: LexborNode) -> str:
    found = POSTING_LINK.search(link.attributes.get("href") or "")
    return values.identifier(found[1] or found[2]) if found else ""
