"""Phenom: offset pages with a count, on the employer's own domain. A token is `host/country/language`."""

import json
import re
from urllib.parse import quote

from sources.adapters import documents, links, schema_org, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, titled
from sources.adapters.paging import walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, BrokenResponse, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping, mappings
from sources.text import markup, text

PAGE_SIZE = 100
LAST_OFFSET = 10_000  # Search engines of its kind stop here.
PREFIX = r"(?P<prefix>(?:[a-z]{2}|global)/[a-z]{2})"
ANY_PAGE = re.compile(rf"{PREFIX}(?:/.*)?")
JOB_PAGE = re.compile(rf"{PREFIX}/(?:search-results|job/(?=[^/]*\d)[A-Z\d][\w-]*(?:/[^/]*)?)")
USUAL_PREFIX = "us/en"
PAGE_DATA = re.compile(r"phApp\.ddo\s*=\s*")


class Phenom(Adapter):
    vendor = "phenom"
    version = 1
    rate = 1
    accept = "application/json, text/html;q=0.9"
    may_front = True
    needs_details = True
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        return None  # It has no hosts of its own.

    def guess(self, address: Address) -> Board | None:
        return self.at(address) if address.match(JOB_PAGE) else None

    def at(self, address: Address) -> Board:
        found = address.match(ANY_PAGE)
        return Board(self.vendor, f"{address.host}/{found['prefix'] if found else USUAL_PREFIX}", address.host)

    def careers_url(self, board: Board) -> str:
        return f"https://{board.token}/search-results"

    def public_url(self, board: Board) -> str:
        return f"https://{board.token}/job/"

    def walk(self, board: Board) -> Walk:
        return walk_counted(board, lambda offset, _: list_request(board, offset), cap=LAST_OFFSET)

    def read_page(self, board: Board, body: bytes) -> Page:
        search = mapping(mapping(values.load(body)).get("refineSearch"))
        if search.get("status", 200) != 200:
            raise BrokenResponse("malformed", "The answer reports an error beside its list.")
        jobs = values.list_in(search.get("data"), "jobs")
        page = read_rows(jobs, lambda job: self.read_row(board, job))
        page.total = values.total(search.get("totalHits"), "totalHits")
        page.links = tuple(("apply", values.link(job.get("applyUrl"))) for job in mappings(jobs))
        return page

    def read_row(self, board: Board, job: Json) -> Row:
        key = values.identifier(job.get("jobId"))
        places = values.places(Place(text(name)) for name in values.sequence(job.get("multi_location")))
        posting = Posting(
            title=text(job.get("title")),
            url=self.detail_request(board, key, "").url,
            requisition=values.identifier(job.get("reqId")) or key,
            department=text(job.get("category")),
            employment_type=text(job.get("type")),
            places=places or values.places([values.place(job.get("city"), job.get("state"), job.get("country"))]),
            posted_at=values.moment(job.get("postedDate")),
            description=documents.paragraphs(job.get("descriptionTeaser")),
        )
        return Row.of(key, posting)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(self.public_url(board) + quote(posting_id, safe=""))

    def follow(self, request: Request, location: str) -> Request | None:
        url = links.resolve(request.url, location)
        return Request(url) if url.startswith(f"{request.url}/") else None  # With its slug.

    def read_detail(self, board: Board, body: bytes) -> Posting:
        data = values.embedded(documents.decoded(body), PAGE_DATA)
        job = mapping(mapping(mapping(data.get("jobDetail")).get("data")).get("job"))
        if description := markup(job.get("description")):
            return titled(Posting(title=text(job.get("title")), description=description))
        return schema_org.the_posting(body)

    def is_gone(self, status: int, body: bytes) -> bool:
        return status in (404, 410)


def list_request(board: Board, offset: int) -> Request:
    country, language = board.token.split("/")[-2:]
    search = {"ddoKey": "refineSearch", "jobs": True, "from": offset, "size": PAGE_SIZE}
    body = search | {"lang": f"{language}_{country}", "country": country}
    return Request(f"https://{board.host}/widgets", json.dumps(body))
