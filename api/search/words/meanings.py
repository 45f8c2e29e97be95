"""The words that name a fact on a job's card: "remote", "new grad", "summer 2027", "in London"."""

from datetime import date
from enum import Enum
from typing import NamedTuple

from django.db.models import Q

from api.search import places
from api.search.matching import has_tags
from jobs import words
from sources.facts.places import atlas, names
from sources.facts.places.gazetteer import gazetteer, key_of
from sources.facts.places.resolve import METROPOLIS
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


def tagged(name: str, *values: str, reach: Reach = Reach.HEADING) -> Meaning:
    return Meaning(has_tags(name, values), reach, names_role=name in ("level", "program", "degree", "category"))


def key_for(text: str) -> str:
    return " ".join(words.tokens(text))


SPONSORS = has_tags("sponsorship", ["offered"])
REFUSES = has_tags("sponsorship", ["not_offered", "citizens_only"])
PHRASES = {
    "remote|remotely|fully remote|wfh|work from home": tagged("work_mode", "remote"),
    "hybrid": tagged("work_mode", "hybrid"),
    "onsite|on site|in person|in office": tagged("work_mode", "onsite"),
    "intern": tagged("level", "internship"),
    "new grad|newgrad|recent graduate|new college graduate|entry level": tagged("level", "new_grad"),
    "graduate": tagged("level", "new_grad", reach=Reach.ANYWHERE),
    "early career": tagged("level", "internship", "new_grad"),
    "co-op": tagged("program", "co_op", reach=Reach.ANYWHERE),
    "apprentice": tagged("program", "apprenticeship", reach=Reach.ANYWHERE),
    "working student": tagged("program", "working_student", reach=Reach.ANYWHERE),
    "rotational": tagged("program", "rotational", reach=Reach.ANYWHERE),
    "bachelor|undergrad|undergraduate": tagged("degree", "bachelor", reach=Reach.ANYWHERE),
    "master": tagged("degree", "master", reach=Reach.ANYWHERE),
    "phd": tagged("degree", "phd", reach=Reach.ANYWHERE),
    "visa sponsorship|visa sponsor|visa sponsored|visa support|sponsors visas|h1b|h-1b|h1b sponsorship"
    "|h-1b sponsorship": Meaning(SPONSORS, Reach.NOWHERE),
    # There are also jobs at Visa, and jobs in sports sponsorship.
    "visa|sponsorship": Meaning(SPONSORS, names_role=True),
    "no sponsorship|no visa sponsorship": tagged("sponsorship", "not_offered", reach=Reach.NOWHERE),
    "do not refuse sponsorship|does not refuse sponsorship|may sponsor": Meaning(~REFUSES, Reach.NOWHERE),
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
    )
}
FIELDS_OF_WORK = {category.value: category.value for category in Category} | {"hr": "people"}
FIRST_MONTHS = {"winter": 1, "spring": 3, "summer": 6, "fall": 9, "autumn": 9}
SEASON_MONTHS = 3
YEARS_AHEAD = 3
IN = ("in", "in the")
NEAR = ("near", "near the", "around", "close to")
# The gazetteer reads these as all of the United States.
VAGUE_AREAS = ("east coast", "west coast", "midwest", "new england", "pacific northwest")
LONGEST_CODE = 3


def meaning_of(text: str, today: date) -> Meaning | None:
    """Of all these words together."""
    key = key_for(text)
    return MEANINGS.get(key) or time_meant(key, today) or place_meant(text)


def field_of_work(text: str, reach: Reach) -> Meaning | None:
    category = FIELDS_OF_WORK.get(words.plain(text))
    return tagged("category", category, reach=reach) if category else None


def time_meant(key: str, today: date) -> Meaning | None:
    years = range(today.year, today.year + YEARS_AHEAD)
    match key.split():
        case [season] if season in FIRST_MONTHS:
            return during([season], years, Reach.ANYWHERE)
        case [year] if year in map(str, years):
            terms = during(list(FIRST_MONTHS), [int(year)], Reach.ANYWHERE)
            return terms._replace(fact=terms.fact | has_tags("graduation_year", [year]))
        case ["next" | "this" as which, season] if season in FIRST_MONTHS:
            first_month_past = FIRST_MONTHS[season] + (SEASON_MONTHS if which == "this" else 0)
            return during([season], [today.year + (today.month >= first_month_past)], Reach.NOWHERE)
        case ["class", "of", year] | ["graduating", year] | ["graduating", "in", year] if year.isdigit():
            return tagged("graduation_year", year, reach=Reach.ANYWHERE)
    term = term_named(key)
    return tagged("term", term) if term else None


def during(seasons: list[str], years: range | list[int], reach: Reach) -> Meaning:
    terms = {term_named(f"{season} {year}") or "" for season in seasons for year in years}
    return tagged("term", *sorted(terms), reach=reach)


def place_meant(text: str) -> Meaning | None:
    """After "in" or "near" any place counts. By itself only a large one does, and not Mobile or Reading."""
    preposition, key = split_preposition(key_of(text))
    if key in names.NOT_PLACES or key in VAGUE_AREAS:
        return None
    if len(key) <= LONGEST_CODE and not is_abbreviation(key, is_marked=bool(preposition) or text.isupper()):
        return None
    readings = atlas.exactly_named(key.split())
    if not readings:
        return None
    place = readings[0]
    if preposition in NEAR or key.endswith("bay area"):
        return Meaning(places.is_near(place, places.DEFAULT_KM), Reach.NOWHERE)
    is_qualified = " " in key and not gazetteer().named(key)
    is_well_known = place.weight >= METROPOLIS
    if is_qualified or (is_well_known and preposition and len(key) > LONGEST_CODE):
        return Meaning(places.is_in(place), Reach.PLACES)
    if is_well_known and is_own_name(key):
        return Meaning(places.is_in(place))
    return Meaning(places.is_in(place), Reach.ANYWHERE) if is_well_known or preposition else None


def split_preposition(key: str) -> tuple[str, str]:
    for preposition in sorted(IN + NEAR, key=len, reverse=True):
        if key.startswith(f"{preposition} "):
            return preposition, key.removeprefix(f"{preposition} ")
    return "", key


def is_abbreviation(key: str, *, is_marked: bool) -> bool:
    """Most short words are some country's code: IT, AI, HR and QA all are."""
    if key in names.COUNTRY_NAMES or key in ("nyc", "sf"):
        return True
    is_state = any(spot.region and spot.stands_alone for spot in gazetteer().codes.get(key.upper(), ()))
    return is_marked and (key in names.CITY_NAMES or is_state)


def is_own_name(key: str) -> bool:
    """The gazetteer also lists old names and nicknames, some of which are everyday words."""
    return key in gazetteer().cities or key in gazetteer().areas or key in names.CITY_NAMES


def spellings_of(text: str) -> tuple[str, ...]:
    """A job's places do not hold the "in" of "in Cambridge"."""
    preposition, place = split_preposition(key_of(text))
    return (place,) if preposition and key_for(text) not in MEANINGS else ()
