"""BambooHR: one page with a count, and a detail for each posting."""

from urllib.parse import quote

from msgspec.structs import replace

from sources.adapters import documents, values
from sources.adapters.base import Hosted, titled
from sources.adapters.paging import OnePage
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Posting, Request, Row
from sources.adapters.values import Json, mapping
from sources.text import markup, text

MODES = {"0": "onsite", "1": "remote", "2": "hybrid"}


class BambooHr(Hosted, OnePage):
    vendor = "bamboohr"
    version = 1
    rate = 2
    domains = ("bamboohr.com",)
    postings_path = "careers/"
    home = "careers"
    needs_details = True

    def list_url(self, board: Board) -> str:
        return f"{self.careers_url(board)}/list"

    def read_page(self, board: Board, body: bytes) -> Page:
        document, jobs = values.envelope(body, "result")
        page = read_rows(jobs, lambda job: self.read_row(board, job))
        page.total = values.total(mapping(document.get("meta")).get("totalCount"), "totalCount")
        return page

    def read_row(self, board: Board, job: Json) -> Row:
        key = values.identifier(job.get("id"))
        return Row.of(key, replace(read_posting(job), url=f"{self.careers_url(board)}/{quote(key, safe='')}"))

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{self.careers_url(board)}/{quote(posting_id, safe='')}/detail")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return titled(read_posting(mapping(mapping(mapping(values.load(body)).get("result")).get("jobOpening"))))


def read_posting(job: Json) -> Posting:
    where = next((one for one in map(mapping, (job.get("location"), job.get("atsLocation"))) if any(one.values())), {})
    region = where.get("state") or where.get("province")
    country = where.get("addressCountry") or where.get("country")
    return Posting(
        title=text(job.get("jobOpeningName")),
        department=text(job.get("departmentLabel")),
        employment_type=text(job.get("employmentStatusLabel")),
        workplace=MODES.get(
            values.identifier(job.get("locationType")), "remote" if job.get("isRemote") is True else ""
        ),
        places=values.places([values.place(where.get("city"), region, country)]),
        posted_at=values.moment(job.get("datePosted")),
        description=documents.with_pay(markup(job.get("description")), text(job.get("compensation"))),
    )
