"""The search page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from rest_framework.exceptions import ValidationError

from api import feeds
from api.addresses import origin_of
from api.search import parameters
from api.search.facets import count_facets
from api.search.filters import LONGEST_QUERY, JobFilterSet
from api.search.paging import find_page
from api.site.cards import Card
from api.site.controls import EARLY_LEVELS, PAY_FILTERS, Controls
from sources.facts.pay import PERIODS

PAGE_SIZE = 25


def jobs(request: HttpRequest) -> HttpResponse:
    return search_page(request, "site/jobs.html", {}, EARLY_LEVELS)


def asked_for(request: HttpRequest) -> QueryDict:
    # Links that are passed around pick up tracking parameters, and a form sends its empty fields.
    unknown = request.GET.keys() - {*JobFilterSet.base_filters, "cursor"}
    empty = [name for name, texts in request.GET.lists() if not parameters.split(",".join(texts))]
    query = parameters.changed(request.GET, (*unknown, *empty))
    if "min_pay" not in query:
        return parameters.changed(query, PAY_FILTERS)
    return query


def default_ordering(query: QueryDict) -> str:
    if "q" in query:
        return "relevance"
    if "deadline_within" in query:
        return "deadline"
    return "newest"


def search_page(
    request: HttpRequest, template: str, context: dict[str, Any], default_level: str, **fixed: str
) -> HttpResponse:
    """`fixed` holds the filters that the page itself sets, which a visitor cannot change."""
    query = parameters.changed(asked_for(request), dropping=fixed)
    whole_query = parameters.changed(query, **fixed)
    whole_query.setdefault("level", default_level)
    whole_query.setdefault("ordering", default_ordering(query))
    try:
        search, page = find_page(whole_query, PAGE_SIZE)
    except ValidationError as error:
        refused = {"words": "That search cannot be read", "problems": parameters.problems_of(error)}
        return render(request, "site/refusal.html", refused, status=400)
    facets = count_facets(search)
    controls = Controls(request.path, query, search, facets)
    results = {
        "jobs": [Card(job, search.now) for job in page.jobs],
        "total": facets.total,
        "query": query,
        "controls": controls,
        "active": controls.active(),
        "currencies": facets.facets["currency"],
        "periods": PERIODS,
        "pay_period": query.get("pay_period", "year" if "min_pay" in query else "hour"),
        "next_page": controls.href(cursor=page.next_cursor) if page.next_cursor else None,
        "feed_query": parameters.changed(whole_query, ("cursor", "ordering")).urlencode(safe=","),
        "csv_rows": feeds.CSV_ROWS,
        "longest_query": LONGEST_QUERY,
        "canonical": None if query else f"{origin_of(request)}{request.path}",
    }
    return render(request, template, context | results)
