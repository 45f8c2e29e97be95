"""Sending what is due. One thread does all the database's work, and each message waits on the network in its own."""

import threading
import time
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from queue import Empty, SimpleQueue
from uuid import UUID

from django.db import DatabaseError
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from api.search import publication
from api.site_settings import site_settings
from ladder.alerts import announcing, chat, mail, outcomes, webhooks
from ladder.alerts.messages import MOST_LISTED, Digest, MailServerDown, Message, Undelivered, is_rehearsal
from ladder.alerts.models import UNCONFIRMED_FOR, Announcement, Delivery, MailServer, Subscription, SubscriptionQuerySet
from ladder.alerts.rounds import Tally
from sources.locks import lock_across_transactions

Kind = Subscription.Kind
# The scheduler lets a burst gather for so long, so that it becomes one message.
GATHER = timedelta(seconds=15)
# By whether they are e-mails. Each sort has its own room, so that neither waits for the other.
AT_ONCE = {False: 200, True: 4}
# A target that answers a byte at a time never runs into a time-out.
LONGEST_FLIGHT_SECONDS = 60


def compose(subscription: Subscription, job_ids: list[UUID], now: datetime, *, is_test: bool = False) -> Message:
    most = webhooks.MOST_JOBS if subscription.kind == Kind.WEBHOOK else MOST_LISTED
    jobs = publication.open_jobs(job_ids[:most], now)
    digest = Digest(subscription, site_settings(), job_ids, jobs, now, is_test)
    if subscription.is_by_mail:
        return mail.message_for(digest) if subscription.started_at else mail.invitation(digest)
    return webhooks.message_for(digest) if subscription.kind == Kind.WEBHOOK else chat.message_for(digest)


def attempt(message: Message) -> Undelivered | None:
    try:
        message.send()
    except Undelivered as failure:
        return failure
    except Exception as error:  # Its words could hold the address.
        return Undelivered(f"Sending failed with an unexpected {type(error).__name__}.")
    return None


def due(now: datetime, *, patient: bool) -> SubscriptionQuerySet:
    """Those with something to be sent. Without patience, no burst gathers and no retry waits for its time."""
    waiting = Announcement.objects.filter(subscription=OuterRef("pk"), due_at__lte=now - GATHER if patient else now)
    is_uninvited = Q(started_at=None, invited_at=None, created_at__gt=now - UNCONFIRMED_FOR)
    found = Subscription.objects.filter(Exists(waiting) | is_uninvited, paused_at=None)
    servers = MailServer.objects.all()
    if patient:
        found = found.exclude(retry_at__gt=now)
        servers = servers.exclude(retry_at__gt=now)
    if is_rehearsal():
        found = found.filter(for_rehearsal=True)
    return found.filter(~Q(kind=Kind.EMAIL) | Exists(servers))


@dataclass(eq=False)
class Flight:
    """A message on its way. Its subscription's lock keeps other processes off, and dies with this one."""

    subscription: Subscription
    message: Message
    lock: ExitStack
    has_sequel: bool
    deadline: float = field(default_factory=lambda: time.monotonic() + LONGEST_FLIGHT_SECONDS)


class Sender:
    def __init__(self, *, patient: bool) -> None:
        self.patient = patient
        self.lines: dict[bool, deque[int]] = {by_mail: deque() for by_mail in AT_ONCE}
        self.flights: dict[int, Flight] = {}
        self.landed: SimpleQueue[tuple[Flight, Undelivered | None]] = SimpleQueue()
        self.tally = Tally()

    def work(self, seconds: float | None = None, only: int | None = None) -> Tally:
        """Send what is due. After `seconds` it returns, and the next call takes up what is still on its way."""
        self.tally = Tally()
        self.line_up(only)
        stop_at = None if seconds is None else time.monotonic() + seconds
        while self.start_some() and (stop_at is None or time.monotonic() < stop_at):
            self.finish_some()
        return self.tally

    def line_up(self, only: int | None) -> None:
        found = due(timezone.now(), patient=self.patient)
        if only:
            found = found.filter(pk=only)
        self.lines = {by_mail: deque() for by_mail in AT_ONCE}
        # Those that have been failing go last. A student who waits to confirm goes first.
        in_order = found.order_by("failures", F("started_at").asc(nulls_first=True))
        for pk, kind in in_order.values_list("pk", "kind"):
            self.lines[kind == Kind.EMAIL].append(pk)

    def start_some(self) -> bool:
        """Whether any message is on its way."""
        for by_mail, line in self.lines.items():
            while line and self.count_flights(by_mail) < AT_ONCE[by_mail]:
                if (pk := line.popleft()) not in self.flights:
                    self.start(pk)
        return bool(self.flights)

    def count_flights(self, by_mail: bool) -> int:
        return sum(flight.subscription.is_by_mail == by_mail for flight in self.flights.values())

    def start(self, pk: int) -> None:
        with ExitStack() as lock:
            granted = lock.enter_context(lock_across_transactions(f"alert {pk}", wait=False))
            now = timezone.now()
            # Another process may have sent it since it was lined up.
            subscription = due(now, patient=self.patient).filter(pk=pk).first() if granted else None
            if subscription is None:
                return
            job_ids = announcing.take_waiting(subscription, now) if subscription.started_at else []
            if subscription.started_at and not job_ids:
                return
            message = composed_or_failing(subscription, job_ids, now)
            flight = Flight(subscription, message, lock.pop_all(), has_sequel=len(message.job_ids) < len(job_ids))
        self.flights[pk] = flight
        threading.Thread(target=lambda: self.landed.put((flight, attempt(message))), daemon=True).start()

    def finish_some(self) -> None:
        with suppress(Empty):
            self.finish(*self.landed.get(timeout=0.2))
            while True:
                self.finish(*self.landed.get_nowait())
        for flight in list(self.flights.values()):
            if time.monotonic() > flight.deadline and self.landed.empty():
                self.finish(flight, Undelivered(f"No answer came within {LONGEST_FLIGHT_SECONDS} seconds."))

    def finish(self, flight: Flight, failure: Undelivered | None) -> None:
        subscription = flight.subscription
        if self.flights.get(subscription.pk) is not flight:  # It was given up.
            return
        del self.flights[subscription.pk]
        purpose = Delivery.Purpose.JOBS if subscription.started_at else Delivery.Purpose.CONFIRMATION
        with flight.lock:
            outcomes.record(subscription, purpose, flight.message.job_ids, failure)
        if failure:
            self.tally.failures.append(f"{subscription}: {failure}")
        else:
            self.tally.delivered += 1
        if isinstance(failure, MailServerDown):
            self.lines[True].clear()
        if flight.has_sequel and not failure:
            self.lines[subscription.is_by_mail].append(subscription.pk)


def composed_or_failing(subscription: Subscription, job_ids: list[UUID], now: datetime) -> Message:
    """A message that cannot be written fails as any other does, so that it holds up no other subscription."""
    try:
        return compose(subscription, job_ids, now)
    except DatabaseError:
        raise
    except Exception as error:
        failure = error

    def fail() -> None:
        raise failure

    return Message("", job_ids, fail)
