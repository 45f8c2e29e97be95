"""The students' pages. None uses a cookie, and only a POST changes anything: mail scanners open every link."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from api import limits
from api.addresses import origin_of
from api.clients import Rate
from api.guard import FORGETTABLE, refusal
from ladder.alerts import mail, searches, students, targets
from ladder.alerts.models import UNCONFIRMED_FOR, Subscription
from sources.errors import Refusal

# A whole campus can be behind one address.
REQUESTS_TO_SUBSCRIBE = Rate(requests=60, seconds=3600)


def page(request: HttpRequest, name: str, context: Mapping[str, object] = {}, status: int = 200) -> HttpResponse:
    response = render(request, f"alerts/{name}.html", context, status=status)
    response["Cache-Control"] = FORGETTABLE["Cache-Control"]
    return response


def subscribe(request: HttpRequest) -> HttpResponse:
    if mail.server() is None:
        return refusal(request, 404, "This site sends no e-mail.")
    is_posted = request.method == "POST"
    if is_posted and request.headers.get("Sec-Fetch-Site") == "cross-site":
        return refusal(request, 403, "Use the form on this site to get jobs by e-mail.")
    try:
        search = searches.checked(request.POST.get("search", "") if is_posted else request.GET.urlencode())
    except Refusal as problem:
        return refusal(request, 400, str(problem))
    shown = {"search": search, "search_name": searches.in_words(search)}
    if not is_posted:
        return page(request, "subscribe", shown)
    if wait := limits.charge(f"subscribe {limits.client_behind(request)}", 1, REQUESTS_TO_SUBSCRIBE):
        words = "Too many alerts have been asked for from your network. Try again in an hour."
        return refusal(request, 429, words, {"Retry-After": str(wait)})
    address = request.POST.get("email", "")
    frequency = request.POST.get("frequency", Subscription.Frequency.DAILY)
    try:
        students.subscribe(address, search, frequency, origin_of(request))
    except Refusal as problem:
        return page(
            request, "subscribe", {**shown, "problem": problem, "email": address[:300], "frequency": frequency}, 400
        )
    return page(request, "asked", {**shown, "days": UNCONFIRMED_FOR.days, "most": students.MOST_UNCONFIRMED})


def about(subscription: Subscription) -> dict[str, object]:
    """An e-mail can be forwarded with its links, so even its own pages mask the address."""
    return {
        "address": targets.masked(subscription),
        "search_name": searches.in_words(subscription.search),
        "search_path": searches.site_path(subscription.search),
        "frequency": subscription.frequency,
        "key": subscription.key,
    }


def confirm(request: HttpRequest, key: str) -> HttpResponse:
    subscription = students.find(key)
    if subscription is None:
        return refusal(request, 404, "This link has expired, or has been used. You can ask again under any search.")
    if request.method != "POST":
        return page(request, "confirmed" if subscription.started_at else "confirm", about(subscription))
    try:
        return page(request, "confirmed", about(students.confirm(subscription)))
    except Refusal as problem:
        return refusal(request, 409, str(problem))


def unsubscribe(request: HttpRequest, key: str) -> HttpResponse:
    """A mail program's one click is a POST to this address, as RFC 8058 describes."""
    subscription = students.find(key)
    if subscription is None:
        return page(request, "unsubscribed")
    if request.method != "POST":
        others = students.of_address(subscription.target).started().exclude(pk=subscription.pk).count()
        return page(request, "unsubscribe", about(subscription) | {"others": others if subscription.started_at else 0})
    if "all" in request.POST and subscription.started_at:
        students.forget(subscription.target)
        return page(request, "unsubscribed", {"everything": True})
    students.unsubscribe(subscription)
    return page(request, "unsubscribed")
