"""A district that is named beside its city is no second place: "Canary Wharf, London" is in London."""

import math
from functools import lru_cache

from sources.facts.places import gazetteer
from sources.facts.places.distance import EARTH_RADIUS_KM
from sources.facts.places.gazetteer import LARGE_CITY, City, Spot, key_of
from sources.facts.places.mentions import Mention

# The gazetteer lists districts as towns. One is far smaller than its city, and near the middle of it.
TIMES_SMALLER = 7
FURTHEST_KM = 14
SMALL, VAST = 150_000, 3_000_000  # As weights.
FEW_DISTRICTS = ("IN", "PK", "PH", "ID", "MY", "NG", "KE", "ZA", "EG", "BR", "MX", "CO", "AR", "CL")


def without_districts(mentions: list[Mention]) -> list[Mention]:
    if mentions[1].is_code or not (mentions[0].readings and mentions[1].readings):
        return mentions
    first, second, *rest = mentions
    if rest and not any(spot.city for spot in first.readings):  # "GBR-London-Canary Wharf"
        return [first, *without_districts([second, *rest])]
    if is_a_district(first, of=second) or is_a_landmark(first, before=second) or is_a_namesake(first, before=second):
        return [second, *rest]
    return [first, *rest] if is_a_district(second, of=first) else mentions


def is_a_district(mention: Mention, *, of: Mention) -> bool:
    if any(spot.country == "US" and not spot.city for spot in of.readings):  # "Astoria, New York" gives its state.
        return False
    cities = [spot for spot in of.readings if spot.city and spot.weight >= LARGE_CITY * TIMES_SMALLER]
    return any(
        lies_in(town, city)
        for city in cities
        for town in mention.readings
        if town.city and town.country == city.country
    )


def is_a_landmark(mention: Mention, *, before: Mention) -> bool:
    """As in "Kendall Square, Cambridge", where only the start of the name is a town's."""
    begins_with_a_town = mention.part.startswith(mention.text)
    is_minor = all(spot.weight < LARGE_CITY * TIMES_SMALLER for spot in mention.readings)
    return begins_with_a_town and is_minor and all(spot.city for spot in before.readings)


def is_a_namesake(mention: Mention, *, before: Mention) -> bool:
    """The Whitefield in "Whitefield, Bangalore" is no English town, but a district that the gazetteer lacks."""
    vast = {spot.country for spot in before.readings if spot.weight >= VAST and spot.country in FEW_DISTRICTS}
    is_small = all(spot.city and spot.weight < SMALL and spot.country not in vast for spot in mention.readings)
    return bool(vast) and is_small and all(spot.city for spot in before.readings)


@lru_cache(1024)
def lies_in(town: Spot, city: Spot) -> bool:
    small, large = city_at(town), city_at(city)
    if not (small and large) or small.region != large.region:
        return False
    north = math.radians(small.latitude - large.latitude)
    east = math.radians(small.longitude - large.longitude) * math.cos(math.radians(large.latitude))
    is_near = math.hypot(north, east) * EARTH_RADIUS_KM <= FURTHEST_KM
    return is_near and small.population * TIMES_SMALLER <= large.population


def city_at(spot: Spot) -> City | None:
    cities = gazetteer.CITIES.get(key_of(spot.city))
    return next((city for city in cities if (city.region, city.country) == (spot.region, spot.country)), None)
