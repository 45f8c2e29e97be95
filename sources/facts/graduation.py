"""The years in which the employer asks a candidate to graduate. An open window gives its year and its open end."""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from sources.adapters.types import Posting
from sources.facts.clauses import Clause, clause_at
from sources.facts.cues import Topic
from sources.facts.dates import MONTH
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean, folded_label
from sources.facts.occasions import Occasion, occasion_of
from sources.facts.parties import Party, party_at
from sources.facts.seasons import SEASON
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Substrings, pattern

FROM_TITLE = Rule("graduation_years.title", 1)
FROM_TEXT = Rule("graduation_years.text", 5)
OPEN_END = Rule("graduation_open.text", 1)

OF_GRADUATING = Substrings(
    "grad|finish|class of|classes of|degree|studies|diplom|abschluss|egresad|promotion|bachelor|master|phd"
    "|final |last |leav|complet|school|college|universit|whose|their|course|pass|batch"
)
YEAR = r"(?:(?<![\d$])20[2-4]\d(?!\d)|(?<!\w)'[2-4]\d\b)"
WITHIN_A_YEAR = rf"{MONTH}|{SEASON}|early|mid|late|end of|semester|q[1-4]|\d\d?(?:st|nd|rd|th)?(?!\d)"
# Years that belong together: "December 2026 and June 2027", "2026, 2027 or 2028", "2026/27".
YEARS = pattern(
    rf"{YEAR}(?:[/-][2-4]\d(?![\d/-])|\)?,? ?(?:[,/&-]|\b(?:and|or|to|through|thru|until|und|oder|et|ou|bis)\b)"
    rf"(?: ?(?:{WITHIN_A_YEAR}|and|or|no later than|before|by|in|the|class of)[.,/]?){{0,5}}?"
    rf"(?: of)? ?{YEAR}){{0,4}}"
)
TWO_DIGITS = pattern(r"(?:(?<!\d)20|'|(?<=20\d\d[/-]))([2-4]\d)(?!\d)")
A_SPAN = pattern(r"-|\b(?:to|through|thru|until|bis|before|no later)\b")
IN_A_TITLE = pattern(
    rf"\b(?:class of|graduating(?: in)?|graduation) (?:[a-z]+ )?{YEARS.source}",
    rf"{YEARS.source} (?:grads?\b|graduates\b|graduation\b|graduate(?=\)|$))",
)
SUPPOSED = pattern(r"\bif\b[^,]*$")
NOT_BEFORE = pattern(r"\bnot (?:be )?(?:graduat\w+ )?(?:before|until|earlier|after|later)")
WELCOMED = pattern(r"\bapply\b|\bfor you\b|eligible|hear from")
MAX_YEARS_BEFORE, MAX_YEARS_AFTER = 3, 7
# The words around a year that leave its window open. A denial turns "before" into "after".
OPENS_AFTER = pattern(
    r"\)?,? (?:(?:graduat\w+|date|semester) ){0,2}\(?(?:(?:or|and) (?:"
    r"(?P<earlier>earlier|sooner|(?:prior|before)(?! (?:the|to|your?)\b))"
    r"|later|after(?! (?:the|your?)\b)|afterwards?|beyond|thereafter)|onwards?)\b"
)
OPENS_BEFORE = pattern(
    r"\b(?:(?P<denied>not?) (?:be )?(?:graduat\w+ )?)?"
    r"(?:(?P<earlier>by|before|prior to|earlier than|sooner than|until)|after|later than):? "
    rf"(?:(?:{WITHIN_A_YEAR}|the|in|of|or)[.,/]? ?){{0,6}}$"
)
# These leave out all of the year that follows them.
EXCLUDES_THE_YEAR = pattern(
    r"(?<!\bor )\b(?:(?:before|prior to|earlier than) (?:jan\w*\.?(?: 1(?:st)?)?,? )?"
    r"|(?:after|later than) (?:(?:dec\w*\.?(?: 31(?:st)?)?|the end of),? )?)$"
)
# "2027 or later, but no later than June 2029".
JOINS_A_BOUND = pattern(rf"\W*(?:or \w+\W*)?(?:but|and) {OPENS_BEFORE.source}")
# How far an open end is taken to reach: the length of a degree.
OPEN_YEARS = 4

Years = Finding[tuple[int, ...]]


class OpenEnd(StrEnum):
    OR_EARLIER = "or_earlier"
    OR_LATER = "or_later"
    BEFORE = "before"
    AFTER = "after"


EARLIER_ENDS = (OpenEnd.OR_EARLIER, OpenEnd.BEFORE)
EXCLUDING_ENDS = (OpenEnd.BEFORE, OpenEnd.AFTER)


class Window(NamedTuple):
    years: tuple[int, ...]
    open_end: OpenEnd | None
    evidence: str


def graduation_years_of(posting: Posting, text: Text) -> Years | None:
    windows = windows_of(posting, text)
    if not windows:
        return graduation_in_title(posting.title) if "2" in posting.title else None
    years = {year for window in windows for year in window.years}
    if len(bounds_among(windows)) > 1:  # "After May 2027, but before May 2029".
        years.update(range(min(years), max(years)))
    evidence = " … ".join(dict.fromkeys(window.evidence for window in windows))
    return FROM_TEXT.found(tuple(sorted(years)), "description", evidence)


def open_end_of(posting: Posting, text: Text) -> Finding[OpenEnd] | None:
    bounds = bounds_among(windows_of(posting, text))
    if len(bounds) != 1 or bounds[0].open_end is None:
        return None
    return OPEN_END.found(bounds[0].open_end, "description", bounds[0].evidence)


def years_admitted(years: tuple[int, ...], open_end: OpenEnd | None) -> tuple[int, ...]:
    """The years in which a candidate may graduate, with those that an open end stands for."""
    if not years or open_end is None:
        return years
    if open_end in EARLIER_ENDS:
        named = years[:-1] if open_end in EXCLUDING_ENDS else years
        return (*range(years[0] - OPEN_YEARS, years[0]), *named)
    named = years[1:] if open_end in EXCLUDING_ENDS else years
    return (*named, *range(years[-1] + 1, years[-1] + OPEN_YEARS + 1))


def bounds_among(windows: list[Window]) -> list[Window]:
    """At most one window that is open to earlier years, and one that is open to later ones."""
    return list({window.open_end in EARLIER_ENDS: window for window in windows if window.open_end}.values())


def windows_of(posting: Posting, text: Text) -> list[Window]:
    windows = [window for line in text.labelled(Topic.YEAR) for window in read_graduation(line)]
    if posting.posted_at is None:
        return windows
    year = posting.posted_at.year
    return [one for one in windows if year - MAX_YEARS_BEFORE <= one.years[0] <= year + MAX_YEARS_AFTER]


@lru_cache(16384)
def graduation_in_title(title: str) -> Years | None:
    folded = folded_label(title)
    match = IN_A_TITLE.search(folded) if "grad" in folded or "class" in folded else None
    return FROM_TITLE.found(years_in(match[0], is_between=False), "title", clean(title)) if match else None


@lru_cache(REMEMBERED)
def read_graduation(line: str) -> tuple[Window, ...]:
    return tuple(
        Window(years, open_end, excerpt(sentence, at))
        for sentence, folded in sentences(line)
        if "2" in folded and OF_GRADUATING.found_in(folded)
        for years, open_end, at in windows_in(folded)
    )


def windows_in(sentence: str) -> Iterator[tuple[tuple[int, ...], OpenEnd | None, int]]:
    last_end = 0
    for match in YEARS.finditer(sentence):
        if last_end and JOINS_A_BOUND.match(sentence, last_end, match.start()):
            years = years_in(match[0], is_between=False)
            yield years, open_end_in(sentence[last_end : match.start()], sentence, match.end(), years), match.start()
            last_end = 0
            continue
        clause, at = clause_at(sentence, match.start())
        if occasion_of(clause, at, at + len(match[0])) is not Occasion.GRADUATION:
            continue
        before = clause.text[max(0, at - 60) : at]
        if clause.is_negated and not NOT_BEFORE.search(before):
            continue
        if (SUPPOSED.search(before) and not WELCOMED.search(clause.text)) or is_of_others(clause, at):
            continue
        years = years_in(match[0], is_between="between" in before or "zwischen" in before)
        yield years, open_end_in(before, sentence, match.end(), years), match.start()
        last_end = match.end()


def open_end_in(before: str, sentence: str, end: int, years: tuple[int, ...]) -> OpenEnd | None:
    """`before` leads up to the years, which stop at `end`."""
    if after := OPENS_AFTER.match(sentence, end):
        return OpenEnd.OR_EARLIER if after["earlier"] else OpenEnd.OR_LATER
    lead = OPENS_BEFORE.search(before)
    if lead is None or len(years) > 1:
        return None
    is_earlier = bool(lead["earlier"]) != bool(lead["denied"])
    if not lead["denied"] and EXCLUDES_THE_YEAR.search(before):
        return OpenEnd.BEFORE if is_earlier else OpenEnd.AFTER
    return OpenEnd.OR_EARLIER if is_earlier else OpenEnd.OR_LATER


def is_of_others(clause: Clause, at: int) -> bool:
    """Only the past is told of other people: "Our founders graduated in 2024"."""
    return "graduated" in clause.text and (clause.text.startswith("we ") or party_at(clause, at) is Party.OTHERS)


def years_in(written: str, *, is_between: bool) -> tuple[int, ...]:
    years = sorted({2000 + int(year) for year in TWO_DIGITS.findall(written)})
    if (is_between or A_SPAN.search(written)) and years[-1] - years[0] <= MAX_YEARS_AFTER:
        return tuple(range(years[0], years[-1] + 1))
    return tuple(years)
