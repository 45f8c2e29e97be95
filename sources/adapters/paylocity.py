"""Paylocity: one page whose script holds the whole board, without a count. A token is the board's GUID."""

import re
from urllib.parse import quote

from msgspec.structs import replace

from sources.adapters import documents, schema_org, values
from sources.adapters.addresses import Address
from sources.adapters.base import titled
from sources.adapters.documents import words_in
from sources.adapters.paging import OnePage
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Place, Posting, Request, Row
from sources.adapters.values import Json, mapping
from sources.text import markup, text

HOST = "recruiting.paylocity.com"
JOBS = f"https://{HOST}/Recruiting/Jobs"
BOARD_PATH = re.compile(r"recruiting/jobs/(?:all|list)/([0-9a-f-]{36})(?:/.*)?", re.IGNORECASE)
ACCOUNT_NUMBER = re.compile(r" ?\[\d+\]$")
PAGE_DATA = re.compile(r"window\.pageData\s*=\s*")


class Paylocity(OnePage):
    vendor = "paylocity"
    version = 1
    rate = 1
    accept = "text/html"
    needs_details = True
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        found = address.match(BOARD_PATH)
        return Board(self.vendor, found[1].lower()) if found and address.host == HOST else None

    def careers_url(self, board: Board) -> str:
        return f"{JOBS}/All/{quote(board.token)}"

    def public_url(self, board: Board) -> str:
        return f"{JOBS}/Details/"

    def list_url(self, board: Board) -> str:
        # Its JSON feed can answer 200 with no jobs for a live board.
        return self.careers_url(board)

    def read_page(self, board: Board, body: bytes) -> Page:
        data = values.embedded(documents.decoded(body), PAGE_DATA)
        employer = ACCOUNT_NUMBER.sub("", text(data.get("ModuleTitle")))
        return read_rows(values.list_in(data, "Jobs"), lambda job: self.read_row(board, employer, job))

    def read_row(self, board: Board, employer: str, job: Json) -> Row:
        key = values.identifier(job.get("JobId"))
        where = mapping(job.get("JobLocation"))
        place = values.place(where.get("City"), where.get("State"), where.get("Country"))
        is_shown = job.get("ShouldDisplayLocation") is not False
        posting = Posting(
            title=text(job.get("JobTitle")),
            url=self.detail_request(board, key, "").url,
            employer=employer,
            department=text(job.get("HiringDepartment")),
            workplace="remote" if job.get("IsRemote") is True else "",
            places=values.places([place if place.text else Place(text(job.get("LocationName")))] if is_shown else []),
            posted_at=values.moment(job.get("PublishedDate")),
        )
        return Row.of(key, posting, unlisted=job.get("IsInternal") is True)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(self.public_url(board) + quote(posting_id, safe=""))

    def read_detail(self, board: Board, body: bytes) -> Posting:
        if marked_up := schema_org.postings_on(documents.links_and_scripts(body)):
            # The list has the employer's name and the date right, and says whether the place may be shown.
            return replace(marked_up[0], employer="", places=(), posted_at=None)
        document = documents.page(body)
        parts = document.css(".job-preview-details > :not(.mobile-apply-btn, .preview-bottom-apply-btn)")
        title = words_in(document, ".job-preview-title") if parts else ""
        return titled(Posting(title=title, description="".join(markup(part.html) for part in parts)))

    def is_gone(self, status: int, body: bytes) -> bool:
        return status in (404, 410)
