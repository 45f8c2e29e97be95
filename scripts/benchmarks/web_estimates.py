"""How far the facets' estimates are from the exact counts."""

import statistics

from django.http import QueryDict

from api.search.facets import count_facets
from api.search.filters import search_for

SEARCHES = ("", "level=internship", "country=US", "q=python", "q=engineer&work_mode=remote")
BANDS = (range(100, 1000), range(1000, 10_000), range(10_000, 10**9))


def accuracy() -> str:
    pairs = [pair for search in SEARCHES for pair in exact_and_estimated(search)]
    bands = []
    for band in BANDS:
        errors = [abs(estimate - exact) / exact for exact, estimate in pairs if exact in band]
        if errors:
            figures = f"{statistics.median(errors):.0%} at the median and {max(errors):.0%} at worst"
            bands.append(f"from {band.start:,} jobs, {figures} ({len(errors)} counts)")
    return f"Estimates are off by: {'; '.join(bands)}"


def exact_and_estimated(search: str) -> list[tuple[int, int]]:
    """For each estimated filter, the values that both answers list."""
    exact, usual = (count_facets(search_for(QueryDict(query))) for query in (f"{search}&exact=true", search))
    pairs = []
    for name in usual.facets.keys() & usual.estimated:
        known = {one.value: one.count for one in exact.facets[name]}
        pairs += [(known[one.value], int(one.count)) for one in usual.facets[name] if one.value in known]
    return pairs
