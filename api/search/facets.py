"""Counts by filter value."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from django.core.cache import cache
from django.db.models import Count, Func, TextField

from api import companies
from api.search import matching, publication
from api.search.filters import Search
from sources.facts.places.naming import country_name

NAMES = (
    *("level", "program", "term", "degree", "company", "country", "region", "city"),
    *("work_mode", "sponsorship", "currency"),
)
MOST_VALUES = 50
# Counting takes time in proportion to the matches, so the counts of many are used again for a while.
MANY = 5000
REUSED_SECONDS = 60
LABELS = {
    "co_op": "Co-op",
    "mba": "MBA",
    "phd": "PhD",
    "bachelor": "Bachelor’s",
    "master": "Master’s",
    "entry_level": "Entry level",
    "onsite": "On site",
    "offered": "Sponsors visas",
    "not_offered": "No visa sponsorship",
    "citizens_only": "Citizens only",
    "unknown": "Not stated",
}

Counts = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Value:
    value: str
    label: str
    count: int


@dataclass(frozen=True)
class Facets:
    total: int
    facets: dict[str, list[Value]]


def facets_of(search: Search) -> Facets:
    """A filter's own counts leave that filter out, so that each says what choosing it as well would add."""
    # Part of the key, so that a revocation or a lapse shows in the very next count.
    restrictions = publication.restrictions(search.now)
    matches = count(search, "", restrictions)
    counts = {name: count(search, name, restrictions) if name in search.chosen else matches for name in NAMES}
    chosen = search.chosen | {"company": [str(pk) for pk in search.company_ids]}
    facets = {name: commonest(name, counts[name].get(name, {}), chosen.get(name, [])) for name in NAMES}
    return Facets(total_of(matches), facets)


def total_of(counts: Counts) -> int:
    return sum(counts.get("level", {}).values())


def count(search: Search, without: str, restrictions: str) -> Counts:
    asked = sorted((name, value) for name, value in search.chosen.items() if name not in (without, "ordering"))
    key = f"facets:{hashlib.sha256(f'{without} {asked} {restrictions}'.encode()).hexdigest()}"
    counts: Counts | None = cache.get(key)
    if counts is None:
        documents = search.documents(without=without)
        # Every page of the site counts all jobs by level, and a column is much quicker to count than the array.
        counts = by_level(documents) if without == "level" else by_facet(documents)
        counts = {name: ranked(values) for name, values in counts.items()}
        if total_of(counts) >= MANY:
            cache.set(key, counts, REUSED_SECONDS)
    return counts


def ranked(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda counted: (-counted[1], counted[0])))


def by_level(documents: publication.Documents) -> Counts:
    return {"level": dict(documents.values("level").annotate(jobs=Count("*")).values_list("level", "jobs"))}


def by_facet(documents: publication.Documents) -> Counts:
    counts: Counts = defaultdict(dict)
    each = documents.values(facet=Func("facets", function="unnest", output_field=TextField()))
    for facet, jobs in each.annotate(jobs=Count("*")).values_list("facet", "jobs"):
        name, _, value = facet.partition(":")
        counts[name][value] = jobs
    return counts


def commonest(name: str, counts: dict[str, int], chosen: list[str]) -> list[Value]:
    """The first of the ranked values, and the chosen ones however rare."""
    shown = list(islice(counts, MOST_VALUES))
    if chosen:
        rest = islice(counts, MOST_VALUES, None)
        shown += [value for value in rest if any(matching.same_value(value, one) for one in chosen)]
    if name == "company":
        names = companies.names_of([int(pk) for pk in shown])
        found = [Value(*names[int(pk)], counts[pk]) for pk in shown]
        return sorted(found, key=lambda company: (-company.count, company.value))
    return [Value(value, label_of(name, value), counts[value]) for value in shown]


def label_of(name: str, value: str) -> str:
    if name == "country":
        return country_name(value) or value
    if name in ("level", "program", "degree", "work_mode", "sponsorship"):
        return LABELS.get(value) or value.replace("_", " ").capitalize()
    return value
