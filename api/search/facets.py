"""Counts by filter value."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from django.core.cache import cache

from api.search import counting, permission
from api.search.counting import NAMES, Counts
from api.search.effort import Effort
from api.search.facet_values import FacetValue, facet_of
from api.search.filters import JobFilterSet
from api.search.samples import Estimate, is_estimate
from api.search.selections import MINUS

__all__ = ["NAMES", "FacetValue"]

# Counting takes time in proportion to the matches, so the counts of many are used again for a while.
MANY = 5000
REUSED_SECONDS = 60

Number = TypeVar("Number", bound=int | None)


@dataclass(frozen=True)
class Facets:
    """All but the two totals are by filter."""

    total: int
    facets: dict[str, list[FacetValue]]
    more: dict[str, int]  # How many rarer values are not listed.
    chosen: dict[str, list[str]]  # As `facets` spells them, and with their minus signs.
    families: int | None  # Under `group=family`.
    estimated: list[str]  # Those of the totals and the filters whose counts come from a sample.

    def count_of(self, name: str, *values: str) -> int:
        """The sum of these values' counts. A sample that holds none of them does not prove that there is none."""
        counts = {one.value: one.count for one in self.facets[name]}
        unlisted = Estimate(0) if name in self.estimated else 0
        return sum(counts.get(value, unlisted) for value in values)


def count_facets(search: JobFilterSet, *, estimates_families: bool = True) -> Facets:
    """A filter's own counts leave that filter out, so that each says what choosing it as well would add."""
    effort, restrictions = Effort(search), permission.restrictions(search.now)
    counted = count_values(effort, ["", *(name for name in NAMES if name in search.chosen)], restrictions)
    matches = counted[""]
    families = count_families(effort, matches.total, restrictions, estimates_families) if search.is_grouped else None
    estimated = [name for name, number in (("total", matches.total), ("families", families)) if is_estimate(number)]
    facets = Facets(matches.total, {}, {}, {}, families, estimated)
    for name in NAMES:
        counts = counted.get(name, matches)
        values, facets.more[name], facets.chosen[name] = facet_of(search, name, counts.values.get(name, {}))
        facets.facets[name] = [replace(one, count=counts.shown(one.count)) for one in values]
        if counts.is_estimate:
            estimated.append(name)
        if counts.is_estimate and not matches.is_estimate:
            facets.facets[name] = with_known(facets.facets[name], search, name, matches)
    return facets


def with_known(values: list[FacetValue], search: JobFilterSet, name: str, matches: Counts) -> list[FacetValue]:
    """All the jobs with a chosen value are among the matches, so its count need be no estimate if theirs is none."""
    exact = facet_of(search, name, matches.values.get(name, {}))
    has_other_conditions = any(one.startswith(MINUS) for one in exact.chosen) or name == "currency"
    known = {} if has_other_conditions else {one.value: one for one in exact.values if one.value in exact.chosen}
    return [known.get(one.value, one) for one in values]


def count_values(effort: Effort, each_left_out: Collection[str], restrictions: str) -> dict[str, Counts]:
    keys = {name: cache_key(effort.search, f"values {name}", name, restrictions) for name in each_left_out}
    cached = cache.get_many(keys.values())
    fresh = counting.values(effort, [name for name, key in keys.items() if key not in cached])
    for name, counts in fresh.items():
        if is_reused(counts.total):  # Advice often asks for these very totals next.
            total_key = cache_key(effort.search, "jobs", name, restrictions)
            cache.set_many({keys[name]: counts, total_key: counts.total}, REUSED_SECONDS)
    return {name: fresh.get(name) or cached[key] for name, key in keys.items()}


def count_families(effort: Effort, total: int, restrictions: str, may_estimate: bool) -> int | None:
    search = effort.search
    exact = reused(cache_key(search, "families", "", restrictions), partial(counting.families, effort, total))
    if exact is not None or not may_estimate:
        return exact
    key = cache_key(search, "about families", "", restrictions)
    return reused(key, partial(counting.estimate_of_families, effort, total))


def count_jobs(search: JobFilterSet, restrictions: str) -> int:
    return reused(cache_key(search, "jobs", "", restrictions), partial(counting.jobs, Effort(search)))


def cache_key(search: JobFilterSet, counted: str, left_out: str, restrictions: str) -> str:
    ignored = (*search.parameters_of(left_out), "ordering", "group")
    asked = sorted((name, value) for name, value in search.chosen.items() if name not in ignored)
    # With the restrictions in the key, a revocation or a lapse shows in the very next count.
    return "counts:" + hashlib.sha256(f"{counted} {asked} {restrictions}".encode()).hexdigest()


def reused(key: str, count_afresh: Callable[[], Number]) -> Number:
    number: Number = cache.get(key)
    if number is None:
        number = count_afresh()
        if number is not None and is_reused(number):
            cache.set(key, number, REUSED_SECONDS)
    return number


def is_reused(number: int) -> bool:
    return number >= MANY or is_estimate(number)
