"""Jibe, the career sites of iCIMS: numbered pages with a count and every description. The host is the board."""

import re
from urllib.parse import quote

from sources.adapters import documents, values
from sources.adapters.addresses import Address, is_locale
from sources.adapters.base import Hosted
from sources.adapters.paging import walk_counted
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping, mappings
from sources.text import markup, text

PAGE_SIZE = 100
POSTING_PATH = re.compile(r"(?:[\w-]+/)?jobs/\d[\w-]*(?:/job)?")
USUAL_SECTION = "careers-home"
MORE_TEXTS = {"Responsibilities": "responsibilities", "Qualifications": "qualifications"}


class Jibe(Hosted):
    vendor = "jibe"
    version = 1
    rate = 1
    domains = ("jibeapply.com",)
    home = "jobs"
    postings_path = "jobs/"
    empty_is_ambiguous = True

    def guess(self, address: Address) -> Board | None:
        has_mark = "icims" in address.query or is_locale(address.query.get("lang", "")) or address.path[-1:] == ("job",)
        is_posting = has_mark and address.match(POSTING_PATH)
        return self.at(address) if is_posting or address.path[:2] == (USUAL_SECTION, "jobs") else None

    def walk(self, board: Board) -> Walk:
        # With `internal=true` it would add the postings that are for staff only.
        url = f"https://{board.host}/api/jobs?page={{}}&limit={PAGE_SIZE}&internal=false"
        return walk_counted(board, lambda _, number: Request(url.format(number + 1)))

    def read_page(self, board: Board, body: bytes) -> Page:
        document, jobs = values.envelope(body, "jobs")
        page = read_rows(jobs, lambda entry: read_row(board, mapping(entry.get("data"))))
        page.total = values.total(document.get("totalCount"), "totalCount")
        return page


def read_row(board: Board, job: Json) -> Row:
    # `tags1` and the like are left out: they differ by employer, and can hold a recruiter's name.
    key = values.identifier(job.get("slug"))
    contract = text(job.get("employment_type"))
    canonical_url = values.link(mapping(job.get("meta_data")).get("canonical_url"))
    posting = Posting(
        title=text(job.get("title")),
        url=canonical_url or f"https://{board.host}/jobs/{quote(key, safe='')}",
        employer=text(job.get("hiring_organization")),
        requisition=values.identifier(job.get("req_id")),
        department=text(next(iter(mappings(job.get("categories"))), {}).get("name")),
        employment_type="" if contract == "INTERN" else contract,  # Some employers set that on senior roles.
        places=values.places(map(read_place, [job, *mappings(job.get("additional_locations"))])),
        pay=values.pay(*(job.get(f"salary_{part}") for part in ("min_value", "max_value", "currency", "frequency"))),
        posted_at=values.moment(job.get("posted_date")),
        description=read_description(job),
    )
    return Row.of(key, posting, unlisted=job.get("internal") is True)


def read_place(where: Json) -> Place:
    place = values.place(where.get("city"), where.get("state"), where.get("country"), where.get("country_code"))
    return place if place.text else Place(text(where.get("full_location")))


def read_description(job: Json) -> str:
    """The description may already hold the other texts."""
    description = markup(job.get("description"))
    others = ((heading, markup(job.get(field))) for heading, field in MORE_TEXTS.items())
    return description + documents.sections((heading, part) for heading, part in others if part not in description)
