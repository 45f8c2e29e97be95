"""Putting the tables between two markers in a README. Every byte outside them stays as it is."""

import re
from dataclasses import dataclass

from api.exports.markdown import LARGEST, Tables, as_markdown
from api.exports.selection import Links, Selection
from sources.errors import Refusal

MARKERS = ("<!-- ladder:start -->", "<!-- ladder:end -->")
LARGEST_READ = 20 * 2**20


@dataclass(frozen=True)
class Readme:
    content: bytes
    tables: Tables


def rewrite(
    content: bytes, selection: Selection, links: Links, markers: tuple[str, str] = MARKERS, largest: int = LARGEST
) -> Readme:
    """The whole file stays within `largest` bytes."""
    if len(content) > LARGEST_READ:
        raise Refusal("A README may have at most 20 MB.")
    if b"\0" in content:
        raise Refusal("The README is not UTF-8 text. Save it as UTF-8.")
    start, end = (line_of(marker, content) for marker in markers)
    if end.start() < start.end():
        raise Refusal(f"In the README, {markers[0]} must come before {markers[1]}.")
    line_end = start["line_end"]
    # Without a blank line, Markdown would take a marker for a part of the table beside it.
    before = content[: start.end()] + line_end
    after = line_end + content[end.start() :]
    tables = as_markdown(selection, links, room=largest - len(before) - len(after), line_end=line_end.decode())
    return Readme(before + tables.text.encode() + after, tables)


def line_of(marker: str, content: bytes) -> re.Match[bytes]:
    """The one line that holds just this marker. A mention of it within a sentence is none."""
    line_start = rb"(?:\A(?:\xef\xbb\xbf)?|(?<=[\r\n]))"
    pattern = line_start + rb"[ \t]*" + re.escape(marker.encode()) + rb"[ \t]*(?P<line_end>\r\n|\n|\r|\Z)"
    found = list(re.finditer(pattern, content))
    if not found:
        raise Refusal(f"The README has no line that holds just {marker}. Put the two markers where the tables belong.")
    if len(found) > 1:
        raise Refusal(f"The README has {len(found)} lines with {marker}, and must have one.")
    return found[0]
