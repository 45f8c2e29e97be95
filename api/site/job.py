"""A job's page, and the hand-off to its employer."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.encoding import iri_to_uri

from api import formatting, guard, serializers, values
from api.search import publication
from api.search.filters import Search
from api.search.paging import paginate
from api.site.cards import card
from api.site.controls import EARLY
from api.site.markup import job_posting

OTHER_JOBS = 4


def page(request: HttpRequest, job_id: str) -> HttpResponse:
    entry = publication.find(job_id, timezone.now())
    return show(request, entry) if entry else moved_or_404(job_id, "job")


def apply(request: HttpRequest, job_id: str) -> HttpResponse:
    entry = publication.find(job_id, timezone.now())
    if entry is None:
        return moved_or_404(job_id, "apply")
    if entry["status"] != publication.ACTIVE:
        return show(request, entry)
    if not serializers.can_apply(entry):
        raise Http404
    headers = {"Location": iri_to_uri(entry["apply_to"]), "X-Robots-Tag": "noindex", **guard.FORGETTABLE}
    return HttpResponse(status=302, headers=headers)


def moved_or_404(job_id: str, route: str) -> HttpResponse:
    survivor = publication.survivor_of(job_id, timezone.now())
    if survivor is None:
        raise Http404
    return HttpResponsePermanentRedirect(reverse(route, args=[survivor]), headers=guard.FORGETTABLE)


def show(request: HttpRequest, entry: publication.Entry) -> HttpResponse:
    is_open, origin = entry["status"] == publication.ACTIVE, serializers.origin_of(request)
    job = (serializers.job_in_full if is_open else serializers.job)(entry, "")
    search = Search(values.changed(QueryDict(), company=job["company"]["slug"], level=EARLY))
    others = [one for one in paginate(search, OTHER_JOBS + 1).entries if one["job_id"] != entry["job_id"]]
    context = {
        "job": card(job, entry, search.now),
        "contract": formatting.contract(job),
        "summary": formatting.summary(job),
        "others": [card(serializers.job(one, ""), one, search.now) for one in others[:OTHER_JOBS]],
        "canonical": f"{origin}{job['url']}" if is_open else None,
        "markup": job_posting(job, origin) if is_open else None,
    }
    return render(request, "site/job.html", context, status=200 if is_open else 410)
