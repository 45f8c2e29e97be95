"""What a search document is counted under, and the tags by which filters find it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from jobs import words
from sources.facts.graduation import years_admitted
from sources.facts.places import atlas, distance
from sources.facts.places.distance import Point
from sources.facts.summary import Facts, Location

UNKNOWN = "unknown"
# The region that a city lies in, whether or not the posting names it. A job in "London" is in England.
CITY_REGION = "city_region"
WHOLE_CITY = re.compile(r"(.+)/([^/]*)/([A-Za-z]{2}|)")

SETS_REMEMBERED = 4096

Values = dict[str, Sequence[object]]
FrozenValues = tuple[tuple[str, tuple[object, ...]], ...]


class WholeCity(NamedTuple):
    """A city, told from its namesakes. It is written "London/Ontario/CA", because a comma divides a filter's values."""

    city: str
    region: str
    country: str

    def __str__(self) -> str:
        return f"{self.city}/{self.region.replace('/', ' ')}/{self.country}".replace(",", "")


def whole_city_in(text: str) -> WholeCity | None:
    found = WHOLE_CITY.fullmatch(text)
    return WholeCity(found[1], found[2], found[3].upper()) if found else None


def whole_city_of(place: atlas.Place) -> WholeCity:
    return WholeCity(place.city, place.region, place.country)


def points_of(facts: Facts) -> list[Point]:
    places = map(atlas.locate, facts.locations)
    return sorted({place.point for place in places if place.point})


def values_of(facts: Facts, company_id: int) -> list[Values]:
    """By filter, in three sets that vary apart from each other."""
    cities = [atlas.locate(location) for location in facts.locations if location.city]
    role: Values = {
        "level": [facts.level],
        "category": facts.categories,
        "program": [facts.program],
        "term": facts.terms,
        "degree": facts.degrees,
        "graduation_year": years_admitted(facts.graduation_years, facts.graduation_open),
        "work_mode": [facts.work_mode],
        "sponsorship": [facts.sponsorship],
        "currency": [facts.pay and facts.pay.currency],
    }
    places: Values = {
        "country": [location.country for location in facts.locations],
        "region": [location.region for location in facts.locations],
        "city": [whole_city_of(place) for place in cities],
    }
    return [{"company": [company_id]}, role, places]


def stated(name: str, values: Iterable[object]) -> list[str]:
    # A comma would split the value when it comes back as a filter.
    return sorted({f"{name}:{value}".replace(",", "") for value in values if value})


def facets_of(sets: list[Values]) -> list[str]:
    """One text for each set, with commas between its values. Many jobs share a set, so sets are quicker to count."""
    return [facet_of(frozen(one)) for one in sets]


def frozen(values: Values) -> FrozenValues:
    return tuple(zip(values, map(tuple, values.values()), strict=True))


@lru_cache(SETS_REMEMBERED)
def facet_of(one: FrozenValues) -> str:
    return ",".join(facet for name, values in one for facet in stated(name, values))


def tags_of(facts: Facts, sets: list[Values]) -> list[str]:
    """Each value or else "unknown", its cities by their names alone, and the cells of the globe that they lie in."""
    tags = {words.tag(f"experience:{UNKNOWN if facts.experience_years is None else facts.experience_years}")}
    return sorted(tags.union(*map(tags_of_set, map(frozen, sets)), *map(tags_of_place, facts.locations)))


@lru_cache(SETS_REMEMBERED)
def tags_of_set(one: FrozenValues) -> list[str]:
    return [words.tag(tag) for name, values in one for tag in stated(name, values) or [f"{name}:{UNKNOWN}"]]


@lru_cache(SETS_REMEMBERED)
def tags_of_place(location: Location) -> list[str]:
    place = atlas.locate(location)
    names = stated("city", [location.city, place.city]) + stated(CITY_REGION, [location.city and place.region])
    cells = distance.cells_of(place.point) if place.point else ()
    return [*map(words.tag, names), *map(cell_tag, cells)]


def cell_tag(cell: str) -> str:
    return f"@{cell}"
