"""From the names in a text to places: neighbours that agree are one place, and the likeliest reading wins."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from sources.facts.places.districts import without_districts
from sources.facts.places.gazetteer import COUNTRY_WEIGHT, Spot
from sources.facts.places.mentions import Mention, lists_in, looks_like_a_town
from sources.facts.places.names import CITY_CODES, CITY_STATES
from sources.facts.places.postcodes import country_by_postcode
from sources.facts.places.tidying import tidied

# A reading wins only if it is this many times as likely as any in another country or region.
MARGIN = 2
METROPOLIS = 2_000_000  # As a weight.
# The kinds of name, as bit flags.
CITY = 1
REGION = 2
COUNTRY = 4


class Interpretation(Struct, frozen=True, gc=False):
    """One way to read some neighbouring names as a single place, and the kinds of name that went into it."""

    spot: Spot
    kinds: int


Group = list[Interpretation]  # Every way to read the same neighbouring names.


def spots_in(text: str, country: str = "") -> list[Spot]:
    """Each place that the text names. Where a name has readings in several countries, `country` is preferred."""
    lists = lists_in(tidied(text))
    country = country or country_by_postcode(text)
    resolved = [resolve(mentions, country) for mentions in lists]
    if len(resolved) == 1 and len(resolved[0]) == 1:
        return resolved[0]
    countries = {spot.country for spots in resolved for spot in spots}
    if len(countries) == 1 and not country and not all(resolved):
        # The other places settle a doubtful one, as in "Florida; Georgia".
        [country] = countries
        resolved = [spots or resolve(mentions, country) for mentions, spots in zip(lists, resolved, strict=True)]
    spots = [spot for spots in resolved for spot in spots]
    return list({(spot.city, spot.region, spot.country): spot for spot in spots}.values())


def resolve(mentions: list[Mention], country: str) -> list[Spot]:
    if len(mentions) > 1:
        mentions = without_districts(list(map(without_borrowed_name, mentions)))
    followers = [*mentions[1:], None]
    mentions = list(map(without_namesakes, mentions, followers))
    groups = group_neighbours(mentions)
    is_one_known_place = len(groups) == 1 and mentions[0].readings
    if is_one_known_place:
        spot = likeliest(groups[0], country)
        return [spot] if spot else []
    if len(groups) == 2 and (district := district_before_city_code(mentions)):
        return [district]
    if town := unlisted_town(mentions, groups, country) or town_after_area(mentions, groups, country):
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


def without_borrowed_name(mention: Mention) -> Mention:
    """A longer name that only begins with an area's, as in "London - Canada Water", is not that area."""
    is_borrowed = mention.part.startswith(mention.text) and not any(spot.city for spot in mention.readings)
    return Mention(mention.part, []) if is_borrowed else mention


def without_namesakes(mention: Mention, following: Mention | None) -> Mention:
    """A country's name means a town only before that town's region: "Lebanon, NH", but not "US, Lebanon"."""
    if COUNTRY_WEIGHT not in [spot.weight for spot in mention.readings]:
        return mention
    areas = areas_after(mention, following) if following else set()
    readings = [spot for spot in mention.readings if kind_of(spot) != CITY or (spot.region, spot.country) in areas]
    return replace(mention, readings=readings)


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
    if len(spots) <= 1:
        return spots[0] if spots else None
    best = max(spots, key=lambda spot: spot.weight)
    rivals = [spot for spot in spots if spot.weight * MARGIN > best.weight]
    if any(spot.country != best.country for spot in rivals):
        return None
    if best.city and any(spot.city and spot.region != best.region for spot in rivals):
        return best._replace(region="")
    return best


def plausible_spots(group: Group, country: str) -> list[Spot]:
    in_country = [one.spot for one in group if one.spot.country == country]
    return in_country or [one.spot for one in group if one.spot.stands_alone]


def district_before_city_code(mentions: list[Mention]) -> Spot | None:
    """The place in "Van Nuys, LA": the state has no such town, and the region of the city with that code has."""
    if len(mentions) != 2 or mentions[1].text not in CITY_CODES or has_metropolis(mentions[0].readings):
        return None
    town, code = mentions
    regions = {(spot.region, spot.country) for spot in code.readings if spot.city}
    return next((spot for spot in town.readings if spot.city and (spot.region, spot.country) in regions), None)


def unlisted_town(mentions: list[Mention], groups: list[Group], country: str) -> Spot | None:
    """The place in "Dublin, NH": a town too small for the gazetteer, known from the area that follows it."""
    if not is_town_then_area(mentions, groups):
        return None
    town, first_area_name = mentions[:2]
    if first_area_name.text == "CA" and len(mentions) == 2:  # A small town in Canada is given with its province.
        country = country or "US"
    name = town.part or town.text
    area = area_named(groups[-1], first_area_name, country, after_a_town=not town.readings and looks_like_a_town(name))
    if area is None or is_listed_beside(town, first_area_name, area):
        return None
    # Before a country's name, an unknown word is as likely to be a region.
    is_an_address = first_area_name.text == country != "US"
    is_surely_a_town = (town.readings and not town.part) or is_an_address or area.region
    return area._replace(city=name if looks_like_a_town(name) and is_surely_a_town else "")


def town_after_area(mentions: list[Mention], groups: list[Group], country: str) -> Spot | None:
    """The place in "US - Ohio - New Albany", where the gazetteer knows only a small town of that name elsewhere."""
    town = mentions[-1]
    if len(groups) != 2 or groups[1][0].kinds != CITY or not town.readings or has_metropolis(town.readings):
        return None
    if any(reading.kinds & CITY for reading in groups[0]) or not all(spot.city for spot in town.readings):
        return None
    area = likeliest(groups[0], country)
    return area and area._replace(city=town.text if looks_like_a_town(town.text) else "")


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
    # Towns are named after states and countries too: "Indiana, PA".
    is_before_a_state = rest[0].is_code and rest[0].text not in CITY_CODES and rest[0].readings[-1].country == "US"
    could_be_a_town = bool(town.readings[-1].city) or (is_before_a_state and rest[0].text not in ("US", "CA"))
    return joined_nothing and could_be_a_town and len(town.text) > 3


def area_named(group: Group, first_name: Mention, country: str, *, after_a_town: bool) -> Spot | None:
    """The region or country that the group names. None if it more likely names a city, as "New York" does."""
    areas = [reading for reading in group if not reading.kinds & CITY]
    is_a_state = any(reading.spot.region and reading.spot.country == "US" for reading in areas)
    is_plainly_an_area = first_name.is_code or (after_a_town and is_a_state)
    if not is_plainly_an_area and has_metropolis(reading.spot for reading in group):
        return None
    area = likeliest(areas, country)
    return None if area is None or area.city else area


def is_listed_beside(town: Mention, area_name: Mention, area: Spot) -> bool:
    """Both "Chicago, Canada" and "Seattle, Texas" list two places, and name no small town."""
    if area.region and (town.part or (area_name.is_code and area_name.text.upper() not in CITY_CODES)):
        return False
    large = [spot for spot in town.readings if spot.weight >= METROPOLIS]
    return any(not area.region or spot.country == area.country for spot in large)
