"""An operator's list of boards: CSV, xlsx, a listings.json or one URL a line coming in, and CSV going out."""

import csv
import re
from collections.abc import Iterable
from typing import IO

from sources.errors import Refusal
from sources.registry import Entry
from sources.source_list.delimited import read_delimited
from sources.source_list.listings import read_listings
from sources.source_list.table import FORMULA, MAX_ROWS, Columns
from sources.source_list.workbook import read_workbook

__all__ = ["Columns", "read_source_list", "write_source_list"]

MAX_BYTES = 50 * 2**20
USUAL_COLUMNS = Columns()
ZIP_START = b"PK\x03\x04"
JSON_START = re.compile(r"\s*(?:\[\s*[{\]]|\{)")


def read_source_list(file: IO[bytes], columns: Columns = USUAL_COLUMNS) -> list[Entry]:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is larger than {MAX_BYTES // 2**20} MB. Split it.")
    if data.startswith(ZIP_START):
        entries = read_workbook(data, columns)
    else:
        content = decode(data)
        read = read_listings if JSON_START.match(content) else read_delimited
        entries = read(content, columns)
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


def write_source_list(file: IO[str], header: list[str], rows: Iterable[Iterable[str]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in rows)
