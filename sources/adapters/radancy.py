"""Radancy: numbered pages of HTML with a count, on the employer's own domain. A token is `host`, or `host/language`.

robots.txt usually bars the route that gives 100 rows at a time. The sitemap is then set against the site's count.
"""

import re
from collections.abc import Generator
from urllib.parse import urlsplit

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from sources.adapters import documents, links, schema_org, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter
from sources.adapters.documents import words_in
from sources.adapters.paging import walk_counted
from sources.adapters.proof import page_of
from sources.adapters.types import Board, BoardList, BrokenResponse, Page, Place, Posting, Request, Row, Walk
from sources.text import markup, text

PAGE_SIZE = 100
LAST_OFFSET = 10_000
CUT_SITEMAP = 500  # Some sitemaps stop at exactly this many.
# A sitemap that is further than this share from the count is not worth checking posting by posting.
LARGEST_LAG = 0.1
LANGUAGE = r"(?:(?P<language>[a-z]{2}(?:-[a-z]{2})?)/)?"
# "job", which may be translated, the city, the slug, the employer's number and the posting's.
POSTING_PATH = re.compile(rf"{LANGUAGE}[^/\d]+/[^/]+/[^/]+/\d{{2,6}}/(?P<id>\d{{1,12}})")
SHORTEST_ID = 8  # Of a real posting. With a shorter one, the address could be a blog's, with a date.
SEARCH_PATH = re.compile(rf"{LANGUAGE}search-jobs(?:/.*)?")
HOME_PATH = re.compile(r"(?P<language>[a-z]{2}(?:-[a-z]{2})?)")


class Radancy(Adapter):
    vendor = "radancy"
    version = 1
    rate = 1
    accept = "application/json, text/html;q=0.9, application/xml;q=0.9"
    may_front = True
    needs_details = True
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        return None  # It has no hosts of its own.

    def guess(self, address: Address) -> Board | None:
        found = address.match(POSTING_PATH)
        return self.at(address) if found and len(found["id"]) >= SHORTEST_ID else None

    def at(self, address: Address) -> Board:
        found = address.match(POSTING_PATH) or address.match(SEARCH_PATH) or address.match(HOME_PATH)
        token = f"{address.host}/{found['language']}" if found and found["language"] else address.host
        return Board(self.vendor, token, address.host)

    def careers_url(self, board: Board) -> str:
        return f"https://{board.token}/search-jobs"

    def public_url(self, board: Board) -> str:
        return f"https://{board.token}/job/"

    def walk(self, board: Board) -> Walk:
        search = self.careers_url(board)
        # Without the module's name, `results` is empty.
        results = f"{search}/results?CurrentPage={{}}&RecordsPerPage={PAGE_SIZE}&SearchResultsModuleName=Search+Results"
        try:
            first = yield Request(results.format(1))
        except BrokenResponse as error:
            if error.reason not in ("robots", "not_stored"):  # A request that was barred left no snapshot.
                raise
            return (yield from walk_allowed_pages(board, search))
        return (yield from walk_numbered(board, results, first))

    def read_page(self, board: Board, body: bytes) -> Page:
        if b"<urlset" in body[:2000]:
            return read_sitemap(board, body)
        if body.lstrip().startswith(b"{"):
            results = markup(values.mapping(values.load(body)).get("results"))
            return read_results(board, documents.page(results.encode()))
        return read_results(board, documents.whole_page(body))

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(links.resolve(f"https://{board.host}/", ref))

    def follow(self, request: Request, location: str) -> Request | None:
        url = links.resolve(request.url, location)
        is_same = Request(url).host == request.host and url.rpartition("/")[2] == request.url.rpartition("/")[2]
        return Request(url) if is_same else None

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return schema_org.the_posting(body)

    def is_gone(self, status: int, body: bytes) -> bool:
        return status in (404, 410)


def walk_numbered(board: Board, url: str, first: Page) -> Walk:
    return walk_counted(board, lambda _, number: Request(url.format(number + 1)), cap=LAST_OFFSET, first=first)


def walk_allowed_pages(board: Board, search: str) -> Walk:
    first = yield Request(search)
    total = first.total or 0
    if total > first.received and (rows := (yield from sitemap_rows(board))):
        is_cut = len(rows) == CUT_SITEMAP < total
        if not is_cut and abs(len(rows) - total) <= total * LARGEST_LAG:
            is_whole = len(rows) == total and all(row.id in rows for row in first.rows)
            doubt = f"The sitemap's {len(rows)} postings are not the {total} that the search page counts."
            return BoardList(board, {row.id: row for row in first.rows} | rows, doubt="" if is_whole else doubt)
    return (yield from walk_numbered(board, f"{search}?p={{}}", first))


def sitemap_rows(board: Board) -> Generator[Request, Page, dict[str, Row]]:
    """Empty if the site has no sitemap that can be read."""
    try:
        page = yield Request(f"https://{board.host}/sitemap.xml")
    except BrokenResponse as error:
        if error.reason not in ("not_found", "redirect", "malformed", "robots", "not_stored"):
            raise
        return {}
    return {row.id: row for row in page.rows} if page.is_sitemap else {}


def read_sitemap(board: Board, body: bytes) -> Page:
    """Its rows have no title, so each is published once its own page has been read."""
    language = board.token.partition("/")[2] or None
    rows = []
    for location in documents.xml(body, "urlset").findall("url/loc"):
        path = urlsplit(links.resolve("", text(location.text))).path
        found = POSTING_PATH.fullmatch(path.strip("/"))
        if found and found["language"] == language:
            rows.append(Row(found["id"], ref=f"https://{board.host}{path}"))
    return replace(page_of(rows), is_sitemap=True)


def read_results(board: Board, document: LexborHTMLParser) -> Page:
    # `data-total-results` can count the site's other pages too.
    section = document.css_first("[data-total-job-results]")
    total = number_in(section, "data-total-job-results") if section else None
    if section is None or total is None:
        raise BrokenResponse("malformed", "The answer does not say how many postings there are.")
    entries: dict[LexborNode, LexborNode] = {}
    for link in section.css("a[href][data-job-id]"):  # An entry may link its posting twice.
        entries.setdefault(entry_of(link), link)
    page = page_of([read_row(board, entry, link) for entry, link in entries.items()])
    page.total = total
    size = number_in(section, "data-records-per-page")
    number = number_in(section, "data-current-page")
    if size and number:
        page.offset = (number - 1) * size
        page.step = size
    return page


def number_in(node: LexborNode, attribute: str) -> int | None:
    written = node.attributes.get(attribute) or ""
    return int(written) if re.fullmatch(r"[0-9]{1,9}", written) else None


def entry_of(link: LexborNode) -> LexborNode:
    """The list item or table row that holds a link, or else the link itself."""
    node = link.parent
    while node and node.tag not in ("li", "tr", "section"):
        node = node.parent
    return node if node and node.tag != "section" else link


def read_row(board: Board, entry: LexborNode, link: LexborNode) -> Row:
    url = links.resolve(f"https://{board.host}/", link.attributes["href"] or "")
    place = words_in(entry, ".job-location")
    posting = Posting(
        title=words_in(entry, "h2, h3, [class*=title]") or text(link.text(separator=" ")),
        url=url,
        places=values.places([] if place.lower().startswith("multiple") else [Place(place)]),
    )
    return Row.of(values.identifier(link.attributes["data-job-id"]) if url else "", posting, ref=url)
