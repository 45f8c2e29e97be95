"""The figures on the admin's home page. Each has the address of its list."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Q, Sum

from jobs.models import Job
from ladder.admin.base import list_of
from ladder.admin.charts import Bar, chart
from ladder.models import SilentSource
from ladder.monitoring import health, hourly_counts
from ladder.reviews.models import ReviewTask
from scans.models import Hold, Scan
from sources.models import PolicyDecision, Source

DAYS_CHARTED = 21
STATES = [state for state in Scan.State.values if state != Scan.State.RUNNING]
# The last success of an enabled source: at least this many hours ago, and less than that many.
FRESHNESS = {
    "2h": ("Within 2 hours", None, 2),
    "12h": ("2 to 12 hours", 2, 12),
    "3d": ("12 hours to 3 days", 12, 72),
    "stale": ("Longer, or never", 72, None),
}


def freshness(key: str, now: datetime) -> Q:
    _, least, most = FRESHNESS[key]
    old_enough = Q(last_success_at__lte=now - timedelta(hours=least)) if least else Q()
    if most is None:
        return old_enough | Q(last_success_at=None)
    return old_enough & Q(last_success_at__gt=now - timedelta(hours=most))


def figures(now: datetime) -> dict[str, Any]:
    queue = ReviewTask.objects.queue().order_by().values("kind")
    kinds = {row["kind"]: row for row in queue.annotate(count=Count("pk"), oldest=Min("opened_at"), jobs=Sum("stake"))}
    labels = {key: label for key, (label, *_) in FRESHNESS.items()}
    fresh = Source.objects.enabled().aggregate(**{f"n{key}": Count("pk", filter=freshness(key, now)) for key in labels})
    lapsing = PolicyDecision.objects.lapsing(now).aggregate(count=Count("pk"), first=Min("expires_at"))
    incident = ReviewTask.Kind.VENDOR_INCIDENT
    vitals = health.vitals(now)
    return {
        "tiles": [
            ("open tasks", sum(row["count"] for row in kinds.values()), list_of(ReviewTask)),
            ("silent sources", Source.objects.silent(now).count(), list_of(SilentSource)),
            ("held sources", Hold.objects.filter(ended_at=None).count(), list_of(Source, trouble="held")),
            ("vendor incidents", kinds.get(incident, {}).get("count", 0), list_of(ReviewTask, kind__exact=incident)),
            ("decisions about to lapse", lapsing["count"], list_of(PolicyDecision, show="lapsing")),
        ],
        "tasks": [
            {"label": label, "url": list_of(ReviewTask, kind__exact=kind), **kinds.get(kind, {})}
            for kind, label in ReviewTask.Kind.choices
        ],
        "freshness": [
            (
                label,
                fresh[f"n{key}"],
                100 * fresh[f"n{key}"] // (sum(fresh.values()) or 1),
                list_of(Source, freshness=key),
            )
            for key, label in labels.items()
        ],
        "vitals": vitals,
        "problems": vitals.problems(),
        "due_url": list_of(Source, trouble="due"),
        "running_url": list_of(Scan, state__exact="running"),
        **charts(now),
    }


def charts(now: datetime) -> dict[str, Any]:
    days = [now.date() - timedelta(days=back) for back in reversed(range(DAYS_CHARTED))]
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    counts = hourly_counts.by_day(midnight - timedelta(days=DAYS_CHARTED - 1))

    def bars(names: list[str], url: Callable[[date, date], str]) -> list[Bar]:
        return [
            Bar(
                f"{day.day} {day:%b}",
                {name: counts[day, name] for name in names if counts.get((day, name))},
                url(day, day + timedelta(days=1)),
            )
            for day in days
        ]

    def scans_url(day: date, after: date) -> str:
        return list_of(Scan, started_at__gte=f"{day}T00:00Z", started_at__lt=f"{after}T00:00Z")

    changes = ["opened", "closed"]
    return {
        "scan_chart": chart(bars(STATES, scans_url), STATES),
        "job_chart": chart(bars(changes, lambda day, after: list_of(Job, changed_on=day)), changes, stacked=False),
    }
