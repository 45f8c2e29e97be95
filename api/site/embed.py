"""Any search as a bare list, which the operator's other sites may show in a frame. No other page can be framed."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt
from rest_framework.exceptions import ValidationError

from api import guard
from api.published import PublishedJob
from api.search import parameters
from api.search.paging import find_page
from api.search_words import EARLY_LEVELS
from api.site.cards import Card
from api.site.listing import asked_for, with_defaults
from api.site_settings import settings_for

PAGE_SIZE = "10"


def page(request: HttpRequest) -> HttpResponse:
    origins = settings_for(request).embed_origins
    if not origins:
        return list_of_jobs(request)
    # X-Frame-Options cannot name origins, so the content policy stands alone.
    response = xframe_options_exempt(list_of_jobs)(request)
    allowed = f"frame-ancestors {' '.join(origins)}"
    response["Content-Security-Policy"] = guard.POLICY.replace("frame-ancestors 'none'", allowed)
    return response


def list_of_jobs(request: HttpRequest) -> HttpResponse:
    try:
        return render(request, "site/embed.html", results(request))
    except ValidationError as error:
        return render(request, "site/embed.html", {"problems": parameters.problems_of(error)}, status=400)


def results(request: HttpRequest) -> dict[str, Any]:
    """The same jobs as the search page shows for this query."""
    query = asked_for(request)
    paged = parameters.changed(query, page_size=request.GET.get("page_size") or PAGE_SIZE)
    search, found = find_page(with_defaults(query, EARLY_LEVELS, {}), parameters.page_size(paged))
    return {
        "jobs": [Embedded(job, search.now, query) for job in found.jobs],
        "site_query": parameters.changed(query, ["cursor"]).urlencode(safe=","),
        "first_query": "cursor" in query and parameters.changed(paged, ["cursor"]).urlencode(safe=","),
        "next_query": found.next_cursor and parameters.changed(paged, cursor=found.next_cursor).urlencode(safe=","),
    }


class Embedded(Card):
    """A card whose link to its other postings leads to the site's own search page."""

    def __init__(self, job: PublishedJob, now: datetime, query: QueryDict) -> None:
        super().__init__(job, now)
        self.family_size = job.family.size if job.family else 1
        self.family_href = reverse("jobs", query=parameters.changed(query, ["cursor"], family=str(job.id)))
