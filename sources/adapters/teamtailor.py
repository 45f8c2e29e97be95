"""Teamtailor's RSS feed, which stops at 100 items without saying so."""

from xml.etree.ElementTree import Element

from sources.adapters import documents, values
from sources.adapters.base import Hosted
from sources.adapters.documents import child
from sources.adapters.paging import walk_uncounted
from sources.adapters.proof import page_of
from sources.adapters.types import Board, Page, Posting, Request, Row, Walk

PAGE_SIZE = 100
MODES = {"fully": "remote", "hybrid": "hybrid", "onsite": "onsite"}


class Teamtailor(Hosted):
    vendor = "teamtailor"
    version = 1
    rate = 2
    accept = "application/rss+xml, */*"
    domains = ("teamtailor.com",)
    postings_path = "jobs/"
    home = "jobs"

    def walk(self, board: Board) -> Walk:
        url = f"https://{board.host}/jobs.rss?offset={{}}&per_page={PAGE_SIZE}"
        return walk_uncounted(board, lambda offset, _: Request(url.format(offset)), PAGE_SIZE, transient=[400])

    def read_page(self, board: Board, body: bytes) -> Page:
        return page_of([read_item(item) for item in documents.rss_items(documents.xml(body, "rss"))])


def read_item(item: Element) -> Row:
    places = [
        values.place(child(one, "city") or child(one, "name"), country=child(one, "country"))
        for one in item.findall("locations/location")
    ]
    posting = Posting(
        title=child(item, "title"),
        url=values.link(child(item, "link")),
        department=child(item, "department"),
        workplace=MODES.get(child(item, "remoteStatus"), ""),
        places=values.places(places),
        posted_at=documents.feed_moment(child(item, "pubDate")),
        description=documents.unescaped(item.findtext("description")),
    )
    return Row.of(values.identifier(child(item, "guid")), posting)
