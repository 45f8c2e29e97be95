"""Recruitee's XML feed, which unlike its JSON needs no key."""

from xml.etree.ElementTree import Element

from sources.adapters import documents, values
from sources.adapters.base import Hosted
from sources.adapters.documents import child, child_markup
from sources.adapters.paging import OnePage
from sources.adapters.proof import page_of
from sources.adapters.types import Board, Page, Posting, Row

MODES = {"hybrid": "hybrid", "remote": "remote", "on_site": "onsite"}


class Recruitee(Hosted, OnePage):
    vendor = "recruitee"
    version = 1
    accept = "application/xml, */*"
    domains = ("recruitee.com",)
    postings_path = "o/"

    def list_url(self, board: Board) -> str:
        return f"https://{board.host}/api/feeds/offers.xml"

    def read_page(self, board: Board, body: bytes) -> Page:
        return page_of([read_offer(offer) for offer in documents.xml(body, "offers").findall("offer")])


def read_offer(offer: Element) -> Row:
    places = [
        values.place(*(child(one, name) for name in ("city", "state", "country", "country_code")), written=one.text)
        for one in offer.findall("locations/location") or [offer]
    ]
    low = values.decimal(child(offer, "salary/min"))
    high = values.decimal(child(offer, "salary/max"))
    posting = Posting(
        title=child(offer, "title"),
        url=values.link(child(offer, "careers_url")) or values.link(child(offer, "apply_url")),
        employer=child(offer, "company_name"),
        department=child(offer, "department"),
        employment_type=child(offer, "employment_type_code"),
        seniority=child(offer, "experience_code"),
        workplace=next((mode for flag, mode in MODES.items() if child(offer, flag) == "true"), ""),
        places=values.places(places),
        pay=values.pay(low, high, child(offer, "salary/currency"), child(offer, "salary/period")),
        posted_at=documents.feed_moment(child(offer, "published_at")),
        deadline=values.day(child(offer, "close_at")),
        description=child_markup(offer, "description") + child_markup(offer, "requirements"),
    )
    return Row.of(values.identifier(child(offer, "id")), posting)
