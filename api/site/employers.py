"""The list of companies, and each one's page."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from api import companies, guard
from api.search.filters import problems_of
from api.site.controls import EARLY, EVERY
from api.site.listing import search_page

PAGE_SIZE = 60


def index(request: HttpRequest) -> HttpResponse:
    try:
        found, next_query = companies.hiring(request.GET, PAGE_SIZE, timezone.now())
    except ValidationError as error:
        return guard.refusal(request, 400, " ".join(problems_of(error)))
    return render(request, "site/companies.html", {"companies": found, "next_query": next_query})


def page(request: HttpRequest, slug: str) -> HttpResponse:
    company = companies.find(slug, timezone.now())
    if company is None:
        raise Http404
    if company["slug"] != slug:
        address = reverse("company", args=[company["slug"]], query=request.GET)
        return HttpResponsePermanentRedirect(address, headers=guard.FORGETTABLE)
    level = EARLY if company["internships"] or company["new_grad_jobs"] else EVERY
    return search_page(request, "site/company.html", {"company": company}, level, company=slug)
