"""The pages on which visitors suggest and report jobs. They need no account, and nothing is fetched for them here."""

import math
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone

from api import limits
from api.clients import Rate
from api.guard import FORGETTABLE, refusal
from api.search import publication
from api.site.job import redirect_if_merged
from ladder.reviews import visitors
from ladder.reviews.evidence import Message
from ladder.visitors.forms import ReportForm, SuggestionForm, VisitorForm
from sources.digests import digest

# For each client, with suggestions and reports together.
MESSAGES = Rate(requests=10, seconds=3600)
# A client that says the same again is counted once.
REPEATS = Rate(requests=1, seconds=86400)


def suggest(request: HttpRequest) -> HttpResponse:
    given = request.POST if request.method == "POST" else None
    form = SuggestionForm(given, initial={"company": request.GET.get("company")})
    return take(request, form, lambda message: visitors.suggest(message, timezone.now()), "site/suggest.html")


def report(request: HttpRequest, job_id: str) -> HttpResponse:
    job = publication.find(job_id, timezone.now())
    if job is None:
        return redirect_if_merged(job_id, "report")
    if not job.is_open:
        return refusal(request, 410, "This job has closed already.")
    form = ReportForm(request.POST if request.method == "POST" else None, initial={"claim": "closed"})
    return take(
        request, form, lambda message: visitors.report(job.id, message, timezone.now()), "site/report.html", job=job
    )


def take(
    request: HttpRequest, form: VisitorForm, keep: Callable[[Message], None], template: str, **shown: Any
) -> HttpResponse:
    """A message that is refused stays in the form, so that its writer loses nothing."""

    def page(status: int, problem: str = "") -> HttpResponse:
        context = {"form": form, "problem": problem, "is_sent": "sent" in request.GET and not form.is_bound, **shown}
        return render(request, template, context, status=status)

    if not form.is_valid():
        return page(400 if form.is_bound else 200)
    # Another site could otherwise send messages from each of its visitors' addresses.
    if request.headers.get("Sec-Fetch-Site") == "cross-site":
        return page(403, "This came from another site, so it has not been sent. Send it from here if you meant it.")
    client = limits.client_behind(request)
    if wait := limits.charge(f"message {client}", 1, MESSAGES):
        response = page(429, f"Many messages have come from your network. Try again in {math.ceil(wait / 60)} min.")
        response["Retry-After"] = str(wait)
        return response
    repeat = f"repeat {digest(client, request.path, form.message())}"
    if not form.cleaned_data["homepage"] and not limits.charge(repeat, 1, REPEATS):
        try:
            keep(form.message())
        except visitors.QueueIsFull as full:
            limits.charge(repeat, -1, REPEATS)
            return page(503, str(full))
    return HttpResponseRedirect(f"{request.path}?sent", status=303, headers=FORGETTABLE)
