"""Lever Postings API: a bare array with no count. A token that starts with `eu/` is on the EU instance."""

import html
import re
from collections.abc import Sequence
from urllib.parse import quote

from msgspec import Raw

from sources.adapters import values
from sources.adapters.addresses import Address
from sources.adapters.base import Described, titled
from sources.adapters.paging import walk_uncounted
from sources.adapters.proof import read_changed_rows
from sources.adapters.types import Board, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping
from sources.text import markup, text

HOST = re.compile(r"(?P<kind>jobs|api)(?P<eu>\.eu)?\.lever\.co")
# Lever states no default page size. This one is reported, so a page of exactly this size may be cut.
SUSPECTED_CAP = 100


class Lever(Described):
    vendor = "lever"
    version = 1
    rate = 1

    def recognise(self, address: Address) -> Board | None:
        host = HOST.fullmatch(address.host)
        if not host:
            return None
        site = address.after("v0", "postings") if host["kind"] == "api" else address.board_name()
        return Board(self.vendor, f"eu/{site}" if host["eu"] else site) if site and "/" not in site else None

    def key(self, board: Board) -> str:
        return board.token  # Site names are case-sensitive.

    def employer_hint(self, board: Board) -> str:
        return board.token.removeprefix("eu/")

    def careers_url(self, board: Board) -> str:
        return postings_url(board).replace("//api", "//jobs", 1).replace("/v0/postings", "", 1)

    def walk(self, board: Board) -> Walk:
        url = f"{postings_url(board)}?mode=json"
        return walk_uncounted(board, lambda skip, _: Request(f"{url}&skip={skip}" if skip else url), SUSPECTED_CAP)

    def read_changed_page(self, board: Board, body: bytes, earlier: Sequence[Row]) -> Page:
        jobs = values.array(body, Raw)
        return read_changed_rows(jobs, lambda job: Row.of(values.identifier(job.get("id")), read_posting(job)), earlier)

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{postings_url(board)}/{quote(posting_id, safe='')}?mode=json")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return titled(read_posting(mapping(values.load(body))))

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 404 and values.error_document(body).get("ok") is False


def postings_url(board: Board) -> str:
    region, _, site = board.token.rpartition("/")
    return f"https://api{'.eu' if region else ''}.lever.co/v0/postings/{quote(site)}"


def read_posting(job: Json) -> Posting:
    categories = mapping(job.get("categories"))
    salary = mapping(job.get("salaryRange"))
    primary = Place(text(categories.get("location")), country_code=text(job.get("country")))
    others = [Place(text(name)) for name in values.sequence(categories.get("allLocations"))]
    return Posting(
        title=text(job.get("text")),
        url=values.link(job.get("hostedUrl")) or values.link(job.get("applyUrl")),
        department=text(categories.get("department")) or text(categories.get("team")),
        employment_type=text(categories.get("commitment")),
        workplace=text(job.get("workplaceType")),
        places=values.places([primary, *others]),
        pay=values.pay(salary.get("min"), salary.get("max"), salary.get("currency"), salary.get("interval")),
        posted_at=values.moment(job.get("createdAt")),
        description=read_description(job),
    )


def read_description(job: Json) -> str:
    lists = [
        f"<h3>{html.escape(text(section.get('text')))}</h3><ul>{markup(section.get('content'))}</ul>"
        for section in values.mappings(job.get("lists"))
    ]
    closing = [markup(job.get("salaryDescription")), markup(job.get("additional"))]
    return "".join([markup(job.get("description")), *lists, *closing])
