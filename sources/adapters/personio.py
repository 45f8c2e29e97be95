"""Personio's XML feed, which the employer must have switched on."""

from urllib.parse import quote
from xml.etree.ElementTree import Element

from sources.adapters import documents, values
from sources.adapters.base import Hosted
from sources.adapters.documents import child, child_markup
from sources.adapters.paging import OnePage
from sources.adapters.proof import page_of
from sources.adapters.types import Board, Page, Place, Posting, Row
from sources.text import text


class Personio(Hosted, OnePage):
    vendor = "personio"
    version = 1
    rate = 1
    accept = "application/xml, */*"
    domains = ("jobs.personio.de", "jobs.personio.com")
    postings_path = "job/"

    def list_url(self, board: Board) -> str:
        # Naming a language would empty the descriptions of postings that were written in another.
        return f"https://{board.host}/xml"

    def read_page(self, board: Board, body: bytes) -> Page:
        return page_of([read_position(board, one) for one in documents.xml(body, "workzag-jobs").findall("position")])


def read_position(board: Board, position: Element) -> Row:
    key = values.identifier(child(position, "id"))
    low = values.decimal(child(position, "salaryInformation/min"))
    high = values.decimal(child(position, "salaryInformation/max"))
    currency = child(position, "salaryInformation/currencyCode")
    period = child(position, "salaryInformation/type")
    offices = [*position.findall("office"), *position.findall("additionalOffices/office")]
    parts = position.findall("jobDescriptions/jobDescription")
    posting = Posting(
        title=child(position, "name"),
        url=f"https://{board.host}/job/{quote(key, safe='')}",
        department=child(position, "department"),
        employment_type=child(position, "employmentType"),
        seniority=child(position, "seniority").replace("-", "_"),
        places=values.places(Place(text(office.text)) for office in offices),
        pay=values.pay(low, high, currency, period),
        posted_at=documents.feed_moment(child(position, "createdAt")),
        description=documents.sections((child(part, "name"), child_markup(part, "value")) for part in parts),
    )
    return Row.of(key, posting)
