"""Reading labelled tables and captured boards, and dividing them by employer."""

import csv
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from sources.adapters import ADAPTERS
from sources.adapters.types import Board, BrokenResponse, Posting
from sources.errors import Refusal

HALVES = ("tuning", "held-out")
# Their public captures are of APIs that Ladder does not use.
OTHER_ENDPOINTS = {"recruitee", "teamtailor", "workable"}

Row = dict[str, str]
Figures = dict[str, int | float | None]
Record = TypeVar("Record")


def half_of(employer: str) -> str:
    """Rules are tuned on one half of the employers, so that the other half says how they do on strangers."""
    return HALVES[zlib.crc32(employer.casefold().encode()) % 2]


def read_table(path: Path, columns: tuple[str, ...]) -> list[Row]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
            if missing := [name for name in columns if name not in (reader.fieldnames or ())]:
                raise Refusal(f"{path} has no column named {', '.join(missing)}.")
            return list(reader)
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise Refusal(f"{path} cannot be read as a UTF-8 table: {error}") from None


def read_records(path: Path, kind: type[Record]) -> list[Record]:
    """The objects of a file that has one on each line."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} cannot be read as UTF-8 text: {error}") from None
    records = []
    for number, line in enumerate(lines, 1):
        try:
            records += [msgspec.json.decode(line, type=kind)] if line.strip() else []
        except (msgspec.DecodeError, RecursionError) as error:
            raise Refusal(f"Line {number} of {path} cannot be read: {error}") from None
    return records


def share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def captured_postings(index: Path) -> list[tuple[str, Posting]]:
    """Each posting of the supported vendors with its board, once however many captures hold it."""
    postings = {}
    for capture in read_table(index, ("file", "vendor", "board token", "kind")):
        if capture["vendor"] in ADAPTERS.keys() - OTHER_ENDPOINTS and capture.get("postings") != "0":
            for posting in postings_in(index.parent / capture["file"], capture):
                postings[capture["board token"], posting.url or posting.title, bool(posting.description)] = posting
    return [(board, posting) for (board, _, _), posting in postings.items()]


def postings_in(path: Path, capture: Row) -> Iterator[Posting]:
    adapter = ADAPTERS[capture["vendor"]]
    # Only Workday's tokens have parts, and no figure depends on the addresses that are built from them.
    board = Board(adapter.vendor, "/".join([*capture["board token"].split("/"), "-", "-"][:3]))
    try:
        body = path.read_bytes()
        if capture["kind"] == "detail":
            yield adapter.read_detail(board, body)
        else:
            yield from (row.posting for row in adapter.read_page(board, body).rows if row.posting)
    except (OSError, BrokenResponse) as error:
        raise Refusal(f"{path} cannot be read: {error}") from None
