"""iCIMS: HTML pages that say "Page x of y", and JSON-LD on each posting."""

import re

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from sources.adapters import documents, schema_org, values
from sources.adapters.base import Hosted
from sources.adapters.documents import words_in
from sources.adapters.proof import page_of, prove
from sources.adapters.types import Board, BrokenResponse, Page, Posting, Request, Row, Walk
from sources.adapters.values import text

PAGE_OF = re.compile(r"Page\s+(\d{1,6})\s+of\s+(\d{1,6})")
POSTING_LINK = re.compile(r"/jobs/(\d+)/")
# A portal without dates of its own says two years ago, and one year ahead.
INVENTED_SPAN_DAYS = range(1090, 1100)


class Icims(Hosted):
    vendor = "icims"
    version = 1
    rate = 1
    accept = "text/html"
    domains = ("icims.com",)
    home = "jobs/search"
    # Some portals serve a script shell with no cards.
    needs_details = empty_is_ambiguous = True

    def employer_hint(self, board: Board) -> str:
        return re.sub(r"^\w*(?:careers|jobs)-", "", super().employer_hint(board))

    def walk(self, board: Board) -> Walk:
        pages: list[Page] = []
        while not pages or len(pages) < pages[0].last_page:
            page = yield Request(f"https://{board.host}/jobs/search?ss=1&in_iframe=1&pr={len(pages)}")
            if page.offset != len(pages) or (pages and not page.received):
                raise BrokenResponse("wrong_page", f"The answer is not page {len(pages) + 1}.")
            pages.append(page)
        steady = len({page.last_page for page in pages}) == 1 and len({page.received for page in pages[:-1]}) <= 1
        return prove(board, pages, "" if steady else "The pages changed in number or in size during the walk.")

    def read_page(self, board: Board, body: bytes) -> Page:
        document = documents.whole_page(body)
        if not document.css_first(".iCIMS_ListingsPage, #iCIMS_ListingsPage"):
            raise BrokenResponse("malformed", "The page is not a list of postings.")
        page = page_of([read_card(board, card) for card in document.css(".iCIMS_JobCardItem")])
        position = PAGE_OF.search(document.text(separator=" "))
        page.offset, page.last_page = (int(position[1]) - 1, int(position[2])) if position else (0, 1)
        page.doubt = "The list does not say how many pages it has." if page.received and not position else ""
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"https://{board.host}{ref}?in_iframe=1")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        posting = schema_org.the_posting(body)
        span = posting.deadline and posting.posted_at and (posting.deadline - posting.posted_at.date()).days
        # Its `validThrough` is always some years on, and no deadline.
        return replace(posting, deadline=None, posted_at=None if span in INVENTED_SPAN_DAYS else posting.posted_at)


def read_card(board: Board, card: LexborNode) -> Row:
    for link in card.css("a[href]"):
        href = text(link.attributes["href"]).partition("?")[0]
        if found := POSTING_LINK.search(href):
            path, title = href[found.start() :], words_in(link, "h1, h2, h3") or text(link.text(separator=" "))
            return Row.of(values.identifier(found[1]), Posting(title, f"https://{board.host}{path}"), ref=path)
    return Row("")
