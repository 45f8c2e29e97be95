"""From the names in a text to places: neighbours that agree are one place, and the likeliest reading wins."""

from collections.abc import Iterable
from typing import NamedTuple

from sources.facts.places.gazetteer import COUNTRY_WEIGHT, Spot
from sources.facts.places.mentions import Mention, lists_in
from sources.facts.places.names import CITY_STATES

# A reading wins only if it is this many times as likely as any in another country or region.
MARGIN = 2
METROPOLIS = 2_000_000  # As a weight.
# The kinds of name, as bit flags.
CITY = 1
REGION = 2
COUNTRY = 4


class Interpretation(NamedTuple):
    """One way to read some neighbouring names as a single place, and the kinds of name that went into it."""

    spot: Spot
    kinds: int


Group = list[Interpretation]  # Every way to read the same neighbouring names.


def spots_in(text: str, country: str = "") -> list[Spot]:
    """Each place that the text names. Where a name has readings in several countries, `country` is preferred."""
    spots = [spot for mentions in lists_in(text) for spot in resolve(mentions, country)]
    return list({(spot.city, spot.region, spot.country): spot for spot in spots}.values())


def resolve(mentions: list[Mention], country: str) -> list[Spot]:
    followers = [*mentions[1:], None]
    mentions = list(map(without_namesakes, mentions, followers))
    groups = group_neighbours(mentions)
    if town := unlisted_town(mentions, groups, country):
        return [town]
    spots = [likeliest(group, country) for group in groups]
    return [spot for spot in spots if spot]


def group_neighbours(mentions: list[Mention]) -> list[Group]:
    groups: list[Group] = []
    for mention in mentions:
        joined = join(groups[-1], mention) if groups else []
        if joined:
            groups[-1] = joined
        elif mention.readings:
            groups.append([Interpretation(spot, kind_of(spot)) for spot in mention.readings])
    return groups


def kind_of(spot: Spot) -> int:
    if spot.weight == COUNTRY_WEIGHT and not spot.region:  # Including a city state, which has a city too.
        return COUNTRY
    if spot.city:
        return CITY
    return REGION if spot.region else COUNTRY


def has_metropolis(spots: Iterable[Spot]) -> bool:
    return any(spot.city and spot.weight >= METROPOLIS for spot in spots)


def without_namesakes(mention: Mention, following: Mention | None) -> Mention:
    """A country's name means a town only before that town's region: "Lebanon, NH", but not "US, Lebanon"."""
    if not any(spot.weight == COUNTRY_WEIGHT for spot in mention.readings):
        return mention
    areas = areas_after(mention, following) if following else set()
    readings = [spot for spot in mention.readings if kind_of(spot) != CITY or (spot.region, spot.country) in areas]
    return mention._replace(readings=readings)


def areas_after(mention: Mention, following: Mention) -> set[tuple[str, str]]:
    """The regions, each with its country, in which the following name could place this one."""
    spots = [spot for spot in following.readings if not spot.city]
    if following.text == mention.text:  # "Luxembourg, Luxembourg"
        spots += [spot for spot in mention.readings if spot.country == mention.readings[0].country]
    return {(spot.region, spot.country) for spot in spots}


def join(group: Group, mention: Mention) -> Group:
    """The ways to read the group and the next name as one place. It is empty if they are two places."""
    joined = []
    for reading in group:
        for other in mention.readings:
            if agree(reading, other) and not lists_two_cities(group, reading, mention, other):
                joined.append(combine(reading, other))
    return joined


def agree(reading: Interpretation, other: Spot) -> bool:
    spot = reading.spot
    if spot.country != other.country:
        return False
    if reading.kinds & kind_of(other) and spot.country not in CITY_STATES:  # A place has one name of each kind.
        return False
    return not spot.region or not other.region or spot.region == other.region


def lists_two_cities(group: Group, reading: Interpretation, mention: Mention, other: Spot) -> bool:
    """Both "Amsterdam, New York" and "New York, Amsterdam" list two cities, though that state has an Amsterdam."""
    kind = kind_of(other)
    if kind == REGION and reading.spot.city:
        is_minor_namesake = reading.spot.weight * 10 < max(rival.spot.weight for rival in group)
        return is_minor_namesake and not mention.is_code and has_metropolis(mention.readings)
    if kind == CITY and reading.kinds == REGION:
        return has_metropolis(rival.spot for rival in group)
    return False


def combine(reading: Interpretation, other: Spot) -> Interpretation:
    spot = reading.spot
    kind = kind_of(other)
    narrower = spot if spot.city or (spot.region and not other.city) else other
    weight = narrower.weight
    if reading.kinds == CITY and kind == REGION:
        weight *= 10  # A city and its region is the commonest form of address, so "Ontario, CA" is in California.
    return Interpretation(Spot(narrower.city, spot.region or other.region, spot.country, weight), reading.kinds | kind)


def likeliest(group: Group, country: str) -> Spot | None:
    """The best reading, with no region if that is in doubt. None if even its country is."""
    spots = plausible_spots(group, country)
    if not spots:
        return None
    best = max(spots, key=lambda spot: spot.weight)
    rivals = [spot for spot in spots if spot.weight * MARGIN > best.weight]
    if any(spot.country != best.country for spot in rivals):
        return None
    if best.city and any(spot.city and spot.region != best.region for spot in rivals):
        return best._replace(region="")
    return best


def plausible_spots(group: Group, country: str) -> list[Spot]:
    in_country = [spot for spot, _ in group if spot.country == country]
    return in_country or [spot for spot, _ in group if spot.stands_alone]


def unlisted_town(mentions: list[Mention], groups: list[Group], country: str) -> Spot | None:
    """The place in "Dublin, NH": a town too small for the gazetteer, known from the area that follows it."""
    if not is_town_then_area(mentions, groups):
        return None
    town, first_area_name = mentions[:2]
    area = area_named(groups[-1], first_area_name, country)
    if area is None or is_listed_beside(town, area):
        return None
    looks_like_a_name = town.text.istitle() and len(town.text.split()) <= 3
    is_surely_a_town = town.readings or (first_area_name.is_code and area.region)
    return area._replace(city=town.text if looks_like_a_name and is_surely_a_town else "")


def is_town_then_area(mentions: list[Mention], groups: list[Group]) -> bool:
    """Whether a name that could be a town's is followed by one or two names that form a place without it."""
    if not 2 <= len(mentions) <= 3:
        return False
    town, *rest = mentions
    if town.is_code or not all(other.readings for other in rest):
        return False
    if not town.readings:
        return len(groups) == 1
    # The gazetteer knows a town of this name, but in another area.
    joined_nothing = len(groups) == 2 and groups[0][0].kinds in (CITY, REGION, COUNTRY)
    return joined_nothing and bool(town.readings[-1].city) and len(town.text) > 3


def area_named(group: Group, first_name: Mention, country: str) -> Spot | None:
    """The region or country that the group names. None if it more likely names a city, as "New York" does."""
    if not first_name.is_code and has_metropolis(reading.spot for reading in group):
        return None
    area = likeliest([reading for reading in group if not reading.kinds & CITY], country)
    return None if area is None or area.city else area


def is_listed_beside(town: Mention, area: Spot) -> bool:
    """Both "Chicago, Canada" and "Seattle, Texas" list two places, and name no small town."""
    large = [spot for spot in town.readings if spot.weight >= METROPOLIS]
    return any(not area.region or spot.country == area.country for spot in large)
