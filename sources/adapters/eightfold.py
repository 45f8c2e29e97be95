"""Eightfold: pages of ten with a count, in one of two APIs. A token is `tenant`, or `tenant/domain`."""

import re
from urllib.parse import quote

from msgspec.structs import replace

from sources.adapters import values
from sources.adapters.addresses import Address, registered_domain
from sources.adapters.base import Adapter, titled
from sources.adapters.paging import walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, BrokenResponse, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping
from sources.text import markup, text

SOMETIMES_LAST_OFFSET = 2000
OLDER = "older"
# Its ids are longer than those of the other vendors whose postings stand at such an address.
POSTING_PATH = re.compile(r"careers/job/\d{12,}(?:-.*)?")
MICROSOFT = "apply.careers.microsoft.com"
MICROSOFT_RATE = 1 / 3  # It refuses one request a second.
# Where the API knows the employer by another domain than that of its careers site.
OTHER_DOMAINS = {"netflix.net": "netflix.com"}


class Eightfold(Adapter):
    vendor = "eightfold"
    version = 2
    rate = 1
    shared_rate = 1
    throttle_statuses = (403, 405, 429)
    throttle_seconds = 900
    known_limit = 290
    needs_details = True

    def recognise(self, address: Address) -> Board | None:
        if address.is_on("careers.microsoft.com"):
            return self.at(Address(MICROSOFT, (), {}))
        shared = address.host == "app.eightfold.ai" and "domain" in address.query
        return self.at(address) if shared or address.below("eightfold.ai") else None

    def guess(self, address: Address) -> Board | None:
        is_search = address.path in (("careers",), ("careers", "job")) and {"pid", "domain"} <= address.query.keys()
        return self.at(address) if is_search or address.match(POSTING_PATH) else None

    def at(self, address: Address) -> Board:
        tenant = address.host.removesuffix(".eightfold.ai")
        board = Board(self.vendor, tenant, address.host)
        domain = address.query.get("domain", "").lower()
        if not domain and tenant == address.host:
            domain = OTHER_DOMAINS.get(registered_domain(tenant), registered_domain(tenant))
        return board if domain in ("", domain_of(board)) else replace(board, token=f"{tenant}/{domain}")

    def key(self, board: Board) -> str:
        # Postings' addresses often lack the domain, and only the shared host needs it to tell boards apart.
        return board.token if board.token.startswith("app/") else board.token.partition("/")[0]

    def employer_hint(self, board: Board) -> str:
        return domain_of(board).partition(".")[0]

    def careers_url(self, board: Board) -> str:
        return f"https://{board.host}/careers?domain={quote(domain_of(board))}"

    def public_url(self, board: Board) -> str:
        return f"https://{board.host}/careers/job/"

    def limit_group(self, host: str) -> str:
        return "Eightfold"  # It counts an address's requests across all tenants, on their own domains too.

    def rate_at(self, host: str) -> float:
        return MICROSOFT_RATE if host == MICROSOFT else self.rate

    def is_throttled(self, status: int, body: bytes) -> bool:
        return super().is_throttled(status, body) and not wants_older_api(status, body)

    def walk(self, board: Board) -> Walk:
        domain = quote(domain_of(board))
        newer = f"https://{board.host}/api/pcsx/search?domain={domain}&query=&start={{}}&sort_by=timestamp"
        older = f"https://{board.host}/api/apply/v2/jobs?domain={domain}&start={{}}&num=10"
        try:
            return (yield from walk_counted(board, lambda at, _: Request(newer.format(at)), cap=SOMETIMES_LAST_OFFSET))
        except BrokenResponse as error:
            if error.reason != "older_api":
                raise
        return (yield from walk_counted(board, lambda at, _: Request(older.format(at)), cap=SOMETIMES_LAST_OFFSET))

    def read_page(self, board: Board, body: bytes) -> Page:
        document = mapping(values.load(body))
        data = document.get("data", document)
        ref = "" if "data" in document else OLDER
        jobs = values.list_in(data, "positions")
        page = read_rows(jobs, lambda job: Row.of(values.identifier(job.get("id")), read_posting(board, job), ref=ref))
        page.total = values.total(data.get("count"), "count")
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        key = quote(posting_id, safe="")
        domain = quote(domain_of(board))
        if ref == OLDER:
            return Request(f"https://{board.host}/api/apply/v2/jobs/{key}?domain={domain}")
        return Request(f"https://{board.host}/api/pcsx/position_details?position_id={key}&domain={domain}&hl=en")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        document = mapping(values.load(body))
        return titled(read_posting(board, mapping(document.get("data", document))))

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 404 and bool(values.error_document(body))

    def diagnose(self, status: int, body: bytes, location: str) -> tuple[str, str]:
        if wants_older_api(status, body):
            return "older_api", "The tenant does not use this API (HTTP 403)."
        return super().diagnose(status, body, location)


def wants_older_api(status: int, body: bytes) -> bool:
    """It says that PCSX is not enabled. A page of throttling may name that too, in the address that it refuses."""
    return status == 403 and b"pcsx" in body.lower() and b"/api/pcsx" not in body.lower()


def domain_of(board: Board) -> str:
    """The employer's own domain. Where the address gave none, it is a guess."""
    tenant, _, domain = board.token.partition("/")
    return domain or (tenant.partition(".")[2] if tenant == board.host else f"{tenant}.com")


def read_posting(board: Board, job: Json) -> Posting:
    seconds = values.count(job.get("postedTs") or job.get("t_create"))
    key = quote(values.identifier(job.get("id")), safe="")
    contract = job.get("efcustomTextEmploymentType")  # Microsoft's own field, which names its internships.
    return Posting(
        title=text(job.get("name")),
        url=f"https://{board.host}/careers/job/{key}?domain={quote(domain_of(board))}",
        requisition=values.identifier(job.get("displayJobId") or job.get("display_job_id")),
        department=text(job.get("department")),
        employment_type=text(next(iter(values.sequence(contract)), contract)),
        workplace=text(job.get("workLocationOption") or job.get("work_location_option")),
        places=values.places(Place(text(name)) for name in values.sequence(job.get("locations"))),
        posted_at=values.moment(seconds * 1000) if seconds else None,
        description=markup(job.get("jobDescription") or job.get("job_description")),
    )
