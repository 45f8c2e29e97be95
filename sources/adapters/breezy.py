"""Breezy: a bare array."""

from sources.adapters import documents, values
from sources.adapters.base import Hosted
from sources.adapters.paging import OnePage
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Place, Posting, Row
from sources.adapters.values import Json, mapping, mappings
from sources.text import markup, text


class Breezy(Hosted, OnePage):
    vendor = "breezy"
    version = 1
    rate = 1
    shared_rate = 10
    throttle_statuses = (403, 429)
    domains = ("breezy.hr",)
    postings_path = "p/"

    def limit_group(self, host: str) -> str:
        return "Breezy"  # One edge serves every employer.

    def list_url(self, board: Board) -> str:
        return f"https://{board.host}/json?verbose=true"

    def read_page(self, board: Board, body: bytes) -> Page:
        return read_rows(values.array(body), read_row)


def read_row(job: Json) -> Row:
    locations = mappings(job.get("locations")) or [mapping(job.get("location"))]
    posting = Posting(
        title=text(job.get("name")),
        url=values.link(job.get("url")),
        employer=text(mapping(job.get("company")).get("name")),
        department=text(job.get("department")),
        employment_type=text(mapping(job.get("type")).get("name")),
        workplace="remote" if all(one.get("is_remote") is True for one in locations) else "",
        places=values.places(map(read_place, locations)),
        posted_at=values.moment(job.get("published_date")),
        description=documents.with_pay(markup(job.get("description")), text(job.get("salary"))),
    )
    return Row.of(values.identifier(job.get("id")), posting)


def read_place(one: Json) -> Place:
    state = mapping(one.get("state"))
    country = mapping(one.get("country"))
    return values.place(
        one.get("city"), state.get("name"), country.get("name"), country.get("id"), written=one.get("name")
    )
