"""TikTok and ByteDance: two boards of one system, in offset pages with a count. A header picks the board."""

import json
from dataclasses import dataclass
from urllib.parse import quote

from sources.adapters import documents, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter
from sources.adapters.paging import walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, BrokenResponse, Page, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping
from sources.text import text

PAGE_SIZE = 100
FILTERS = ("recruitment_id_list", "job_category_id_list", "subject_id_list", "location_code_list")


@dataclass(frozen=True)
class Portal:
    employer: str
    site: str
    api: str
    website_path: str


TIKTOK = Portal("TikTok", "lifeattiktok.com", "api.lifeattiktok.com", "tiktok")
BYTEDANCE = Portal("ByteDance", "joinbytedance.com", "jobs.bytedance.com", "en")


class TikTok(Adapter):
    vendor = "tiktok"
    version = 1
    rate = 1
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        if address.is_on(TIKTOK.site, "careers.tiktok.com"):
            return Board(self.vendor, "tiktok")
        # The other portals of that host are Chinese, and share no posting with this one.
        if address.is_on(BYTEDANCE.site) or (address.host == BYTEDANCE.api and address.after() == "en"):
            return Board(self.vendor, "bytedance")
        return None

    def employer_hint(self, board: Board) -> str:
        return portal_of(board).employer

    def careers_url(self, board: Board) -> str:
        return f"https://{portal_of(board).site}/search"

    def walk(self, board: Board) -> Walk:
        return walk_counted(board, lambda offset, _: list_request(portal_of(board), offset))

    def read_page(self, board: Board, body: bytes) -> Page:
        document = mapping(values.load(body))
        if document.get("code") != 0:
            raise BrokenResponse("malformed", "The answer does not report success.")
        data = mapping(document.get("data"))
        page = read_rows(values.list_in(data, "job_post_list"), lambda job: self.read_row(board, job))
        page.total = values.total(data.get("count"), "count")
        return page

    def read_row(self, board: Board, job: Json) -> Row:
        key = values.identifier(job.get("id"))
        posting = Posting(
            title=text(job.get("title")),
            url=f"{self.careers_url(board)}/{quote(key, safe='')}",
            requisition=values.identifier(job.get("code")),
            department=name_of(job.get("job_category")),
            employment_type=name_of(job.get("recruit_type")),
            places=values.places([values.place(*names_upwards(mapping(job.get("city_info"))))]),
            description=documents.paragraphs(job.get("description")) + documents.paragraphs(job.get("requirement")),
        )
        return Row.of(key, posting)


def portal_of(board: Board) -> Portal:
    return BYTEDANCE if board.token == "bytedance" else TIKTOK


def list_request(portal: Portal, offset: int) -> Request:
    query = {"keyword": "", "limit": PAGE_SIZE, "offset": offset} | {name: [] for name in FILTERS}
    url = f"https://{portal.api}/api/v1/public/supplier/search/job/posts"
    return Request(url, json.dumps(query), (("website-path", portal.website_path),))


def name_of(value: object) -> str:
    return text(mapping(value).get("en_name"))


def names_upwards(city: Json) -> tuple[str, str, str]:
    """A city, its region and its country. Where it has only one parent, that is the country."""
    parent = mapping(city.get("parent"))
    country = name_of(parent.get("parent"))
    return (name_of(city), name_of(parent), country) if country else (name_of(city), "", name_of(parent))
