"""Any careers site with schema.org markup. Its pages and sitemaps name postings, and nothing proves them all."""

import re
import zlib
from collections import Counter
from urllib.parse import quote, urlencode, urlsplit

from msgspec.structs import replace

from sources.adapters import documents, links, schema_org, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter
from sources.adapters.jsonld_crawl import Crawl
from sources.adapters.types import Board, BoardList, BrokenResponse, Page, Posting, Request, Row, Walk
from sources.digests import digest
from sources.text import text

UNPROVEN = "Nothing shows that a site's pages and sitemaps list every posting."
LARGEST_SITEMAP = 50 * 2**20
LINE = re.compile(r"[^\r\n]+")


class JsonLd(Adapter):
    vendor = "jsonld"
    version = 2
    rate = 1
    accept = "text/html, application/xml, */*"
    needs_details = empty_is_ambiguous = list_may_lag = True

    def recognise(self, address: Address) -> Board | None:
        return None  # No address shows this.

    def at(self, address: Address) -> Board:
        token = "/".join([address.host, *(quote(segment, safe="") for segment in address.path)])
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
        return BoardList(board, crawl.rows, doubt=UNPROVEN if crawl.rows else "", sitemaps=crawl.sitemaps_with_postings)

    def read_page(self, board: Board, body: bytes) -> Page:
        if not body.strip():  # With its status, so that the crawl passes over an empty robots.txt.
            raise BrokenResponse("no_body", "The answer is empty.", status=200)
        if body.startswith(b"\x1f\x8b"):
            body = gunzip(body)
        start = body[:2000].lstrip(b"\xef\xbb\xbf \t\r\n")
        if re.search(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b", start):
            root = documents.xml(body, "urlset", "sitemapindex")
            kind = "sitemap" if root.tag == "sitemapindex" else "link"
            return Page([], 0, links=tuple((kind, text(loc.text)) for loc in root.findall("*/loc")), is_sitemap=True)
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


def read_html(start: str, body: bytes) -> Page:
    page = documents.links_and_scripts(body)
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
    found += [("link", url) for url in schema_org.listed_urls(page)]
    return Page(rows, len(rows), links=tuple(dict.fromkeys((kind, text(href)) for kind, href in found)))


def read_lines(body: bytes) -> Page:
    """robots.txt, or a sitemap with one address a line."""
    values.check_size(max(body.count(b"\n"), body.count(b"\r")), values.MAX_ROWS, "lines")
    lines = [text(line) for line in LINE.findall(body.decode("utf-8-sig", "replace"))]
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
