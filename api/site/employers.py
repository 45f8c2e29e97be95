"""The list of companies, and each one's page."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django_filters.utils import translate_validation
from rest_framework.exceptions import ValidationError

from api import companies, guard
from api.search import parameters
from api.search_words import ALL_LEVELS, EARLY_LEVELS
from api.site.listing import search_page

PAGE_SIZE = 60


def index(request: HttpRequest) -> HttpResponse:
    try:
        context = page_of_companies(request)
    except ValidationError as error:
        return guard.refusal(request, 400, " ".join(parameters.problems_of(error)))
    return render(request, "site/companies.html", context)


def page_of_companies(request: HttpRequest) -> dict[str, object]:
    now = timezone.now()
    search = companies.CompanyFilterSet(request.GET, companies.with_open_jobs(now))
    if not search.is_valid():
        raise translate_validation(search.errors)
    cursor = parameters.text_of(request.GET, "cursor")
    found = companies.paginate(search.qs, PAGE_SIZE, cursor, now)
    context: dict[str, object] = {"companies": found.companies}
    if cursor:
        earlier_slugs = search.qs.filter(slug__lte=cursor).order_by("-slug").values_list("slug", flat=True)
        context["previous_page"] = address_at(request, earlier_slugs[PAGE_SIZE:].first())
    if found.next_cursor:
        context["next_page"] = address_at(request, found.next_cursor)
    return context


def address_at(request: HttpRequest, cursor: str | None) -> str:
    return reverse("companies", query=parameters.changed(request.GET, cursor=cursor))


def page(request: HttpRequest, slug: str) -> HttpResponse:
    company = companies.find(slug, timezone.now())
    if company is None:
        raise Http404
    if company.slug != slug:
        address = reverse("company", args=[company.slug], query=request.GET)
        return HttpResponsePermanentRedirect(address, headers=guard.FORGETTABLE)
    levels = EARLY_LEVELS if company.internships or company.new_grad_jobs else ALL_LEVELS
    return search_page(request, "site/company.html", {"company": company}, levels, company=slug)
