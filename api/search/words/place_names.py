"""The words that name a place: "NYC", "in London", "near Oakland, CA"."""

import re

from api.search import places
from api.search.matching import has_tags
from api.search.words.meanings import Meaning, Reach
from sources.facts.places import atlas, gazetteer, names
from sources.facts.places.gazetteer import key_of
from sources.facts.places.resolve import METROPOLIS

IN = ("in", "in the")
NEAR = ("near", "near the", "around", "close to")
# The gazetteer reads these as all of the United States.
VAGUE_AREAS = ("east coast", "west coast", "midwest", "new england", "pacific northwest")
# It also has these, as other names of cities.
EVERYDAY_WORDS = ("roles", "gold", "logos", "pristine", "soul")
# Unless they are in capitals, these are no states: "near me" is not Maine.
SMALL_WORDS = ("co", "de", "hi", "id", "in", "me", "oh", "ok", "on", "or")
LONGEST_CODE = 3
RADIUS = re.compile(r"within ([0-9]{1,4}) ?(km|kilomet(?:er|re)s?|mi|miles?) (?:of|from) (.+)", re.IGNORECASE)
KM_IN_A_MILE = 1.609344
CONTINENTS = {
    "africa": "AF",
    "asia": "AS",
    "europe": "EU",
    "north america": "NA",
    "oceania": "OC",
    "south america": "SA",
}


def place_meant(text: str) -> Meaning | None:
    if radius := RADIUS.fullmatch(text):
        amount, unit, centre = radius.groups()
        km = int(amount) * (KM_IN_A_MILE if unit.lower().startswith("m") else 1)
        return named_place(f"near {centre}", km)
    return continent_meant(text) or named_place(text, places.DEFAULT_KM)


def continent_meant(text: str) -> Meaning | None:
    preposition, key = split_preposition(key_of(text))
    if key not in CONTINENTS:
        return None
    countries = gazetteer.CONTINENTS.get(CONTINENTS[key])
    return Meaning(has_tags("country", countries), Reach.PLACES if preposition else Reach.HEADING)


def named_place(text: str, km: float) -> Meaning | None:
    """After "in" or "near" any place counts. By itself only a large one does, and not Mobile or Reading."""
    preposition, key = split_preposition(key_of(text))
    if not could_be_place(key, text, preposition):
        return None
    readings = atlas.exactly_named(key.split())
    if preposition in NEAR and not readings:
        readings = atlas.exactly_named(key.split(), small=True)
    if not readings:
        return None
    place = readings[0]
    if preposition in NEAR or key.endswith("bay area"):
        return Meaning(places.is_near(place, km), Reach.NOWHERE)
    is_qualified = " " in key and not gazetteer.named(key)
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


def could_be_place(key: str, text: str, preposition: str) -> bool:
    if key in names.NOT_PLACES or key in VAGUE_AREAS or key in EVERYDAY_WORDS:
        return False
    if len(key) > LONGEST_CODE or key in names.COUNTRY_NAMES or key in ("nyc", "sf"):
        return True
    # Most short words are some country's code, as IT, AI, HR and QA are. Only those of states and cities count.
    is_state = any(spot.region and spot.stands_alone for spot in gazetteer.CODES.get(key.upper()))
    is_marked = text.endswith(key.upper()) or (bool(preposition) and key not in SMALL_WORDS)
    return is_marked and (key in names.CITY_NAMES or is_state)


def is_own_name(key: str) -> bool:
    """The gazetteer also lists old names and nicknames, some of which are everyday words."""
    return key in gazetteer.CITIES or key in gazetteer.AREAS or key in names.CITY_NAMES


def spellings_of(text: str) -> tuple[str, ...]:
    """A job's places do not hold the "in" of "in Cambridge"."""
    preposition, place = split_preposition(key_of(text))
    return (place,) if preposition else ()
