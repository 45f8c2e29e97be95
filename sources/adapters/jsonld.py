"""Any careers site with schema.org markup. Its pages and sitemaps name postings, and nothing proves them all."""

import re
import zlib
from collections import Counter, deque
from collections.abc import Generator
from urllib.parse import quote, urlencode, urljoin, urlsplit

from msgspec.structs import replace

from sources.adapters import documents, links, schema_org, values
from sources.adapters.base import Adapter, Address
from sources.adapters.types import Board, BrokenResponse, Listing, Page, Posting, Request, Row, Walk, digest

UNPROVEN = "Nothing shows that a site's pages and sitemaps list every posting."
LARGEST_SITEMAP = 50 * 2**20
MOST_REDIRECTS = 3
ITEM_URL = re.compile(r'"(?:url|item)"\s*:\s*"([^"\\]+)"')


class JsonLd(Adapter):
    vendor = "jsonld"
    version = 1
    rate = 1
    accept = "text/html, application/xml, */*"
    needs_details = empty_is_ambiguous = list_may_lag = True

    def recognise(self, address: Address) -> Board | None:
        return None  # No address shows this.

    def at(self, address: Address) -> Board:
        token = "/".join([address.host, *(quote(segment) for segment in address.path)])
        return Board(self.vendor, token + (f"?{urlencode(address.query)}" if address.query else ""), address.host)

    def key(self, board: Board) -> str:
        return board.token.casefold().removeprefix("www.")

    def careers_url(self, board: Board) -> str:
        parts = urlsplit(f"https://{board.token}")
        return parts._replace(path=parts.path or "/").geturl()

    def walk(self, board: Board) -> Walk:
        start, crawl = self.careers_url(board), Crawl(self.careers_url(board))
        yield from crawl.read(start)
        if not crawl.sitemaps_read:
            yield from crawl.probe(urljoin(start, "/robots.txt"))
        for name in ("/sitemap.xml", "/sitemap_index.xml", f"{urlsplit(start).path.rstrip('/')}/sitemap.xml"):
            if not crawl.sitemaps_read:
                yield from crawl.probe(urljoin(start, name))
        # With nothing listed there is nothing to check one by one, and a fall to zero must trip the breaker.
        return Listing(board, crawl.rows, doubt=UNPROVEN if crawl.rows else "")

    def read_page(self, board: Board, body: bytes) -> Page:
        if body.startswith(b"\x1f\x8b"):
            body = gunzip(body)
        start = body[:2000].lstrip(b"\xef\xbb\xbf \t\r\n")
        if re.search(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b", start):
            root = documents.xml(body, "urlset", "sitemapindex")
            kind = "sitemap" if root.tag == "sitemapindex" else "link"
            return Page(
                [], 0, links=tuple((kind, values.text(loc.text)) for loc in root.findall("*/loc")), is_sitemap=True
            )
        return read_html(self.careers_url(board), body) if start.startswith(b"<") else read_lines(body)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request | None:
        return Request(ref) if ref else None

    def follow(self, request: Request, location: str) -> Request | None:
        url = links.resolve(request.url, location)
        same = url and links.same_site(url, request.url) and links.posting_id(url) == links.posting_id(request.url)
        return Request(url) if same else None

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return schema_org.the_posting(body)

    def is_gone(self, status: int, body: bytes) -> bool:
        return status in (404, 410)


class Crawl:
    def __init__(self, start: str) -> None:
        self.start = start
        self.rows: dict[str, Row] = {}
        self.visited: set[str] = set()
        self.sitemaps_read = 0

    def fetch(self, url: str) -> Generator[Request, Page, tuple[str, Page]]:
        """Sites redirect for a slash, a language or `www`. Where they end up is read as any page is."""
        redirects = 0
        while True:
            self.visited.add(url)
            try:
                return url, (yield Request(url))
            except BrokenResponse as error:
                url, redirects = links.resolve(url, error.location) if error.location else "", redirects + 1
                if not url or redirects > MOST_REDIRECTS or not links.same_site(url, self.start):
                    raise

    def probe(self, url: str) -> Generator[Request, Page, None]:
        """A sitemap that may not exist. Once one is found, each that it names must be there."""
        try:
            url, page = yield from self.fetch(url)
        except BrokenResponse as error:
            if not 300 <= error.status < 500 or error.status == 429:
                raise
            return
        if page.is_sitemap or url.endswith("/robots.txt"):
            yield from self.follow(url, page)

    def read(self, url: str) -> Generator[Request, Page, None]:
        yield from self.follow(*(yield from self.fetch(url)))

    def follow(self, url: str, page: Page) -> Generator[Request, Page, None]:
        waiting = deque(self.take(url, page))
        while waiting:
            kind, url = waiting.popleft()
            if url not in self.visited:
                url, page = yield from self.fetch(url)
                if kind == "sitemap" and not page.is_sitemap:
                    raise BrokenResponse("malformed", f"{url} is named as a sitemap, and is not one.")
                waiting += self.take(url, page)

    def take(self, url: str, page: Page) -> list[tuple[str, str]]:
        """Keep a page's postings, and give the pages that it leads on to."""
        self.sitemaps_read += page.is_sitemap
        self.rows |= {row.id: row for row in page.rows}
        found = [(kind, target) for kind, href in page.links if (target := links.resolve(url, href))]
        onward = [(kind, target) for kind, target in found if kind == "next" and links.same_site(target, self.start)]
        pages = {target for _, target in onward}
        for kind, target in found:
            if kind == "link" and target not in pages and links.is_posting(target, self.start):
                self.rows.setdefault(key := links.posting_id(target), Row(key, ref=target))
        sitemaps = [(kind, target) for kind, target in found if kind == "sitemap"]
        about_jobs = [(kind, target) for kind, target in sitemaps if links.JOB_SITEMAP.search(urlsplit(target).path)]
        return onward + (about_jobs or sitemaps)


def read_html(start: str, body: bytes) -> Page:
    page = documents.page(body)
    postings = schema_org.postings_on(page)
    urls = Counter(posting.url for posting in postings)
    rows = []
    for index, posting in enumerate(postings):
        # Several postings on one page may all give that page's address, or none.
        own_url = posting.url if urls[posting.url] == 1 else ""
        key = links.posting_id(own_url) if own_url else str(digest(posting.requisition, posting.title, posting.places))
        rows.append(Row.of(key, replace(posting, url=posting.url or start), ref=own_url))
        rows[-1].index = index
    found = [
        ("next" if "next" in (node.attributes.get("rel") or "").split() else "link", node.attributes["href"] or "")
        for node in page.css("a[href], link[rel~=next][href]")
    ]
    lists = (script.text() for script in page.css('script[type*="ld+json" i]'))
    found += [
        ("link", url) for block in lists if "ItemList" in block for url in ITEM_URL.findall(block.replace("\\/", "/"))
    ]
    return Page(rows, len(rows), links=tuple(dict.fromkeys((kind, values.text(href)) for kind, href in found)))


def read_lines(body: bytes) -> Page:
    """robots.txt, or a sitemap with one address a line."""
    lines = [values.text(line) for line in body.decode("utf-8-sig", "replace").splitlines()]
    sitemaps = [("sitemap", line[8:].strip()) for line in lines if line.lower().startswith("sitemap:")]
    addresses = [("link", line) for line in lines if values.link(line)]
    return Page([], 0, links=(*sitemaps, *addresses), is_sitemap=bool(addresses))


def gunzip(body: bytes) -> bytes:
    inflater = zlib.decompressobj(wbits=31)
    try:
        content = inflater.decompress(body, LARGEST_SITEMAP)
    except zlib.error:
        content = b""
    if not inflater.eof:
        raise BrokenResponse("malformed", f"The sitemap is cut off, or larger than {LARGEST_SITEMAP // 2**20} MB.")
    return content
