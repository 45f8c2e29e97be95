"""What every request needs from its surroundings: the proxy's word on TLS, logins, and a database."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from api import limits
from api.guard import FORGETTABLE, RETRY_SECONDS, refusal
from ladder.services.trouble import explain

Handler = Callable[[HttpRequest], HttpResponse]
log = logging.getLogger(__name__)


def assume_tls(get_response: Handler) -> Handler:
    """On an https site, redirect only what the proxy says came over http. Any other site ignores the header.

    Otherwise a proxy that sends no such header would loop for ever, and a local probe would be sent away.
    """

    def handle(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return handle


class LoginLimit(MiddlewareMixin):
    """Limits failed logins by address, whatever the name. django-axes limits them for each name at an address."""

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if not is_login(request):
            return None
        wait = limits.seconds_until_login(request)
        if not wait:
            return None
        response = render(request, settings.AXES_LOCKOUT_TEMPLATE, status=429)
        response["Retry-After"] = str(wait)
        return response

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if is_login(request) and response.status_code == 302:
            limits.refund_login(request)
        return response


def is_login(request: HttpRequest) -> bool:
    route = request.resolver_match
    return request.method in ("POST", "PUT") and route is not None and route.view_name == "admin:login"


class ExpiredLogin(MiddlewareMixin):
    """Django sends a form posted without a login to the login page, and drops what it asked for. This says so."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if request.method != "POST" or is_login(request):
            return response
        if response.get("Location", "").startswith(f"{reverse('admin:login')}?next="):
            messages.warning(request, "Your login had expired, so nothing was done. Log in, and then do it again.")
        return response


class Outage(MiddlewareMixin):
    """A stopped database or a full disk is a 503, so that crawlers and feed readers keep what they have."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (cause := explain(error)):
            return None
        log.error("A request failed: %s", cause)
        words = "This site cannot use its storage just now. Try again in a minute."
        return refusal(request, 503, words, {"Retry-After": str(RETRY_SECONDS), **FORGETTABLE})
