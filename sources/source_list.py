"""An operator's list of boards: CSV, xlsx, a listings.json or one URL a line coming in, and CSV going out."""

import csv
import io
import json
import re
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from sources.errors import Refusal
from sources.registry import Entry

MAX_BYTES = 50 * 2**20
MAX_ROWS = 200_000
# A title or a few notes may stand above the header.
HEADER_WITHIN_ROWS = 30
DELIMITERS = ",;\t|"
# A spreadsheet would run a cell that starts so.
FORMULA = re.compile(r"'*[=+\-@\t\r]")

Rows = Iterator[list[str]]


@dataclass(frozen=True)
class Columns:
    url: str = "url"
    company: str = ""  # Named only if it must be there. Otherwise `company` or `company_name` is used if present.


def read_source_list(file: IO[bytes], columns: Columns = Columns()) -> list[Entry]:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 2**20} MB. Split it.")
    entries = read_workbook(data, columns) if data.startswith(b"PK\x03\x04") else read_text(decode(data), columns)
    if not entries:
        raise Refusal("The file lists no URLs.")
    if len(entries) > MAX_ROWS:
        raise Refusal(f"The file has more than {MAX_ROWS:,} rows. Split it.")
    return entries


def decode(data: bytes) -> str:
    try:
        content = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal('The file is not UTF-8 text. Save it as "CSV UTF-8", or as xlsx.') from None
    if "\0" in content:
        raise Refusal('The file holds NUL bytes, so it is not UTF-8 text. Save it as "CSV UTF-8", or as xlsx.')
    return content


def read_text(content: str, columns: Columns) -> list[Entry]:
    if re.match(r"\s*(?:\[\s*[{\]]|\{)", content):
        return read_listings(content, columns)
    for delimiter in DELIMITERS:
        if (entries := read_table(rows_of(content, delimiter), columns)) is not None:
            # Only now is the delimiter known. Read leniently, a stray quote takes the next rows into its cell.
            deque(rows_of(content, delimiter, strict=True), maxlen=0)
            return entries
    lines = [line.strip().strip('"') for line in content.splitlines()]
    urls = [line for line in lines if line and not line.startswith("#")]
    if urls and ("." not in urls[0] or any(mark in urls[0].partition("?")[0] for mark in DELIMITERS)):
        raise no_header(columns)
    return [Entry(url) for url in urls]


def rows_of(content: str, delimiter: str, *, strict: bool = False) -> Rows:
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"The row that starts on line {line} has a stray or unclosed quote ({error}).") from None


def no_header(columns: Columns) -> Refusal:
    return Refusal(f"No column is headed {columns.url!r}. Add that header, or name the column with --url-column.")


def read_listings(content: str, columns: Columns) -> list[Entry]:
    try:
        listings = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The file is not valid JSON: {error}.") from None
    if not isinstance(listings, list) or not all(isinstance(listing, dict) for listing in listings):
        raise Refusal("A JSON file must be a list of objects that each have a `url`.")
    wanted = {columns.url.casefold(), columns.company.casefold(), "company", "company_name", "vendor"}
    header = list(dict.fromkeys(key for listing in listings for key in listing if key.casefold() in wanted))
    rows = ([str(listing.get(key) or "") for key in header] for listing in listings)
    entries = read_table(iter([header, *rows]), columns)
    if entries is None and listings:
        raise no_header(columns)
    return entries or []


def read_workbook(data: bytes, columns: Columns) -> list[Entry]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > 4 * MAX_BYTES:
                raise Refusal("The workbook is too large once unpacked. Save its sheet as CSV.")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        tables = {sheet.title: read_table(cells_of(sheet), columns) for sheet in book.worksheets}
    except Refusal:
        raise
    except Exception as error:  # openpyxl has no one error for a damaged file.
        raise Refusal(f"The file is not an xlsx workbook that can be read ({type(error).__name__}).") from None
    found = {title: entries for title, entries in tables.items() if entries is not None}
    if len(found) > 1:
        raise Refusal(
            f"The sheets {' and '.join(map(repr, found))} each have a URL column. Keep one, or save it as CSV."
        )
    if not found:
        raise no_header(columns)
    return next(iter(found.values()))


def cells_of(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # Some programs state them wrongly, which would cut rows off.
    return (["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True))


def read_table(rows: Rows, columns: Columns) -> list[Entry] | None:
    """The entries under the first row that names the URL column, or None if no row does."""
    for above, row in enumerate(islice(rows, HEADER_WITHIN_ROWS), 2):
        header = [cell.strip().casefold() for cell in row]
        if columns.url.casefold() in header:
            company = columns.company.casefold() or ("company" if "company" in header else "company_name")
            if columns.company and company not in header:
                raise Refusal(f"No column is headed {columns.company!r}.")
            names = (columns.url.casefold(), company, "vendor")
            if twice := [name for name in names if header.count(name) > 1]:
                raise Refusal(f"The header has two {twice[0]!r} columns. Rename the one to leave out.")
            entries = (read_entry(header, names, row, number) for number, row in enumerate(rows, above))
            return list(islice(filter(None, entries), MAX_ROWS + 1))
    return None


def read_entry(header: list[str], names: tuple[str, ...], row: list[str], number: int) -> Entry | None:
    cells = [cell.strip() for cell in row]
    if not any(cells) or [cell.casefold() for cell in cells] == header:
        return None
    if any(cells[len(header) :]):
        raise Refusal(f"Row {number} has more cells than the header. Put quotes round a cell that holds a separator.")
    named = dict(zip(header, cells, strict=False))
    url, company, vendor = (unguarded(named.get(name, "")) for name in names)
    if "\n" in url or ("://" in company and names[0] != names[1]):
        raise Refusal(f"Row {number} has an unclosed quote, or its cells are out of order.")
    return Entry(url, company, vendor.lower())


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def write_source_list(file: IO[str], header: list[str], rows: Iterable[Iterable[str]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in rows)
