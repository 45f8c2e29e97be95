"""A description as the rules read it: lines, each with the label, answer or lead-in that completes it.

Only the lines around cues are read, so that time stays linear and small. `clauses.py` divides them further.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from sources.facts.cues import Topic, find_cues
from sources.facts.finding import MAX_EVIDENCE
from sources.facts.tables import tables_as_lines
from sources.facts.words import Pattern, fold
from sources.text import unescape

REACH = 900  # Bytes to either side of a cue, where its paragraph is longer.
LONG_PARAGRAPH = 250  # Bytes. Of a longer one, only the sentences that have a cue are read.
LIST_REACH = 2500  # Bytes from an item back to the lead-in of its list.
LEAD_IN_REACH = 250  # Bytes from the start of a list back into its lead-in.
MAX_PASSAGES = 40  # For one topic.
LONGEST_LABEL = 70
LONGEST_VALUE = 45  # Under a label that has no colon.
# An employer repeats most paragraphs in every posting, so each reading of one is remembered.
REMEMBERED = 4096

BLOCK = r"<(?:/?(?:p|li|div|h[1-6]|[uo]l|tr|td|dt|dl)|br)\b"
EDGE = re.compile(BLOCK.encode(), re.IGNORECASE)
LAST_EDGE = re.compile(rf"(?s:.*)({BLOCK})".encode(), re.IGNORECASE)
LINE_BREAK = re.compile(rf"{BLOCK}[^<>]*+>".encode(), re.IGNORECASE)
FULL_STOP = re.compile(rb"\.(?<=[a-z]{4}\.) (?=[A-Z])")
LAST_FULL_STOP = re.compile(rb"(?s:.*)" + FULL_STOP.pattern)
TAG = Pattern(r"<[/!a-zA-Z][^<>]*+(?:>|$)")
STRUCK_OUT = Pattern(r"(?i)<(s|del|strike)>[^<]*+</\1>")
INVISIBLE = Pattern(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")

DIGIT = Pattern(r"[0-9]")
OPENS_A_SENTENCE = r"(?:We|Our|You|Th(?:e|is|ese)|Please|If|No|Must|Applicants|Candidates|Unfortunately|However)\b"
SURELY = "(?:absolutely|definitely|certainly|of course)"
# The stop in "U.S. citizen" or "1. Januar" ends nothing, and a question keeps its answer.
SENTENCE_END = Pattern(
    r"[.!?•·●](?:(?<=[•·●]) ?"
    rf"|(?<=[.!]) (?={OPENS_A_SENTENCE})"
    r"|(?<![ .][A-Za-z]\.)(?<!^[A-Za-z]\.)(?<!\bSt\.)(?<!\D\d\d\.)(?<!\b\d\.)(?<!^\d\d\.)"
    r"(?<!\bDr\.)(?<!\bProf\.)"
    rf"(?!(?<=\?) ?(?:(?:Unfortunately|Sorry|Sadly),? )?(?i:yes|not?|y|n|{SURELY})\b)"
    r"(?: (?=[A-Z])|(?<=[a-z\d)][.!])(?=[*#]*[A-Z][a-zI])))"
)
# Where a list has lost its line breaks.
GLUED_ITEM = Pattern(r"[UM](?<=[a-z)].)(?=\.?S\.? |ust )")
YES_OR_NO = Pattern(
    r"(?i)(?:yes|no|y|n|none|true|false|oui|non|ja|nein|s[ií]|(?:not |un)?(?:available|required|offered))(?:\W*$|,)"
)
# A line that stops at one of these words goes on in the next.
UNFINISHED = (" on", " by", " is", " until", " of", " between", " in", " before", " from")
NAMES_A_SECTION = Pattern(
    r"(?:qualifications?|requirements?|responsibilities|skills|benefits|perks|haves?|points|pluses|extras|offer"
    r"|preferred|desired|desirable|required|essential|bonus|profile?|you|us|for|bring|need|team|role)\W*$"
)


class Passage(Struct, frozen=True, gc=False):
    text: str
    start: int
    end: int


class Text:
    def __init__(self, description: str) -> None:
        self.html = description.encode(errors="ignore")
        self.cues = find_cues(self.html) if description else {}
        self.labelled_lines: dict[Topic, list[str]] = {}
        if Topic.MARKUP in self.cues:
            self.html = tables_as_lines(STRUCK_OUT.sub("", description)).encode(errors="ignore")
            self.cues = find_cues(self.html)

    def labelled(self, topic: Topic) -> list[str]:
        """Each line that has a cue, with its label. Several rules read them."""
        if topic not in self.cues:
            return []
        if topic not in self.labelled_lines:
            self.labelled_lines[topic] = [self.with_its_label(passage) for passage in self.passages(topic)]
        return self.labelled_lines[topic]

    def passages(self, topic: Topic) -> Iterable[Passage]:
        """Each line that has a cue, as it stands."""
        return self.passages_at(self.cues[topic]) if topic in self.cues else ()

    def passages_at(self, cues: list[int]) -> Iterator[Passage]:
        html = self.html
        covered = count = 0
        for at in cues:
            if at < covered:
                continue
            start = self.paragraph_start(at)
            if edge := EDGE.search(html, at, at + REACH):
                covered = end = edge.start()
            else:
                covered, end = at + REACH // 2, at + REACH
            if end - start > LONG_PARAGRAPH:
                start, end = self.sentence_around(at, start, end)
                covered = min(covered, end)
            yield Passage(plain(html[start:end]), start, end)
            count += 1
            if count == MAX_PASSAGES:
                return

    def sentence_around(self, at: int, start: int, end: int) -> tuple[int, int]:
        before = LAST_FULL_STOP.match(self.html, start, at + 1)
        after = FULL_STOP.search(self.html, at, end)
        return before.end() if before else start, after.end() if after else end

    def paragraph_start(self, at: int) -> int:
        limit = at - REACH if at > REACH else 0
        tag = self.html.rfind(b"<", limit, at)
        if tag < 0:
            return limit
        if EDGE.match(self.html, tag):
            return tag
        edge = LAST_EDGE.match(self.html, limit, tag)
        return edge.start(1) if edge else limit

    def with_its_value(self, passage: Passage) -> str:
        """A label, a question or an unfinished line, together with the next line if that completes it."""
        line = passage.text
        is_open = line.endswith((":", *UNFINISHED))
        if not (is_open or line.endswith("?") or is_a_label(line)):
            return line
        value = next(self.lines_after(passage), "")
        if (
            is_open
            or YES_OR_NO.match(value)
            or (is_a_label(line) and is_a_value(value) and not self.is_an_item(passage))
        ):
            return paired(line, value)
        return line

    def with_its_label(self, passage: Passage) -> str:
        """A bare value, such as a date, together with the label or lead-in above it."""
        line = passage.text
        if len(line) > LONGEST_LABEL:
            return line
        above = next(self.lines_before(passage), "")
        is_bare = len(line) <= LONGEST_VALUE and ":" not in line
        if above.endswith((":", *UNFINISHED)) or (is_bare and is_a_label(above)):
            return paired(above, line)
        lead_in = self.lead_in(passage) if is_a_value(above) else ""
        return paired(lead_in, line) if lead_in else line

    def is_an_item(self, passage: Passage) -> bool:
        """Whether it stands in a list, by its markup or by its bullet."""
        before = self.html[max(0, passage.start - 60) : passage.start + 3]
        return before.rfind(b"<li") > before.rfind(b"</") or passage.text.startswith(("-", "*", "•", "·"))

    def is_below(self, topic: Topic, passage: Passage) -> bool:
        """Whether a cue stands near enough above the passage to be in its lead-in."""
        cues = self.cues.get(topic, [])
        if not cues or cues[0] >= passage.start:
            return False
        opened = self.list_start(passage)
        start, end = (passage.start - LIST_REACH, passage.start) if opened is None else (opened - LEAD_IN_REACH, opened)
        return bisect_left(cues, start) < bisect_left(cues, end)

    def list_start(self, passage: Passage) -> int | None:
        limit = max(0, passage.start - LIST_REACH)
        opened = self.html.rfind(b"<ul", limit, passage.start)
        return opened if opened >= 0 and self.html.find(b"</ul", opened, passage.start) < 0 else None

    def lead_in(self, passage: Passage) -> str:
        """The line that introduces the passage's list, or else the nearest heading above it."""
        if (opened := self.list_start(passage)) is not None:
            return next(self.lines_before(Passage("", opened, opened)), "")
        limit = max(0, passage.start - LIST_REACH)
        for markup in reversed(LINE_BREAK.split(self.html[limit : passage.start])):
            if markup and (heading := heading_in(markup)):
                return heading
        return ""

    def lines_before(self, passage: Passage) -> Iterator[str]:
        """The lines above, the nearest first."""
        end, limit = passage.start, max(0, passage.start - REACH)
        while end > limit:
            start = self.paragraph_start(end)
            if line := plain(self.html[start:end]):
                yield line
            end = start

    def lines_after(self, passage: Passage) -> Iterator[str]:
        start, limit = passage.end, min(passage.end + REACH, len(self.html))
        while start < limit:
            edge = EDGE.search(self.html, start + 1, limit)
            end = edge.start() if edge else limit
            if line := plain(self.html[start:end]):
                yield line
            start = end


def is_a_label(line: str) -> bool:
    return 0 < len(line) <= LONGEST_LABEL and line[-1].isalpha() and ":" not in line and not has_a_digit(line)


def is_a_value(line: str) -> bool:
    return len(line) <= LONGEST_LABEL and has_a_digit(line)


def has_a_digit(line: str) -> bool:
    return DIGIT.search(line) is not None


def paired(label: str, value: str) -> str:
    return f"{label} {value}" if label.endswith((":", "?", *UNFINISHED)) else f"{label}: {value}"


def heading_in(markup: bytes) -> str:
    """The words of a line that introduces those below it."""
    if len(markup) > 2 * LONGEST_LABEL and b":" not in markup[-40:]:
        return ""
    line = plain(markup)
    return line if line.endswith(":") or (len(line) < 45 and NAMES_A_SECTION.search(line.lower()[-20:])) else ""


@lru_cache(REMEMBERED)
def plain(markup: bytes) -> str:
    line = markup.decode("utf-8", "ignore")
    # Most lines have no tag but the one that opens them.
    return visible(line[line.find(">") + 1 :]) if line.rfind("<") == 0 and ">" in line else one_line(line)


def one_line(markup: str) -> str:
    return visible(TAG.sub("", markup))


def visible(text: str) -> str:
    """Entities decoded, spaces collapsed, and nothing left that a database refuses or a reader cannot see."""
    if "&" in text:
        text = text.replace("&nbsp;", " ")
        text = unescape(text) if text.count("&") > text.count("&amp;") else text.replace("&amp;", "&")
    if text.isprintable() and "  " not in text:
        return text.strip()
    spaced = " ".join(text.split())
    return spaced if spaced.isprintable() else " ".join(INVISIBLE.sub("", text).split())


@lru_cache(REMEMBERED)
def sentences(passage: str) -> tuple[tuple[str, str], ...]:
    """Each sentence as written, and folded."""
    if "US " in passage or "U.S" in passage or passage.find("Must ", 1) > 0:
        passage = GLUED_ITEM.sub(lambda item: f"•{item[0]}", passage)
    if passage.isascii() and "." not in passage[:-1] and "!" not in passage and "?" not in passage:
        return ((passage, passage.lower()),)
    folded, found, start = fold(passage), [], 0
    for stop in SENTENCE_END.finditer(passage):
        end = stop.start() + (stop[0][0] in ".!?")
        found.append((passage[start:end], folded[start:end]))
        start = stop.end()
    return (*found, (passage[start:], folded[start:]))


def excerpt(sentence: str, at: int) -> str:
    """As much of the sentence around a position as evidence may hold, in whole words."""
    if len(sentence) <= MAX_EVIDENCE:
        return sentence.strip()
    room = MAX_EVIDENCE - 4
    start = max(0, min(at - room // 3, len(sentence) - room))
    kept = sentence[start : start + room]
    if start:
        kept = "… " + kept.split(" ", 1)[-1]
    return kept.rsplit(" ", 1)[0] + " …" if start + room < len(sentence) else kept
