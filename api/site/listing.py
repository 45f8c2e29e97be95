"""The search page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from rest_framework.exceptions import ValidationError

from api.addresses import origin_of
from api.published import PublishedJob
from api.search import parameters, places
from api.search.facets import count_facets
from api.search.filters import LONGEST_QUERY, JobFilterSet
from api.search.paging import Page, find_page
from api.search.samples import Estimate, is_estimate
from api.search_words import EARLY_LEVELS
from api.site.cards import Card
from api.site.controls import QUALIFIERS, Controls
from api.site.panel import Panel
from api.site.subscriptions import Subscriptions
from api.site.ways_out import close_places, ways_out

PAGE_SIZE = 25


def jobs(request: HttpRequest) -> HttpResponse:
    return search_page(request, "site/jobs.html", {}, EARLY_LEVELS)


def asked_for(request: HttpRequest) -> QueryDict:
    # Links that are passed around pick up tracking parameters, and a form sends its empty fields.
    unknown = request.GET.keys() - {*JobFilterSet.base_filters, "cursor"}
    empty = [name for name, texts in request.GET.lists() if not parameters.split(",".join(texts))]
    return without(request.GET, *unknown, *empty)


def without(query: QueryDict, *names: str) -> QueryDict:
    """A parameter that only qualifies another goes when that one has gone."""
    query = parameters.changed(query, names)
    idle = [qualifier for name, qualifiers in QUALIFIERS.items() if name not in query for qualifier in qualifiers]
    return parameters.changed(query, idle)


def default_ordering(query: QueryDict) -> str:
    if "deadline_within" in query:
        return "deadline"
    if "q" in query:
        return "relevance"
    return "newest"


def with_defaults(query: QueryDict, default_level: str, fixed: dict[str, str]) -> QueryDict:
    whole_query = parameters.changed(query, **fixed)
    whole_query.setdefault("level", default_level)
    whole_query.setdefault("ordering", default_ordering(query))
    if "family" not in query:
        whole_query.setdefault("group", "family")
    return whole_query


def search_page(
    request: HttpRequest, template: str, context: dict[str, Any], default_level: str, **fixed: str
) -> HttpResponse:
    """`fixed` holds the filters that the page itself sets, which a visitor cannot change.

    A part of the search that cannot be read is left out, and the page says so, so that the rest is not lost.
    """
    typed = parameters.changed(asked_for(request), dropping=fixed)
    query = typed
    problems: dict[str, str] = {}
    while True:
        try:
            results = results_of(request, query, with_defaults(query, default_level, fixed))
            break
        except ValidationError as error:
            problems |= problems_by_name(error)
        rest = without(query, *problems)
        if "currency" in problems:
            rest = without(rest, "min_pay")
        if rest == query:
            refused = {"words": "That search cannot be read", "problems": problems.values()}
            return render(request, "site/refusal.html", refused, status=400)
        query = rest
    page = {
        "typed": typed,
        "problems": problems,
        "near_me": words_for_near_me(typed, results["controls"].search),
        "close_places": close_places(results["controls"], typed) if "near" in problems else [],
        "longest_query": LONGEST_QUERY,
        "canonical": None if typed else f"{origin_of(request)}{request.path}",
    }
    return render(request, template, context | results | page, status=400 if problems else 200)


def words_for_near_me(typed: QueryDict, search: JobFilterSet) -> str:
    """From either field. A misspelt place has its own notice."""
    place = typed.get("near", "")
    if place:
        return place if places.is_visitors_own(place) else ""
    return search.near_me


def problems_by_name(error: ValidationError) -> dict[str, str]:
    return {line.partition(":")[0]: line for line in parameters.problems_of(error)}


def results_of(request: HttpRequest, query: QueryDict, whole_query: QueryDict) -> dict[str, Any]:
    search, page = find_page(whole_query, PAGE_SIZE, may_stop=True)
    facets = count_facets(search, estimates_families=False)
    total = total_shown(facets.total, page)
    controls = Controls(request.path, query, search, facets)
    ways = None if total or page.is_cut_short else ways_out(controls)
    return {
        "jobs": [Result(job, controls) for job in page.jobs],
        "total": total,
        "is_total_estimated": is_estimate(total),
        "has_estimates": bool(facets.estimated or (ways and ways.has_estimates)),
        "is_cut_short": page.is_cut_short,
        "is_partly_ranked": page.is_partly_ranked,
        "roles": facets.families,
        "query": query,
        "controls": controls,
        "active": controls.active(),
        "panel": Panel(controls),
        "ways_out": ways,
        "previous_page": controls.href(cursor=page.previous_cursor) if page.previous_cursor else None,
        "next_page": controls.href(cursor=page.next_cursor) if page.next_cursor else None,
        "subscriptions": Subscriptions(request, whole_query, search, total),
    }


def total_shown(counted: int, page: Page) -> int:
    """The page's own jobs can tell more than a sample has."""
    if not is_estimate(counted):
        return counted
    on_page = sum(job.family.size if job.family else 1 for job in page.jobs)
    return Estimate(max(counted, on_page)) if page.next_cursor or page.previous_cursor else on_page


class Result(Card):
    """A card on the search page, with the links that change the search."""

    def __init__(self, job: PublishedJob, controls: Controls) -> None:
        super().__init__(job, controls.search.now)
        self.hiding_href = controls.hiding(job.company.slug)
        self.family_size = job.family.size if job.family else 1
        self.family_href = controls.href(family=str(job.id))
