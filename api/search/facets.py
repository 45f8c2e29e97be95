"""Counts by filter value."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Count, Func, TextField

from api.search import permission
from api.search.facet_values import FacetValue, facet_of
from api.search.filters import JobFilterSet
from api.search.publication import Documents

__all__ = ["FacetValue"]

NAMES = (
    *("level", "program", "term", "degree", "company", "country", "region", "city"),
    *("work_mode", "sponsorship", "currency", "category", "graduation_year"),
)
# Counting takes time in proportion to the matches, so the counts of many are used again for a while.
MANY = 5000
REUSED_SECONDS = 60

# By filter, and then by value.
Counts = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Facets:
    """All but the two totals are by filter."""

    total: int
    facets: dict[str, list[FacetValue]]
    more: dict[str, int]  # How many rarer values are not listed.
    chosen: dict[str, list[str]]  # As `facets` spells them, and with their minus signs.
    families: int | None = None  # Under `group=family`.


def count_facets(search: JobFilterSet) -> Facets:
    """A filter's own counts leave that filter out, so that each says what choosing it as well would add."""
    restrictions = permission.restrictions(search.now)
    matches = count(search, "", restrictions)
    facets = Facets(total_of(matches), {}, {}, {})
    for name in NAMES:
        counts = count(search, name, restrictions) if name in search.chosen else matches
        facets.facets[name], facets.more[name], facets.chosen[name] = facet_of(search, name, counts.get(name, {}))
    return facets


def total_of(counts: Counts) -> int:
    return sum(counts.get("level", {}).values())


def count(search: JobFilterSet, left_out: str, restrictions: str) -> Counts:
    asked = sorted((name, value) for name, value in search.chosen.items() if name not in (left_out, "ordering"))
    # With the restrictions in the key, a revocation or a lapse shows in the very next count.
    digest = hashlib.sha256(f"{left_out} {asked} {restrictions}".encode()).hexdigest()
    key = f"facets:{digest}"
    counts: Counts | None = cache.get(key)
    if counts is None:
        documents = search.without(*search.parameters_of(left_out))
        # Every page of the site counts all jobs by level, and a column is much quicker to count than the array.
        counts = by_level(documents) if left_out == "level" else by_facet(documents)
        counts = {name: commonest_first(values) for name, values in counts.items()}
        if total_of(counts) >= MANY:
            cache.set(key, counts, REUSED_SECONDS)
    return counts


def commonest_first(counts: dict[str, int]) -> dict[str, int]:
    return {value: counts[value] for value in sorted(counts, key=lambda value: (-counts[value], value))}


def by_level(documents: Documents) -> Counts:
    return {"level": dict(documents.values("level").annotate(jobs=Count("*")).values_list("level", "jobs"))}


def by_facet(documents: Documents) -> Counts:
    counts: Counts = defaultdict(dict)
    each = documents.values(facet=Func("facets", function="unnest", output_field=TextField()))
    for facet, jobs in each.annotate(jobs=Count("*")).values_list("facet", "jobs"):
        name, _, value = facet.partition(":")
        counts[name][value] = jobs
    return counts
