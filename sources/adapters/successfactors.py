"""SAP SuccessFactors: one feed, in RSS on a branded site and in its own XML on an older one."""

import re
from urllib.parse import quote
from xml.etree.ElementTree import Element

from sources.adapters import documents, values
from sources.adapters.addresses import Address
from sources.adapters.base import Hosted
from sources.adapters.documents import child
from sources.adapters.proof import page_of, prove
from sources.adapters.successfactors_older import read_older_feed
from sources.adapters.types import Board, BrokenResponse, Page, Place, Posting, Request, Row, Walk

OLDER_HOST = re.compile(r"career\d*\.(?:successfactors|sapsf)\.(?:com|eu|cn)|career[\w-]*\.ns2cloud\.com")
# "City, Region, CC, postcode", where the region and the postcode may be missing.
COUNTRY_CODE = re.compile(r", ([A-Z]{2})(?:, [^,]*\d[^,]*)?$")
# An optional brand, "job", a slug that may hold slashes, and an id of nine or ten digits.
POSTING_PATH = re.compile(r"(?:[^/]+/)?job/(?!\d+/)[^/]+/(?:[^/]*-[^/]*/){0,3}(?:\d{9,10}|\d+-[a-z]{2}_[A-Z]{2})")
NO_DEPARTMENT = "ATS_WEBFORM"
TRAILING_PLACE = re.compile(r" \(([^()]*)\)$")


class SuccessFactors(Hosted):
    vendor = "successfactors"
    version = 2
    rate = 1
    accept = "application/xml, */*"
    domains = ("jobs2web.com", "jobs2web.sapsf.cn", "jobs.hr.cloud.sap")
    postings_path = "job/"
    # An employer that has moved to a branded site can leave an empty feed on the older one.
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        if OLDER_HOST.fullmatch(address.host):
            company = address.query.get("company") or address.query.get("career_company")
            return Board(self.vendor, f"{address.host}/{company}", address.host) if company else None
        return super().recognise(address)

    def guess(self, address: Address) -> Board | None:
        is_named = address.query.get("ats") == self.vendor and not OLDER_HOST.fullmatch(address.host)
        return self.at(address) if is_named or address.match(POSTING_PATH) else None

    def key(self, board: Board) -> str:
        return board.token  # The company id of an older site is case-sensitive.

    def employer_hint(self, board: Board) -> str:
        return company_of(board) or super().employer_hint(board)

    def careers_url(self, board: Board) -> str:
        return f"https://{board.host}/" + (f"career?company={quote(company_of(board))}" if company_of(board) else "")

    def public_url(self, board: Board) -> str:
        return self.careers_url(board) if company_of(board) else super().public_url(board)

    def walk(self, board: Board) -> Walk:
        if company_of(board):
            page = yield Request(f"{self.careers_url(board)}&career_ns=job_listing_summary&resultType=XML")
            return prove(board, [page])
        try:
            page = yield Request(f"https://{board.host}/googlefeed.xml")
        except BrokenResponse as error:
            if error.reason not in ("not_found", "malformed", "redirect"):
                raise
            page = yield Request(f"https://{board.host}/sitemal.xml")  # Spelt so by the vendor.
        return prove(board, [page])

    def read_page(self, board: Board, body: bytes) -> Page:
        if company_of(board):
            return read_older_feed(self.careers_url(board), body)
        return page_of([read_item(item) for item in documents.rss_items(documents.xml(body, "rss"))])


def company_of(board: Board) -> str:
    return board.token.partition("/")[2]


def read_item(item: Element) -> Row:
    title = child(item, "title")
    place = child(item, "location")
    country = COUNTRY_CODE.search(place)
    department = child(item, "job_function")
    trailing = TRAILING_PLACE.search(title)
    repeats_place = trailing and place and trailing[1].partition(",")[0] == place.partition(",")[0]
    posting = Posting(
        title=TRAILING_PLACE.sub("", title) if repeats_place else title,
        url=values.link(child(item, "link")),
        employer=child(item, "employer"),
        department="" if department == NO_DEPARTMENT else department,
        places=values.places([Place(place, country_code=country[1] if country else "")]),
        posted_at=documents.feed_moment(child(item, "pubDate")),
        # `expiration_date` is left out: it tells a feed's reader how long to keep the item, and is no deadline.
        description=documents.unescaped(item.findtext("description")),
    )
    return Row.of(values.identifier(child(item, "id") or child(item, "guid")), posting)
