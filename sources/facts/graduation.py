"""The years in which the employer asks a candidate to graduate. An open window gives only the year that it names."""

from collections.abc import Iterator
from functools import lru_cache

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
FROM_TEXT = Rule("graduation_years.text", 4)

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

Years = Finding[tuple[int, ...]]


def graduation_years_of(posting: Posting, text: Text) -> Years | None:
    found: list[Years] = []
    for line in text.labelled(Topic.YEAR):
        found += read_graduation(line)
    if posting.posted_at and found:
        year = posting.posted_at.year
        found = [one for one in found if year - MAX_YEARS_BEFORE <= one.value[0] <= year + MAX_YEARS_AFTER]
    if not found:
        return graduation_in_title(posting.title) if "2" in posting.title else None
    years = tuple(sorted({year for one in found for year in one.value}))
    return FROM_TEXT.found(years, "description", " … ".join(dict.fromkeys(one.evidence for one in found)))


@lru_cache(16384)
def graduation_in_title(title: str) -> Years | None:
    folded = folded_label(title)
    match = IN_A_TITLE.search(folded) if "grad" in folded or "class" in folded else None
    return FROM_TITLE.found(years_in(match[0], is_between=False), "title", clean(title)) if match else None


@lru_cache(REMEMBERED)
def read_graduation(line: str) -> tuple[Years, ...]:
    return tuple(
        FROM_TEXT.found(years, "description", excerpt(sentence, at))
        for sentence, folded in sentences(line)
        if "2" in folded and OF_GRADUATING.found_in(folded)
        for years, at in windows_in(folded)
    )


def windows_in(sentence: str) -> Iterator[tuple[tuple[int, ...], int]]:
    for match in YEARS.finditer(sentence):
        clause, at = clause_at(sentence, match.start())
        if occasion_of(clause, at, at + len(match[0])) is not Occasion.GRADUATION:
            continue
        before = clause.text[max(0, at - 60) : at]
        if clause.is_negated and not NOT_BEFORE.search(before):
            continue
        if (SUPPOSED.search(before) and not WELCOMED.search(clause.text)) or is_of_others(clause, at):
            continue
        yield years_in(match[0], is_between="between" in before or "zwischen" in before), match.start()


def is_of_others(clause: Clause, at: int) -> bool:
    """Only the past is told of other people: "Our founders graduated in 2024"."""
    return "graduated" in clause.text and (clause.text.startswith("we ") or party_at(clause, at) is Party.OTHERS)


def years_in(written: str, *, is_between: bool) -> tuple[int, ...]:
    years = sorted({2000 + int(year) for year in TWO_DIGITS.findall(written)})
    if (is_between or A_SPAN.search(written)) and years[-1] - years[0] <= MAX_YEARS_AFTER:
        return tuple(range(years[0], years[-1] + 1))
    return tuple(years)
