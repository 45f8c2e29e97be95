"""A search in the words of the person who made it, for the site's chips and the names of feeds."""

from typing import Any

from django.template.defaultfilters import pluralize

from api import companies
from api.labels import label_of
from api.search.filters import JobFilterSet
from api.search.places import DEFAULT_KM, Place, city_label
from api.search.selections import UNKNOWN, selection_of
from sources.facts.level import EARLY_CAREER, Level

EARLY_LEVELS = ",".join(EARLY_CAREER)
ALL_LEVELS = ",".join(Level)
LEVELS = {EARLY_LEVELS: "Early career", "internship": "Internships", "new_grad": "New grad", ALL_LEVELS: "All jobs"}
# What people mean by some sets of values. Few jobs state these facts, so most of the sets keep those that do not.
MEANINGS = {
    "level": LEVELS,
    "sponsorship": {
        "-not_offered,-citizens_only": "Hide jobs that will not sponsor",
        "offered": "Only jobs that say they sponsor",
        "-citizens_only": "Hide jobs for citizens only",
    },
    "degree": {
        "bachelor,unknown": "Open to undergraduates",
        "master,unknown": "Open to master’s students",
        "mba,unknown": "Open to MBA students",
        "phd,unknown": "Open to PhD students",
    },
}
# For "No term stated" and the like.
NOUNS = {
    "category": "field",
    "currency": "pay",
    "work_mode": "work mode",
    "sponsorship": "visa policy",
    "graduation_year": "graduation year",
}
SINGLE_VALUES = {
    "q": "“{}”",
    "title": "“{}” in the title",
    "family": "One role’s postings",
    "posted_after": "Posted after {:%Y-%m-%d}",
    "deadline_before": "Closes by {}",
    "seen_after": "Seen after {:%Y-%m-%d %H:%M} UTC",
}
DAYS = {"posted_within": "Posted in the last", "deadline_within": "Closes within"}
LONGEST_NAME = 150


def name_of(search: JobFilterSet, *left_out: str) -> str:
    """Such as "Internships · Data and AI · Summer 2027"."""
    name = " · ".join(words for filter_name, words in phrases(search).items() if filter_name not in left_out)
    if len(name) > LONGEST_NAME:
        return f"{name[: LONGEST_NAME - 1]}…"
    return name or "All jobs"


def phrases(search: JobFilterSet) -> dict[str, str]:
    """Words for each filter that narrows the search, by the filter's name."""
    found = {name: phrase(search, name, value) for name, value in search.chosen.items()}
    return {name: words for name, words in found.items() if words}


def phrase(search: JobFilterSet, name: str, value: Any) -> str | None:
    """None for a parameter that only qualifies another."""
    if name in SINGLE_VALUES:
        return SINGLE_VALUES[name].format(value)
    if name in DAYS:
        return f"{DAYS[name]} {value} day{pluralize(value)}"
    if name == "near" and search.near:
        return nearness(search.near, float(search.chosen.get("within_km", DEFAULT_KM)))
    if name == "max_experience":
        return f"Asks for at most {value} year{pluralize(value)}" if value else "Asks for no experience"
    if name == "min_pay":
        return least_pay(float(value), search.chosen["currency"], search.chosen.get("pay_period", "year"))
    if name == "currency" and "min_pay" in search.chosen:
        return None
    if isinstance(value, list):
        return meaning_of(name, value) or listed(name, value)
    return None


def nearness(place: Place, km: float) -> str:
    return f"Within {km:g} km of {place.label}" if place.is_city else f"In {place.label}"


def least_pay(amount: float, currencies: list[str], period: str) -> str:
    [currency] = set(selection_of(currencies).wanted) - {UNKNOWN}
    words = f"{currency} {amount:,.13g}+ per {period}"
    return f"{words} or no pay stated" if UNKNOWN in currencies else words


def meaning_of(name: str, values: list[str]) -> str | None:
    for joined, words in MEANINGS.get(name, {}).items():
        if set(joined.split(",")) == set(values):
            return words
    return None


def listed(name: str, values: list[str]) -> str:
    selection = selection_of(values)
    labels = labels_of(name, [*selection.wanted, *selection.unwanted])
    wanted = [labels[value] for value in selection.wanted]
    unwanted = [labels[value] for value in selection.unwanted if value != UNKNOWN]
    parts = [" or ".join(wanted)]
    if unwanted:
        parts.append(f"not {' or '.join(unwanted)}")
    if UNKNOWN in selection.unwanted:
        parts.append(f"{noun_of(name)} stated")
    words = ", ".join(filter(None, parts))
    return words[0].upper() + words[1:]


def labels_of(name: str, values: list[str]) -> dict[str, str]:
    labels = {value: label_of(name, value) for value in values}
    if name == "company":
        ids = companies.ids_by_slug(values)
        employers = companies.employers_by_id(ids.values())
        labels |= {slug: employers[pk].name for slug, pk in ids.items()}
    if name == "city":
        labels = {city: city_label(city) for city in values}
    if name == "graduation_year":
        labels = {year: f"class of {year}" for year in values}
    return labels | {UNKNOWN: f"no {noun_of(name)} stated"}


def noun_of(name: str) -> str:
    return NOUNS.get(name, name)
