"""Finding jobs by place, and places by what a person types."""

import math
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models import Q, Value

from api.search import matching
from api.search.selections import UNKNOWN
from api.search.sql import Condition
from jobs import tags
from sources.facts.places import atlas, distance, gazetteer
from sources.facts.places.atlas import Place
from sources.facts.places.distance import EARTH_RADIUS_KM, Point
from sources.facts.places.gazetteer import LARGE_CITY, key_of
from sources.facts.places.naming import stored_names

__all__ = ["Place"]

DEFAULT_KM = 50
MOST_KM = 20_000
LONGEST_PLACE = 100
MOST_OFFERED = 10
MOST_SUGGESTED = 3
# The haversine of the angle between two points grows with their distance.
WITHIN = """
    EXISTS (
        SELECT FROM unnest({latitudes}, {longitudes}) AS place(latitude, longitude)
        WHERE sind((place.latitude - {latitude}) / 2) ^ 2
            + cosd(place.latitude) * cosd({latitude}) * sind((place.longitude - {longitude}) / 2) ^ 2 <= {haversine}
    )
"""


def look_up(text: str) -> list[Place]:
    return atlas.places_starting(text[:LONGEST_PLACE])[:MOST_OFFERED]


def readings_of(text: str) -> list[Place]:
    """Likeliest first."""
    return atlas.places_named(text)[:MOST_OFFERED]


def check_known(text: str) -> None:
    if len(text) > LONGEST_PLACE or readings_of(text):  # The field refuses a long one itself.
        return
    close = " or ".join(place.label for place in atlas.places_like(text)[:MOST_SUGGESTED])
    advice = f"Did you mean {close}?" if close else "Name a larger town nearby, such as Oakland, CA."
    raise ValidationError(f"{text!r} is no known place. {advice}")


def is_near(place: Place, km: float) -> Q:
    """A region or a country has no centre, so a job must be inside it."""
    return is_within(place.point, km) if place.point else is_in(place)


def is_in(place: Place) -> Q:
    if place.city:
        return matching.has_tags("city", [str(tags.whole_city_of(place))])
    in_country = matching.has_tags("country", [place.country])
    in_region = [matching.tag_of(name, place.region) for name in ("region", tags.CITY_REGION)]
    return in_country & Q(tags__overlap=in_region) if place.region else in_country


def is_within(centre: Point, km: float) -> Q:
    exactly = Condition(
        WITHIN,
        latitudes="latitudes",
        longitudes="longitudes",
        latitude=Value(centre.latitude),
        longitude=Value(centre.longitude),
        haversine=Value(math.sin(km / EARTH_RADIUS_KM / 2) ** 2),
    )
    cells = distance.cells_around(centre, km)
    return Q(tags__overlap=[tags.cell_tag(cell) for cell in cells]) & Q(exactly)


def names_meant(name: str, typed: str) -> set[str]:
    """The stored values that a value of `city` or `region` stands for. "London ON" is one city, and "London" all."""
    if typed == UNKNOWN or (name == "city" and tags.whole_city_in(typed)):
        return {typed}
    meant = stored_names(typed, name)
    if name == "city" and not gazetteer.named(key_of(typed)):
        places = atlas.exactly_named(key_of(typed[:LONGEST_PLACE]).split())
        meant |= {str(tags.whole_city_of(place)) for place in places if place.city}
    return meant


def is_in_any(name: str, typed: Iterable[str]) -> Q:
    return matching.has_tags(name, sorted({stored for one in typed for stored in names_meant(name, one)}))


def city_name(stored: str) -> str:
    whole = tags.whole_city_in(stored)
    return whole.city if whole else stored


def city_label(stored: str) -> str:
    whole = tags.whole_city_in(stored)
    return Place(*whole).label if whole else stored


def is_ambiguous(city: str) -> bool:
    """Whether the name alone can also find another large city, even though no job is there today."""
    large = [one for one in gazetteer.CITIES.get(key_of(city)) if one.population >= LARGE_CITY]
    return len(large) > 1 or len({key_of(name) for name in stored_names(city, "city")}) > 1
