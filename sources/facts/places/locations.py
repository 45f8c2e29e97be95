"""A posting's locations, from the vendor's address fields and the text beside them."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from sources.adapters.types import MAX_PLACES, Place
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.places import gazetteer
from sources.facts.places.gazetteer import Spot, key_of
from sources.facts.places.mentions import lists_in
from sources.facts.places.names import CONTINENTS, NO_WHERE, NOT_PLACES, NOT_TOWNS
from sources.facts.places.resolve import METROPOLIS, spots_in
from sources.facts.places.tidying import excluded_parts
from sources.facts.words import Pattern

RULE = Rule("locations", 5)
OFFICES = Rule("locations.offices", 1)
LONGEST_PLACE = 200
MAX_PLACE_CHARACTERS = 20_000  # In all the places of one posting.
DAYS = Pattern(r"(?i)\b\d(?: ?- ?\d)? ?(?:x|days?)(?:(?: a | per |/| )week)?\b")
NOWHERE = Spot("", "", "", 0)


class Location(Struct, frozen=True, gc=False):
    text: str
    city: str | None
    region: str | None
    country: str | None


@lru_cache(8192)
def locations_of(places: tuple[Place, ...], offices: tuple[Place, ...] = ()) -> Finding[tuple[Location, ...]] | None:
    if offices and (found := from_offices(places, offices)):
        return found
    named = (location for place in places for location in resolved(place))
    locations = within_total(dict.fromkeys(islice(named, MAX_PLACES)))  # One text can name many.
    if not locations:
        return None
    return RULE.found(locations, "places", "; ".join(map(as_given, places)))


def from_offices(places: tuple[Place, ...], offices: tuple[Place, ...]) -> Finding[tuple[Location, ...]] | None:
    """The offices stand in for places that say only "Hybrid" or "Multiple Locations"."""
    stated = [word for place in places for word in key_of(DAYS.sub("", clean(place.text))).split()]
    if not NO_WHERE.issuperset(stated):
        return None
    named = islice((one for office in offices for one in resolved(office) if one.country), MAX_PLACES)
    if "remote" in stated and len(stated) == 1:  # The work is not done at the office, so only its country tells.
        named = islice((Location(clean(places[0].text), None, None, one.country) for one in named), MAX_PLACES)
    locations = within_total(dict.fromkeys(named))
    return OFFICES.found(locations, "offices", "; ".join(map(as_given, offices))) if locations else None


def within_total(locations: Iterable[Location]) -> tuple[Location, ...]:
    """Up to the one that reaches the limit, so that the total shows whether any may be missing."""
    kept = []
    total = 0
    for location in locations:
        kept.append(location)
        total += characters_in(location)
        if total >= MAX_PLACE_CHARACTERS:
            break
    return tuple(kept)


def characters_in(location: Location) -> int:
    return len(location.text) + len(location.city or "") + len(location.region or "")


def may_be_cut_short(locations: list[Location]) -> bool:
    return len(locations) >= MAX_PLACES or sum(map(characters_in, locations)) >= MAX_PLACE_CHARACTERS


def as_given(place: Place) -> str:
    address = ", ".join(filter(None, (place.city, place.region, place.country, place.country_code)))
    return clean(f"{place.text} [{address}]" if address else place.text)


@lru_cache(8192)
def resolved(place: Place) -> tuple[Location, ...]:
    """One location for each place that the text names. They share that text."""
    text = clean(place.text)
    address = address_of(place)
    if address.country and is_ruled_out(address, text):
        address = NOWHERE
    spots = spots_in(text, address.country)
    if len(spots) <= 1:
        spots = [reconciled(spots[0] if spots else NOWHERE, address, text)]
    return tuple(location_of(text, spot) for spot in spots if text)


def is_ruled_out(address: Spot, text: str) -> bool:
    """Whether the vendor's address must be the head office's: it is in the US, say, and the text says "Europe"."""
    for excluded in (spot for part in excluded_parts(text) for spot in spots_in(part, address.country)):
        if excluded.country == address.country and excluded.region in ("", address.region):
            return True
    continents = " ".join(CONTINENTS.get(word, "") for word in key_of(text).split()).split()
    is_on_one = any(address.country in gazetteer.CONTINENTS.get(continent) for continent in continents)
    return bool(continents) and not is_on_one and not spots_in(text)


def location_of(text: str, spot: Spot) -> Location:
    city, region = spot.city[:LONGEST_PLACE].rstrip(), spot.region[:LONGEST_PLACE].rstrip()
    return Location(text[:LONGEST_PLACE].rstrip(), city or None, region or None, spot.country or None)


def reconciled(named: Spot, address: Spot, text: str) -> Spot:
    """Choose between the place that the text names and the vendor's address fields.

    The address is preferred, unless the text plainly names somewhere else: the address is then the head office's.
    """
    if not named.country:
        return address
    if address.country and named.country != address.country:
        is_small_town = named.city and named.weight < METROPOLIS
        return address if is_small_town else named
    return reconciled_in_one_country(named, address, text)


def reconciled_in_one_country(named: Spot, address: Spot, text: str) -> Spot:
    if named.city:
        adds_a_region = address.region and not named.region and address.city in ("", named.city)
        return named._replace(region=address.region) if adds_a_region else named
    elsewhere = named.region and address.region and named.region != address.region
    if elsewhere or "remote" in text.lower():
        return named
    return Spot(address.city, address.region or named.region, named.country, 0)


def address_of(place: Place) -> Spot:
    """The vendor's fields, in the gazetteer's spelling where it knows them."""
    if not (place.city or place.region or place.country or place.country_code):
        return NOWHERE
    city = clean(place.city)
    region = clean(place.region)
    country = country_named(place.country_code) or country_named(place.country)
    if not (city or region):
        return Spot("", "", country, 0)
    region = region_named(region, country) if could_be_a_region(region) else ""
    spots = spots_in(f"{city}, {region}", country)
    if len(spots) == 1 and country in ("", spots[0].country):
        known = spots[0]
        return Spot(known.city or unlisted_city(city), known.region or region, known.country, 0)
    return Spot(unlisted_city(city), region, country, 0)


def says_nowhere(name: str) -> bool:
    """Employers fill address fields with "Remote", "Europe" or "N/A"."""
    key = key_of(name)
    return key in NOT_PLACES or "remote" in key.split() or (NOT_PLACES | NO_WHERE | NOT_TOWNS).issuperset(key.split())


def could_be_a_region(name: str) -> bool:
    areas = gazetteer.AREAS.get(key_of(name))
    is_only_a_country = bool(areas) and not any(area.region for area in areas)
    return not is_only_a_country and (name.upper() in gazetteer.CODES or not says_nowhere(name))


def unlisted_city(name: str) -> str:
    """The vendor's city as it was given, unless it names a country, a state or no place."""
    mentions = [mention for mentions in lists_in(name) for mention in mentions]
    only_areas = all(any(not spot.city and spot.stands_alone for spot in mention.readings) for mention in mentions)
    is_part_of_a_name = len(mentions) == 1 and mentions[0].part  # "Oregon City"
    return "" if says_nowhere(name) or (only_areas and not is_part_of_a_name) else name


def region_named(name: str, country: str) -> str:
    """The gazetteer's spelling of a region's name or code, or else the name as it was given."""
    areas = [*gazetteer.CODES.get(name.upper()), *gazetteer.AREAS.get(key_of(name))]
    return next((spot.region for spot in areas if spot.region and spot.country == country), name)


def country_named(name: str) -> str:
    if not name:
        return ""
    readings = [*gazetteer.AREAS.get(key_of(name)), *gazetteer.CODES.get(name.strip().upper())]
    # A nation of the United Kingdom is often given as the country.
    return next((spot.country for spot in readings if not spot.region or spot.country == "GB"), "")
