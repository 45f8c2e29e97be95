"""The seasons that a role runs or starts in, written as "Summer 2027". A season without a year is no term."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from sources.adapters.types import Posting
from sources.facts.clauses import blank, clause_at
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean, folded_label
from sources.facts.level import EARLY_CAREER, Level
from sources.facts.occasions import Occasion, occasion_of
from sources.facts.seasons import (
    ANY_SEASON,
    NOT_A_SEASON,
    SEASON_LIST,
    SEASON_OF,
    TERM,
    Span,
    in_order,
    seasons_of,
    spans_in,
    spelt_out,
)
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Pattern, Substrings, fold, pattern

__all__ = ["in_order", "term_named", "terms_of"]

FROM_TITLE = Rule("terms.title", 3)
FROM_TEXT = Rule("terms.text", 4)
FROM_DATES = Rule("terms.dates", 1)
FROM_PARTS = Rule("terms.apart", 1)

ANY_YEAR = pattern(r"(?<![\d#$-])20[2-4]\d(?!\d)|(?<=\D-)20[2-4]\d\b")
GRADUATION_IN_A_TITLE = pattern(
    r"\b(?:class of|graduating(?: in)?|graduation) (?:[a-z]+ )?20\d\d",
    r"(?:[a-z]+ )?20\d\d grad(?:s|uates|uation|uate(?=\)|$))?\b",
)
# The job that may follow an internship has its own start.
LATER_JOB = pattern(
    r"full[- ]time (?:offer|employ|role|position|job|opportunit|hire|analyst|in\b|start|upon|after)|return offer"
    r"|conver(?:t|sion)|(?:start|join\w*(?: us)?) full[- ]time|permanent (?:role|position|offer)|exten(?:d|sion)"
)
STARTS = pattern(r"\b(?:start|begin|commenc|kick|debut|a partir|ab\b|inicio)[^.;]{0,35}$")
SEASONS_ALONE = pattern(rf"\b{SEASON_LIST}")
# Not the year of a date, which may be any date.
YEAR_ALONE = pattern(
    r"20[2-4]\d(?= (?:[a-z&/.]+ ){0,4}?(?:intern|co-?op|program|cohort))(?<![\d,/.-] 20\d\d)"
    r"|(?:(?<= in )|(?<= for )|(?<=program )|(?<=year: )|(?<=internship ))20[2-4]\d\b"
)
SHORT_YEAR = pattern(r"\b(winter|spring|summer|fall) (2[4-9]|3[0-5])\b(?! ?(?:-? ?weeks?|h\b|hours?|hrs))")
# A sentence about graduation that has none of these gives no other time.
OF_THE_ROLE = Substrings(
    "intern|co-op|coop|start|begin|run|join|availab|term|cohort|intake|role|position|opportun|graduate program|scheme"
    "|apply for|spend"
)
SEASON_WORDS = Substrings("|".join(SEASON_OF))
MOST_BESIDE_A_TERM = 12  # Characters, in a line that is nothing but the term.
LAST_MONTH = {"Winter": 12, "Spring": 5, "Summer": 8, "Fall": 12}  # A winter may be named for the year it starts in.
MAX_YEARS_AHEAD = 2

Terms = Finding[tuple[str, ...]]


class Timing(Struct, frozen=True, gc=False):
    """What one sentence says of when the role is."""

    terms: tuple[str, ...]  # Named in full.
    dated: tuple[str, ...]  # Following from dates.
    seasons: tuple[str, ...]  # Without a year.
    years: tuple[str, ...]  # Without a season.
    evidence: str


def terms_of(posting: Posting, text: Text, level: Level, countries: tuple[str, ...]) -> Terms | None:
    """Named terms come first, then an internship's dates, then a season and a year that are stated apart."""
    if level not in EARLY_CAREER and "2" not in posting.title:
        return None
    title = timing_of_title(posting.title)
    if title.terms:
        return FROM_TITLE.found(title.terms, "title", title.evidence)
    # The seasons in other postings are about launches and company history.
    if level not in EARLY_CAREER:
        return None
    is_internship = level is Level.INTERNSHIP
    timings = until_settled(timings_in(text, Topic.YEAR, is_internship, countries), title, posting)
    if named := [one for one in timings if one.terms]:
        return terms_named(named, posting)
    if not is_internship:
        return None
    if dated := terms_from_dates(posting.title, timings, countries):
        return dated
    joined = terms_stated_apart([title, *timings], text, countries)
    # Employers copy last year's text, and a year that stands alone is the part that they forget.
    return None if joined and is_over(joined.value[-1], posting) else joined


def term_named(name: str) -> str | None:
    """The term that a person means by "summer-2027", "Autumn 2026" or "2027 summer"."""
    folded = fold(name.strip()).replace("_", " ")
    match = TERM.match(folded)
    terms = spelt_out(match) if match and match.end() == len(folded) else []
    return terms[0] if len(terms) == 1 else None


def fits(timing: Timing, title: Timing, posting: Posting) -> bool:
    """Whether a time in the text can be that of this posting, and not of a past or a sister programme."""
    terms = timing.terms or timing.dated
    years = {term[-4:] for term in terms} or set(timing.years)
    if terms and title.seasons and not any(term.startswith(title.seasons) for term in terms):
        return False
    if years and title.years and years.isdisjoint(title.years):
        return False
    posted = posting.posted_at
    return not (posted and years) or any(0 <= int(year) - posted.year <= MAX_YEARS_AHEAD for year in years)


def until_settled(timings: Iterator[Timing], title: Timing, posting: Posting) -> list[Timing]:
    """Those that fit the posting, up to the first that names a coming term and is no item of a list."""
    fitting = []
    for timing in timings:
        if fits(timing, title, posting):
            fitting.append(timing)
            if timing.terms and ": " not in timing.evidence and not is_over(timing.terms[-1], posting):
                break
    return fitting


def terms_named(named: list[Timing], posting: Posting) -> Terms:
    """Those of the first sentence that is not about a past term, and of the other items of its list."""
    first = next((one for one in named if not is_over(one.terms[-1], posting)), named[0])
    lead_in, colon, _ = first.evidence.partition(": ")
    items = [one for one in named if one.evidence.startswith(lead_in + colon)] if colon else [first]
    terms = in_order([term for one in items for term in one.terms])
    return FROM_TEXT.found(terms, "description", " … ".join(dict.fromkeys(one.evidence for one in items)))


def is_over(term: str, posting: Posting) -> bool:
    season, year = term.split()
    posted = posting.posted_at
    return posted is not None and (int(year), LAST_MONTH[season]) < (posted.year, posted.month)


def terms_from_dates(title: str, timings: list[Timing], countries: tuple[str, ...]) -> Terms | None:
    in_title = spans_in(folded_label(title), countries) if "20" in title else ()
    spans = [span for span in in_title if span.year and span.last_month]
    if terms := [f"{season} {span.year}" for span in spans for season in seasons_of(span, countries)]:
        return FROM_DATES.found(in_order(terms), "title", clean(title))
    dated = next((one for one in timings if one.dated), None)
    if not dated:
        return None
    # The title's own names for the seasons go first, unless they lie in two years.
    seasons = timing_of_title(title).seasons
    is_in_one_year = "Fall" not in seasons or {"Winter", "Spring"}.isdisjoint(seasons)
    renamed = [f"{season} {dated.dated[0][-4:]}" for season in seasons if is_in_one_year]
    return FROM_DATES.found(in_order(renamed) or dated.dated, "description", dated.evidence)


def terms_stated_apart(timings: list[Timing], text: Text, countries: tuple[str, ...]) -> Terms | None:
    """A season and a year from different places. The title comes first, and the text must name only one of each."""
    title = timings[0]
    with_years = [title] if title.years else [one for one in timings if one.years]
    if len({year for one in with_years for year in one.years}) != 1:
        return None
    with_seasons = (
        [title] if title.seasons else [one for one in timings_in(text, Topic.SEASON, True, countries) if one.seasons]
    )
    if not title.seasons and len({season for one in with_seasons for season in one.seasons}) != 1:
        return None
    year, season = with_years[0], with_seasons[0]
    terms = in_order([f"{name} {year.years[0]}" for name in season.seasons])
    return FROM_PARTS.found(terms, "description", " … ".join(dict.fromkeys([season.evidence[:145], year.evidence])))


@lru_cache(16384)
def timing_of_title(title: str) -> Timing:
    folded = folded_label(title).replace("_", " ")
    if "grad" in folded or "class" in folded:
        is_internship = "intern" in folded or "co-op" in folded
        folded = GRADUATION_IN_A_TITLE.sub(blank, folded) if is_internship or "class" in folded else folded
    years = tuple(set(ANY_YEAR.findall(folded))) if "20" in folded else ()
    if not SEASON_WORDS.found_in(folded):
        return Timing((), (), (), years, clean(title))
    folded = SHORT_YEAR.sub(r"\1 20\2", NOT_A_SEASON.sub(blank, folded))
    seasons = tuple(SEASON_OF[word] for word in ANY_SEASON.findall(folded))
    terms = [term for match in TERM.finditer(folded) for term in spelt_out(match)]
    if not terms and len(years) == 1:  # "2027 Software Intern (Summer)"
        terms = [f"{season} {years[0]}" for season in seasons]
    return Timing(in_order(terms), (), seasons, years, clean(title))


def timings_in(text: Text, topic: Topic, is_internship: bool, countries: tuple[str, ...]) -> Iterator[Timing]:
    for line in text.labelled(topic):
        yield from read_timings(line, is_internship, countries)


@lru_cache(REMEMBERED)
def read_timings(line: str, is_internship: bool, countries: tuple[str, ...]) -> tuple[Timing, ...]:
    timings = (timing_of(sentence, folded, is_internship, countries) for sentence, folded in sentences(line))
    return tuple(filter(None, timings))


def timing_of(sentence: str, folded: str, is_internship: bool, countries: tuple[str, ...]) -> Timing | None:
    if "graduat" in folded and not OF_THE_ROLE.found_in(folded):
        return None
    has_a_season = bool(SEASON_WORDS.found_in(folded))
    seasonal = NOT_A_SEASON.sub(blank, folded) if has_a_season else ""
    named = list(TERM.finditer(seasonal)) if has_a_season else []
    if own := [match for match in named if is_the_roles(folded, *match.span(), is_internship)]:
        terms = [term for match in own for term in spelt_out(match)]
        return Timing(in_order(terms), (), (), (), excerpt(sentence, own[0].start()))
    if not is_internship:
        return None
    spans = [span for span in spans_in(folded, countries) if seasons_of(span, countries) and is_its_span(folded, span)]
    dated = [f"{season} {span.year}" for span in spans if span.year for season in seasons_of(span, countries)]
    seasons = [season for span in spans if not span.year for season in seasons_of(span, countries)]
    # A season with a year that is not the role's leaves no loose parts.
    lone_seasons = [] if named or not has_a_season else own_matches(SEASONS_ALONE, seasonal, folded)
    lone_years = [] if named or dated or "20" not in folded else own_matches(YEAR_ALONE, folded, folded)
    seasons += [SEASON_OF[word] for match in lone_seasons for word in ANY_SEASON.findall(match[0])]
    starts = [span.start for span in spans] + [match.start() for match in lone_seasons + lone_years]
    years = tuple(match[0] for match in lone_years)
    return Timing((), in_order(dated), tuple(seasons), years, excerpt(sentence, starts[0])) if starts else None


def own_matches(wanted: Pattern, searched: str, folded: str) -> list[re.Match[str]]:
    return [match for match in wanted.finditer(searched) if is_the_roles(folded, *match.span(), is_internship=True)]


def is_its_span(folded: str, span: Span) -> bool:
    """One month says when a role is only as its start."""
    is_whole = span.last_month or STARTS.search(folded, max(0, span.start - 50), span.start)
    return bool(is_whole) and is_the_roles(folded, span.start, span.end, is_internship=True)


def is_the_roles(folded: str, start: int, end: int, is_internship: bool) -> bool:
    clause, at = clause_at(folded, start)
    occasion = occasion_of(clause, at, at + end - start)
    stands_alone = occasion is Occasion.UNSTATED and len(folded) - (end - start) < MOST_BESIDE_A_TERM
    if not (occasion is Occasion.ROLE or stands_alone) or clause.is_negated:
        return False
    return not (is_internship and LATER_JOB.search(clause.text, 0, at + 3) and "full-time intern" not in clause.text)
