"""A student's subscription, from the form to its end. There is no account: the key in each e-mail stands for one."""

import logging
import threading
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from ladder.alerts import ending, mail, searches
from ladder.alerts.messages import is_rehearsal
from ladder.alerts.models import HEALTHY, UNCONFIRMED_FOR, Subscription, SubscriptionQuerySet
from ladder.alerts.sending import Sender
from sources.errors import Refusal
from sources.locks import lock_name

# A mailbox gets no more requests to confirm while it has left so many unanswered.
MOST_UNCONFIRMED = 3
ASK_AGAIN_AFTER = timedelta(hours=1)
MOST_CONFIRMED = 20
log = logging.getLogger(__name__)


def mailbox_of(address: str) -> str:
    """Most providers ignore case and whatever follows a plus, and some ignore dots."""
    name, _, domain = address.lower().partition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain.replace('googlemail.', 'gmail.')}"


@transaction.atomic
def subscribe(address: str, search: str, frequency: str, origin: str) -> None:
    """Ask the address to confirm. What happens never depends on what it has confirmed, so nobody can learn that."""
    address = mail.checked_address(address)
    search = searches.checked(search)
    if frequency not in Subscription.Frequency.values:
        raise Refusal("Choose how often to get e-mail: at once, daily or weekly.")
    now = timezone.now()
    mailbox = mailbox_of(address)
    lock_name(f"mailbox {mailbox}")
    ending.forget_unconfirmed(now)
    unconfirmed = Subscription.objects.filter(mailbox=mailbox, started_at=None)
    just_asked = unconfirmed.filter(search=search, frequency=frequency, created_at__gt=now - ASK_AGAIN_AFTER)
    if unconfirmed.count() >= MOST_UNCONFIRMED or just_asked.exists():
        return
    subscription = Subscription.objects.create(
        kind=Subscription.Kind.EMAIL,
        search=search,
        target=address,
        mailbox=mailbox,
        frequency=frequency,
        origin=origin,
        for_rehearsal=is_rehearsal(),
        created_at=now,
    )
    # Not in the request, whose time would tell whether an e-mail went out.
    transaction.on_commit(threading.Thread(target=invite, args=[subscription.pk], daemon=True).start)


def invite(pk: int) -> None:
    try:
        Sender(patient=True).work(only=pk)
    except Exception:
        log.exception("A request to confirm was not sent. The scheduler or the next scan will send it")
    finally:
        connection.close()


def find(key: str) -> Subscription | None:
    is_current = Q(started_at__isnull=False) | Q(created_at__gt=timezone.now() - UNCONFIRMED_FOR)
    return Subscription.objects.of_students().filter(is_current, key=key).first()


def of_address(address: str) -> SubscriptionQuerySet:
    return Subscription.objects.filter(mailbox=mailbox_of(address), target__iexact=address)


@transaction.atomic
def confirm(asked: Subscription) -> Subscription:
    """If the address has this search already, that subscription stays and takes the new frequency."""
    lock_name(f"mailbox {asked.mailbox}")
    now = timezone.now()
    others = of_address(asked.target).started().exclude(pk=asked.pk)
    if same := others.filter(search=asked.search).first():
        same.frequency = asked.frequency
        others.filter(pk=same.pk).update(frequency=same.frequency, paused_at=None, **HEALTHY)
        same.announcements.filter(due_at__gt=now).update(due_at=same.next_digest_at(now))
        asked.delete()
        return same
    if not asked.started_at and Subscription.objects.started().filter(mailbox=asked.mailbox).count() >= MOST_CONFIRMED:
        raise Refusal(f"This address has {MOST_CONFIRMED} alerts, which is the most. Unsubscribe from one first.")
    Subscription.objects.filter(pk=asked.pk, started_at=None).update(started_at=now)
    return asked


def unsubscribe(subscription: Subscription) -> None:
    ending.end(Subscription.objects.filter(pk=subscription.pk))


def forget(address: str) -> int:
    """End every subscription of an address. Gives how many it had."""
    return ending.end(of_address(mail.checked_address(address)))


def overview() -> tuple[dict[str, Any], list[str]]:
    """The mail server and the number of subscriptions, as data and in words."""
    server = mail.server()
    students = Subscription.objects.of_students()
    shown = {
        "server": server and mail.masked_server(server),
        "from": server and server.sender,
        "error": (server and server.error) or None,
        "confirmed": students.started().count(),
        "unconfirmed": students.filter(started_at=None).count(),
        "paused": students.started().paused().count(),
    }
    lines = [
        f"E-mail is on. It goes through {shown['server']}, from {server.sender}."
        if server
        else "E-mail is off. Once a mail server is set, each search on the site offers its new jobs by e-mail.",
        "Subscriptions: {confirmed:,} confirmed, of which {paused:,} paused, and {unconfirmed:,} unconfirmed.".format(
            **shown
        ),
    ]
    if server and server.error:
        lines.append(f"The last e-mail was not sent, and will be tried again. {server.error}")
    if server and not settings.LADDER_PUBLIC_URL:
        lines.append("LADDER_PUBLIC_URL is not set, so the links in e-mails work only on this machine.")
    return shown, lines
