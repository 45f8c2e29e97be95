"""The seasons that a role runs or starts in, written as "Summer 2027". A season without a year is no term."""

from functools import lru_cache

from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Pattern, fold, words

FROM_TITLE = Rule("terms.title", 1)
FROM_TEXT = Rule("terms.text", 1)

SEASONS = {
    "Winter": "winter wintersemester hiver invierno",
    "Spring": "spring printemps fruhling fruhjahr primavera",
    "Summer": "summer sommer sommersemester ete verano",
    "Fall": "fall autumn automne herbst otono",
}
SEASON_OF = {word: season for season, names in SEASONS.items() for word in names.split()}
SEASON = rf"(?:{'|'.join(sorted(SEASON_OF, key=len, reverse=True))})\b"
SEASON_LIST = rf"{SEASON}(?:(?: ?[,/&+-] ?|,? (?:and/or|and|or|to|et|ou|und|oder|y|o) ){SEASON}){{0,3}}"
ANY_SEASON = Pattern(rf"\b{SEASON}")
ANY_YEAR = Pattern(r"\b20[2-9]\d\b")
TERM = Pattern(
    rf"\b(?P<seasons>{SEASON_LIST})(?: (?:semester|term|quarter|session|of|de|del|intern(?:ship)?s?|co-?op))?"
    r"(?:[ ,-]{0,3}20| ?')(?P<year>[2-9]\d)\b",
    rf"\b20(?P<year_first>[2-9]\d)[ -]{{1,3}}(?P<seasons_after>{SEASON_LIST})(?![ ,-]{{0,3}}20\d\d)",
)
ABOUT_THE_ROLE = words(
    r"intern(?:ship)?s?|co-?ops?|program(?:me)?|cohort|start\w*|begin\w*|term|session|placement|role|position|join",
    r"availab\w+|analyst|associate|stage|debut\w*|praktik\w+|ab|practicas|inicio|incorporacion|duration|dates?",
)
# What comes just before or after a season that is not the role's.
ANOTHER_EVENT = Pattern(
    r"\b(?:graduat(?:e|es|ing|ion|ed)\b(?! (?:program|scheme|role|intern|student))|degree|diplom|abschluss|class of"
    r"|return|enrolled|founded|launch|raised|combinator|interview|offers? (?:for|to)|full[- ]time (?:offer|employ)"
    r"|start (?:hiring|recruiting))(?!.*\bstart(?:ing| dates?| in)\b)"
)
GRADUATING_THEN = Pattern(r" (?:graduat|grads?\b)")


def terms_of(title: str, text: Text | None) -> Finding[tuple[str, ...]] | None:
    if found := terms_in_title(title):
        return found
    for passage in text.passages(Topic.TERM) if text else ():
        if found := read_terms(passage.text):
            return found
    return None


def term_named(name: str) -> str | None:
    """The term that a person means by "summer-2027", "Autumn 2026" or "2027 summer"."""
    folded = fold(name.strip()).replace("_", " ")
    match = TERM.match(folded)
    terms = spelt_out(match.groupdict()) if match and match.end() == len(folded) else []
    return terms[0] if len(terms) == 1 else None


@lru_cache(16384)
def terms_in_title(title: str) -> Finding[tuple[str, ...]] | None:
    if "2" not in title and "3" not in title:
        return None
    folded = fold(clean(title)).replace("_", " ")
    terms = [
        term
        for match in TERM.finditer(folded)
        if not GRADUATING_THEN.match(folded, match.end()) or "intern" not in folded
        for term in spelt_out(match.groupdict())
    ]
    if not terms and not TERM.search(folded):
        # "2027 Software Intern (Summer)": with one year in the title, the two need not be neighbours.
        years = {year[0] for year in ANY_YEAR.finditer(folded)}
        seasons = [SEASON_OF[word[0]] for word in ANY_SEASON.finditer(folded.replace("spring boot", ""))]
        terms = [f"{season} {year}" for season in seasons for year in years if len(years) == 1]
    return FROM_TITLE.found(in_order(terms), "title", clean(title)) if terms else None


@lru_cache(REMEMBERED)
def read_terms(passage: str) -> Finding[tuple[str, ...]] | None:
    for sentence, folded in sentences(passage):
        matches = [
            match
            for match in TERM.finditer(folded)
            if not ANOTHER_EVENT.search(folded, max(0, match.start() - 100), match.start())
            and not GRADUATING_THEN.match(folded, match.end())
        ]
        if matches and ABOUT_THE_ROLE.search(folded):
            terms = [term for match in matches for term in spelt_out(match.groupdict())]
            return FROM_TEXT.found(in_order(terms), "description", excerpt(sentence, matches[0].start()))
    return None


def spelt_out(parts: dict[str, str]) -> list[str]:
    seasons = ANY_SEASON.finditer(parts["seasons"] or parts["seasons_after"])
    return [f"{SEASON_OF[word[0]]} 20{parts['year'] or parts['year_first']}" for word in seasons]


def in_order(terms: list[str]) -> tuple[str, ...]:
    return tuple(sorted(set(terms), key=lambda term: (term[-4:], list(SEASONS).index(term[:-5]))))
