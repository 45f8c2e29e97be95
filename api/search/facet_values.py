"""From one filter's counts to the values that it offers, spelt as the filter takes them and as a person reads them."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from api import companies
from api.labels import label_of
from api.search import matching, places
from api.search.filters import JobFilterSet
from api.search.selections import UNKNOWN, split_sign

MOST_VALUES = 50
NOT_STATED = "Not stated"


@dataclass(frozen=True)
class FacetValue:
    value: str
    label: str
    count: int


class Facet(NamedTuple):
    values: list[FacetValue]
    more: int
    chosen: list[str]


class Name(NamedTuple):
    value: str
    label: str


def facet_of(search: JobFilterSet, name: str, counts: dict[str, int]) -> Facet:
    """The commonest values, the chosen ones however rare, and last the unknown. `counts` is commonest first."""
    chosen = chosen_values(search, name, counts)
    stated = [value for value in counts if value != UNKNOWN]
    listed = {*stated[:MOST_VALUES], *(stored for _, stored in chosen), *(counts.keys() & {UNKNOWN})}
    names = names_of(name, listed - {UNKNOWN}, stated) | {UNKNOWN: Name(UNKNOWN, NOT_STATED)}
    values = [FacetValue(*names[stored], counts.get(stored, 0)) for stored in listed]
    values.sort(key=lambda one: (one.value == UNKNOWN, -one.count, one.value))
    spelt = dict.fromkeys(sign + names[stored].value for sign, stored in chosen)
    return Facet(values, len(counts.keys() - listed), list(spelt))


def chosen_values(search: JobFilterSet, name: str, counts: dict[str, int]) -> list[tuple[str, str]]:
    """Each with its sign, as it is counted. A former slug leads to its company, and "NYC" to New York City."""
    chosen = [split_sign(value) for value in search.chosen.get(name, [])]
    if name == "company":
        return [(sign, str(search.company_ids.get(slug, slug))) for sign, slug in chosen]
    if not chosen or name not in ("city", "region"):
        return chosen
    counted: dict[str, list[str]] = {}
    for value in counts:
        for spelling in {value, places.city_name(value)}:
            counted.setdefault(matching.tag_of(name, spelling), []).append(value)
    return [(sign, stored) for sign, typed in chosen for stored in counted_places(name, typed, counted)]


def counted_places(name: str, typed: str, counted: dict[str, list[str]]) -> list[str]:
    meant = sorted(places.names_meant(name, typed))
    found = [value for one in meant for value in counted.get(matching.tag_of(name, one), [])]
    return found or [one for one in meant if one != typed][:1] or [typed]


def names_of(name: str, listed: set[str], counted: list[str]) -> dict[str, Name]:
    if name == "company":  # Documents hold a company's id, and the filter takes its slug.
        employers = companies.employers_by_id([int(pk) for pk in listed])
        return {str(pk): Name(employer.slug, employer.name) for pk, employer in employers.items()}
    if name == "city":
        return city_names(listed, counted)
    return {value: Name(value, label_of(name, value)) for value in listed}


def city_names(listed: set[str], counted: list[str]) -> dict[str, Name]:
    """A city goes by its name alone, unless that would find a namesake too."""
    namesakes = Counter(matching.tag_of("city", places.city_name(value)) for value in {*listed, *counted})
    names = {}
    for stored in listed:
        city = places.city_name(stored)
        needs_whole = namesakes[matching.tag_of("city", city)] > 1 or places.is_ambiguous(city)
        names[stored] = Name(stored, places.city_label(stored)) if needs_whole else Name(city, city)
    return names
