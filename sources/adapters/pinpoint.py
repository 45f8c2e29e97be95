"""Pinpoint: one answer with every description, and without a count or a posting date."""

from sources.adapters import documents, values
from sources.adapters.base import Hosted
from sources.adapters.paging import OnePage
from sources.adapters.proof import read_rows
from sources.adapters.types import Board, Page, Posting, Row
from sources.adapters.values import Json, mapping
from sources.text import markup, text

TEXTS = ("description", "key_responsibilities", "skills_knowledge_expertise", "benefits")
PAY = ("minimum", "maximum", "currency", "frequency")


class Pinpoint(Hosted, OnePage):
    vendor = "pinpoint"
    version = 1
    rate = 1
    domains = ("pinpointhq.com",)
    postings_path = "en/postings/"
    empty_is_ambiguous = True

    def list_url(self, board: Board) -> str:
        return f"https://{board.host}/postings.json"

    def read_page(self, board: Board, body: bytes) -> Page:
        _, jobs = values.envelope(body, "data")
        return read_rows(jobs, read_row)


def read_row(job: Json) -> Row:
    opening = mapping(job.get("job"))
    where = mapping(job.get("location"))
    # A place's name is the employer's own label for it, such as "Head office".
    city = text(where.get("city"))
    place = values.place(city, where.get("province"), written="" if city else where.get("name"))
    pay = values.pay(*(job.get(f"compensation_{part}") for part in PAY))
    posting = Posting(
        title=text(job.get("title")),
        url=values.link(job.get("url")),
        requisition=values.identifier(opening.get("requisition_id")),
        department=text(mapping(opening.get("department")).get("name")),
        employment_type=text(job.get("employment_type_text") or job.get("employment_type")),
        workplace=text(job.get("workplace_type")),
        places=values.places([place]),
        pay=pay if job.get("compensation_visible") is True else None,
        deadline=values.day(job.get("deadline_at")),
        description=documents.sections((text(job.get(f"{name}_header")), markup(job.get(name))) for name in TEXTS),
    )
    return Row.of(values.identifier(job.get("id")), posting)
