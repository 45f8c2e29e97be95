"""An xlsx workbook. One sheet is the list, and any board on another is reported, never dropped in silence."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from defusedxml.ElementTree import iterparse

from sources.errors import Refusal
from sources.plurals import counted
from sources.registry import Entry
from sources.source_list.table import (
    MAX_ROWS,
    Columns,
    Header,
    Links,
    Rows,
    address_of,
    board_within,
    find_header,
    names_a_board,
    read_entries,
)

MAX_UNPACKED = 200 * 2**20
LAST_ROW = 2**20  # Of any sheet.
MAX_CELLS = 20_000_000  # In one sheet, with the empty ones between the others.
LINK_FORMULA = re.compile(r'\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


class Cell(NamedTuple):
    row: int
    column: int
    content: str  # Its address, or else its words.


@dataclass(frozen=True)
class Sheet:
    title: str
    entries: list[Entry]
    is_hidden: bool
    url_heading: str = ""
    is_list: bool = True  # Otherwise its entries are the boards that were found anywhere on it.


def read_workbook(data: bytes, columns: Columns) -> list[Entry]:
    from openpyxl import load_workbook  # Slow to import.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise Refusal("The workbook is too large once unpacked. Save its sheet as CSV.")
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [read_sheet(sheet, links_of(sheet, archive), columns) for sheet in book.worksheets]
    except Refusal:
        raise
    except Exception as error:  # openpyxl has no one error for a damaged file.
        raise Refusal(f"The file is not an xlsx workbook that can be read ({type(error).__name__}).") from None
    chosen = choose(sheets, columns)
    entries = list(chosen.entries)
    for sheet in sheets:
        if sheet is not chosen:
            problem = f"It is on the sheet {sheet.title!r}, and only {chosen.title!r} was read."
            entries += [replace(entry, problem=problem) for entry in sheet.entries]
    return entries


def choose(sheets: list[Sheet], columns: Columns) -> Sheet:
    """A hidden sheet is read only if no other has any address."""
    visible = [sheet for sheet in sheets if sheet.entries and not sheet.is_hidden]
    lists = [sheet for sheet in visible or sheets if sheet.is_list]
    headed = [sheet for sheet in lists if sheet.url_heading]
    named = [sheet for sheet in headed if sheet.url_heading == columns.url_headings()[0]]
    found = named or headed or lists
    if not found:
        raise columns.not_found()
    if len(found) > 1:
        titles = " and ".join(repr(sheet.title) for sheet in found)
        raise Refusal(f"The sheets {titles} each have a URL column. Keep one, or save it as CSV.")
    return found[0]


def read_sheet(sheet: Any, links: Links, columns: Columns) -> Sheet:
    is_hidden = sheet.sheet_state != "visible"
    header, rows = find_header(rows_of(sheet), columns)
    if header is None:
        filled = list(islice(filled_cells(rows, links), 2 * MAX_ROWS))
        boards = [cell for cell in filled if names_a_board(cell.content)]
        header = header_of_bare_addresses(filled, boards)
        if header is None:
            mentioned = [(board_within(cell.content), cell.row) for cell in filled]
            entries = [Entry(address, origin=f"Row {row}") for address, row in mentioned if names_a_board(address)]
            return Sheet(sheet.title, entries, is_hidden, is_list=False)
        rows = rows_of(sheet)
    return Sheet(sheet.title, read_entries(header, rows, links), is_hidden, header.headings[header.url])


def header_of_bare_addresses(filled: list[Cell], boards: list[Cell]) -> Header | None:
    """They stand in one column. A few notes may be beside them, but more would be their companies."""
    if not boards:
        return None
    [(column, _)] = Counter(cell.column for cell in boards).most_common(1)
    beside = [cell for cell in filled if cell.column != column]
    if 2 * len(beside) > len(filled) - len(beside):
        return None
    header = Header(0, [""] * (column + 1), url=column, company=None, vendor=None)
    if beside:
        unused = f"That leaves out {counted(len(beside), 'cell')}, from row {beside[0].row} on."
        return replace(header, why_unnamed=f"The sheet has no header, so only column {column + 1} was read. {unused}")
    return header


def filled_cells(rows: Rows, links: Links) -> Iterator[Cell]:
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if found := address_of(cell.strip(), links.get((number, column), "")):
                yield Cell(number, column, found)


def rows_of(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # Some programs state them wrongly, which would cut rows off.
    cells = 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(row)
        if cells > MAX_CELLS or number > LAST_ROW:
            raise Refusal(f"The sheet {sheet.title!r} spans more than {MAX_CELLS:,} cells. Save its table as CSV.")
        yield ["" if cell is None else str(cell) for cell in row]


def links_of(sheet: Any, archive: zipfile.ZipFile) -> Links:
    """openpyxl gives links only when it holds every cell in memory, so they are read from the sheet's XML."""
    from openpyxl.packaging.relationship import get_dependents
    from openpyxl.utils.cell import coordinate_to_tuple

    path = PurePosixPath(sheet._worksheet_path)
    content = archive.read(str(path))
    if b"hyperlink" not in content.lower():
        return {}
    targets = {}
    if (relations := f"{path.parent}/_rels/{path.name}.rels") in archive.namelist():
        targets = {relation.Id: relation.Target for relation in get_dependents(archive, relations)}
    by_cell = {}
    for _, element in iterparse(io.BytesIO(content)):
        tag = element.tag.rpartition("}")[2]
        if tag == "hyperlink" and element.get(LINK_ID) in targets:
            by_cell[element.attrib["ref"].partition(":")[0]] = targets[element.get(LINK_ID)]
        elif tag == "c" and (formula := LINK_FORMULA.match(element.findtext("{*}f") or "")):
            by_cell[element.attrib["r"]] = formula[1]
        elif tag == "row":
            element.clear()
    positions = map(coordinate_to_tuple, by_cell)
    return {(row, column - 1): link for (row, column), link in zip(positions, by_cell.values(), strict=True)}
