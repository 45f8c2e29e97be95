"""What each request counts for against the rate limit. One stands for up to about 40 ms of work at 10,000 jobs."""

from django.http import HttpRequest, QueryDict
from rest_framework.exceptions import ValidationError

from api.search import parameters
from api.search.filters import OPTIONS, JobFilterSet

# By the name of the route.
FIXED = {"csv": 20, "calendar": 5, "sitemap-jobs": 5}
# These count every match, and do so again for each filter.
COUNTING_ROUTES = {"jobs", "company", "facets", "advice"}
EACH_COUNTED_FILTER = 2
LARGEST_SMALL_PAGE = 100
LARGE_PAGE = 2
# No table can foresee what a search will cost on another listing, so a slow one pays afterwards too.
SLOW_SECONDS = 0.1
EACH_SLOW_SECOND = 40


def price_of(request: HttpRequest) -> int:
    route = request.resolver_match.url_name if request.resolver_match else None
    if route in FIXED:
        return FIXED[route]
    if route in COUNTING_ROUTES:
        filters = [name for name in JobFilterSet.base_filters if name not in OPTIONS and any(request.GET.getlist(name))]
        return 1 + EACH_COUNTED_FILTER * len(filters)
    return LARGE_PAGE if is_large_page(request.GET) else 1


def is_large_page(query: QueryDict) -> bool:
    try:
        return parameters.page_size(query) > LARGEST_SMALL_PAGE
    except ValidationError:
        return False


def surcharge(database_seconds: float) -> int:
    return int(EACH_SLOW_SECOND * database_seconds) if database_seconds >= SLOW_SECONDS else 0
