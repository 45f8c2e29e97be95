"""How the sources and the running processes are doing, and what needs a person."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, Min, Prefetch
from django.db.models.functions import Coalesce

from jobs import attempts, outbox
from ladder.alerts import problems as alert_problems
from ladder.models import Heartbeat
from ladder.monitoring import heartbeat
from ladder.monitoring.source_errors import present_error, with_causes
from ladder.monitoring.suspension import SUSPENDED, workers_are_suspended
from ladder.reviews.models import ReviewTask
from ladder.services import disk
from scans import backstop
from scans.models import Occurrence
from sources.adapters.listed import LIST
from sources.models import JobList, ListedJob, PolicyDecision, Source
from sources.plurals import counted

STALLED_AFTER_SECONDS = 120
LOW_DISK_MB = 200
LIST_PATIENCE = timedelta(days=3)
EVENTS_NAMED = 10


@dataclass(frozen=True)
class Vitals:
    scheduler: str  # running, stalled, or off if none was started or it was stopped on purpose.
    scheduler_age_seconds: int | None
    projector_lag_seconds: int
    events_set_aside: int
    queue_depth: int  # Sources that are due and not being scanned. Redis holds only wake-up calls.
    queue_wait_seconds: int
    scans_running: int
    worker_age_seconds: int | None
    workers_suspended: bool
    disk_free_mb: int | None  # Under the private database. An external one's disk cannot be seen from here.

    def problems(self) -> list[str]:
        found = {
            f"The database's disk is nearly full: {self.disk_free_mb} MB free.": (
                self.disk_free_mb is not None and self.disk_free_mb < LOW_DISK_MB
            ),
            f"The scheduler has stalled: its last tick was {self.scheduler_age_seconds} seconds ago.": (
                self.scheduler == "stalled"
            ),
            f"The projector is {self.projector_lag_seconds} seconds behind.": (
                self.projector_lag_seconds > STALLED_AFTER_SECONDS
            ),
            f"{counted(self.events_set_aside, 'change')} could not be published, and will be tried again.": (
                self.events_set_aside > 0
            ),
            SUSPENDED: self.workers_suspended,
            f"{counted(self.queue_depth, 'source is', 'sources are')} due, and no worker is scanning.": (
                self.workers_are_missing()
            ),
        }
        return [words for words, applies in found.items() if applies]

    def workers_are_missing(self) -> bool:
        if self.scheduler != "running" or self.workers_suspended:
            return False
        return self.queue_wait_seconds > STALLED_AFTER_SECONDS and not self.a_worker_is_active

    @property
    def a_worker_is_active(self) -> bool:
        return self.worker_age_seconds is not None and self.worker_age_seconds <= STALLED_AFTER_SECONDS


def vitals(now: datetime) -> Vitals:
    def age(moment: datetime | None) -> int:
        return max(0, round((now - (moment or now)).total_seconds()))

    ages = {name: age(at) for name, at in heartbeat.last_beats().items()}
    tick = ages.get(Heartbeat.SCHEDULER)
    due = Source.objects.due(now).aggregate(count=Count("pk"), oldest=Min("next_scan_at"))
    return Vitals(
        scheduler="off" if tick is None else "stalled" if tick > STALLED_AFTER_SECONDS else "running",
        scheduler_age_seconds=tick,
        projector_lag_seconds=age(outbox.waiting(now).aggregate(at=Min(Coalesce("due_at", "created_at")))["at"]),
        events_set_aside=attempts.set_aside().count(),
        queue_depth=due["count"],
        queue_wait_seconds=age(due["oldest"]),
        scans_running=Source.objects.filter(lease_until__gt=now).count(),
        worker_age_seconds=ages.get(Heartbeat.WORKER),
        workers_suspended=workers_are_suspended(),
        disk_free_mb=disk.free_megabytes(settings.LADDER_HOME) if settings.LADDER_PRIVATE_DATABASE else None,
    )


def report(now: datetime) -> dict[str, Any]:
    sources, measured = source_rows(now), vitals(now)
    open_tasks = ReviewTask.objects.queue().count()
    in_use = [row for row in sources if row["active_postings"] or not row["source"].startswith(f"{LIST}:")]
    enabled = [row for row in in_use if row["status"] in Source.ENABLED]
    counts = [
        (open_tasks, "open review task", ": `ladder review list`"),
        (count_silent(now), "silent source", ""),
        (sum(not row["may_fetch"] for row in enabled), "source", " may not be fetched: `ladder policy approve`"),
        (
            PolicyDecision.objects.lapsing(now).count(),
            "policy decision",
            " will lapse within 30 days: `ladder policy renew`",
        ),
    ]
    problems = measured.problems() + pause_warnings(now) + list_warnings(now)
    problems += [f"{counted(count, what)}{rest}" for count, what, rest in counts if count]
    problems += events_set_aside()
    problems += alert_problems.by_cause(now).values()
    return {"sources": sources, "open_tasks": open_tasks, **asdict(measured), "problems": problems}


def list_warnings(now: datetime) -> list[str]:
    failing = JobList.objects.exclude(next_read_at=None).exclude(error="").exclude(read_at__gt=now - LIST_PATIENCE)
    warnings = [f"The list {one} cannot be read. {one.error}" for one in failing.order_by("name")]
    held = ListedJob.objects.current(now).filter(is_held=True).values_list("job_list__name").annotate(Count("pk"))
    return warnings + [
        f"The list {name} has shrunk and lacks {counted(count, 'job')}. An operator can accept that, under Lists."
        for name, count in held.order_by("job_list__name")
    ]


def events_set_aside() -> list[str]:
    return [attempts.in_words(event) for event in attempts.set_aside().order_by("pk")[:EVENTS_NAMED]]


def pause_warnings(now: datetime) -> list[str]:
    dates = backstop.paused_and_due_soon(now)
    if not dates:
        return []
    first = min(dates, key=dates.__getitem__)
    names = f"{first} and {len(dates) - 1} more are" if len(dates) > 1 else f"{first} is"
    return [f"{names} paused, so jobs start to leave on {dates[first]:%Y-%m-%d}. Resume or retire in the admin."]


def count_silent(now: datetime) -> int:
    """The silent sources that need a person: not those that a reviewer has chosen to keep."""
    return Source.objects.silent(now).filter(kept_unreachable=False).count()


def source_rows(now: datetime) -> list[dict[str, Any]]:
    postings = Occurrence.objects.still_open().filter(status=Occurrence.Status.ACTIVE)
    active = dict(postings.values_list("source").annotate(count=Count("pk")))
    silent = set(Source.objects.silent(now).values_list("pk", flat=True))
    # `Source.restriction` reads decisions only for a source that has no term for fetching.
    decisions = Prefetch("decisions", PolicyDecision.objects.filter(source__fetch_until=None))
    sources = with_causes(Source.objects.select_related("company").prefetch_related(decisions))
    return [
        {
            "source": source.name,
            "company": source.company.name,
            "status": source.status,
            "active_postings": active.get(source.pk, 0),
            "consecutive_failures": source.consecutive_failures,
            "last_success_at": source.last_success_at,
            "silent": source.pk in silent,
            "always_short": source.last_doubt if source.is_always_short else None,
            "verified": source.verified,
            "may_fetch": source.may("fetch", now),
            "may_publish": source.may("publish", now),
            "restriction": source.restriction or None,
            "present_error": present_error(source, now) or None,
            "next_scan_at": source.next_scan_at if source.is_enabled and not source.is_list else None,
            "last_error": source.last_error or None,
            "last_error_at": source.last_error_at,
            "failing_since": source.failing_since,
        }
        for source in sources.order_by("vendor", "key")
    ]
