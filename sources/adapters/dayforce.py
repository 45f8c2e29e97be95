"""Dayforce: offset pages with a count. A token is `client/board`, and then its culture if that is not `en-US`.

A search needs the token and the cookie that the site gives to every visitor, with no login and no challenge.
"""

import json
import re
from urllib.parse import quote

from sources.adapters import documents, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, titled
from sources.adapters.paging import walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, BrokenResponse, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping, mappings
from sources.text import markup, text

HOST = "jobs.dayforcehcm.com"
USUAL_BOARD = "CANDIDATEPORTAL"
USUAL_CULTURE = "en-US"
CULTURE = r"(?:(?P<language>[a-z]{2})-(?P<region>[a-z]{2})/)?+"
CLIENT = r"(?!(?:api|_next|[a-z]{2}-[a-z]{2})(?:/|$))(?P<client>[\w-]+)"
BOARD_PATH = re.compile(rf"{CULTURE}{CLIENT}(?:/(?!jobs/)(?P<board>[\w-]+))?(?:/.*)?", re.IGNORECASE)
OLDER_PATH = re.compile(rf"CandidatePortal/{CULTURE}{CLIENT}(?:/Site/(?P<board>[\w-]+))?(?:/.*)?", re.IGNORECASE)
CSRF_TOKEN = re.compile(r"[!-~]{1,500}")
STREET = re.compile(r"^\d[^,]*, ")
OPEN = 1
TEXTS = ("jobDescriptionHeader", "jobDescription", "jobDescriptionFooter")


class Dayforce(Adapter):
    vendor = "dayforce"
    version = 1
    rate = 1
    keeps_cookies = True
    # The list has each text too, but without its headings and lists.
    needs_details = True

    def recognise(self, address: Address) -> Board | None:
        found = address.match(OLDER_PATH) or (address.host == HOST and address.match(BOARD_PATH))
        if not (found and address.is_on("dayforcehcm.com")):
            return None
        token = f"{found['client']}/{found['board'] or USUAL_BOARD}"
        culture = f"{found['language'].lower()}-{found['region'].upper()}" if found["language"] else USUAL_CULTURE
        return Board(self.vendor, token if culture == USUAL_CULTURE else f"{token}/{culture}")

    def key(self, board: Board) -> str:
        return "/".join(parts_of(board)[:2]).casefold()

    def employer_hint(self, board: Board) -> str:
        return parts_of(board)[0]

    def careers_url(self, board: Board) -> str:
        client, code, culture = map(quote, parts_of(board))
        return f"https://{HOST}/{culture}/{client}/{code}"

    def public_url(self, board: Board) -> str:
        return f"{self.careers_url(board)}/jobs/"

    def walk(self, board: Board) -> Walk:
        token = (yield Request(f"https://{HOST}/api/auth/csrf")).token
        if not token:
            raise BrokenResponse("malformed", "The site gave no token for its search.")
        return (yield from walk_counted(board, lambda offset, _: list_request(board, token, offset)))

    def read_page(self, board: Board, body: bytes) -> Page:
        document = mapping(values.load(body))
        if CSRF_TOKEN.fullmatch(token := text(document.get("csrfToken"))):
            return Page([], received=0, token=token)
        page = read_rows(values.list_in(document, "jobPostings"), lambda job: self.read_row(board, job))
        page.total = values.total(document.get("maxCount"), "maxCount")
        page.offset = values.total(document.get("offset"), "offset")
        page.step = values.count(document.get("count")) or 0
        return page

    def read_row(self, board: Board, job: Json) -> Row:
        key = values.identifier(job.get("jobPostingId"))
        posting = Posting(
            title=text(job.get("jobTitle")),
            url=self.public_url(board) + quote(key, safe=""),
            requisition=values.identifier(job.get("jobReqId")),
            workplace="remote" if job.get("hasVirtualLocation") is True else "",
            places=values.places(map(read_place, mappings(job.get("postingLocations")))),
            posted_at=values.moment(job.get("postingStartTimestampUTC")),
            deadline=values.day(job.get("postingExpiryTimestampUTC")),
            description=documents.paragraphs(job.get("jobDescription")),
        )
        return Row.of(key, posting, ref=values.identifier(job.get("jobBoardId")))

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        client, _, culture = parts_of(board)
        path = "/".join(quote(part, safe="") for part in (client, "jobposting", client, culture, ref, posting_id))
        return Request(f"https://{HOST}/api/geo/{path}")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        job = mapping(values.load(body))
        if job.get("postingStatus", OPEN) != OPEN:
            raise BrokenResponse("malformed", "The answer holds no open posting.")
        content = mapping(job.get("jobPostingContent"))
        description = "".join(markup(content.get(name)) for name in TEXTS)
        return titled(Posting(title=text(job.get("jobTitle")), description=description))

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 404 and values.error_document(body).get("status") == 404


def parts_of(board: Board) -> tuple[str, str, str]:
    client, _, rest = board.token.partition("/")
    code, _, culture = rest.partition("/")
    return client, code or USUAL_BOARD, culture or USUAL_CULTURE


def list_request(board: Board, token: str, offset: int) -> Request:
    client, code, culture = parts_of(board)
    search = {"clientNamespace": client, "jobBoardCode": code, "cultureCode": culture, "paginationStart": offset}
    url = f"https://{HOST}/api/geo/{quote(client)}/jobposting/search"
    return Request(url, json.dumps(search), (("X-CSRF-TOKEN", token),))


def read_place(where: Json) -> Place:
    """Its formatted address can name a street, so that stands in only where there is no city."""
    city = text(where.get("cityName"))
    written = "" if city else STREET.sub("", text(where.get("formattedAddress")))
    return values.place(city, where.get("stateCode"), code=where.get("isoCountryCode"), written=written)
