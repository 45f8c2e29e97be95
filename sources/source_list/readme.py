"""The tables of a README, in Markdown or in HTML. Every table that links to postings is a part of the list."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborNode

from sources.adapters.documents import parse_html
from sources.errors import Refusal
from sources.html_limits import Limits, TooComplex, bounded
from sources.registry import Entry
from sources.source_list.table import Columns, Header, heading, names_a_board, read_entry, read_header

LIMITS = Limits(characters=5_000_000, text=5_000_000, tags=500_000, copies=500_000)
# The line under a Markdown table's header, or the start of an HTML table.
TABLE = re.compile(r"[\r\n](?=[^|\r\n]*+\|)(?=[^-\r\n]*+-)[ \t|:-]++(?:[\r\n]|$)|<table[\s>]", re.IGNORECASE)
LINE_BREAK = re.compile(r"</?br\s*/?>", re.IGNORECASE)
SAME_COMPANY = ("↳", "⤷", "└", '"', "〃")
CLOSED = "🔒"
SPONSORSHIP_MARKS = {"🇺🇸": "U.S. citizenship is required.", "🛂": "This role does not offer visa sponsorship."}
PICTOGRAPHS = re.compile("[\U0001f1e6-\U0001faff\u231b\u2600-\u27bf\u2b50\ufe0f]")
# In a spreadsheet these may as well be a status, or the label of a link.
LINK_HEADINGS = ("apply", "application", "posting")
COLUMNS_ADDED = ["closed", "sponsorship"]


@dataclass(frozen=True)
class Cell:
    words: str
    link: str
    is_struck_out: bool


def read_readme(content: str, columns: Columns) -> list[Entry]:
    entries: list[Entry] = []
    has_a_list = False
    tables = list(tables_in(content))
    if not tables:
        raise Refusal("The file has no whole table. In Markdown, a header needs as many cells as the line under it.")
    for number, table in enumerate(tables, 1):
        if table and (header := header_of(table, columns)):
            has_a_list = True
            rows = read_table(header, table)
            entries += [replace(entry, origin=f"Table {number}, r{entry.origin[1:]}") for entry in rows]
    if not has_a_list:
        raise columns.not_found()
    return entries


def tables_in(content: str) -> Iterator[list[list[Cell]]]:
    from markdown_it import MarkdownIt  # Slow to import.

    if len(content) > LIMITS.characters:
        raise Refusal(f"The README has more than {LIMITS.characters:,} characters. Use its list as JSON or CSV.")
    is_page = content.lstrip().lower().startswith(("<!doctype", "<html"))  # Markdown would take its indents for code.
    markup = content if is_page else MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(content)
    try:
        document = parse_html(bounded(LINE_BREAK.sub("\u2028", markup), LIMITS))
    except TooComplex as error:
        raise Refusal(f"The README cannot be read: it {error}.") from None
    document.strip_tags(["summary"])  # It only counts the places that are folded away under it.
    for table in document.css("table"):
        rows = (row for part in table.iter() for row in part.iter() if row.tag == "tr")
        yield [[read_cell(cell) for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]


def read_cell(cell: LexborNode) -> Cell:
    if cell.css_first("table"):  # It is only layout, and the table inside is read by itself.
        return Cell("", "", is_struck_out=False)
    addresses = (link.attributes.get("href") or "" for link in cell.css("a"))
    links = [address.strip() for address in addresses if "://" in address]
    # A list may put its own page beside the employer's.
    link = next(filter(names_a_board, links), links[0]) if len(links) > 1 else "".join(links)
    lines = (" ".join(line.split()) for line in cell.text().split("\u2028"))
    words = "\n".join(filter(None, lines))
    struck = cell.css_first("s, del, strike")
    return Cell(words, link, is_struck_out=struck is not None and struck.text().split() == words.split())


def header_of(table: list[list[Cell]], columns: Columns) -> Header | None:
    """None for a table that is no list, such as a legend."""
    headings = [heading(PICTOGRAPHS.sub("", cell.words)) for cell in table[0]]
    if "name" in headings and not any(name in headings for name in columns.company_headings()):
        headings[headings.index("name")] = "company"
    has_company = any(name in headings for name in columns.company_headings())
    url = next((name for name in columns.url_headings() if name in headings), "")
    names_boards = not url and any(names_a_board(cell.link) for row in table for cell in row if cell.link)
    if not url and (has_company or names_boards) and columns.url == Columns.url:
        url = next((name for name in LINK_HEADINGS if name in headings), "") or most_linked(table, headings)
    if not url or (columns.company and not has_company):
        return None
    return read_header(1, [*headings, *(name if name not in headings else "" for name in COLUMNS_ADDED)], url, columns)


def most_linked(table: list[list[Cell]], headings: list[str]) -> str:
    """Where no column is headed as the links, the titles or the companies are the links."""
    counts: Counter[str] = Counter()
    for row in table[1:]:
        for name, cell in zip(headings, row, strict=False):
            if cell.link and name:
                counts[name] += 1 + names_a_board(cell.link)
    return max(reversed(counts), key=counts.__getitem__, default="")


def read_table(header: Header, table: list[list[Cell]]) -> Iterator[Entry]:
    width = len(table[0])
    company = ""
    for number, cells in enumerate(table[1:], 2):
        cells = [*cells, *[Cell("", "", is_struck_out=False)] * (width - len(cells))][:width]
        row = [PICTOGRAPHS.sub("", cell.words).strip() for cell in cells]
        if header.company is not None:
            company = company if row[header.company] in ("", *SAME_COMPANY) else row[header.company]
            row[header.company] = company
        link = cells[header.url].link
        marks = " ".join(cell.words for cell in cells)
        is_closed = CLOSED in marks or any(cell.is_struck_out for cell in cells)
        # A closed posting loses its link. It then names no board, and still says which job has closed.
        if not link and "." not in row[header.url] and not (is_closed and header.kept):
            continue
        sponsorship = next((words for mark, words in SPONSORSHIP_MARKS.items() if mark in marks), "")
        if entry := read_entry(header, [*row, "yes" if is_closed else "", sponsorship], number, link):
            yield entry
