"""Oracle Recruiting Cloud: offset pages inside the `finder` parameter. A token is `host/site`."""

import re
from urllib.parse import quote

from sources.adapters import documents, values
from sources.adapters.base import Adapter, Address, titled
from sources.adapters.paging import walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mappings
from sources.text import markup, text

API = "hcmRestApi/resources/latest"
PAGE_SIZE = 200
LAST_OFFSET = 10_000
OWN_DOMAIN = re.compile(r"\.oraclecloud\d*\.(?:com|eu)$")
TEXTS = ("ExternalDescriptionStr", "ExternalResponsibilitiesStr", "ExternalQualificationsStr")
EMPLOYER_TEXTS = ("CorporateDescriptionStr", "OrganizationDescriptionStr")


class Oracle(Adapter):
    vendor = "oracle"
    version = 1
    rate = 2
    throttle_statuses = (403, 429)
    needs_details = True

    def recognise(self, address: Address) -> Board | None:
        site = address.after("hcmUI", "CandidateExperience", *address.path[2:3], "sites")
        if not re.fullmatch(r"[\w.-]+", site):
            return None
        return Board(self.vendor, f"{OWN_DOMAIN.sub('', address.host)}/{site}", address.host)

    def employer_hint(self, board: Board) -> str:
        return board.host.partition(".")[0] if OWN_DOMAIN.search(board.host) else super().employer_hint(board)

    def careers_url(self, board: Board) -> str:
        return f"https://{board.host}/hcmUI/CandidateExperience/en/sites/{site_of(board)}"

    def walk(self, board: Board) -> Walk:
        return walk_counted(
            board,
            lambda offset, _: list_request(board, offset, "POSTING_DATES_DESC"),
            cap=LAST_OFFSET,
            from_the_end=lambda offset, _: list_request(board, offset, "POSTING_DATES_ASC"),
            transient=[302],
        )

    def read_page(self, board: Board, body: bytes) -> Page:
        search = first_item(body)
        jobs = values.list_in(search, "requisitionList")
        page = read_rows(jobs, lambda job: Row.of(values.identifier(job.get("Id")), self.read_posting(board, job)))
        page.total = values.total(search.get("TotalJobsCount"), "TotalJobsCount")
        page.offset, page.step = values.count(search.get("Offset")), values.count(search.get("Limit")) or 0
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        finder = f"ById;Id=%22{quote(posting_id, safe='')}%22,siteNumber={site_of(board)}"
        return Request(
            f"https://{board.host}/{API}/recruitingCEJobRequisitionDetails?expand=all&onlyData=true&finder={finder}"
        )

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return titled(self.read_posting(board, first_item(body)))

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 200 and values.error_document(body).get("items") == []

    def read_posting(self, board: Board, job: Json) -> Posting:
        primary = Place(text(job.get("PrimaryLocation")), country_code=text(job.get("PrimaryLocationCountry")))
        others = [Place(text(other.get("Name"))) for other in mappings(job.get("secondaryLocations"))]
        return Posting(
            title=text(job.get("Title")),
            url=f"{self.careers_url(board)}/job/{quote(values.identifier(job.get('Id')), safe='')}",
            requisition=values.identifier(job.get("Id")),
            employment_type=text(job.get("JobSchedule")),
            workplace=text(job.get("WorkplaceTypeCode")).removeprefix("ORA_").replace("_", " "),
            places=values.places([primary, *others]),
            posted_at=values.moment(job.get("ExternalPostedStartDate") or job.get("PostedDate")),
            deadline=values.day(job.get("ExternalPostedEndDate") or job.get("PostingEndDate")),
            description=read_description(job),
        )


def list_request(board: Board, offset: int, order: str) -> Request:
    # Without `expand` no job is listed, and outside `finder` the paging is ignored.
    return Request(
        f"https://{board.host}/{API}/recruitingCEJobRequisitions?onlyData=true&expand=requisitionList.secondaryLocations"
        f"&finder=findReqs;siteNumber={site_of(board)},limit={PAGE_SIZE},offset={offset},sortBy={order}"
    )


def first_item(body: bytes) -> Json:
    return next(iter(mappings(values.envelope(body, "items")[1])), {})


def read_description(job: Json) -> str:
    """Some templates leave a bare `<br>` in the posting's own fields, and put its text in the employer's."""
    own, employers = ("".join(markup(job.get(name)) for name in names) for names in (TEXTS, EMPLOYER_TEXTS))
    return employers if employers and not documents.words_in(documents.page(own.encode()), "body") else own


def site_of(board: Board) -> str:
    return quote(board.token.rpartition("/")[2])
