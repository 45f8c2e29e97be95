"""Workable's widget API: one page, with a row for each place of a posting."""

import re
from urllib.parse import quote

from sources.adapters import values
from sources.adapters.addresses import Address
from sources.adapters.paging import OnePage, merge_places
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Posting, Row
from sources.adapters.values import Json, mappings
from sources.text import markup, text

API_PATH = re.compile(r"api/(?:v\d/)?(?:widget/)?accounts/([^/]+)")


class Workable(OnePage):
    vendor = "workable"
    version = 1
    rate = 0.5  # It throttles from about three requests at once.

    def recognise(self, address: Address) -> Board | None:
        account = address.below("workable.com")
        if address.host.endswith(".workable.com") and (api := API_PATH.match("/".join(address.path))):
            account = api[1]
        elif account == "apply":
            account = address.board_name()
        return Board(self.vendor, account) if account not in ("", "j", "api", "jobs") and "/" not in account else None

    def careers_url(self, board: Board) -> str:
        return f"https://apply.workable.com/{quote(board.token)}"

    def public_url(self, board: Board) -> str:
        return f"https://apply.workable.com/{quote(board.token)}/"

    def list_url(self, board: Board) -> str:
        return f"https://apply.workable.com/api/v1/widget/accounts/{quote(board.token)}?details=true"

    def read_page(self, board: Board, body: bytes) -> Page:
        document, jobs = values.envelope(body, "jobs")
        return merge_places(read_rows(jobs, lambda job: read_row(job, text(document.get("name")))))


def read_row(job: Json, employer: str) -> Row:
    places = [
        values.place(one.get("city"), one.get("region"), one.get("country"), one.get("countryCode"))
        for one in mappings(job.get("locations"))
        if not one.get("hidden")
    ]
    posting = Posting(
        title=text(job.get("title")),
        url=values.link(job.get("url")) or values.link(job.get("application_url")),
        employer=employer,
        requisition=values.identifier(job.get("code")),
        department=text(job.get("department")),
        employment_type=text(job.get("employment_type")),
        seniority=re.sub(r"\W", "_", text(job.get("experience")).lower()),  # "Mid-Senior level".
        workplace="remote" if job.get("telecommuting") is True else "",
        places=values.places(
            places if job.get("locations") else [values.place(*map(job.get, ("city", "state", "country")))]
        ),
        posted_at=values.moment(job.get("published_on") or job.get("created_at")),
        description=markup(job.get("description")),
    )
    return Row.of(values.identifier(job.get("shortcode")), posting)
