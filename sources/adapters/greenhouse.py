"""Greenhouse Job Board API: one page holds the board, and `meta.total` proves it."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from msgspec import Raw

from sources.adapters import documents, values
from sources.adapters.addresses import Address
from sources.adapters.base import Described, titled
from sources.adapters.proof import prove, read_changed_rows
from sources.adapters.types import Board, Page, PayRange, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping, mappings
from sources.text import text

HOSTED = re.compile(r"(job-)?boards(\.eu)?\.greenhouse\.io")
API = re.compile(r"(boards-)?api(\.eu)?\.greenhouse\.io")

# Employers name their own fields. These are the usual names, in lower case and without spaces.
OWN_FIELDS = {
    "employment_type": (
        *("employmenttype", "jobtype", "employeetype", "positiontype", "workersubtype", "contracttype"),
        *("workertype", "roletype", "hiretype"),
    ),
    "seniority": ("experiencelevel", "senioritylevel", "seniority", "careerlevel"),
    "workplace": ("workplacetype", "workplace", "locationtype", "workmodel", "workarrangement", "worklocationtype"),
}
NOT_A_LETTER = re.compile(r"[^a-z]")
MAX_PAY_RANGES = 50


class Greenhouse(Described):
    vendor = "greenhouse"
    version = 2

    def recognise(self, address: Address) -> Board | None:
        token = ""
        if API.fullmatch(address.host):
            token = address.after("v1", "boards")
        elif HOSTED.fullmatch(address.host):
            token = address.query.get("for", "") if address.after() == "embed" else address.board_name()
        return Board(self.vendor, token) if token and "/" not in token else None

    def careers_url(self, board: Board) -> str:
        return f"https://job-boards.greenhouse.io/{quote(board.token)}"

    def walk(self, board: Board) -> Walk:
        page = yield Request(f"{jobs_url(board)}?content=true&pay_transparency=true")
        uncounted = page.total is None and page.received
        return prove(board, [page], "The answer gives no total." if uncounted else "")

    def read_changed_page(self, board: Board, body: bytes, earlier: Sequence[Row]) -> Page:
        document, jobs = values.envelope(body, "jobs", Raw)
        page = read_changed_rows(jobs, lambda job: Row.of(values.identifier(job.get("id")), read_posting(job)), earlier)
        page.total = values.count(mapping(document.get("meta")).get("total"))
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{jobs_url(board)}/{quote(posting_id, safe='')}")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return titled(read_posting(mapping(values.load(body))))

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 404 and "error" in values.error_document(body)


def jobs_url(board: Board) -> str:
    # EU boards are served by this host too.
    return f"https://boards-api.greenhouse.io/v1/boards/{quote(board.token)}/jobs"


def read_posting(job: Json) -> Posting:
    # `updated_at` is left out: it moves on internal edits, sometimes for a whole board at once.
    department = next(iter(mappings(job.get("departments"))), {})
    ranges = read_pay_ranges(job)
    own = read_own_fields(job)
    location = text(mapping(job.get("location")).get("name"))
    return Posting(
        title=text(job.get("title")),
        url=values.link(job.get("absolute_url")),
        employer=text(job.get("company_name")),
        requisition=values.identifier(job.get("requisition_id")),
        department=text(department.get("name")),
        places=values.places(Place(part.strip()) for part in location.split(";")),
        offices=read_offices(job),
        employment_type=own.get("employment_type", ""),
        seniority=NOT_A_LETTER.sub("_", own.get("seniority", "").lower()),
        workplace=own.get("workplace", ""),
        pay=ranges[0].pay if ranges else None,
        pay_ranges=ranges if len(ranges) > 1 or any(one.heading for one in ranges) else (),
        posted_at=values.moment(job.get("first_published")),
        deadline=values.day(job.get("application_deadline")),
        description=documents.unescaped(job.get("content")),
        prospect="internal_job_id" in job and job["internal_job_id"] is None,
    )


def read_offices(job: Json) -> tuple[Place, ...]:
    """Without those, such as "East Coast", that only hold another of them."""
    offices = mappings(job.get("offices"))
    parents = {values.identifier(office.get("parent_id")) for office in offices} - {""}
    own = [office for office in offices if values.identifier(office.get("id")) not in parents]
    return values.places(Place(text(office.get("location")) or text(office.get("name"))) for office in own)


def read_pay_ranges(job: Json) -> tuple[PayRange, ...]:
    ranges = []
    for given in mappings(job.get("pay_input_ranges"))[:MAX_PAY_RANGES]:
        if pay := values.pay(given.get("min_cents"), given.get("max_cents"), given.get("currency_type"), per_unit=100):
            ranges.append(PayRange(pay, text(given.get("title"))))
    return tuple(ranges)


def read_own_fields(job: Json) -> dict[str, str]:
    """What the employer's custom fields say, by the field of `Posting` that each stands for."""
    given = {}
    for field in mappings(job.get("metadata")):
        chosen = values.sequence(field.get("value")) or [field.get("value")]
        if len(chosen) == 1 and text(chosen[0]):  # Several choices at once say nothing certain.
            given[NOT_A_LETTER.sub("", text(field.get("name")).lower())] = text(chosen[0])
    return {field: given[name] for field, names in OWN_FIELDS.items() for name in reversed(names) if name in given}
