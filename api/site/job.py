"""A job's page, and the hand-off to its employer."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import iri_to_uri

from api import clicks, formatting, guard
from api.addresses import origin_of
from api.published import PublishedJob
from api.search import parameters, publication
from api.search.paging import Page, find_page
from api.search_words import ALL_LEVELS, EARLY_LEVELS
from api.site.cards import Card
from api.site.markup import job_posting
from api.site.quotes import quotes_of

OTHER_JOBS = 4
FAMILY_JOBS = 12


def page(request: HttpRequest, job_id: str) -> HttpResponse:
    job = publication.find(job_id, timezone.now())
    if job is None:
        return redirect_if_merged(job_id, "job")
    return show(request, job)


def apply(request: HttpRequest, job_id: str) -> HttpResponse:
    job = publication.find(job_id, timezone.now())
    if job is None:
        return redirect_if_merged(job_id, "apply")
    if not job.is_open:
        return show(request, job)
    if not job.apply_path:
        raise Http404
    clicks.count(request, job.id)
    headers = {"Location": iri_to_uri(job.apply_to), "X-Robots-Tag": "noindex", **guard.FORGETTABLE}
    return HttpResponse(status=302, headers=headers)


def redirect_if_merged(job_id: str, route: str) -> HttpResponse:
    survivor = publication.survivor_of(job_id, timezone.now())
    if survivor is None:
        raise Http404
    return HttpResponsePermanentRedirect(reverse(route, args=[survivor]), headers=guard.FORGETTABLE)


def show(request: HttpRequest, job: PublishedJob) -> HttpResponse:
    now = timezone.now()
    address = f"{origin_of(request)}{job.path}"
    description = job.description_html
    is_surely_open = job.is_open and not job.is_in_doubt(now)
    headline = formatting.headline(job) if job.is_open else f"Closed: {formatting.headline(job)}"
    summary = formatting.summary(job, now) or f"A job at {job.company.name}."
    family = family_of(job)
    context = {
        "job": Card(job, now),
        "description": description,
        "quotes": quotes_of(job, description),
        "preview": {"title": headline, "description": summary, "url": address},
        "siblings": [Card(other, now) for other in family.jobs if other.id != job.id],
        "more_siblings": reverse("jobs", query={"family": job.id, "level": ALL_LEVELS}) if family.next_cursor else None,
        "others": [Card(other, now) for other in other_roles(job, family)],
        "canonical": address if job.is_open else None,
        "markup": job_posting(job, description, address) if is_surely_open else None,
    }
    return render(request, "site/job.html", context, status=200 if job.is_open else 410)


def family_of(job: PublishedJob) -> Page:
    """The open postings of the same role."""
    _, page = find_page(parameters.changed(QueryDict(), family=str(job.id)), FAMILY_JOBS)
    return page


def other_roles(job: PublishedJob, family: Page) -> list[PublishedJob]:
    query = parameters.changed(QueryDict(), company=job.company.slug, level=EARLY_LEVELS, group="family")
    shown = {job.id, *(member.id for member in family.jobs)}
    _, newest = find_page(query, OTHER_JOBS + 1)
    return [other for other in newest.jobs if other.id not in shown][:OTHER_JOBS]
