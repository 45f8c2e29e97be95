"""A CSV, or one URL a line."""

import csv
import io
from itertools import islice

from sources.errors import Refusal
from sources.registry import Entry
from sources.source_list.table import MAX_ROWS, PADDING, Columns, Header, Rows, find_header, read_entries

DELIMITERS = ",;\t|"


def read_delimited(content: str, columns: Columns) -> list[Entry]:
    for delimiter in DELIMITERS:
        header, _ = find_header(rows_of(content, delimiter), columns)
        if header:
            # Only now is the delimiter known. Read leniently, a stray quote takes the next rows into its cell.
            rows = no_wider_than(header, rows_of(content, delimiter, strict=True))
            return read_entries(header, rows, links={})
    return read_lines(content, columns)


def has_a_header(content: str, columns: Columns) -> bool:
    """As a spreadsheet would save one. Pipes are left out, because a Markdown table has them too."""
    return any(find_header(rows_of(content, mark), columns)[0] for mark in DELIMITERS.replace("|", ""))


def rows_of(content: str, delimiter: str, *, strict: bool = False) -> Rows:
    reader = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"The row that starts on line {line} has a stray or unclosed quote ({error}).") from None


def no_wider_than(header: Header, rows: Rows) -> Rows:
    for number, row in enumerate(rows, 1):
        if number > header.row_number and any(cell.strip() for cell in row[len(header.headings) :]):
            raise Refusal(
                f"Row {number} has more cells than the header. Put quotes round a cell that holds a separator."
            )
        yield row


def read_lines(content: str, columns: Columns) -> list[Entry]:
    lines = (line.strip(PADDING).strip('"') for line in io.StringIO(content, newline=None))
    listed = ((number, line) for number, line in enumerate(lines, 1) if line and not line.startswith("#"))
    entries = [Entry(url, origin=f"Line {number}") for number, url in islice(listed, MAX_ROWS + 1)]
    if entries and ("." not in entries[0].url or any(mark in entries[0].url.partition("?")[0] for mark in DELIMITERS)):
        raise columns.not_found()
    return entries
