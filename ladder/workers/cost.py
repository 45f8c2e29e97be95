"""How many list requests a board takes, which decides its place in line."""

from django.db.models import Q

from scans.schedule import CHEAP_REQUESTS
from sources.adapters import ADAPTERS
from sources.models import Source

# A guess at the pages of a board that has not been walked, where the vendor pages.
UNKNOWN_COST = 20


def cost(source: Source) -> int:
    if source.cost:
        return source.cost
    return UNKNOWN_COST if source.adapter.needs_details else 1


def is_costly(source: Source) -> bool:
    return cost(source) > CHEAP_REQUESTS


def costly_sources() -> Q:
    """`is_costly`, for a query."""
    paging = [vendor for vendor, adapter in ADAPTERS.items() if adapter.needs_details]
    return Q(cost__gt=CHEAP_REQUESTS) | Q(cost=0, vendor__in=paging)
