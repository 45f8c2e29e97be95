"""The site's own addresses, as a visitor must write them."""

from django.conf import settings
from django.http import HttpRequest, QueryDict

from api.search import parameters

LOOPBACK = "http://127.0.0.1:8000"


def configured_origin() -> str:
    """For commands, which have no request to take it from."""
    return settings.LADDER_PUBLIC_URL or LOOPBACK


def origin_of(request: HttpRequest) -> str:
    return settings.LADDER_PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


def next_page(request: HttpRequest, query: QueryDict, cursor: str | None) -> str | None:
    """The request's own path, with this query and cursor."""
    if cursor is None:
        return None
    query = parameters.changed(query, cursor=cursor)
    return f"{origin_of(request)}{request.path}?{query.urlencode()}"
