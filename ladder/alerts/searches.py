"""Saved searches. They are the listing's own, so nothing here says what a filter means."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api.scope import read_search
from api.search import parameters, publication
from api.search.filters import OPTIONS, search_for
from api.search.publication import Documents
from api.search_words import ALL_LEVELS, name_of
from sources.errors import Refusal
from sources.text import text

LONGEST = 2000
# These arrange the matches, and choose none.
ARRANGING = (*OPTIONS, *parameters.PAGING)


def checked(typed: str) -> str:
    """The search as it is stored. The address of a search does as well as its query string."""
    if len(typed) > LONGEST:
        raise Refusal(f"A search may have at most {LONGEST:,} characters.")
    query = parameters.changed(read_search(typed), dropping=ARRANGING)
    if problem := problem_with(query):
        raise Refusal(f"That search cannot be used. {problem}")
    return "&".join(sorted(query.urlencode(safe=",").split("&"), key=lambda pair: pair.partition("=")[0]))


def problem_with(query: QueryDict) -> str:
    try:
        search_for(query)
    except ValidationError as error:
        return text(" ".join(parameters.problems_of(error)))
    return ""


def matches(query: QueryDict, now: datetime, among: Documents | None = None) -> Documents:
    """A search can stop being readable, as when its company has gone. The listing then has nothing for it either."""
    try:
        found: Documents = search_for(query, queryset=among, now=now).qs
    except ValidationError:
        return publication.listing(now).none()
    return found


def still_matching(search: str, job_ids: Collection[UUID], now: datetime) -> list[UUID]:
    """Newest first. A job does not drop out merely because it has aged while it waited."""
    query = parameters.changed(QueryDict(search), dropping=["posted_within"])
    return newest_first(matches(query, now).filter(job__any=job_ids), len(job_ids))


def newest_first(documents: Documents, count: int) -> list[UUID]:
    return list(documents.order_by("-listed_at", "-job").values_list("job", flat=True)[:count])


def site_path(search: str) -> str:
    """The site shows only early-career jobs unless it is asked for more."""
    query = QueryDict(search, mutable=True)
    query.setdefault("level", ALL_LEVELS)
    return f"/?{query.urlencode(safe=',')}"


def in_words(search: str) -> str:
    try:
        return text(name_of(search_for(QueryDict(search))))
    except ValidationError:
        return search
