"""Counts by filter value."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from django.core.cache import cache
from django.db.models import Count, Func, TextField

from api.search import families, permission
from api.search.facet_values import FacetValue, facet_of
from api.search.filters import OPTIONS, JobFilterSet
from api.search.publication import Documents
from api.search.selections import UNKNOWN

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
Counted = TypeVar("Counted")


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
    facets = Facets(total_of(matches), {}, {}, {}, count_families(search, restrictions) if search.is_grouped else None)
    for name in NAMES:
        counts = count(search, name, restrictions) if name in search.chosen else matches
        facets.facets[name], facets.more[name], facets.chosen[name] = facet_of(search, name, counts.get(name, {}))
    return facets


def total_of(counts: Counts) -> int:
    return sum(counts.get("level", {}).values())


def count(search: JobFilterSet, left_out: str, restrictions: str) -> Counts:
    def count_afresh() -> Counts:
        documents = search.without(*search.parameters_of(left_out))
        # Every page of the site counts all jobs by level, and a column is much quicker to count than the array.
        counts = by_level(documents) if left_out == "level" else by_facet(documents)
        return {name: commonest_first(values) for name, values in counts.items()}

    return reused(cache_key(search, f"facets {left_out}", left_out, restrictions), count_afresh, total_of)


def count_families(search: JobFilterSet, restrictions: str) -> int:
    return reused(cache_key(search, "families", "", restrictions), lambda: families.count(search.qs), int)


def count_jobs(search: JobFilterSet, restrictions: str) -> int:
    return reused(cache_key(search, "jobs", "", restrictions), lambda: int(search.qs.count()), int)


def cache_key(search: JobFilterSet, counted: str, left_out: str, restrictions: str) -> str:
    ignored = (*search.parameters_of(left_out), *OPTIONS)
    asked = sorted((name, value) for name, value in search.chosen.items() if name not in ignored)
    # With the restrictions in the key, a revocation or a lapse shows in the very next count.
    return "counts:" + hashlib.sha256(f"{counted} {asked} {restrictions}".encode()).hexdigest()


def reused(key: str, count_afresh: Callable[[], Counted], size_of: Callable[[Counted], int]) -> Counted:
    counted: Counted | None = cache.get(key)
    if counted is None:
        counted = count_afresh()
        if size_of(counted) >= MANY:
            cache.set(key, counted, REUSED_SECONDS)
    return counted


def commonest_first(counts: dict[str, int]) -> dict[str, int]:
    return {value: counts[value] for value in sorted(counts, key=lambda value: (-counts[value], value))}


def by_level(documents: Documents) -> Counts:
    return {"level": dict(documents.values("level").annotate(jobs=Count("*")).values_list("level", "jobs"))}


def by_facet(documents: Documents) -> Counts:
    """Documents hold their values in sets, and all of one filter's values are in the same set."""
    counts: Counts = defaultdict(Counter)
    stating: Counter[str] = Counter()
    sets = documents.values(facet=Func("facets", function="unnest", output_field=TextField()))
    for text, jobs in sets.annotate(jobs=Count("*")).values_list("facet", "jobs"):
        values = [facet.partition(":") for facet in text.split(",") if facet]
        for name, _, value in values:
            counts[name][value] += jobs
        for name in {name for name, _, _ in values}:
            stating[name] += jobs
    total = total_of(counts)
    for name in NAMES:
        if stating[name] < total:
            counts[name][UNKNOWN] += total - stating[name]
    return counts
