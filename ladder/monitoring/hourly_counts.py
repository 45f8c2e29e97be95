"""Hourly counts of scan outcomes and of jobs opened and closed."""

from datetime import datetime, timedelta

from django.db import connection, transaction
from django.db.models import Max, Sum
from django.db.models.functions import TruncDate

from ladder.models import HourlyCount
from sources.locks import lock_name

# Scans that began this long before the last count may have ended since.
RECOUNT = timedelta(hours=2)
KEPT = timedelta(days=30)  # Longer than the charts reach back.
SCANS = """
    INSERT INTO ladder_hourlycount (hour, name, count)
    SELECT date_trunc('hour', started_at), state, count(*) FROM scans_scan
    WHERE started_at >= coalesce(%s::timestamptz, '-infinity') AND state <> 'running' GROUP BY 1, 2
    ON CONFLICT (hour, name) DO UPDATE SET count = excluded.count
"""
# The feed's ids rise in commit order, so each entry is counted once. A source's first scan is not news.
JOBS = """
    INSERT INTO ladder_hourlycount AS stored (hour, name, count, last_change)
    SELECT date_trunc('hour', at), CASE kind WHEN 'closed' THEN 'closed' ELSE 'opened' END,
        count(*) FILTER (WHERE kind IN ('opened', 'reopened', 'closed') AND NOT backfill), max(id)
    FROM jobs_change WHERE id > %s GROUP BY 1, 2
    ON CONFLICT (hour, name) DO UPDATE SET count = stored.count + excluded.count, last_change = excluded.last_change
"""


@transaction.atomic
def update_counts() -> None:
    if lock_name("hourly_counts", wait=False):
        done = HourlyCount.objects.aggregate(hour=Max("hour"), change=Max("last_change", default=0))
        with connection.cursor() as cursor:
            cursor.execute(SCANS, [done["hour"] and done["hour"] - RECOUNT])
            cursor.execute(JOBS, [done["change"]])


def prune(now: datetime) -> None:
    """The row that says how far the feed has been counted stays, or all of it would be counted again."""
    counted = HourlyCount.objects.aggregate(change=Max("last_change", default=0))["change"]
    HourlyCount.objects.filter(hour__lt=now - KEPT).exclude(last_change=counted).delete()


def by_day(since: datetime) -> dict[tuple[object, str], int]:
    """It counts what is new first, so that the figures are current whether or not a scheduler runs."""
    update_counts()
    rows = (
        HourlyCount.objects.filter(hour__gte=since).values_list(TruncDate("hour"), "name").annotate(total=Sum("count"))
    )
    return {(day, name): total for day, name, total in rows}
