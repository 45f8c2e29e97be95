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
MOST_ADDRESSES = 30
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
        crawl = Crawl(self.careers_url(board))
        try:
            yield from crawl.run()
        except BrokenResponse as error:
            error.seen = frozenset(crawl.rows)
            raise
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

    def id_of(self, posting: Posting) -> str:
        url = links.resolve("", posting.url)
        return url and links.posting_id(url)

    def is_gone(self, status: int, body: bytes) -> bool:
        return status in (404, 410)


class Crawl:
    def __init__(self, start: str) -> None:
        self.start = start
        self.rows: dict[str, Row] = {}
        self.visited: set[str] = set()
        self.sitemaps_read = 0
        self.gaps: list[BrokenResponse] = []  # Of pages that another page names.
        self.outages: list[BrokenResponse] = []  # Of sitemaps that may not exist.

    def run(self) -> Generator[Request, Page, None]:
        yield from self.follow(*(yield from self.fetch(self.start)))
        if not self.sitemaps_read:
            yield from self.probe_robots()
        for name in ("/sitemap.xml", "/sitemap_index.xml", f"{urlsplit(self.start).path.rstrip('/')}/sitemap.xml"):
            if not self.sitemaps_read and (url := urljoin(self.start, name)) not in self.visited:
                yield from self.probe(url)
        if self.gaps or (self.outages and not self.rows):
            raise [*self.gaps, *self.outages][0]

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
        if fetched := (yield from self.attempt(url, required=False)):
            url, page = fetched
            if page.is_sitemap:
                yield from self.follow(url, page)

    def probe_robots(self) -> Generator[Request, Page, None]:
        """Its lines outlive the sitemaps that they name."""
        if fetched := (yield from self.attempt(urljoin(self.start, "/robots.txt"), required=False)):
            for _, url in self.take(*fetched):
                if url not in self.visited:
                    yield from self.probe(url)

    def attempt(self, url: str, *, required: bool) -> Generator[Request, Page, tuple[str, Page] | None]:
        """One page that fails does not keep the others from being read."""
        try:
            return (yield from self.fetch(url))
        except BrokenResponse as error:
            if error.status == 429 or not (error.status or error.reason in ("malformed", "robots")):
                raise
            if required:
                self.gaps.append(error)
            elif error.status >= 500 or error.reason == "malformed":
                self.outages.append(error)
            return None

    def follow(self, url: str, page: Page) -> Generator[Request, Page, None]:
        waiting = deque(self.take(url, page))
        while waiting:
            kind, url = waiting.popleft()
            if url not in self.visited and (fetched := (yield from self.attempt(url, required=True))):
                if kind == "sitemap" and not fetched[1].is_sitemap:
                    self.gaps.append(BrokenResponse("malformed", f"{url} is named as a sitemap, and is not one."))
                else:
                    waiting += self.take(*fetched)

    def take(self, url: str, page: Page) -> list[tuple[str, str]]:
        """Keep a page's postings, and give the pages that it leads on to."""
        self.sitemaps_read += page.is_sitemap
        self.rows |= {row.id: row for row in page.rows}
        found = [(kind, target) for kind, href in page.links if (target := links.resolve(url, href))]
        onward = [(kind, target) for kind, target in found if kind == "next" and links.same_site(target, self.start)]
        pages = {target for _, target in onward}
        for kind, target in found:
            if kind == "link" and target not in pages and links.is_posting(target, self.start):
                row = self.rows.setdefault(key := links.posting_id(target), Row(key, ref=target))
                if not row.title and target not in (row.ref, *row.other_refs) and len(row.other_refs) < MOST_ADDRESSES:
                    row.other_refs += (target,)
        sitemaps = [(kind, target) for kind, target in found if kind == "sitemap"]
        about_jobs = [(kind, target) for kind, target in sitemaps if links.JOB_SITEMAP.search(urlsplit(target).path)]
        return onward + (about_jobs or sitemaps)


def read_html(start: str, body: bytes) -> Page:
    page = documents.page(body)
    postings = schema_org.postings_on(page)
    urls = [links.resolve(start, posting.url) if posting.url else "" for posting in postings]
    claims = Counter(links.posting_id(url) for url in [start, *urls] if url)
    rows = []
    for index, (posting, url) in enumerate(zip(postings, urls, strict=True)):
        # Postings on a listing page may give that page's address, or none.
        own_url = url if url and claims[links.posting_id(url)] == 1 else ""
        key = links.posting_id(own_url) if own_url else str(digest(posting.requisition, posting.title, posting.places))
        rows.append(Row.of(key, replace(posting, url=posting.url if url else start), ref=own_url))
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
