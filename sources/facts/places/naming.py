"""The names under which places are shown and stored."""

from functools import cache

import pycountry

from sources.facts.places import gazetteer
from sources.facts.places.gazetteer import key_of


@cache
def country_name(code: str) -> str | None:
    # Kosovo's code is in use, but is not in the standard.
    found = pycountry.countries.get(alpha_2=code)
    return str(getattr(found, "common_name", found.name)) if found else {"XK": "Kosovo"}.get(code)


def stored_names(name: str, part: str) -> set[str]:
    """The name as typed, and every stored name that it can mean: "München" is stored as "Munich".

    `part` is "city" or "region".
    """
    readings = [*gazetteer.named(key_of(name)), *gazetteer.CODES.get(name.upper())]
    spots = [spot for spot in readings if spot.stands_alone]
    cities = {spot.city for spot in spots}
    regions = {spot.region for spot in spots if not spot.city}
    stored = cities if part == "city" else regions
    return {name, *stored} - {""}
