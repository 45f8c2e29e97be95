"""Amazon: one board, larger than its search will serve, so it is read in slices that its facets count."""

from collections.abc import Generator
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from msgspec.structs import replace

from sources.adapters import documents, values
from sources.adapters.addresses import Address
from sources.adapters.base import Adapter, titled
from sources.adapters.paging import read_counted, walk_counted
from sources.adapters.proof import Tally, read_rows
from sources.adapters.types import Board, BoardList, BrokenResponse, Facet, Page, Place, Posting, Request, Row, Walk
from sources.adapters.values import Json, mapping, mappings
from sources.text import markup, text

SITE = "https://www.amazon.jobs"
PAGE_SIZE = 100
CAP = 10_000  # Both `hits` and the rows stop here.
FACETS = ("business_category", "normalized_country_code")  # In the order in which the board is split.
TEXTS = {
    "": "description",
    "Basic qualifications": "basic_qualifications",
    "Preferred qualifications": "preferred_qualifications",
}
Filters = tuple[tuple[str, str], ...]


class Amazon(Adapter):
    vendor = "amazon"
    version = 1
    rate = 1
    empty_is_ambiguous = True

    def recognise(self, address: Address) -> Board | None:
        return Board(self.vendor, "amazon") if address.is_on("amazon.jobs") else None

    def careers_url(self, board: Board) -> str:
        return f"{SITE}/en/search"

    def public_url(self, board: Board) -> str:
        return f"{SITE}/en/jobs/"

    def walk(self, board: Board) -> Walk:
        first = yield list_request((), 0)
        if (first.total or 0) < CAP:
            return (yield from walk_counted(board, lambda offset, _: list_request((), offset), first=first))
        tally = Tally()
        yield from read_slice((), first, tally)
        return proven_by_facets(tally.board_list(board), first)

    def read_page(self, board: Board, body: bytes) -> Page:
        document, jobs = values.envelope(body, "jobs")
        page = read_rows(jobs, lambda job: Row.of(values.identifier(job.get("id_icims")), read_posting(job)))
        page.total = values.total(document.get("hits"), "hits")
        page.facets = tuple(read_facet(name, mapping(document.get("facets"))) for name in FACETS)
        return page

    def detail_request(self, board: Board, posting_id: str, ref: str) -> Request:
        return Request(f"{SITE}/en/search.json?base_query={quote(posting_id, safe='')}")

    def read_detail(self, board: Board, body: bytes) -> Posting:
        """A search for an id also finds the postings that mention it. The answer repeats what was asked."""
        document, jobs = values.envelope(body, "jobs")
        asked = mapping(inner_json(document.get("job_posting_search_request")).get("jobPostingSearchRequest"))
        found = (job for job in mappings(jobs) if values.identifier(job.get("id_icims")) == asked.get("query"))
        return titled(read_posting(next(found, {})))

    def is_gone(self, status: int, body: bytes) -> bool:
        document = values.error_document(body) if status == 200 else {}
        return document.get("hits") == 0 and document.get("jobs") == [] and not document.get("error")


def list_request(filters: Filters, offset: int) -> Request:
    facets = [] if offset else [("facets[]", name) for name in FACETS]
    query = [("base_query", ""), ("offset", offset), ("result_limit", PAGE_SIZE), *filters, *facets]
    return Request(f"{SITE}/en/search.json?{urlencode(query)}")


def read_slice(filters: Filters, first: Page, tally: Tally) -> Generator[Request, Page, None]:
    """Read the postings that match, splitting them by the next facet if they are too many."""
    if (first.total or 0) < CAP or len(filters) == len(FACETS):
        pages, _ = yield from read_counted(lambda offset, _: list_request(filters, offset), CAP, (), set(), first)
        tally.add(pages, [page.total or 0 for page in pages])
        return
    facet = first.facets[len(filters)]
    if not facet.counts:
        raise BrokenResponse("malformed", f"The board is too large for one search, and has no '{facet.name}' facet.")
    for value in facet.counts:
        narrower = (*filters, (f"{facet.name}[]", value))
        yield from read_slice(narrower, (yield list_request(narrower, 0)), tally)


def proven_by_facets(board_list: BoardList, first: Page) -> BoardList:
    """Facet counts are not capped, so each facet adds up to the board's true size."""
    sizes = {facet.size for facet in first.facets}
    read = len(board_list.rows)
    if sizes == {read} and read >= CAP:
        return board_list
    doubt = f"The facets count {max(*sizes, CAP)} postings, and {read} were read."
    return replace(board_list, doubt=doubt, odd_rows=())


def read_facet(name: str, facets: Json) -> Facet:
    entries = mappings(facets.get(f"{name}_facet"))
    return Facet(name, {text(value): values.count(size) or 0 for entry in entries for value, size in entry.items()})


def read_posting(job: Json) -> Posting:
    # `updated_time` is left out: it reads "3 days".
    path = text(job.get("job_path"))
    places = values.places(read_place(inner_json(one)) for one in values.sequence(job.get("locations")))
    return Posting(
        title=text(job.get("title")),
        url=SITE + path if path.startswith("/") else "",
        department=text(job.get("job_category")),
        employment_type=text(job.get("job_schedule_type")),
        seniority="internship" if job.get("is_intern") is True else "",
        places=places or values.places([Place(text(job.get("normalized_location")))]),
        posted_at=read_date(text(job.get("posted_date"))),
        description=documents.sections((heading, markup(job.get(field))) for heading, field in TEXTS.items()),
    )


def read_place(where: Json) -> Place:
    parts = (where.get(f"normalized{part}Name") for part in ("City", "State", "Country"))
    city, region, country = parts
    return values.place(city or where.get("city"), region, country, where.get("countryIso2a"))


def inner_json(value: object) -> Json:
    """An object that is written inside a string."""
    return values.error_document(markup(value).encode())


def read_date(written: str) -> datetime | None:
    with suppress(ValueError):
        return values.moment(datetime.strptime(written, "%B %d, %Y").replace(tzinfo=UTC).isoformat())
    return None
