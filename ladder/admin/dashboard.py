"""The figures on the admin's home page. Each has the address of its list."""

from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Min, Q, Sum

from jobs.models import Job
from jobs.scope import stored_scope
from ladder.admin.base import list_of
from ladder.admin.charts import Bar, chart
from ladder.admin.next_steps import first_steps, waiting_for_approval
from ladder.alerts import problems as alert_problems
from ladder.models import SilentSource
from ladder.monitoring import delay, health, hourly_counts
from ladder.reviews.models import ReviewTask
from scans.models import Hold, Scan
from sources.models import PolicyDecision, Source

DAYS_CHARTED = 21
STATES = [state for state in Scan.State.values if state != Scan.State.RUNNING]
JOB_CHANGES = ["opened", "closed"]


class AgeBand(NamedTuple):
    """How many hours ago an enabled source last had a successful scan."""

    label: str
    at_least: int | None
    less_than: int | None

    def condition(self, now: datetime) -> Q:
        old_enough = Q(last_success_at__lte=now - timedelta(hours=self.at_least)) if self.at_least else Q()
        if self.less_than is None:
            return old_enough | Q(last_success_at=None)
        return old_enough & Q(last_success_at__gt=now - timedelta(hours=self.less_than))


FRESHNESS = {
    "2h": AgeBand("Within 2 hours", None, 2),
    "12h": AgeBand("2 to 12 hours", 2, 12),
    "3d": AgeBand("12 hours to 3 days", 12, 72),
    "stale": AgeBand("Longer, or never", 72, None),
}


def figures(now: datetime) -> dict[str, Any]:
    tasks = task_rows()
    vitals = health.vitals(now)
    return {
        "tiles": tiles(tasks, now),
        "tasks": [row for row in tasks.values() if row["count"]],
        "scope": stored_scope().query,
        "freshness": freshness_rows(now),
        "delay": delay.measure(now),
        "vitals": vitals,
        "problems": vitals.problems()
        + health.pause_warnings(now)
        + health.list_warnings(now)
        + health.events_set_aside()
        + list(alert_problems.by_cause(now).values()),
        "first_steps": first_steps(now),
        "has_sources": Source.objects.exists(),
        "waiting": waiting_for_approval(Source.objects.all()).count(),
        "waiting_url": list_of(Source, trouble="waiting"),
        "due_url": list_of(Source, trouble="due"),
        "running_url": list_of(Scan, state__exact="running"),
        **charts(now),
    }


def task_rows() -> dict[str, dict[str, Any]]:
    """The queue's totals, by kind of task."""
    rows: dict[str, dict[str, Any]] = {
        kind: {"label": label, "url": list_of(ReviewTask, kind__exact=kind), "count": 0}
        for kind, label in ReviewTask.Kind.choices
    }
    kinds = ReviewTask.objects.queue().order_by().values("kind")
    for totals in kinds.annotate(count=Count("pk"), oldest=Min("opened_at"), jobs=Sum("stake")):
        rows[totals["kind"]].update(totals)
    return rows


def tiles(tasks: dict[str, dict[str, Any]], now: datetime) -> list[tuple[str, int, str]]:
    """Each tile's label in the singular, its count and address."""
    incidents = tasks[ReviewTask.Kind.VENDOR_INCIDENT]
    lapsing = PolicyDecision.objects.lapsing(now).order_by().values("source").distinct()
    return [
        ("open task", sum(row["count"] for row in tasks.values()), list_of(ReviewTask)),
        ("silent source", Source.objects.silent(now).count(), list_of(SilentSource, show="silent")),
        ("held source", Hold.objects.filter(ended_at=None).count(), list_of(Source, trouble="held")),
        ("vendor incident", incidents["count"], incidents["url"]),
        ("lapsing approval", lapsing.count(), list_of(Source, trouble="lapsing")),
    ]


def freshness_rows(now: datetime) -> list[tuple[str, int, int, str]]:
    """Each band's label, count of sources, percentage of all sources, and address."""
    counters = {f"count_{key}": Count("pk", filter=band.condition(now)) for key, band in FRESHNESS.items()}
    counts = Source.objects.enabled().aggregate(**counters)
    total = sum(counts.values()) or 1
    rows = []
    for key, band in FRESHNESS.items():
        count = counts[f"count_{key}"]
        rows.append((band.label, count, 100 * count // total, list_of(Source, freshness=key)))
    return rows


def charts(now: datetime) -> dict[str, Any]:
    days = [now.date() - timedelta(days=back) for back in reversed(range(DAYS_CHARTED))]
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    counts = hourly_counts.by_day(midnight - timedelta(days=DAYS_CHARTED - 1))

    def bar(day: date, series: list[str], url: str) -> Bar:
        day_counts = {name: counts[day, name] for name in series if counts.get((day, name))}
        return Bar(f"{day.day} {day:%b}", day_counts, url)

    scan_bars = [bar(day, STATES, scans_url(day)) for day in days]
    job_bars = [bar(day, JOB_CHANGES, list_of(Job, changed_on=day)) for day in days]
    return {"scan_chart": chart(scan_bars, STATES), "job_chart": chart(job_bars, JOB_CHANGES, stacked=False)}


def scans_url(day: date) -> str:
    next_day = day + timedelta(days=1)
    return list_of(Scan, started_at__gte=f"{day}T00:00Z", started_at__lt=f"{next_day}T00:00Z")
