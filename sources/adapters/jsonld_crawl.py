"""Finding a site's postings through its listing pages and sitemaps."""

from collections import deque
from collections.abc import Generator
from urllib.parse import urljoin, urlsplit

from sources.adapters import links
from sources.adapters.types import BrokenResponse, Page, Request, Row

MOST_REDIRECTS = 3
MOST_ADDRESSES = 30


class Crawl:
    def __init__(self, start: str) -> None:
        self.start = start
        self.rows: dict[str, Row] = {}
        self.visited: set[str] = set()
        self.sitemaps_read = 0
        self.sitemaps_with_postings = 0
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
        names_a_posting = False
        for kind, target in found:
            if kind == "link" and target not in pages and links.is_posting(target, self.start):
                names_a_posting = True
                row = self.rows.setdefault(key := links.posting_id(target), Row(key, ref=target))
                if not row.title and target not in (row.ref, *row.other_refs) and len(row.other_refs) < MOST_ADDRESSES:
                    row.other_refs += (target,)
        self.sitemaps_with_postings += page.is_sitemap and names_a_posting
        sitemaps = [(kind, target) for kind, target in found if kind == "sitemap"]
        about_jobs = [(kind, target) for kind, target in sitemaps if links.JOB_SITEMAP.search(urlsplit(target).path)]
        return onward + (about_jobs or sitemaps)
