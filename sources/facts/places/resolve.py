"""From the names in a text to places: neighbours that agree are one place, and the likeliest reading wins."""

from sources.facts.places.gazetteer import COUNTRY_WEIGHT, Spot
from sources.facts.places.mentions import Mention, lists_in
from sources.facts.places.names import CITY_STATES

# A reading wins only if it is this many times as likely as any in another country or region.
MARGIN = 2
METROPOLIS = 2_000_000  # As a weight.
CITY, REGION, COUNTRY = 1, 2, 4

# A reading of several names together, and which kinds of name went into it.
Joint = tuple[Spot, int]


def spots_in(text: str, country: str = "") -> list[Spot]:
    """Each place that the text names. `country` settles what the text leaves open."""
    spots = [spot for mentions in lists_in(text) for spot in resolve(mentions, country)]
    return list({spot[:3]: spot for spot in spots}.values())


def resolve(mentions: list[Mention], country: str) -> list[Spot]:
    mentions = [without_namesakes(mention, mentions[index + 1 : index + 2]) for index, mention in enumerate(mentions)]
    groups: list[list[Joint]] = []
    for mention in mentions:
        if groups and (joined := join(groups[-1], mention)):
            groups[-1] = joined
        elif mention.readings:
            groups.append([(spot, kind_of(spot)) for spot in mention.readings])
    if town := unlisted_town(mentions, groups, country):
        return [town]
    return [spot for group in groups if (spot := likeliest(group, country))]


def kind_of(spot: Spot) -> int:
    if spot.weight == COUNTRY_WEIGHT and not spot.region:
        return COUNTRY
    return CITY if spot.city else REGION if spot.region else COUNTRY


def without_namesakes(mention: Mention, following: list[Mention]) -> Mention:
    """A country's name means a town only before that town's region: "Lebanon, NH", but not "US, Lebanon"."""
    if not any(spot.weight == COUNTRY_WEIGHT for spot in mention.readings):
        return mention
    after = {(spot.region, spot.country) for other in following for spot in other.readings if not spot.city}
    if following and following[0].text == mention.text:  # "Luxembourg, Luxembourg"
        after |= {
            (spot.region, spot.country) for spot in mention.readings if spot.country == mention.readings[0].country
        }
    readings = [spot for spot in mention.readings if kind_of(spot) != CITY or (spot.region, spot.country) in after]
    return mention._replace(readings=readings)


def join(group: list[Joint], mention: Mention) -> list[Joint]:
    best = max(spot.weight for spot, _ in group)
    is_metropolis = any(spot.city and spot.weight >= METROPOLIS for spot in mention.readings) and not mention.is_code
    joined = []
    for spot, kinds in group:
        for other in mention.readings:
            kind = kind_of(other)
            if spot.country != other.country or (kinds & kind and spot.country not in CITY_STATES):
                continue
            if spot.region and other.region and spot.region != other.region:
                continue
            # "Amsterdam, New York" and "New York, Amsterdam" list two cities, though that state has an Amsterdam.
            if kind == REGION and is_metropolis and spot.city and spot.weight * 10 < best:
                continue
            if kind == CITY and kinds == REGION and any(one.city and one.weight >= METROPOLIS for one, _ in group):
                continue
            narrower = spot if spot.city or (spot.region and not other.city) else other
            # "Ontario, CA" is the commonest form of address, and so the city in California.
            weight = narrower.weight * (10 if kinds == CITY and kind == REGION else 1)
            joined.append((Spot(narrower.city, spot.region or other.region, spot.country, weight), kinds | kind))
    return joined


def likeliest(group: list[Joint], country: str) -> Spot | None:
    spots = [spot for spot, _ in group if spot.country == country] or [spot for spot, _ in group if spot.stands_alone]
    if not spots:
        return None
    best = max(spots, key=lambda spot: spot.weight)
    rivals = [spot for spot in spots if spot.weight * MARGIN > best.weight]
    if any(spot.country != best.country for spot in rivals):
        return None
    if best.city and any(spot.city and spot.region != best.region for spot in rivals):
        return best._replace(region="")
    return best


def unlisted_town(mentions: list[Mention], groups: list[list[Joint]], country: str) -> Spot | None:
    """The place in "Dublin, NH": a town too small for the gazetteer, known from the area that follows it."""
    if not 2 <= len(mentions) <= 3 or not groups:
        return None
    town, *rest = mentions
    if town.is_code or len(groups) != (2 if town.readings else 1) or not all(other.readings for other in rest):
        return None
    if town.readings and (
        not town.readings[-1].city or len(town.text) <= 3 or groups[0][0][1] not in (CITY, REGION, COUNTRY)
    ):
        return None
    area = likeliest([(spot, kinds) for spot, kinds in groups[-1] if not kinds & CITY], country)
    if (
        not area
        or area.city
        or any(spot.city and spot.weight >= METROPOLIS for spot, _ in groups[-1] if not rest[0].is_code)
    ):
        return None
    # "Chicago, Canada" and "Seattle, Texas" are lists.
    if any(spot.weight >= METROPOLIS and (not area.region or spot.country == area.country) for spot in town.readings):
        return None
    is_a_name = town.text.istitle() and len(town.text.split()) <= 3 and (rest[0].is_code or town.readings)
    return area._replace(city=town.text if is_a_name and (area.region or town.readings) else "")
