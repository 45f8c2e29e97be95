"""The words that name a fact on a job's card: "remote", "new grad", "summer 2027"."""

import re
from datetime import date
from enum import Enum
from typing import NamedTuple

from django.db.models import Q

from api.search.matching import has_tags
from api.search.words import visas
from jobs import words
from sources.facts.summary import Category, term_named


class Reach(Enum):
    """Where the words themselves find a job that lacks the fact."""

    NOWHERE = 0
    PLACES = 1
    HEADING = 2  # A description that says "not remote" or "after your internship" must not count.
    ANYWHERE = 3


class Meaning(NamedTuple):
    fact: Q
    reach: Reach = Reach.HEADING
    names_role: bool = False  # If so, a title that holds the words is a better match.
    filter: str = ""  # The filter that asks for the same fact, if one does.
    values: tuple[str, ...] = ()


def tagged(name: str, *values: str, reach: Reach = Reach.HEADING) -> Meaning:
    names_role = name in ("level", "program", "degree", "category")
    return Meaning(has_tags(name, values), reach, names_role, name, values)


def opposite_of(meaning: Meaning) -> Meaning:
    return Meaning(~meaning.fact, Reach.NOWHERE)


def key_for(text: str) -> str:
    return " ".join(words.tokens(text))


SPONSORS = tagged("sponsorship", "offered", reach=Reach.NOWHERE)
VISAS = {
    visas.SPONSORS: SPONSORS,
    visas.REFUSES: tagged("sponsorship", "not_offered", reach=Reach.NOWHERE),
    visas.MAY_SPONSOR: opposite_of(tagged("sponsorship", "not_offered", "citizens_only")),
}
PHRASES = {
    "remote|remotely|fully remote|wfh|work from home": tagged("work_mode", "remote"),
    "hybrid": tagged("work_mode", "hybrid"),
    "onsite|on site|in person|in office": tagged("work_mode", "onsite"),
    "intern": tagged("level", "internship"),
    "graduate|new grad|newgrad|recent graduate|fresh graduate|entry level": tagged("level", "new_grad"),
    "college graduate|new college graduate|university graduate": tagged("level", "new_grad"),
    "early career": tagged("level", "internship", "new_grad"),
    "co-op": tagged("program", "co_op", reach=Reach.ANYWHERE),
    "apprentice": tagged("program", "apprenticeship", reach=Reach.ANYWHERE),
    "working student": tagged("program", "working_student", reach=Reach.ANYWHERE),
    "rotational": tagged("program", "rotational", reach=Reach.ANYWHERE),
    "bachelor|undergrad|undergraduate": tagged("degree", "bachelor", reach=Reach.ANYWHERE),
    "master": tagged("degree", "master", reach=Reach.ANYWHERE),
    "mba": tagged("degree", "mba", reach=Reach.ANYWHERE),
    "phd": tagged("degree", "phd", reach=Reach.ANYWHERE),
    # There are also jobs at Visa, and jobs in sports sponsorship.
    "visa|sponsor|sponsored|sponsorship": SPONSORS._replace(reach=Reach.HEADING, names_role=True),
    "citizens only": tagged("sponsorship", "citizens_only", reach=Reach.NOWHERE),
}
MEANINGS = {key_for(phrase): meaning for phrases, meaning in PHRASES.items() for phrase in phrases.split("|")}
# In these, the first word names a subject and not a fact.
SUBJECTS = {
    key_for(subject)
    for subject in (
        "remote sensing",
        "remote control",
        "hybrid cloud",
        "hybrid vehicle",
        "master data",
        "master thesis",
        "graduate student",
    )
}
OTHER_NAMES_OF_FIELDS = {"hr": "people", "law": "legal", "healthcare": "health"}
FIELDS_OF_WORK = {category.value: category.value for category in Category} | OTHER_NAMES_OF_FIELDS
FIRST_MONTHS = {"winter": 1, "spring": 3, "summer": 6, "fall": 9, "autumn": 9}
SEASON_MONTHS = 3
YEARS_AHEAD = 3
SHORT_TERM = re.compile(rf"({'|'.join(FIRST_MONTHS)}) ?(?:20)?([23][0-9])")  # As in "summer '27".


def meaning_of(text: str, today: date) -> Meaning | None:
    """Of all these words together."""
    key = key_for(text)
    return MEANINGS.get(key) or visas_meant(key) or time_meant(key, today)


def visas_meant(key: str) -> Meaning | None:
    return next((meaning for pattern, meaning in VISAS.items() if pattern.fullmatch(key)), None)


def field_of_work(text: str, reach: Reach) -> Meaning | None:
    category = FIELDS_OF_WORK.get(words.plain(text))
    return tagged("category", category, reach=reach) if category else None


def time_meant(key: str, today: date) -> Meaning | None:
    years = range(today.year, today.year + YEARS_AHEAD)
    match key.split():
        case [season] if season in FIRST_MONTHS:
            return during([season], years, Reach.ANYWHERE)._replace(names_role=True)  # As in "summer analyst".
        case [year] if year in map(str, years):
            terms = during(list(FIRST_MONTHS), [int(year)], Reach.ANYWHERE)
            return terms._replace(fact=terms.fact | has_tags("graduation_year", [year]))
        case ["next" | "this" as which, season] if season in FIRST_MONTHS:
            first_month_past = FIRST_MONTHS[season] + (SEASON_MONTHS if which == "this" else 0)
            return during([season], [today.year + (today.month >= first_month_past)], Reach.NOWHERE)
        case ["class", "of", year] | ["graduating", year] | ["graduating", "in", year] if year.isdigit():
            return tagged("graduation_year", year, reach=Reach.ANYWHERE)
    short = SHORT_TERM.fullmatch(key)
    term = term_named(f"{short[1]} 20{short[2]}" if short else key)
    return tagged("term", term) if term else None


def during(seasons: list[str], years: range | list[int], reach: Reach) -> Meaning:
    terms = {term_named(f"{season} {year}") or "" for season in seasons for year in years}
    return tagged("term", *sorted(terms), reach=reach)
