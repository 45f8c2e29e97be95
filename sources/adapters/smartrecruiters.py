"""SmartRecruiters Posting API: offset pages that each repeat `totalFound`."""

from urllib.parse import quote

from sources.adapters import documents, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, titled
from sources.adapters.paging import walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping
from sources.text import markup, text

HOSTED = ("careers.smartrecruiters.com", "jobs.smartrecruiters.com")
SECTIONS = ("companyDescription", "jobDescription", "qualifications", "additionalInformation")


class SmartRecruiters(Adapter):
    vendor = "smartrecruiters"
    version = 1
    needs_details = True
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        company = ""
        if address.host == "api.smartrecruiters.com":
            company = address.after("v1", "companies")
        elif address.host in HOSTED:
            company = address.board_name()
            if company in ("oneclick-ui", "external-referrals"):
                company = address.after(company, "company")
        return Board(self.vendor, company) if company and "/" not in company else None

    def careers_url(self, board: Board) -> str:
        return f"https://careers.smartrecruiters.com/{quote(board.token)}"

    def walk(self, board: Board) -> Walk:
        return walk_counted(board, lambda offset, _: Request(f"{postings_url(board)}?limit=100&offset={offset}"))

    def read_page(self, board: Board, body: bytes) -> Page:
        document, jobs = values.envelope(body, "content")
        page = read_rows(jobs, lambda job: Row.of(values.identifier(job.get("id")), read_posting(board, job)))
        page.total = values.total(document.get("totalFound"), "totalFound")
        page.offset = values.count(document.get("offset", 0))
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{postings_url(board)}/{quote(posting_id, safe='')}")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return titled(read_posting(board, mapping(values.load(body))))

    def is_gone(self, status: int, body: bytes) -> bool:
        document = values.error_document(body)
        return (status == 404 and bool(document)) or (status == 200 and document.get("active") is False)


def postings_url(board: Board) -> str:
    return f"https://api.smartrecruiters.com/v1/companies/{quote(board.token)}/postings"


def read_posting(board: Board, job: Json) -> Posting:
    location = mapping(job.get("location"))
    place = values.place(
        location.get("city"), location.get("region"), code=location.get("country"), written=location.get("fullLocation")
    )
    employment = mapping(job.get("typeOfEmployment"))
    pay = mapping(job.get("compensation"))
    pay = mapping(pay.get("salary")) or pay
    posting_id = quote(values.identifier(job.get("id")), safe="")
    return Posting(
        title=text(job.get("name")),
        url=f"https://jobs.smartrecruiters.com/{quote(board.token)}/{posting_id}",
        employer=text(mapping(job.get("company")).get("name")),
        requisition=values.identifier(job.get("refNumber")),
        department=text(mapping(job.get("department")).get("label")),
        # The id is stable, and the label is translated.
        employment_type=text(employment.get("id")) or text(employment.get("label")),
        seniority=text(mapping(job.get("experienceLevel")).get("id")),
        workplace=next((mode for mode in ("hybrid", "remote") if location.get(mode) is True), ""),
        places=values.places([place]),
        pay=values.pay(pay.get("min"), pay.get("max"), pay.get("currency"), pay.get("period")),
        posted_at=values.moment(job.get("releasedDate")),
        description=read_description(mapping(mapping(job.get("jobAd")).get("sections"))),
    )


def read_description(sections: Json) -> str:
    parts = (mapping(sections.get(name)) for name in SECTIONS)
    return documents.sections((text(part.get("title")), markup(part.get("text"))) for part in parts)
