"""A description as the rules read it: only the paragraphs around cues, so that time stays linear and small."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sources.facts.cues import Topic, find_cues
from sources.facts.finding import MAX_EVIDENCE
from sources.facts.words import Pattern, fold
from sources.text import unescape

REACH = 900  # Bytes to either side of a cue, where its paragraph is longer.
MAX_PASSAGES = 40  # For one topic.
# An employer repeats most paragraphs in every posting, so each reading of one is remembered.
REMEMBERED = 2048

BLOCK = r"<(?:/?(?:p|li|div|h[1-6]|[uo]l|tr)|br)\b"
EDGE = re.compile(BLOCK.encode(), re.IGNORECASE)
LINE_BREAK = Pattern(rf"(?i){BLOCK}[^<>]*+>")
CELL = Pattern(r"(?i)</t[dh]>")
TAG = Pattern(r"<[/!a-zA-Z][^<>]*+(?:>|$)")
INVISIBLE = Pattern(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
# The stop in "U.S. citizen" or "ca. 30" ends nothing.
SENTENCE_END = Pattern(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\bSt\.)(?<!\d\d\.)(?<!\b\d\.) (?=[A-Z])|(?<=\d{3}\.) (?=[A-Z])")


class Passage(NamedTuple):
    text: str
    start: int
    end: int


class Text:
    def __init__(self, description: str) -> None:
        self.html = description.encode(errors="ignore")
        self.cues = find_cues(self.html) if description else {}

    def passages(self, topic: Topic) -> Iterator[Passage]:
        covered = count = 0
        for at in self.cues.get(topic, ()):
            if at < covered:
                continue
            start = self.paragraph_start(at)
            if edge := EDGE.search(self.html, at, at + REACH):
                covered = end = edge.start()
            else:
                covered, end = at + REACH // 2, at + REACH
            yield Passage(plain(self.html[start:end]), start, end)
            count += 1
            if count == MAX_PASSAGES:
                return

    def paragraph_start(self, at: int) -> int:
        limit = max(0, at - REACH)
        while (at := self.html.rfind(b"<", limit, at)) >= 0:
            if EDGE.match(self.html, at):
                return at
        return limit

    def line_before(self, passage: Passage) -> str:
        """The nearest words above, which may be the passage's heading."""
        end = passage.start
        while end > max(0, passage.start - REACH):
            start = self.paragraph_start(end)
            if line := plain(self.html[start:end]):
                return line
            end = start
        return ""

    def line_after(self, passage: Passage) -> str:
        lines = LINE_BREAK.sub("\n", self.html[passage.end : passage.end + REACH].decode(errors="ignore"))
        return next(filter(None, map(one_line, lines.split("\n"))), "")


@lru_cache(REMEMBERED)
def plain(markup: bytes) -> str:
    text = markup.decode(errors="ignore")
    return one_line(CELL.sub(" ", text) if "</t" in text else text)


def one_line(markup: str) -> str:
    return visible(TAG.sub("", markup))


def visible(text: str) -> str:
    """Entities decoded, spaces collapsed, and nothing left that a database refuses or a reader cannot see."""
    if "&" in text:
        text = unescape(text)
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(INVISIBLE.sub("", text).split())


def sentences(passage: str) -> Iterator[tuple[str, str]]:
    """Each sentence as written, and folded."""
    for sentence in SENTENCE_END.sub("\n", passage).split("\n") if ". " in passage or "! " in passage else [passage]:
        yield sentence, fold(sentence)


def excerpt(sentence: str, at: int) -> str:
    """As much of the sentence around a position as evidence may hold."""
    start = max(0, min(at - MAX_EVIDENCE // 3, len(sentence) - MAX_EVIDENCE))
    return sentence[start : start + MAX_EVIDENCE]
