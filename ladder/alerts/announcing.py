"""Giving each subscription the news that matches its search, to wait there until it is delivered."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, Min, Subquery
from django.utils import timezone

from jobs.models import Change, Job
from ladder.alerts import matching, news, searches
from ladder.alerts.models import Announcement, News, Progress, Subscription
from sources.db.bulk import encode
from sources.db.statements import run
from sources.locks import lock_name

JOBS_AT_ONCE = 2000
# How long a job that may be a repost waits for the description that would tell.
WAIT_FOR_DETAILS = timedelta(days=1)
ANNOUNCE = """
    INSERT INTO alerts_announcement (job_id, subscription_id, due_at)
    SELECT job::uuid, given.subscription, given.due_at
    FROM jsonb_to_recordset(%s) AS given(subscription bigint, due_at timestamptz, jobs jsonb),
        jsonb_array_elements_text(given.jobs) AS job
    ON CONFLICT DO NOTHING
"""
SUBSCRIPTIONS_AT_ONCE = 500


def collect() -> None:
    """Read the feed and match its news. Each step commits with its record of having been done."""
    since = Subscription.objects.aggregate(at=Min("started_at"))["at"]
    if since is None:
        return
    with transaction.atomic():
        lock_name("alerts")
        news.read_feed(since, timezone.now())
    while match_batch():
        pass


@transaction.atomic
def match_batch() -> bool:
    """False once nothing is left to match."""
    lock_name("alerts")
    now = timezone.now()
    due = News.objects.filter(match_at__lte=now).order_by("pk")
    published = dict(due.values_list("pk", "published_at")[:JOBS_AT_ONCE])
    if not published:
        return False
    waiting = {job_id for job_id in news.possible_reposts(published) if now < published[job_id] + WAIT_FOR_DETAILS}
    News.objects.filter(pk__any=waiting).update(match_at=F("published_at") + WAIT_FOR_DETAILS)
    ready = {job_id: at for job_id, at in published.items() if job_id not in waiting}
    announce(ready, now)
    News.objects.filter(pk__any=ready).update(match_at=None)
    return True


def announce(published: dict[UUID, datetime], now: datetime) -> None:
    subscriptions = list(Subscription.objects.started().only("search", "frequency", "started_at").order_by("pk"))
    matches = matching.match({one.search for one in subscriptions}, list(published), now)
    earliest = min(published.values(), default=now)
    rows = []
    for subscription in subscriptions:
        assert subscription.started_at
        job_ids = matches[subscription.search]
        if subscription.started_at > earliest:
            job_ids = [job_id for job_id in job_ids if published[job_id] >= subscription.started_at]
        if job_ids:
            rows.append({"subscription": subscription.pk, "due_at": subscription.next_digest_at(now), "jobs": job_ids})
    for start in range(0, len(rows), SUBSCRIPTIONS_AT_ONCE):
        run(ANNOUNCE, [encode(rows[start : start + SUBSCRIPTIONS_AT_ONCE])])


def take_waiting(subscription: Subscription, now: datetime) -> list[UUID]:
    """The jobs for its next message, newest first. Those that have left the listing or the search are dropped."""
    waiting = subscription.announcements.filter(due_at__lte=now)
    job_ids = list(waiting.values_list("job", flat=True))
    kept = searches.still_matching(subscription.search, job_ids, now)
    if gone := set(job_ids).difference(kept):
        # A merged job is handed over to its survivor when the feed is next read.
        unread = Change.objects.filter(job__any=gone, pk__gt=Subquery(Progress.objects.values("change")))
        waiting.filter(job__any=gone).exclude(job__in=unread.filter(kind=Change.Kind.MERGED).values("job")).delete()
    return kept


def mark_delivered(subscription: Subscription, job_ids: list[UUID]) -> None:
    """A job may have merged while its message was on the way."""
    survivors = Job.objects.filter(pk__any=job_ids).exclude(merged_into=None).values_list("merged_into", flat=True)
    delivered = Announcement.objects.filter(subscription=subscription, job__any=[*job_ids, *survivors])
    delivered.update(due_at=None)
