"""The names under which places are shown and stored."""

from functools import cache

import pycountry

from sources.facts.places.gazetteer import gazetteer, key_of


@cache
def country_name(code: str) -> str | None:
    # Kosovo's code is in use, but is not in the standard.
    found = pycountry.countries.get(alpha_2=code)
    return str(getattr(found, "common_name", found.name)) if found else {"XK": "Kosovo"}.get(code)


def stored_names(name: str, part: str) -> set[str]:
    """A `city` or `region` as typed, and each that it can stand for: "München" is stored as "Munich"."""
    spots = [*gazetteer().named(key_of(name)), *gazetteer().codes.get(name.upper(), ())]
    return {
        name,
        *(getattr(spot, part) for spot in spots if spot.stands_alone and bool(spot.city) == (part == "city")),
    } - {""}
