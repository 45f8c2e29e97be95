"""What a search document is counted under, and the tags by which filters find it."""

import re
from typing import NamedTuple

from jobs import words
from sources.facts.places import atlas, distance
from sources.facts.places.distance import Point
from sources.facts.summary import Facts

UNKNOWN = "unknown"
WHOLE_CITY = re.compile(r"(.+)/([^/]*)/([A-Za-z]{2}|)")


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


def facets_of(facts: Facts, company_id: int) -> list[str]:
    """Each value of each filter, and "unknown" for a filter that has none."""
    cities = [atlas.locate(location) for location in facts.locations if location.city]
    by_filter: dict[str, list[object]] = {
        "company": [company_id],
        "level": [facts.level],
        "category": [*facts.categories],
        "program": [facts.program],
        "term": [*facts.terms],
        "degree": [*facts.degrees],
        "graduation_year": [*facts.graduation_years],
        "work_mode": [facts.work_mode],
        "sponsorship": [facts.sponsorship],
        "currency": [facts.pay and facts.pay.currency],
        "country": [location.country for location in facts.locations],
        "region": [location.region for location in facts.locations],
        "city": [whole_city_of(place) for place in cities],
    }
    facets = set()
    for name, values in by_filter.items():
        # A comma would split the value when it comes back as a filter.
        stated = [str(value).replace(",", "") for value in values if value]
        facets.update(f"{name}:{value}" for value in stated or [UNKNOWN])
    return sorted(facets)


def tags_of(facts: Facts, facets: list[str]) -> list[str]:
    """Its facets, its cities by their names alone, and the cells of the globe that they lie in."""
    cities = [f"city:{location.city}".replace(",", "") for location in facts.locations if location.city]
    cells = [cell_tag(cell) for point in points_of(facts) for cell in distance.cells_of(point)]
    return sorted({*map(words.tag, facets + cities), *cells})


def cell_tag(cell: str) -> str:
    return f"@{cell}"
