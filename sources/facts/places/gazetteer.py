"""Every reading of a place name, from GeoNames' cities and countries and ISO 3166-2's regions.

scripts/build_gazetteer.py makes the tables. Each is read from its file at first use.
"""

from functools import lru_cache
from typing import NamedTuple

from sources.facts.places import names
from sources.facts.places.table import Table
from sources.facts.words import Pattern, fold

# Cities of this size are also known by their other names, such as "München" and "Bangalore".
LARGE_CITY = 100_000
REGION_WEIGHT = 1_000_000
COUNTRY_WEIGHT = 10**9

WORD = Pattern(r"[^\W_]+(?:[.'][^\W_]+)*")
FIRST_UNSPACED = "\u1100"
SHORT_FORMS = {"saint": "st", "sankt": "st", "fort": "ft", "mount": "mt"}


class Spot(NamedTuple):
    """A city, a region or a country. Its weight is how likely it is to be meant, in people."""

    city: str
    region: str
    country: str
    weight: int
    stands_alone: bool = True  # If not, it counts only beside another name that agrees with it.


class City(NamedTuple):
    name: str
    region: str
    country: str
    likelihood: int  # How much each of its people counts towards its weight.
    population: int
    latitude: float
    longitude: float

    @property
    def spot(self) -> Spot:
        return Spot(self.name, self.region, self.country, self.population * self.likelihood)


AREAS = Table("areas", Spot)  # Countries and regions.
CODES = Table("codes", Spot)  # The same by their codes, in capitals.
CONTINENTS = Table("continents", str)  # The countries of each, by GeoNames' code for it.
CITIES = Table("cities", City)  # The largest first.
OTHER_NAMES = Table("other_names", Spot)
SMALL_TOWNS = Table("small_towns", City)  # Of 5,000 to 15,000 people. Only a search by distance reads these.


def key_word(folded: str) -> str:
    word = folded.replace(".", "").replace("'", "").replace("ß", "ss")
    return SHORT_FORMS.get(word, word)


def key_of(name: str) -> str:
    folded = name.lower() if name.isascii() else fold(name)
    if folded.isalpha() and "ß" not in folded:
        return SHORT_FORMS.get(folded, folded)
    if folded.isascii() and folded.replace(" ", "").isalpha():
        return " ".join([SHORT_FORMS.get(word, word) for word in folded.split()])
    return " ".join(map(key_word, WORD.findall(folded)))


@lru_cache(8192)
def named(key: str) -> list[Spot]:
    """The readings of a name, leaving codes aside."""
    areas = AREAS.get(key)
    own = [city.spot for city in CITIES.get(key)]
    if key in names.CITY_NAMES:
        name, country = names.CITY_NAMES[key].split(",")
        others = [next(city.spot for city in CITIES.get(name) if city.country == country)]
    elif not key.isascii():
        others = in_own_script(key)
    else:
        others = [spot for spot in OTHER_NAMES.get(key) if not is_another_area(areas, spot)]
        if own:  # Old names and nicknames are listed too, so a city's own name counts for more.
            others = [spot._replace(weight=spot.weight // 8) for spot in others]
    return areas + own + others


def is_another_area(areas: list[Spot], city: Spot) -> bool:
    """Vienna's region is called "Wien" too, but "Mexico" means the country and not its capital."""
    return any(area.stands_alone or area.country != city.country for area in areas)


def in_own_script(key: str) -> list[Spot]:
    """Chinese, Japanese and Korean addresses have no spaces, so "東京都港区" is known by how it begins."""
    beginnings = [key[:length] for length in (4, 3, 2)] if key[0] >= FIRST_UNSPACED and " " not in key else []
    return next(filter(None, map(OTHER_NAMES.get, (key, *beginnings))), [])
