"""Finding the header among rows of cells, and reading the entries under it, whatever file they came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, chain, islice

from sources.adapters import recognise
from sources.company_names import NAMES_SHOWN
from sources.errors import Refusal
from sources.registry import Entry, Identity, identity_of
from sources.text import text

MAX_ROWS = 200_000
# A title or a few notes may stand above the header.
HEADER_WITHIN_ROWS = 30
LONGEST_LABEL = 60
WORDS_SEARCHED = 10
# The first of each that a header holds is used.
URL_HEADINGS = (
    *("url", "careers url", "board url", "job url", "link", "careers link", "job link", "urls", "links"),
    *("apply url", "application url", "apply link", "application link", "application/link"),
)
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
    kept: frozenset[str] = frozenset()  # The headings of the further cells that each entry is to have.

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
    other_tables: frozenset[int] = frozenset()  # Their URL columns.
    why_unnamed: str = ""
    kept: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class DetailedEntry(Entry):
    cells: Mapping[str, str] = field(default_factory=dict)  # By heading.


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
    for name in (url, company, VENDOR_HEADING, *columns.kept):
        if name and headings.count(name) > 1:
            raise Refusal(f"The header has two {name!r} columns. Rename the one to leave out.")
    return Header(
        row_number,
        headings,
        url=headings.index(url),
        company=headings.index(company) if company else None,
        vendor=headings.index(VENDOR_HEADING) if VENDOR_HEADING in headings else None,
        kept={name: column for column, name in enumerate(headings) if name in columns.kept},
        other_tables=other_tables(headings, headings.index(url)),
        why_unnamed=""
        if company
        else why_unnamed([name for name in headings if name not in ("", url, VENDOR_HEADING)]),
    )


def other_tables(headings: list[str], url: int) -> frozenset[int]:
    """A column without a heading stands between two tables."""
    tables = list(accumulate(int(not name) for name in headings))
    found = (column for column, name in enumerate(headings) if name in URL_HEADINGS)
    return frozenset(column for column in found if tables[column] != tables[url])


def why_unnamed(unused: list[str]) -> str:
    if not unused:
        return ""
    listed = ", ".join(repr(text(name)[:LONGEST_LABEL]) for name in unused[:NAMES_SHOWN])
    return f"No column is headed 'company', so every name is guessed from its address. Not used: {listed}."


def read_entries(header: Header, rows: Rows, links: Links) -> list[Entry]:
    """The table's rows, and then what stands round it and is only reported. It stops once past the limit on rows."""
    entries = []
    strays: dict[object, Entry] = {}
    for number, row in enumerate(rows, 1):
        link = links.get((number, header.url), "")
        if number > header.row_number and (entry := read_entry(header, row, number, link)):
            entries.append(entry)
        for stray in strays_in(header, row, number, links):
            strays.setdefault(board_in(stray.url) or stray.url, stray)
        if max(len(entries), len(strays)) > MAX_ROWS:
            break
    if strays:
        for entry in entries:
            strays.pop(board_in(entry.url) or entry.url, None)
    return [*entries, *strays.values()]


def read_entry(header: Header, row: list[str], number: int, link: str) -> Entry | None:
    """None for a row that is empty, holds only a note, or repeats the header."""
    label = value_at(row, header.url)
    company = value_at(row, header.company)
    url = address_of(label, link)
    cells = {name: value_at(row, column) for name, column in header.kept.items()}
    if not (url or company or any(cells.values())) or (not link and heading(label) == header.headings[header.url]):
        return None
    problem = ""
    if "\n" in url or holds_several_addresses(label):
        url, problem = label, "Its URL cell holds several addresses or lines. Give each address a row of its own."
    elif "://" in company and header.company != header.url:
        problem = "Its company cell holds an address, where a name belongs."
    elif not url:
        problem = "Its URL cell is empty, or holds a formula whose address cannot be read."
    shown = text(company or (label if label != url else ""))[:LONGEST_LABEL]
    origin = f"Row {number} ({shown})" if shown else f"Row {number}"
    if header.kept:
        return DetailedEntry(url, company, problem=problem, origin=origin, cells=cells)
    return Entry(url, company, value_at(row, header.vendor).lower(), problem, origin, header.why_unnamed)


def holds_several_addresses(cell: str) -> bool:
    words = cell.split(maxsplit=WORDS_SEARCHED)
    return len(words) > 1 and sum("://" in word or names_a_board(word) for word in words) > 1


def strays_in(header: Header, row: list[str], number: int, links: Links) -> Iterator[Entry]:
    """The boards outside the URL column, and every address in a second table."""
    is_below = number > header.row_number
    for column, cell in enumerate(row):
        link = links.get((number, column), "")
        if not (link or "." in cell) or (is_below and column in (header.url, *header.kept.values())):
            continue
        address = board_within(address_of(cell.strip(PADDING), link))
        if (is_below and column in header.other_tables) or names_a_board(address):
            problem = f"It is in column {column + 1}, outside the list that was read from column {header.url + 1}."
            yield Entry(address, problem=problem, origin=f"Row {number}")


def value_at(row: list[str], column: int | None) -> str:
    cell = row[column].strip(PADDING) if column is not None and column < len(row) else ""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def address_of(label: str, link: str) -> str:
    """A cell that shows a board's address means that one. Typing over a cell leaves its old link behind."""
    return link if link and not names_a_board(label) else label


def board_within(note: str) -> str:
    """The first word of a note that names a board, else the whole note."""
    if " " not in note or names_a_board(note):
        return note
    words = (word.strip("()<>[].,;:!?") for word in note.split())
    return next(filter(names_a_board, words), note)


def names_a_board(cell: str) -> bool:
    return board_in(cell) is not None


def board_in(cell: str) -> Identity | None:
    try:
        return identity_of(recognise(cell))
    except ValueError:
        return None
