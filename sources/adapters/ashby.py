"""Ashby posting API: one page with no count, and no request for a single posting."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from msgspec import Raw

from sources.adapters import values
from sources.adapters.addresses import Address
from sources.adapters.base import Described
from sources.adapters.paging import OnePage
from sources.adapters.proof import read_changed_rows
from sources.adapters.types import Board, Page, Pay, Place, Posting, Row
from sources.adapters.values import Json, mapping, mappings
from sources.text import markup, text

ID_IN_URL = re.compile(r"/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/?$")


class Ashby(Described, OnePage):
    vendor = "ashby"
    version = 1

    def recognise(self, address: Address) -> Board | None:
        name = ""
        if address.host == "api.ashbyhq.com":
            name = address.after("posting-api", "job-board")
        elif address.host == "jobs.ashbyhq.com":
            name = address.board_name()
        return Board(self.vendor, name) if name and "/" not in name else None

    def careers_url(self, board: Board) -> str:
        return f"https://jobs.ashbyhq.com/{quote(board.token)}"

    def list_url(self, board: Board) -> str:
        return f"https://api.ashbyhq.com/posting-api/job-board/{quote(board.token)}?includeCompensation=true"

    def read_changed_page(self, board: Board, body: bytes, earlier: Sequence[Row]) -> Page:
        document, jobs = values.envelope(body, "jobs", Raw)
        page = read_changed_rows(jobs, read_row, earlier)
        version = values.identifier(document.get("apiVersion"))
        if version not in ("", "1"):
            page.doubt = f"The answer is in API version {version}, and only version 1 is known."
        return page

    def diagnose(self, status: int, body: bytes, location: str) -> tuple[str, str]:
        if status == 404:
            return (
                "not_found",
                "Ashby does not know this board, or its posting API is switched off (HTTP 404).",
            )
        return super().diagnose(status, body, location)


def read_row(job: Json) -> Row:
    url = values.link(job.get("jobUrl"))
    id_in_url = ID_IN_URL.search(url)
    posting = Posting(
        title=text(job.get("title")),
        url=url or values.link(job.get("applyUrl")),
        department=text(job.get("department")) or text(job.get("team")),
        employment_type=text(job.get("employmentType")),
        # `isRemote` is left out: it is also true of hybrid jobs.
        workplace=text(job.get("workplaceType")),
        places=values.places(map(read_place, [job, *mappings(job.get("secondaryLocations"))])),
        pay=read_pay(job),
        posted_at=values.moment(job.get("publishedAt")),
        description=markup(job.get("descriptionHtml")),
    )
    posting_id = values.identifier(job.get("id")) or (id_in_url[1] if id_in_url else "")
    return Row.of(posting_id, posting, unlisted=job.get("isListed") is False)


def read_place(entry: Json) -> Place:
    address = mapping(entry.get("address"))
    address = mapping(address.get("postalAddress")) or address
    return Place(
        text(entry.get("location")),
        city=text(address.get("addressLocality")),
        region=text(address.get("addressRegion")),
        country=text(address.get("addressCountry")),
    )


def read_pay(job: Json) -> Pay | None:
    """The span of base pay over the tiers that share the first one's currency and interval."""
    if job.get("shouldDisplayCompensationOnJobPostings") is False:
        return None
    stated = (
        values.pay(part.get("minValue"), part.get("maxValue"), part.get("currencyCode"), part.get("interval"))
        for tier in mappings(mapping(job.get("compensation")).get("compensationTiers"))
        for part in mappings(tier.get("components"))
        if part.get("compensationType") == "Salary"
    )
    salaries = [salary for salary in stated if salary]
    if not salaries:
        return None
    first = salaries[0]
    alike = [pay for pay in salaries if (pay.currency, pay.period) == (first.currency, first.period)]
    low = min((pay.min for pay in alike if pay.min), default=None)
    high = max((pay.max for pay in alike if pay.max), default=None)
    return Pay(low, high, first.currency, first.period)
