"""Seasons with their years, as they are written or as they follow from a span of dates."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sources.facts.dates import DATE, MONTH, MONTH_OF, ORDINAL, TO, WEEKDAY, date_in, year_in
from sources.facts.words import Substrings, pattern

SEASONS = {
    "Winter": "winter wintersemester hiver invierno",
    "Spring": "spring printemps fruhling fruhjahr primavera",
    "Summer": "summer sommer sommersemester ete verano",
    "Fall": "fall autumn automne herbst otono",
}
SEASON_OF = {word: season for season, names in SEASONS.items() for word in names.split()}
# Towns, products and verbs that are spelt like a season.
NOT_A_SEASON = pattern(
    r"\b(?:(?:silver|cold|big|sandy|camp|holly|hot|coral|west|boiling) spring"
    r"|spring (?:boot|hill|valley|house|lake|grove"
    r"|field|framework|cloud|mvc|creek|city|branch|health)|spring(?=, (?:tx|texas)\b)|java[ /,]+spring"
    r"|fall (?:river|city"
    r"|creek|protection|prevention|between|within|in(?= ))|winter (?:park|garden|haven|springs|sports?))\b",
    # Any other town is known by the code of its state.
    r"(?:(?<=- )|(?<=\()|(?<=, ))(?:(?!early|late|intern|summer|fall|winter)[a-z]+ spring"
    r"|(?:spring|winter|fall) (?!intern|co-?op|semester|term|session|start|analyst|associate|program|cohort)[a-z]+)"
    r"(?=, [a-z]{2}(?:$|[),]| -))",
)
SEASON = rf"(?:{'|'.join(sorted(SEASON_OF, key=len, reverse=True))})\b"
SEASON_LIST = rf"{SEASON}(?:(?: ?[,/&+-] ?|,? (?:and/or|and|or|to|through|et|ou|und|oder|y|o) ){SEASON}){{0,3}}"
ANY_SEASON = pattern(rf"\b{SEASON}")
NEXT_YEAR = r"(?: ?[-/] ?(?:20|')?(?P<{}>[2-9]\d)(?!\d))?"
TERM = pattern(
    rf"\b(?P<seasons>{SEASON_LIST})(?: (?:semester|term|quarter|session|of|de|del|intern(?:ship)?s?|co-?op)){{0,2}}"
    rf"(?:[ ,(-]{{0,3}}20| ?')(?P<year>[2-9]\d)(?!\d){NEXT_YEAR.format('next')}",
    rf"\b20(?P<year_first>[2-9]\d){NEXT_YEAR.format('next_first')}[ -]{{1,3}}(?P<seasons_after>{SEASON_LIST})"
    r"(?![ ,-]{0,3}20\d\d)",
)


def day_named(side: str) -> str:
    return (
        rf"(?:\d\d?{ORDINAL} (?:of |de )?)?(?P<{side}>{MONTH})\.?(?:/(?:early |late )?{MONTH})?"
        rf"(?: \d\d?{ORDINAL}(?!\w))?(?:(?:,? (?:of |de )?20| ?' ?)(?P<{side}_year>[2-9]\d)(?!\d))?"
    )


LOOSELY = r"(?:(?:the )?(?:early|mid|late|end of|middle of|beginning of)[ -]|the )"
UNTIL = (
    rf"(?:{TO}|,? and (?:[a-z]+ ){{0,2}}?(?:through|until|ends?|ending|conclud\w+|finish\w*)(?: on| in)? | and "
    r"|[ ;]+end date: )"
)
MONTH_SPAN = pattern(rf"\b{day_named('first')}(?:{UNTIL}{WEEKDAY}?{LOOSELY}?{day_named('last')})?")
NUMERIC_JOINT = pattern(rf"{TO}$")
STARTS_A_TERM = Substrings("jan|ene|feb|fev|mar|may|mai|jun|jul|jui|aug|aou|ago|sep|oct|okt")
SOUTHERN = {"AU", "NZ", "ZA", "BR", "AR", "CL", "PE", "UY"}
LONGEST_TERM = 8  # Months. A longer engagement is a job with a start date.


class Span(NamedTuple):
    first_month: int
    last_month: int | None
    year: int | None  # Of the first month.
    start: int
    end: int


def spelt_out(term: re.Match[str]) -> list[str]:
    """The terms in a match of `TERM`. In an academic year, such as 2026-27, only the fall is in the first."""
    seasons = [SEASON_OF[word] for word in ANY_SEASON.findall(term["seasons"] or term["seasons_after"])]
    year = int(term["year"] or term["year_first"])
    if int(term["next"] or term["next_first"] or 0) != year + 1:
        return [f"{season} 20{year}" for season in seasons]
    before_fall = seasons[: seasons.index("Fall") + 1] if "Fall" in seasons else []
    return [f"{season} 20{year if season in before_fall else year + 1}" for season in seasons]


def spans_in(folded: str, countries: tuple[str, ...]) -> Iterator[Span]:
    """Each span of months or days, and each month that stands alone."""
    for match in MONTH_SPAN.finditer(folded) if STARTS_A_TERM.found_in(folded) else ():
        if match[0] == "may":
            continue
        first, last = MONTH_OF[match["first"]], MONTH_OF.get(match["last"])
        year = 2000 + int(match["first_year"]) if match["first_year"] else None
        if last and match["last_year"]:
            implied = 2000 + int(match["last_year"]) - (last < first)
            if year not in (None, implied):
                continue  # It runs for over a year.
            year = implied
        yield Span(first, last, year, *match.span())
    if folded.count("/") + folded.count(".") + folded.count("-") >= 4:
        yield from numeric_spans(folded, countries)


def numeric_spans(folded: str, countries: tuple[str, ...]) -> Iterator[Span]:
    dates = [written for written in DATE.finditer(folded) if written["first"] or written["iso_year"]]
    for opening, closing in pairwise(dates):
        first, last = (date_in(written, year_in(written) or 0, countries) for written in (opening, closing))
        if (
            first
            and last
            and 0 < (last - first).days < 365
            and NUMERIC_JOINT.match(folded[opening.end() : closing.start()])
        ):
            yield Span(first.month, last.month, first.year, opening.start(), closing.end())


def seasons_of(span: Span, countries: tuple[str, ...]) -> list[str]:
    """The seasons that a span fills, or the one that it starts in. Empty where custom differs on their names."""
    first, last = span.first_month, span.last_month
    if not SOUTHERN.isdisjoint(countries):
        return []
    if last is None:
        return ["Summer"] if first in (5, 6) else ["Fall"] if first == 9 else []
    months = (last - first) % 12
    if not 1 <= months < LONGEST_TERM:
        return []
    if first in (5, 6, 7) and (first < 7 or months < 4):
        return ["Summer", "Fall"] if last in (11, 12) else ["Summer"] if 7 <= last <= 10 else []
    if first in (7, 8, 9, 10):
        return ["Fall"] if last in (11, 12, 1) else []
    if first == 1 and (last == 3 or (set(countries) == {"CA"} and last <= 6)):
        return ["Winter"]
    is_spring = (first == 1 and set(countries) == {"US"}) or first in (2, 3)
    return ["Spring"] if is_spring and last in (4, 5, 6) else []


def in_order(terms: list[str]) -> tuple[str, ...]:
    return tuple(sorted(set(terms), key=lambda term: (term[-4:], list(SEASONS).index(term[:-5]))))
