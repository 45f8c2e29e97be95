"""The search page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from rest_framework.exceptions import ValidationError

from api import feeds, serializers, values
from api.search.facets import facets_of
from api.search.filters import LONGEST_QUERY, Search, problems_of
from api.search.paging import paginate
from api.site.cards import card
from api.site.controls import EARLY, PAY, Controls
from sources.facts.pay import PERIODS

PAGE_SIZE = 25


def jobs(request: HttpRequest) -> HttpResponse:
    return search_page(request, "site/jobs.html", {}, EARLY)


def asked_for(request: HttpRequest) -> QueryDict:
    # Links that are passed around pick up tracking parameters, and a form sends its empty fields.
    known = {*Search.base_filters, "cursor"}
    idle = [name for name, texts in request.GET.lists() if name not in known or not values.split(",".join(texts))]
    query = values.changed(request.GET, idle)
    return query if "min_pay" in query else values.changed(query, PAY)


def search_page(request: HttpRequest, template: str, context: dict[str, Any], level: str, **fixed: str) -> HttpResponse:
    query = values.changed(asked_for(request), fixed)
    full = values.changed(query, **fixed)
    full.setdefault("level", level)
    full.setdefault("ordering", "relevance" if "q" in query else "deadline" if "deadline_within" in query else "newest")
    try:
        search = Search(full)
        page = paginate(search, PAGE_SIZE)
    except ValidationError as error:
        refused = {"words": "That search cannot be read", "problems": problems_of(error)}
        return render(request, "site/refusal.html", refused, status=400)
    facets = facets_of(search)
    controls = Controls(request.path, query, search, facets)
    cursor = QueryDict(page.next_query or "").get("cursor")
    return render(
        request,
        template,
        context
        | {
            "jobs": [card(serializers.job(entry, ""), entry, search.now) for entry in page.entries],
            "total": facets.total,
            "query": query,
            "controls": controls,
            "active": controls.active(),
            "currencies": facets.facets["currency"],
            "periods": PERIODS,
            "pay_period": query.get("pay_period", "year" if "min_pay" in query else "hour"),
            "next_page": cursor and controls.href(cursor=cursor),
            "feed_query": values.changed(full, ("cursor", "ordering")).urlencode(safe=","),
            "csv_rows": feeds.CSV_ROWS,
            "longest_query": LONGEST_QUERY,
            "canonical": None if query else f"{serializers.origin_of(request)}{request.path}",
        },
    )
