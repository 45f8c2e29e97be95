"""What an operator can do with alerts."""

from typing import Any

from django.db import IntegrityError, transaction
from django.http import QueryDict
from django.utils import timezone

from ladder.alerts import ending, outcomes, searches, sending, targets, webhooks
from ladder.alerts.messages import Message, Undelivered, is_rehearsal
from ladder.alerts.models import HEALTHY, Delivery, Subscription
from sources.errors import Refusal
from sources.text import text

LONGEST_NAME = 60
JOBS_IN_A_SAMPLE = 5


def add(name: str, search: str, url: str, origin: str, *, employer_links: bool = False) -> Subscription:
    """From now on, the search's new jobs are announced. Those that are listed already are not."""
    alert = drafted(name, search, url, origin)
    alert.employer_links = employer_links
    try:
        with transaction.atomic():
            alert.save()
    except IntegrityError:
        raise Refusal(f"There is an alert named {alert.name!r} already. Remove it, or choose another name.") from None
    return alert


def drafted(name: str, search: str, url: str, origin: str) -> Subscription:
    """A checked alert that is not stored."""
    name = text(name)
    url = url.strip()
    if not 0 < len(name) <= LONGEST_NAME or "://" in name:
        raise Refusal(f"An alert's name has 1 to {LONGEST_NAME} characters, and is no address.")
    kind = targets.kind_of(url)
    now = timezone.now()
    return Subscription(
        kind=kind,
        name=name,
        search=searches.checked(search),
        target=url,
        secret=webhooks.new_secret() if kind == Subscription.Kind.WEBHOOK else "",
        origin=origin,
        for_rehearsal=is_rehearsal() or targets.is_on_this_machine(targets.parts_of(url)),
        created_at=now,
        started_at=now,
    )


def for_preview(name: str, search: str, origin: str) -> Subscription:
    """An alert that is never stored or sent, with a target that takes plain text."""
    return drafted(name or "Preview", search, "json://localhost", origin)


def find(name: str) -> Subscription:
    if alert := Subscription.objects.of_operators().filter(name=text(name)).first():
        return alert
    raise Refusal("There is no alert of that name.", command="alert list")


def remove(alert: Subscription) -> str:
    ending.end(Subscription.objects.filter(pk=alert.pk))
    return f"Removed the alert {alert}, with its target and its log."


def resume(alert: Subscription) -> str:
    if not Subscription.objects.paused().filter(pk=alert.pk).update(**HEALTHY, paused_at=None):
        raise Refusal(f"The alert {alert} is not paused.")
    return f"Resumed the alert {alert}. The jobs that it missed follow, if they are still open."


def sample(alert: Subscription, *, is_test: bool = False) -> Message:
    """The message that the newest matches would make."""
    now = timezone.now()
    job_ids = searches.newest_first(searches.matches(QueryDict(alert.search), now), JOBS_IN_A_SAMPLE)
    try:
        return sending.compose(alert, job_ids, now, is_test=is_test)
    except Undelivered as failure:
        raise Refusal(str(failure)) from None


def count_matches(alert: Subscription) -> int:
    return searches.matches(QueryDict(alert.search), timezone.now()).count()


def send_test(alert: Subscription) -> str:
    """It goes in the log, and changes nothing else."""
    message = sample(alert, is_test=True)
    failure = sending.attempt(message)
    outcomes.record(alert, Delivery.Purpose.TEST, message.job_ids, failure)
    if failure:
        raise Refusal(f"The test message to {targets.masked(alert)} was not delivered. {failure}")
    return f"A test message was delivered to {targets.masked(alert)}."


def state_of(alert: Subscription) -> tuple[str, str]:
    """A word, and a sentence if there is more to say."""
    if alert.paused_at:
        return "paused", f"{alert.error} It stays paused until an operator resumes it."
    if is_rehearsal() and not alert.for_rehearsal:
        return "held", "It was not added in a rehearsal, so this rehearsal sends it nothing."
    if problem := searches.problem_with(QueryDict(alert.search)):
        return "failing", f"Its search can no longer be read, and matches nothing. {problem}"
    if alert.retry_at:
        return "failing", f"{alert.error} The scheduler tries again at {alert.retry_at:%Y-%m-%d %H:%M} UTC."
    return "active", ""


def described(alert: Subscription) -> dict[str, Any]:
    state, note = state_of(alert)
    delivered = alert.deliveries.filter(error="", purpose=Delivery.Purpose.JOBS).order_by("pk").last()
    return {
        "name": alert.name,
        "search": alert.search,
        "kind": alert.kind,
        "to": targets.masked(alert),
        "employer_links": alert.employer_links,
        "state": state,
        "note": note or None,
        "waiting": alert.announcements.exclude(due_at=None).count(),
        "last_delivered_at": delivered and delivered.at,
    }
