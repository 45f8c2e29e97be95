"""An operator's list of boards: CSV, xlsx, a listings.json, a README or one URL a line coming in, and CSV going out."""

import csv
import re
from collections.abc import Iterable
from typing import IO

from sources.errors import Refusal
from sources.registry import Entry
from sources.source_list.delimited import has_a_header, read_delimited
from sources.source_list.listings import read_listings
from sources.source_list.readme import TABLE, read_readme
from sources.source_list.table import FORMULA, MAX_ROWS, Columns
from sources.source_list.workbook import read_workbook

__all__ = ["Columns", "read_source_list", "write_source_list"]

MAX_BYTES = 50 * 2**20
HEADER_WITHIN = 100_000  # Characters.
USUAL_COLUMNS = Columns()
ZIP_START = b"PK\x03\x04"
JSON_START = re.compile(r"\s*(?:\[\s*[{\]]|\{)")


def read_source_list(file: IO[bytes], columns: Columns = USUAL_COLUMNS) -> list[Entry]:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 2**20} MB. Split it.")
    entries = read_workbook(data, columns) if data.startswith(ZIP_START) else read_text(decode(data), columns)
    if not entries:
        raise Refusal("The file lists no URLs.")
    if len(entries) > MAX_ROWS:
        raise Refusal(f"The file has more than {MAX_ROWS:,} rows. Split it.")
    return entries


def read_text(content: str, columns: Columns) -> list[Entry]:
    if JSON_START.match(content):
        return read_listings(content, columns)
    # A CSV's descriptions may hold tables.
    if TABLE.search(content) and not has_a_header(content[:HEADER_WITHIN], columns):
        return read_readme(content, columns)
    return read_delimited(content, columns)


def decode(data: bytes) -> str:
    try:
        content = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal('The file is not UTF-8 text. Save it as "CSV UTF-8", or as xlsx.') from None
    if "\0" in content:
        raise Refusal('The file holds NUL bytes, so it is not UTF-8 text. Save it as "CSV UTF-8", or as xlsx.')
    return content


def write_source_list(file: IO[str], header: list[str], rows: Iterable[Iterable[str]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in rows)
