"""Rewriting tables and definition lists as lines of labels and values, which is how the rules read everything."""

import re

from sources.facts.words import Pattern

TABLE_EDGE = re.compile(r"(?i)</?table\b[^<>]*+>")
ROW_START = re.compile(r"(?i)<tr\b[^<>]*+>")
CELL_START = re.compile(r"(?i)<t[dh]\b[^<>]*+>")
END_OF_TERM = Pattern(r"(?i):?</dt>\s*+<dd\b[^<>]*+>")
TAG = Pattern(r"<[^<>]*+>")
DATA_CELL = Pattern(r"(?i)<td\b")
A_VALUE = Pattern(r"(?i)\d|^(?:yes|no)$")
LONGEST_HEADER = 60
LONGEST_CELL = 300  # A table with a longer cell lays out the page, and its cells are ordinary paragraphs.


def tables_as_lines(html: str) -> str:
    parts = TABLE_EDGE.split(END_OF_TERM.sub(": ", html))
    return "<br>".join(map(rows_as_lines, parts))


def rows_as_lines(markup: str) -> str:
    before, *written = ROW_START.split(markup)
    rows = [cells for row in written if (cells := cells_of(row))]
    if not rows or any(len(cell) > LONGEST_CELL for row in rows for cell in row):
        return markup
    if len(rows) > 1 and names_the_columns(rows[0], written[0]):
        lines = [under_headers(rows[0], row) for row in rows[1:]]
    else:
        lines = [beside_label(row) for row in rows]
    return before + "".join(f"<p>{line}</p>" for line in lines)


def cells_of(row: str) -> list[str]:
    return [" ".join(TAG.sub(" ", cell).split()).rstrip(":") for cell in CELL_START.split(row)[1:]]


def names_the_columns(cells: list[str], markup: str) -> bool:
    if len(cells) < 2 or any(len(cell) > LONGEST_HEADER or A_VALUE.search(cell) for cell in cells):
        return False
    return len(cells) > 2 or not DATA_CELL.search(markup)


def under_headers(headers: list[str], cells: list[str]) -> str:
    if len(cells) != len(headers):
        return beside_label(cells)
    return "; ".join(f"{header}: {cell}" for header, cell in zip(headers, cells, strict=True))


def beside_label(cells: list[str]) -> str:
    label, *values = cells
    return f"{label}: {'; '.join(values)}" if values else label
