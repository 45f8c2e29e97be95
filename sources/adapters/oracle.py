"""Oracle Recruiting Cloud: offset pages inside the `finder` parameter. A token is `host/site`."""

import re
from collections.abc import Generator
from urllib.parse import quote

from msgspec.structs import replace

from sources.adapters import documents, links, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, titled
from sources.adapters.paging import fetch, walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, BoardList, BrokenResponse, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mappings
from sources.facts.sanitising import plain_text
from sources.text import markup, text

API = "hcmRestApi/resources/latest"
PAGE_SIZE = 200
LAST_OFFSET = 10_000
OWN_DOMAIN = re.compile(r"\.oraclecloud\d*\.(?:com|eu)$")
SITE_NUMBER = re.compile(r"CX_\d+")
FIRST_SITE = "CX"  # A name on some hosts, and a number on others.
TRANSIENT = [302]
TEXTS = ("ExternalDescriptionStr", "ExternalResponsibilitiesStr", "ExternalQualificationsStr")
EMPLOYER_TEXTS = ("CorporateDescriptionStr", "OrganizationDescriptionStr")


class Oracle(Adapter):
    vendor = "oracle"
    version = 2
    rate = 2
    throttle_statuses = (403, 429)
    accept = "application/json, text/html;q=0.9"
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

    def public_url(self, board: Board) -> str:
        return f"{self.careers_url(board)}/job/"

    def walk(self, board: Board) -> Walk:
        if not SITE_NUMBER.fullmatch(site_of(board)):
            board = replace(board, number=(yield from self.find_number(board)))
        board_list: BoardList = yield from walk_counted(
            board,
            lambda offset, _: list_request(board, offset, "POSTING_DATES_DESC"),
            cap=LAST_OFFSET,
            from_the_end=lambda offset, _: list_request(board, offset, "POSTING_DATES_ASC"),
            transient=TRANSIENT,
        )
        return board_list

    def find_number(self, board: Board) -> Generator[Request, Page, str]:
        """The address may give a site's name. The API takes only its number, and answers a name with another site."""
        try:
            page = yield from self.fetch_careers_page(board)
        except BrokenResponse as error:
            # A scan by version 1, read again, holds no such page. It sent the name.
            has_no_page = error.reason in ("not_found", "redirect", "malformed")
            if error.reason == "not_stored" or (has_no_page and site_of(board) == FIRST_SITE):
                return site_of(board)
            if has_no_page:
                raise BrokenResponse(error.reason, f"{error} {no_number(board)}") from None
            raise
        if not page.board_number:
            raise BrokenResponse("malformed", no_number(board))
        return page.board_number

    def fetch_careers_page(self, board: Board) -> Generator[Request, Page, Page]:
        url = self.careers_url(board)
        try:
            return (yield from fetch(Request(url), TRANSIENT))
        except BrokenResponse as error:
            # It may lead to the same site on the employer's own domain.
            onward = links.resolve(url, error.location) if error.location else ""
            if f"/sites/{site_of(board)}/" not in f"{onward}/":
                raise
        return (yield Request(onward))

    def read_page(self, board: Board, body: bytes) -> Page:
        if b"data-sitenumber" in body and body.lstrip().startswith(b"<"):
            return Page([], received=0, board_number=read_number(board, body))
        search = first_item(body)
        jobs = values.list_in(search, "requisitionList")
        page = read_rows(jobs, lambda job: Row.of(values.identifier(job.get("Id")), self.read_posting(board, job)))
        page.total = values.total(search.get("TotalJobsCount"), "TotalJobsCount")
        page.offset = values.count(search.get("Offset"))
        page.step = values.count(search.get("Limit")) or 0
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        finder = f"ById;Id=%22{quote(posting_id, safe='')}%22,siteNumber={number_of(board)}"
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
        f"&finder=findReqs;siteNumber={number_of(board)},limit={PAGE_SIZE},offset={offset},sortBy={order}"
    )


def read_number(board: Board, body: bytes) -> str:
    """The site number on a careers page. An unknown name may be shown another site's page."""
    base = documents.page(body).css_first("base[data-sitenumber]")
    attributes = base.attributes if base else {}
    number = text(attributes.get("data-sitenumber"))
    name = text(attributes.get("href")).rstrip("/").rpartition("/")[2]
    if not re.fullmatch(r"\w+", number, re.ASCII) or site_of(board).lower() not in (name.lower(), number.lower()):
        raise BrokenResponse("not_found", "The careers page is another site's.")
    return number


def no_number(board: Board) -> str:
    return f"The number of the site {site_of(board)} is unknown. Add its address with a number such as CX_1 instead."


def first_item(body: bytes) -> Json:
    return next(iter(mappings(values.envelope(body, "items")[1])), {})


def read_description(job: Json) -> str:
    """Some templates leave a bare `<br>` in the posting's own fields, and put its text in the employer's."""
    own = "".join(markup(job.get(name)) for name in TEXTS)
    employers = "".join(markup(job.get(name)) for name in EMPLOYER_TEXTS)
    return employers if employers and not plain_text(own) else own


def number_of(board: Board) -> str:
    return board.number or site_of(board)


def site_of(board: Board) -> str:
    return quote(board.token.rpartition("/")[2])
