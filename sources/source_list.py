"""Reading an operator's list of boards: a CSV with a `url` column, or one URL a line."""

import csv
import io
from itertools import islice
from pathlib import Path

from sources.errors import Refusal
from sources.registry import Entry

MAX_BYTES = 20 * 2**20
# A title or a few notes may stand above the header.
HEADER_WITHIN_ROWS = 30
DELIMITERS = ",;\t|"


def read_source_list(path: Path) -> list[Entry]:
    content = read_text(path)
    try:
        entries = read_table(content)
    except csv.Error as error:
        raise Refusal(f"{path} is not valid CSV: {error}.") from None
    if entries is None:
        entries = read_plain_list(content)
    if not entries:
        raise Refusal(f"{path} lists no URLs.")
    return entries


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise Refusal(f"{path} is larger than {MAX_BYTES // 2**20} MB. Split it.")
        content = data.decode("utf-8-sig")
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Refusal(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    if "\0" in content:
        raise Refusal(f'{path} holds NUL bytes, so it is not UTF-8 text. Save it as "CSV UTF-8".')
    return content


def read_table(content: str) -> list[Entry] | None:
    """The entries under the first row that has a `url` cell, or None if there is no such row."""
    for delimiter in DELIMITERS:
        rows = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True)
        for row in islice(rows, HEADER_WITHIN_ROWS):
            header = [cell.strip().casefold() for cell in row]
            if "url" in header:
                return [entry for row in rows if (entry := read_entry(header, row, rows.line_num))]
    return None


def read_entry(header: list[str], row: list[str], line: int) -> Entry | None:
    cells = [cell.strip() for cell in row]
    if not any(cells) or [cell.casefold() for cell in cells] == header:
        return None
    for name in ("url", "company"):
        if header.count(name) > 1:
            raise Refusal(f"The header has two '{name}' columns. Rename the one to leave out.")
    if any(cells[len(header) :]):
        raise Refusal(f"Line {line} has more cells than the header. Put quotes round a cell that holds a separator.")
    named = dict(zip(header, cells, strict=False))
    url, company = named.get("url", ""), named.get("company", "")
    if "\n" in url or "://" in company:
        raise Refusal(f"The row that ends on line {line} has an unclosed quote, or its cells are out of order.")
    return Entry(url, company)


def read_plain_list(content: str) -> list[Entry]:
    lines = [line.strip().strip('"') for line in content.splitlines()]
    urls = [line for line in lines if line and not line.startswith("#")]
    if urls and ("." not in urls[0] or any(mark in urls[0].partition("?")[0] for mark in DELIMITERS)):
        raise Refusal("No column is headed 'url'. Add that header, or give one URL a line.")
    return [Entry(url) for url in urls]
