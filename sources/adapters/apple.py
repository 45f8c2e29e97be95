"""Apple: one board, in numbered pages with a count. A row is one posting at one place."""

import json
from urllib.parse import quote

from msgspec.structs import replace

from sources.adapters import documents, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, titled
from sources.adapters.paging import joined, walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, BoardList, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping, mappings
from sources.text import text

SITE = "https://jobs.apple.com"
# Without `format` it answers with no rows.
SEARCH = {
    "query": "",
    "filters": {},
    "locale": "en-us",
    "sort": "newest",
    "format": {"longDate": "MMMM D, YYYY", "mediumDate": "MMM D, YYYY"},
}
TEXTS = {
    "": "jobSummary",
    "Description": "description",
    "Responsibilities": "responsibilities",
    "Minimum qualifications": "minimumQualifications",
    "Preferred qualifications": "preferredQualifications",
}
COUNTRY_LEVEL = 1


class Apple(Adapter):
    vendor = "apple"
    version = 1
    rate = 0.8
    needs_details = True
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        return Board(self.vendor, "apple") if address.host == "jobs.apple.com" else None

    def careers_url(self, board: Board) -> str:
        return f"{SITE}/en-us/search"

    def public_url(self, board: Board) -> str:
        return f"{SITE}/en-us/details/"

    def walk(self, board: Board) -> Walk:
        """The total counts rows, so they are proven first, and then joined into postings."""
        by_row: BoardList = yield from walk_counted(board, lambda _, number: list_request(number + 1))
        in_order = (by_row.rows[key] for key in sorted(by_row.rows))
        return replace(by_row, rows=joined(replace(row, id=row.ref, ref="") for row in in_order))

    def read_page(self, board: Board, body: bytes) -> Page:
        result = mapping(mapping(values.load(body)).get("res"))
        page = read_rows(values.list_in(result, "searchResults"), read_row)
        page.total = values.total(result.get("totalRecords"), "totalRecords")
        page.rows_are_parts = True
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{SITE}/api/v1/jobDetails/{quote(posting_id, safe='')}?locale=en-us")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        job = mapping(mapping(values.load(body)).get("res"))
        texts = ((heading, documents.paragraphs(job.get(field))) for heading, field in TEXTS.items())
        # Its places and its date are the list's to give.
        posting = Posting(
            title=text(job.get("postingTitle")),
            employment_type=text(job.get("employmentType")),
            description=documents.sections(texts),
        )
        return titled(posting)

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 404 and "error" in values.error_document(body)


def list_request(number: int) -> Request:
    return Request(f"{SITE}/api/v1/search", json.dumps(SEARCH | {"page": number}))


def read_row(job: Json) -> Row:
    """Its `ref` is the id of the posting that it is a part of."""
    position = values.identifier(job.get("positionId"))
    slug = text(job.get("transformedPostingTitle"))
    team = text(mapping(job.get("team")).get("teamName"))
    date_moves = job.get("managedPipelineRole") is True or "Retail" in team
    posting = Posting(
        title=text(job.get("postingTitle")),
        url=f"{SITE}/en-us/details/{quote(position, safe='')}/{quote(slug, safe='')}",
        department=team,
        workplace="remote" if job.get("homeOffice") is True else "",
        places=values.places(map(read_place, mappings(job.get("locations")))),
        posted_at=None if date_moves else values.moment(job.get("postDateInGMT")),
    )
    return Row.of(values.identifier(job.get("id")) if position else "", posting, ref=position)


def read_place(where: Json) -> Place:
    is_country = where.get("level") == COUNTRY_LEVEL or where.get("name") == where.get("countryName")
    return values.place("" if is_country else where.get("name"), where.get("stateProvince"), where.get("countryName"))
