"""Telling staff, through Apprise, once for each cause."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from ladder.alerts import problems as alert_problems
from ladder.models import Notice
from ladder.reviews.models import ReviewTask
from scans import backstop, incidents
from scans.models import Affected
from sources.digests import digest
from sources.locks import lock_name
from sources.models import PolicyDecision, Source

Kind = ReviewTask.Kind
WARN_DAYS = (1, 7, 30)
LINES_SHOWN = 20
# A board's own alarm waits while it could still turn out to be part of an incident.
WAIT_FOR_OTHER_SCANS = timedelta(minutes=2)
WAIT_FOR_AN_INCIDENT = timedelta(minutes=30)
# Chat services would turn an employer's "@everyone" or "<!channel>" into a ping.
PINGS = str.maketrans({"@": "＠", "<": "‹", ">": "›"})
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class News:
    cause: str
    topic: str
    line: str


def targets() -> dict[int, Any]:
    import apprise

    found = {}
    for number, url in enumerate(re.split(r"[,\s]+(?=[\w+.-]+://)", settings.LADDER_NOTIFY_URLS), 1):
        target = apprise.Apprise(asset=apprise.AppriseAsset(body_format="text"))
        if target.add(url):
            found[digest(url)] = target
        else:
            log.error("Target %s of LADDER_NOTIFY_URLS is not an Apprise URL", number)
    return found


@transaction.atomic
def send_pending(*, patient: bool) -> bool:
    """Send what each target has not been told, one message to a topic. False if some must be tried again."""
    if not settings.LADDER_NOTIFY_URLS or not lock_name("notifications", wait=False):
        return True
    now = timezone.now()
    news = [*task_news(now, patient), *silence_news(now), *lapse_news(now), *pause_news(now), *alert_news(now)]
    sent = set(Notice.objects.filter(cause__any=[item.cause for item in news]).values_list("target", "cause"))
    delivered = True
    for key, target in targets().items() if news else ():
        topics = defaultdict(list)
        for item in news:
            if (key, item.cause) not in sent:
                topics[item.topic].append(item)
        for topic, items in topics.items():
            if target.notify(title=f"Ladder: {topic}", body=compose(items), notify_type="warning"):
                Notice.objects.bulk_create(Notice(target=key, cause=item.cause, sent_at=now) for item in items)
            else:
                log.warning("A notification about %s was not delivered, and will be tried again", topic)
                delivered = False
    return delivered


def compose(items: list[News]) -> str:
    lines = [item.line.translate(PINGS) for item in items[:LINES_SHOWN]]
    if len(items) > LINES_SHOWN:
        lines.append(f"and {len(items) - LINES_SHOWN} more")
    if settings.LADDER_PUBLIC_URL:
        lines.append(f"{settings.LADDER_PUBLIC_URL}/admin/")
    return "\n".join(lines)


def task_news(now: datetime, patient: bool) -> Iterator[News]:
    kinds = [Kind.MASS_EXPIRY_SUSPECTED, Kind.SCAN_QUARANTINED, Kind.VENDOR_INCIDENT]
    wait = cache(lambda vendor: wait_for(vendor, now))
    for task in ReviewTask.objects.open().filter(kind__in=kinds).select_related("source").order_by("pk"):
        if patient and task.source and now - task.opened_at < wait(task.source.vendor):
            continue
        about = f"{task.source}: " if task.source else ""
        yield News(f"task:{task.pk}", task.get_kind_display().lower(), f"Task {task.pk}. {about}{task.summary}")


def wait_for(vendor: str, now: datetime) -> timedelta:
    if len(incidents.turned_bad(vendor, now)) >= incidents.FEWEST_BOARDS:
        return WAIT_FOR_AN_INCIDENT
    busy = Source.objects.enabled().filter(vendor=vendor, next_scan_at__lte=now).exists()
    return WAIT_FOR_OTHER_SCANS if busy else timedelta(0)


def silence_news(now: datetime) -> Iterator[News]:
    # A source that merely was not scanned, as after a restart, has nothing to report.
    tried = Source.objects.silent(now).failing()
    covered = Affected.objects.still_bad().values("source")
    for source in tried.exclude(pk__in=covered).exclude(status=Source.Status.ERROR).order_by("pk"):
        since = source.last_success_at or source.created_at
        yield News(f"silent:{source.pk}:{since.isoformat()}", "silent sources", f"{source}: {source.last_error}")


def lapse_news(now: datetime) -> Iterator[News]:
    for decision in PolicyDecision.objects.lapsing(now).select_related("source").order_by("expires_at", "pk"):
        assert decision.expires_at
        days = next(days for days in WARN_DAYS if decision.expires_at <= now + timedelta(days=days))
        line = f"{decision.source}: {decision.get_kind_display().lower()} lapses on {decision.expires_at:%Y-%m-%d}."
        yield News(f"lapse:{decision.pk}:{days}", "policy decisions about to lapse", line)


def alert_news(now: datetime) -> Iterator[News]:
    for cause, line in alert_problems.by_cause(now).items():
        yield News(cause, "alerts that are not being delivered", line)


def pause_news(now: datetime) -> Iterator[News]:
    for source, date in backstop.paused_and_due_soon(now).items():
        line = f"{source} is paused, so its jobs start to leave on {date:%Y-%m-%d}. Resume it to keep them."
        yield News(f"paused:{source.pk}:{date.isoformat()}", "paused sources about to lose their jobs", line)
