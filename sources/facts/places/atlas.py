"""Where places are, and which place a person means by what they type."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from sources.facts.places import gazetteer, names
from sources.facts.places.distance import Point
from sources.facts.places.gazetteer import COUNTRY_WEIGHT, REGION_WEIGHT, City, Spot, key_of
from sources.facts.places.locations import Location
from sources.facts.places.naming import country_name
from sources.facts.places.resolve import MARGIN, spots_in

LONGEST_CODE = 3
POSTCODE = re.compile(r"[0-9]{4,}")


class Place(NamedTuple):
    """A city with its centre, or a whole region or country. Its weight is how likely it is to be meant."""

    city: str
    region: str
    country: str
    point: Point | None = None
    weight: int = 0

    @property
    def is_city(self) -> bool:
        return bool(self.city)

    @property
    def label(self) -> str:
        """`places_named` reads it back."""
        country = country_name(self.country) if self.country else ""
        return ", ".join(filter(None, (self.city, self.region, country)))


def place_of(city: City) -> Place:
    spot = city.spot
    return Place(spot.city, spot.region, spot.country, Point(city.latitude, city.longitude), spot.weight)


@lru_cache(8192)
def locate(location: Location) -> Place:
    """With a centre only if there is no doubt which town it is."""
    given = Place(location.city or "", location.region or "", location.country or "")
    if not (given.city and given.country):
        return given
    key = key_of(given.city.rpartition(",")[2])  # An address can give a district before its city.
    towns = fitting(gazetteer.CITIES.get(key), given) or fitting(gazetteer.SMALL_TOWNS.get(key), given)
    if not towns:
        return given
    best, *others = towns
    is_in_doubt = any(other.region != best.region and other.weight * MARGIN > best.weight for other in others)
    return given if is_in_doubt else best


def fitting(cities: Iterable[City], given: Place) -> list[Place]:
    """Employers also write counties and districts as the region. One that the gazetteer lacks rules nothing out."""
    towns = [place_of(city) for city in cities if city.country == given.country]
    if any(area.country == given.country and area.region == given.region for area in areas_named(key_of(given.region))):
        towns = [town for town in towns if town.region in (given.region, "")]
    return likeliest_first(towns)


def likeliest_first(places: Iterable[Place]) -> list[Place]:
    """One for each label. A city goes before a region that is about as likely, as Washington does."""
    ranked = sorted(places, key=lambda place: -place.weight * (MARGIN if place.is_city else 1))
    by_label: dict[str, Place] = {}
    for place in ranked:
        by_label.setdefault(place.label, place)
    return list(by_label.values())


def areas_named(key: str) -> list[Spot]:
    return [*gazetteer.AREAS.get(key), *gazetteer.CODES.get(key.upper())]


def readings_of(key: str) -> list[Place]:
    own = [place_of(city) for city in gazetteer.CITIES.get(key)]
    others = [*gazetteer.named(key), *gazetteer.CODES.get(key.upper())]
    return own + [located(spot) for spot in others]


def located(spot: Spot) -> Place:
    return locate(Location("", spot.city, spot.region, spot.country))._replace(weight=spot.weight)


def is_within(place: Place, words: list[str], most_names: int = 2) -> bool:
    """Whether the words name the place's region, its country, or one after the other."""
    if not (words and most_names):
        return not words
    for end in range(len(words), 0, -1):
        for area in areas_named(" ".join(words[:end])):
            region_fits = area.region in ("", place.region) or not place.region
            if area.country == place.country and region_fits and is_within(place, words[end:], most_names - 1):
                return True
    return False


def exactly_named(words: list[str], *, small: bool = False) -> list[Place]:
    """The readings of a name that may be followed by its region and its country. The words are the parts of a key."""
    places = []
    for end in range(len(words), 0, -1):
        key = " ".join(words[:end])
        readings = map(place_of, gazetteer.SMALL_TOWNS.get(key)) if small else readings_of(key)
        places += [place for place in readings if is_within(place, words[end:])]
    return likeliest_first(places)


@lru_cache(1024)
def places_named(text: str) -> list[Place]:
    """What "Oakland, CA", "london ontario" or "Greater Boston" can mean, likeliest first."""
    words = [word for word in key_of(text).split() if not POSTCODE.fullmatch(word)]
    if places := exactly_named(words) or exactly_named(words, small=True) or with_area_begun(words):
        return sorted(places, key=lambda place: place.label != text)
    # Reading it as a posting's location would put a town that is not known in the middle of its region.
    places = [located(spot) for spot in spots_in(text)]
    return places if len(places) == 1 and places[0].point else []


def with_area_begun(words: list[str]) -> list[Place]:
    """As in "London, Ont" and "Cambridge, Mass"."""
    named = [place for end in range(1, len(words)) for place in readings_of(" ".join(words[:end]))]
    return likeliest_first(place for place in named if key_of(place.label).startswith(" ".join(words)))


@cache
def all_keys() -> list[str]:
    areas = [key for key in gazetteer.AREAS if any(spot.stands_alone for spot in gazetteer.AREAS.get(key))]
    return sorted({*gazetteer.CITIES, *names.CITY_NAMES, *areas})


def keys_starting(start: str) -> list[str]:
    keys = all_keys()
    return keys[bisect_left(keys, start) : bisect_left(keys, f"{start}\U0010ffff")]


def places_starting(text: str) -> list[Place]:
    """For someone who is still typing."""
    typed = key_of(text)
    if not typed:
        return []
    begun = [as_begun(place) for key in keys_starting(typed) for place in readings_of(key)]
    named = places_named(text)
    if len(typed) <= LONGEST_CODE:  # "San" is more likely begun than a town's whole name.
        return likeliest_first([*map(as_begun, named), *begun])
    return named + [place for place in likeliest_first(begun) if all(place.label != one.label for one in named)]


def as_begun(place: Place) -> Place:
    """A country's whole name outweighs any city, but its first letters do not."""
    if place.weight < COUNTRY_WEIGHT:
        return place
    return place._replace(weight=REGION_WEIGHT * names.LIKELIHOOD.get(place.country, 1))


def places_like(text: str) -> list[Place]:
    """For a name that is misspelt, or is given with the wrong region."""
    key = key_of(text.partition(",")[0])
    close = get_close_matches(key, keys_starting(key[0]), cutoff=0.8) if key else []
    return likeliest_first(place for one in close for place in readings_of(one))
