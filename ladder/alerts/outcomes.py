"""What follows an attempt to send: its line in the log, and a retry or a pause."""

import logging
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from ladder.alerts import announcing
from ladder.alerts.messages import MailServerDown, Undelivered
from ladder.alerts.models import HEALTHY, Delivery, MailServer, Retried, Subscription

Purpose = Delivery.Purpose
FIRST_WAIT = timedelta(seconds=20)
LONGEST_WAIT = timedelta(hours=4)
# Every student waits for the mail server, so it is tried more often, and never paused.
LONGEST_WAIT_FOR_SERVER = timedelta(minutes=10)
FAILURES_TO_PAUSE = 10
log = logging.getLogger(__name__)


@transaction.atomic
def record(sent_to: Subscription, purpose: Purpose, job_ids: list[UUID], failure: Undelivered | None) -> None:
    now = timezone.now()
    subscription = Subscription.objects.select_for_update().filter(pk=sent_to.pk).first()
    if subscription is None:  # It was ended while the message was on its way.
        return
    subscription.deliveries.create(at=now, purpose=purpose, jobs=len(job_ids), error=str(failure or ""))
    if purpose == Purpose.TEST:
        return
    if failure is None:
        note_delivery(subscription, purpose, job_ids, now)
        return
    log.warning("%s: a message was not delivered. %s", subscription, failure)
    if isinstance(failure, MailServerDown):
        for server in MailServer.objects.select_for_update():
            note_failure(server, failure, now, LONGEST_WAIT_FOR_SERVER)
            server.save()
        return
    note_failure(subscription, failure, now, LONGEST_WAIT)
    if subscription.failures >= FAILURES_TO_PAUSE:
        subscription.paused_at = now
    subscription.save()


def note_delivery(subscription: Subscription, purpose: Purpose, job_ids: list[UUID], now: datetime) -> None:
    own = Subscription.objects.filter(pk=subscription.pk)
    if purpose == Purpose.CONFIRMATION:
        own.update(invited_at=now)
    else:
        announcing.mark_delivered(subscription, job_ids)
    if subscription.failures:
        own.update(**HEALTHY)
    if subscription.is_by_mail:
        MailServer.objects.filter(failures__gt=0).update(**HEALTHY)


def note_failure(target: Retried, failure: Undelivered, now: datetime, longest_wait: timedelta) -> None:
    """A try before its time does not count, so that frequent scans pause nothing sooner."""
    target.error = str(failure)
    if target.retry_at is None or target.retry_at <= now:
        target.retry_at = now + min(FIRST_WAIT * 3 ** min(target.failures, FAILURES_TO_PAUSE), longest_wait)
        target.failures += 1
