"""Finding jobs by place, and places by what a person types."""

import math
import re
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
# Places that only the visitor knows.
MY_PLACE = r"(?:me|here|(?:my|current|my current) location)"
NEAR_ME = re.compile(
    rf"(?:near|around|close to|next to|within \w+(?: \w+)? of) {MY_PLACE}|in my (?:area|city|town)|near ?by"
)
VISITORS_OWN = re.compile(f"{MY_PLACE}|{NEAR_ME.pattern}")
WHERE_ARE_YOU = "This site does not know where you are. Name your town, as in near=Oakland, CA."
# Every tag of a job that is read is compared with each cell of the rough cover. The close one is for the index.
ROUGH_COVER = 16
CLOSE_COVER = 200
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


def is_visitors_own(text: str) -> bool:
    """In capitals, ME is Maine."""
    return text != "ME" and bool(VISITORS_OWN.fullmatch(" ".join(text.lower().split())))


def check_known(text: str) -> None:
    if is_visitors_own(text):
        raise ValidationError(WHERE_ARE_YOU)
    if len(text) > LONGEST_PLACE or readings_of(text):  # The field refuses a long one itself.
        return
    close = " or ".join(place.label for place in atlas.places_like(text)[:MOST_SUGGESTED])
    advice = f"Did you mean {close}?" if close else "Name a larger town nearby, such as Oakland, CA."
    raise ValidationError(f"{text!r} is no known place. {advice}")


def is_near(place: Place, km: float) -> Q:
    """A region or a country has no centre, so a job must be inside it."""
    return in_cover(place.point, km, ROUGH_COVER) & is_within(place.point, km) if place.point else is_in(place)


def is_near_when_read(place: Place, km: float) -> Q:
    """The same, for a search that adds `close_cover` where it needs an index. Measuring is quicker than many cells."""
    if place.point and len(distance.cells_around(place.point, km, ROUGH_COVER)) > ROUGH_COVER:
        return is_within(place.point, km)
    return is_near(place, km)


def close_cover(place: Place, km: float) -> Q:
    """Nothing for a circle that covers much of the globe."""
    if place.point and len(distance.cells_around(place.point, km, CLOSE_COVER)) <= CLOSE_COVER:
        return in_cover(place.point, km, CLOSE_COVER)
    return Q()


def may_be_near(place: Place, km: float) -> Q:
    """As much of it as an index can tell."""
    if not place.point:
        return is_in(place)
    close = close_cover(place, km)
    return in_cover(place.point, km, ROUGH_COVER) & close if close else close


def is_in(place: Place) -> Q:
    if place.city:
        return matching.has_tags("city", [str(tags.whole_city_of(place))])
    in_country = matching.has_tags("country", [place.country])
    in_region = [matching.tag_of(name, place.region) for name in ("region", tags.CITY_REGION)]
    return in_country & Q(tags__overlap=in_region) if place.region else in_country


def is_within(centre: Point, km: float) -> Q:
    condition = Condition(
        WITHIN,
        latitudes="latitudes",
        longitudes="longitudes",
        latitude=Value(centre.latitude),
        longitude=Value(centre.longitude),
        haversine=Value(math.sin(km / EARTH_RADIUS_KM / 2) ** 2),
    )
    return Q(condition)


def in_cover(centre: Point, km: float, most: int) -> Q:
    return Q(tags__overlap=[tags.cell_tag(cell) for cell in distance.cells_around(centre, km, most)])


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
