"""A file of jobs: the same kinds of file as a list of boards, with a company and a title on each row."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import IO

from msgspec import structs

from sources.adapters.listed import JobDetails, address_key
from sources.company_names import employer_name
from sources.errors import Refusal
from sources.facts.addresses import letters_of
from sources.registry import Entry
from sources.source_list import read_source_list
from sources.source_list.job_values import read_details
from sources.source_list.table import Columns, DetailedEntry, heading
from sources.text import text

MAX_OPEN_ROWS = 20_000
# For each field, the first of these that a file has is used.
HEADINGS = {
    "title": ("title", "job title", "role", "position", "job", "role title", "position title"),
    "locations": ("locations", "location", "location(s)", "place", "city"),
    "description": ("description", "job description"),
    "level": ("level",),
    "department": ("department", "team"),
    "employment_type": ("employment type", "job type"),
    "work_mode": ("work mode", "work model", "workplace"),
    "terms": ("terms", "term", "season"),
    "pay": ("pay", "salary", "compensation"),
    "sponsorship": ("sponsorship", "visa sponsorship"),
    "posted_at": ("posted at", "date posted", "posted", "posted on", "posting date"),
    "deadline": ("deadline", "application deadline", "apply by", "closing date", "closes"),
    "until": ("until", "list until", "expires", "expires at", "expiry date", "ends", "ends on", "end date"),
}
NO = ("false", "no", "0", "n")
# The values by which each of these columns says that a job has closed.
CLOSED = {
    "active": NO,
    "is visible": NO,
    "closed": ("true", "yes", "1", "y", "x"),
    "status": ("closed", "filled", "expired", "inactive"),
}
START_DATE = "start date"
KEPT = frozenset({*(name for names in HEADINGS.values() for name in names), *CLOSED, START_DATE})


@dataclass(frozen=True)
class JobRow:
    origin: str
    url: str
    details: JobDetails | None = None
    is_closed: bool = False
    problem: str = ""
    closes: tuple[str, str] | None = None  # The company and title of a closed row that has lost its address.

    @property
    def label(self) -> str:
        return self.details.title if self.details else self.problem


def read_job_list(file: IO[bytes], columns: Columns, title_column: str = "") -> list[JobRow]:
    headings = HEADINGS | {"title": (heading(title_column),)} if title_column else HEADINGS
    try:
        entries = read_source_list(file, replace(columns, kept=KEPT.union(headings["title"])))
    except Refusal as refusal:
        raise Refusal(str(refusal), command=refusal.command.replace("import_sources", "import_jobs")) from None
    detailed = [entry for entry in entries if isinstance(entry, DetailedEntry)]
    if not any(name in entry.cells for entry in detailed for name in headings["title"]):
        raise Refusal(
            f"No column is headed {title_column or 'title'!r}. Add that header, or say which column has the titles.",
            command="import_jobs FILE --title-column NAME",
        )
    if not any(entry.company for entry in detailed):
        raise Refusal(
            "No row names a company. Add a column headed 'company', or say which column has them.",
            command="import_jobs FILE --company-column NAME",
        )
    rows = without_repeats([read_row(entry, headings) for entry in entries])
    if sum(not row.is_closed for row in rows) > MAX_OPEN_ROWS:
        raise Refusal(f"The list has more than {MAX_OPEN_ROWS:,} open jobs. Split it.")
    return rows


def read_row(entry: Entry, headings: Mapping[str, tuple[str, ...]]) -> JobRow:
    if not isinstance(entry, DetailedEntry):
        return JobRow(entry.origin, entry.url, problem=entry.problem)
    cells = dict(entry.cells)
    if START_DATE in cells:  # Then both are dates of the work, and not of the advertisement.
        cells.pop("end date", None)
    written = {field: next((cells[name] for name in names if name in cells), "") for field, names in headings.items()}
    is_closed = any(cells.get(name, "").casefold() in words for name, words in CLOSED.items())
    if is_closed and "." not in entry.url:
        closes = name_key(employer_name(entry.company), text(written["title"]))
        return JobRow(entry.origin, "", is_closed=True, closes=closes)
    if entry.problem:
        return JobRow(entry.origin, entry.url, problem=entry.problem)
    try:
        details = read_details(written | {"company": entry.company, "url": entry.url})
    except Refusal as refusal:
        return JobRow(entry.origin, entry.url, is_closed=is_closed, problem=str(refusal))
    return JobRow(entry.origin, details.url, details, is_closed)


def job_key(details: JobDetails) -> tuple[str, str, str]:
    """Equal for two rows about one job."""
    return letters_of(details.company), address_key(details.url), details.title.casefold()


def name_key(company: str, title: str) -> tuple[str, str]:
    return letters_of(company), title.casefold()


def without_repeats(rows: list[JobRow]) -> list[JobRow]:
    """A job that has a row for each of its places is one job, and is open if any of those rows is."""
    distinct: dict[object, JobRow] = {}
    for number, row in enumerate(rows):
        key = job_key(row.details) if row.details else number
        first = distinct.setdefault(key, row)
        if first is row or row.is_closed or not (first.details and row.details):
            continue
        places = tuple(dict.fromkeys(first.details.locations + row.details.locations))
        distinct[key] = (
            row if first.is_closed else replace(first, details=structs.replace(first.details, locations=places))
        )
    return list(distinct.values())
