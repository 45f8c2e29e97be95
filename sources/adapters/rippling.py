"""Rippling: a bare array with a row for each place of a posting, and a detail for each posting."""

import re
from dataclasses import replace
from urllib.parse import quote

from sources.adapters import values
from sources.adapters.addresses import Address
from sources.adapters.base import titled
from sources.adapters.paging import OnePage, merge_places
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Place, Posting, Request, Row
from sources.adapters.values import Json, mapping, mappings
from sources.text import markup, text

HOST = re.compile(r"ats(?:\.\w+)?\.rippling\.com")
LOCALE = re.compile(r"[a-z]{2}(?:-[A-Za-z0-9]{2,3})?")
# Alone in an address, one of these is the site's language. A board of that name is added by its `/jobs` address.
LANGUAGES = {"da", "de", "en", "es", "fi", "fr", "it", "ja", "ko", "nb", "nl", "no", "pl", "pt", "sv", "zh"}


class Rippling(OnePage):
    vendor = "rippling"
    version = 1
    rate = 2
    needs_details = True

    def recognise(self, address: Address) -> Board | None:
        name = address.after("platform", "api", "ats", "v1", "board") if address.host == "api.rippling.com" else ""
        if HOST.fullmatch(address.host):
            name = address.after("api", "v2", "board") or address.board_name(may_follow=("embed",))
            # Some locales look like names, but a board's name is followed by `jobs` or by nothing.
            if LOCALE.fullmatch(name) and address.after(name) not in ("", "jobs"):
                name = replace(address, path=address.path[1:]).board_name(may_follow=("embed",))
            elif name in LANGUAGES and address.path == (name,):
                return None
        return Board(self.vendor, name) if name and "/" not in name else None

    def careers_url(self, board: Board) -> str:
        return f"https://ats.rippling.com/{quote(board.token)}/jobs"

    def list_url(self, board: Board) -> str:
        return f"https://api.rippling.com/platform/api/ats/v1/board/{quote(board.token)}/jobs"

    def read_page(self, board: Board, body: bytes) -> Page:
        jobs = values.array(body)
        return merge_places(read_rows(jobs, lambda job: Row.of(values.identifier(job.get("uuid")), read_posting(job))))

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{self.list_url(board)}/{quote(posting_id, safe='')}")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        return titled(read_posting(mapping(values.load(body))))

    def is_gone(self, status: int, body: bytes) -> bool:
        return status == 404


def read_posting(job: Json) -> Posting:
    names = values.sequence(job.get("workLocations")) or [mapping(job.get("workLocation")).get("label")]
    description = mapping(job.get("description"))
    pay = next(iter(mappings(job.get("payRangeDetails"))), {})
    return Posting(
        title=text(job.get("name")),
        url=values.link(job.get("url")),
        department=text(mapping(job.get("department")).get("label")),
        employment_type=text(mapping(job.get("employmentType")).get("id")),  # Its `label` is the code.
        places=values.places(Place(text(name)) for name in names),
        pay=values.pay(pay.get("rangeStart"), pay.get("rangeEnd"), pay.get("currency"), pay.get("frequency")),
        posted_at=values.moment(job.get("createdOn")),
        description=markup(description.get("company")) + markup(description.get("role")),
    )
