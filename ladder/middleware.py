"""What every request needs from its surroundings: the proxy's word on TLS, and a database."""

import logging
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from api.guard import FORGETTABLE, refusal
from ladder.services.trouble import explain

Handler = Callable[[HttpRequest], HttpResponse]
RETRY_SECONDS = 30
log = logging.getLogger(__name__)


def assume_tls(get_response: Handler) -> Handler:
    """On an https site, redirect only what the proxy says came over http. Any other site ignores the header.

    Otherwise a proxy that sends no such header would loop for ever, and a local probe would be sent away.
    """

    def handle(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return handle


class Outage(MiddlewareMixin):
    """A stopped database or a full disk is a 503, so that crawlers and feed readers keep what they have."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (cause := explain(error)):
            return None
        log.error("A request failed: %s", cause)
        words = "Ladder cannot use its storage just now. Try again in a minute."
        return refusal(request, 503, words, {"Retry-After": str(RETRY_SECONDS), **FORGETTABLE})
