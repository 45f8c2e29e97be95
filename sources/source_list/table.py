"""Finding the header among rows of cells, and reading the entries under it, whatever file they came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice

from sources.adapters import recognise
from sources.errors import Refusal
from sources.registry import Entry

MAX_ROWS = 200_000
# A title or a few notes may stand above the header.
HEADER_WITHIN_ROWS = 30
# The first of each that a header holds is used.
URL_HEADINGS = ("url", "careers url", "board url", "job url", "link", "careers link", "job link", "urls", "links")
COMPANY_HEADINGS = ("company", "company name", "employer", "employer name", "organisation", "organization")
VENDOR_HEADING = "vendor"
# A spreadsheet would run a cell that starts so.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
# Copying from a web page leaves these round a value.
PADDING = " \t\r\n\xa0\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"

Rows = Iterator[list[str]]
Links = Mapping[tuple[int, int], str]  # The addresses behind cells, by row from 1 and column from 0.


@dataclass(frozen=True)
class Columns:
    """The headings that the operator named. Without them, the usual ones are looked for."""

    url: str = "url"
    company: str = ""

    def url_headings(self) -> tuple[str, ...]:
        return URL_HEADINGS if heading(self.url) == "url" else (heading(self.url),)

    def company_headings(self) -> tuple[str, ...]:
        return (heading(self.company),) if self.company else COMPANY_HEADINGS

    def not_found(self) -> Refusal:
        return Refusal(
            f"No column is headed {self.url!r}. Add that header, or say which column has the addresses.",
            command="import_sources FILE --url-column NAME",
        )


@dataclass(frozen=True)
class Header:
    row_number: int
    headings: list[str]
    url: int
    company: int | None
    vendor: int | None


def heading(cell: str) -> str:
    """The same for "Company Name", "company_name" and "Company name:"."""
    return " ".join(cell.casefold().replace("_", " ").replace("-", " ").strip(PADDING + ":*").split())


def find_header(rows: Rows, columns: Columns) -> tuple[Header | None, Rows]:
    """The row that names the URL column, if one does, and all the rows again."""
    top = list(islice(rows, HEADER_WITHIN_ROWS))
    headings = [list(map(heading, row)) for row in top]
    for name in columns.url_headings():
        for number, row in enumerate(headings, 1):
            if name in row:
                return read_header(number, row, name, columns), chain(top, rows)
    return None, chain(top, rows)


def read_header(row_number: int, headings: list[str], url: str, columns: Columns) -> Header:
    company = next((name for name in columns.company_headings() if name in headings), None)
    if columns.company and not company:
        raise Refusal(f"No column is headed {columns.company!r}.")
    for name in (url, company, VENDOR_HEADING):
        if name and headings.count(name) > 1:
            raise Refusal(f"The header has two {name!r} columns. Rename the one to leave out.")
    return Header(
        row_number,
        headings,
        url=headings.index(url),
        company=headings.index(company) if company else None,
        vendor=headings.index(VENDOR_HEADING) if VENDOR_HEADING in headings else None,
    )


def read_entries(header: Header, rows: Rows, links: Links) -> list[Entry]:
    """It stops one past the limit on rows."""
    below = islice(enumerate(rows, 1), header.row_number, None)
    entries = (read_entry(header, row, number, links.get((number, header.url), "")) for number, row in below)
    return list(islice(filter(None, entries), MAX_ROWS + 1))


def read_entry(header: Header, row: list[str], number: int, link: str) -> Entry | None:
    """None for a row that is empty, holds only a note, or repeats the header."""
    label = value_at(row, header.url)
    company = value_at(row, header.company)
    url = address_of(label, link)
    if not (url or company) or (not link and heading(label) == header.headings[header.url]):
        return None
    if "\n" in url:
        raise Refusal(f"Row {number} has several lines in its URL cell, or an unclosed quote.")
    if "://" in company and header.company != header.url:
        raise Refusal(f"Row {number} has an unclosed quote, or its cells are out of order.")
    return Entry(url, company, value_at(row, header.vendor).lower())


def value_at(row: list[str], column: int | None) -> str:
    cell = row[column].strip(PADDING) if column is not None and column < len(row) else ""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def address_of(label: str, link: str) -> str:
    """A cell that shows a board's address means that one. Typing over a cell leaves its old link behind."""
    return link if link and not names_a_board(label) else label


def names_a_board(cell: str) -> bool:
    try:
        recognise(cell)
    except ValueError:
        return False
    return True
