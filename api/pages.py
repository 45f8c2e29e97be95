"""The server-rendered listing."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.dateparse import parse_date, parse_datetime
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from rest_framework.exceptions import ValidationError

from api import publication, serializers
from api.filters import KNOWN, narrow
from api.paging import paginate

EARLY_CAREER = "internship,new_grad"
TABS = {
    EARLY_CAREER: "Early career",
    "internship": "Internships",
    "new_grad": "New grad",
    "internship,new_grad,experienced,unknown": "All jobs",
}
LEVEL_LABELS = {"internship": "Internship", "new_grad": "New grad"}


def for_page(job: dict[str, Any]) -> dict[str, Any]:
    return job | {
        "level_label": LEVEL_LABELS.get(job["level"]),
        "posted_at": parse_datetime(job["posted_at"] or ""),
        "deadline": parse_date(job["deadline"] or ""),
    }


@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    query = request.GET.copy()
    # Links that are passed around pick up tracking parameters, which are no reason to refuse a page.
    for name in query.keys() - set(KNOWN):
        del query[name]
    query.setdefault("level", EARLY_CAREER)
    context: dict[str, Any] = {"tabs": TABS, "level": query["level"]}
    try:
        page = paginate(narrow(publication.listing(timezone.now()), query), query)
    except ValidationError as error:
        return render(request, "site/jobs.html", context | {"errors": error.detail}, status=400)
    jobs = [for_page(serializers.job(entry, "")) for entry in page.entries]
    return render(request, "site/jobs.html", context | {"jobs": jobs, "next_query": page.next_query})


def moved_or_404(job_id: str, page: str) -> HttpResponse:
    survivor = publication.survivor_of(job_id, timezone.now())
    if survivor is None:
        raise Http404
    # A split can bring this id back, so the redirect must not be remembered.
    return HttpResponsePermanentRedirect(reverse(page, args=[survivor]), headers={"Cache-Control": "no-store"})


def show(request: HttpRequest, entry: publication.Entry) -> HttpResponse:
    is_open = entry["status"] == publication.ACTIVE
    job = for_page((serializers.job_in_full if is_open else serializers.job)(entry, ""))
    return render(request, "site/job.html", {"job": job}, status=200 if is_open else 410)


@require_safe
def job_page(request: HttpRequest, job_id: str) -> HttpResponse:
    entry = publication.find(job_id, timezone.now())
    return show(request, entry) if entry else moved_or_404(job_id, "job")


@require_safe
@never_cache
def apply(request: HttpRequest, job_id: str) -> HttpResponse:
    entry = publication.find(job_id, timezone.now())
    if entry is None:
        return moved_or_404(job_id, "apply")
    if entry["status"] != publication.ACTIVE:
        return show(request, entry)
    if not serializers.can_apply(entry):
        raise Http404
    return HttpResponseRedirect(entry["apply_to"])
