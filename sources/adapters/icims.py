"""iCIMS: HTML pages that say "Page x of y", and JSON-LD on each posting."""

import re

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from sources.adapters import documents, schema_org, values
from sources.adapters.base import Hosted
from sources.adapters.documents import words_in
from sources.adapters.proof import LARGEST_LOSS, page_of, prove
from sources.adapters.types import (
    Board,
    BoardList,
    BrokenResponse,
    Incomplete,
    Page,
    Place,
    Posting,
    Request,
    Row,
    Walk,
)
from sources.text import text

PAGE_OF = re.compile(r"Page\s+(\d{1,6})\s+of\s+(\d{1,6})")
PAGE_LINK = re.compile(r"[?&]pr=(\d{1,6})")
PLACE_LABEL = re.compile(r"(?:location : )?(?:job |campus |work |primary )?locations?")
PORTAL = re.compile(r"(?:https?:)?//([a-z0-9-]{1,63}\.icims\.com)")
CARDS = ".iCIMS_JobCardItem, .iCIMS_JobsTable > .row"  # The second is the older layout.
POSTING_LINK = re.compile(r"/jobs/(\d+)/")
# A portal without dates of its own says two years ago, and one year ahead.
INVENTED_SPAN_DAYS = range(1090, 1100)


class Icims(Hosted):
    vendor = "icims"
    version = 2
    rate = 1
    accept = "text/html"
    domains = ("icims.com",)
    postings_path = "jobs/"
    home = "jobs/search"
    needs_details = True
    empty_is_ambiguous = True  # Some portals serve a script shell with no cards.

    def employer_hint(self, board: Board) -> str:
        return re.sub(r"^\w*(?:careers|jobs)-", "", super().employer_hint(board))

    def walk(self, board: Board) -> Walk:
        pages: list[Page] = []
        while not pages or len(pages) < pages[0].last_page:
            page = yield Request(f"https://{board.host}/jobs/search?ss=1&in_iframe=1&pr={len(pages)}")
            if pages and not page.received:
                return ended_early(board, pages)
            if page.offset not in (None, len(pages)):
                raise BrokenResponse("wrong_page", f"The answer is not page {len(pages) + 1}.")
            pages.append(page)
        page_counts = {page.last_page for page in pages}
        page_sizes = {page.received for page in pages[:-1]}
        is_steady = len(page_counts) == 1 and len(page_sizes) <= 1
        return prove(board, pages, "" if is_steady else "The pages changed in number or in size during the walk.")

    def read_page(self, board: Board, body: bytes) -> Page:
        document = documents.whole_page(body)
        if not document.css_first(".iCIMS_ListingsPage, #iCIMS_ListingsPage"):
            raise BrokenResponse("malformed", "The page is not a list of postings.")
        page = page_of([read_card(board, card) for card in document.css(CARDS)])
        if position := PAGE_OF.search(document.text(separator=" ")):
            page.offset = int(position[1]) - 1
            page.last_page = int(position[2])
        elif page.received:  # In another language, only its links show how far the list goes.
            linked = (PAGE_LINK.search(link.attributes["href"] or "") for link in document.css("a[href]"))
            page.last_page = 1 + max((int(found[1]) for found in linked if found), default=0)
            page.doubt = "The list does not say how many pages it has."
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        url = f"https://{board.host}{ref}" if ref.startswith("/") else ref
        return Request(f"{url}?in_iframe=1")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        posting = schema_org.the_posting(body)
        span = posting.deadline and posting.posted_at and (posting.deadline - posting.posted_at.date()).days
        # Its `validThrough` is always some years on, and no deadline.
        return replace(posting, deadline=None, posted_at=None if span in INVENTED_SPAN_DAYS else posting.posted_at)


def ended_early(board: Board, pages: list[Page]) -> BoardList:
    announced = pages[0].last_page
    doubt = f"{announced} pages were announced, and the list ended after {len(pages)}."
    if announced - len(pages) > announced * LARGEST_LOSS:
        raise Incomplete("rows_unaccounted", doubt)
    return prove(board, pages, doubt)


def read_card(board: Board, card: LexborNode) -> Row:
    for link in card.css("a[href]"):
        href = text(link.attributes["href"]).partition("?")[0]
        if found := POSTING_LINK.search(href):
            path = href[found.start() :]
            # A hub lists postings that are on the employer's other portals.
            portal = PORTAL.fullmatch(href[: found.start()].lower())
            host = portal[1] if portal else board.host
            posting = read_posting(card, link, f"https://{host}{path}")
            return Row.of(values.identifier(found[1]), posting, ref=path if host == board.host else posting.url)
    return Row("")


def read_posting(card: LexborNode, link: LexborNode, url: str) -> Posting:
    fields = labelled_fields(card)
    where = next((value for label, value in fields.items() if value and PLACE_LABEL.fullmatch(label)), "")
    return Posting(
        title=words_in(link, "h1, h2, h3") or text(link.text(separator=" ")),
        url=url,
        department=fields.get("category") or fields.get("job category", ""),
        employment_type=fields.get("position type") or fields.get("job type", ""),
        places=values.places(Place(name.strip()) for name in where.split("|")),
    )


def labelled_fields(card: LexborNode) -> dict[str, str]:
    """Each portal chooses its fields, and shows them in the card's header or in a list below."""
    labels = card.css(".header > .field-label:has(+ span), dt:has(+ dd)")
    shown = card.css(".header > .field-label + span, dt + dd")
    return {
        text(label.text(separator=" ")).lower(): text(value.text(separator=" "))
        for label, value in zip(labels, shown, strict=True)
    }
