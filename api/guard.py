"""What every public route shares: the limits on rate and time, validators, compression and a content policy."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page

from api import time_limit
from api.limits import charge_for_time, seconds_to_wait
from api.site_settings import allowing_logo

View = Callable[..., HttpResponse]
POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
# A split or an undone merge can bring an address back, so its redirect must not be remembered.
FORGETTABLE = {"Cache-Control": "no-store"}
RETRY_SECONDS = 30


def public(view: View, *, takes_posts: bool = False) -> View:
    """A public form has no CSRF token, since its visitor has no cookie and no privilege."""
    methods = ("GET", "HEAD", "POST") if takes_posts else ("GET", "HEAD")

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        request.encoding = "utf-8"  # Django would read the query in whatever charset Content-Type names.
        if wait := seconds_to_wait(request):
            response = refusal(request, 429, f"Too many requests. Try again in {wait} s.", {"Retry-After": str(wait)})
        elif request.method not in methods:
            words = "This address takes only its own form." if takes_posts else "This address can only be read."
            response = refusal(request, 405, words, {"Allow": ", ".join(methods)})
        else:
            response = within_time_limit(view, request, arguments)
        # A cache must ask each time, or it would go on showing a job whose permission was revoked.
        response.setdefault("Cache-Control", "no-cache")
        response.setdefault("Content-Security-Policy", POLICY)
        response["Content-Security-Policy"] = allowing_logo(response["Content-Security-Policy"], request)
        return response

    return csrf_exempt(gzip_page(conditional_page(guarded)))


def within_time_limit(view: View, request: HttpRequest, arguments: dict[str, Any]) -> HttpResponse:
    limit = time_limit.TimeLimit()
    try:
        with limit.applied():
            response = view(request, **arguments)
    except time_limit.TooSlow:
        words = (
            f"This request was stopped after {time_limit.SECONDS:g} seconds in the database."
            " Use fewer words or filters, or try again later."
        )
        response = refusal(request, 503, words, {"Retry-After": str(RETRY_SECONDS), **FORGETTABLE})
    charge_for_time(request, limit.spent)
    return response


def refusal(request: HttpRequest, status: int, words: str, headers: dict[str, str] | None = None) -> HttpResponse:
    if request.path.startswith(("/api/", "/feeds/")):
        return JsonResponse({"detail": words}, status=status, headers=headers)
    return HttpResponse(render(request, "site/refusal.html", {"words": words}).content, status=status, headers=headers)
