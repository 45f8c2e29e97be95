"""Giving each source its time between looks, from the early-career jobs that it has had published."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from jobs.models import SearchDocument
from scans.looks import cadence
from sources.db import bulk
from sources.facts.level import EARLY_CAREER
from sources.models import Source

PLAN_EVERY = timedelta(minutes=10)
CHECK_EVERY = timedelta(seconds=30)
CLOSED_JOBS_COUNT_FOR = timedelta(days=60)


class Planner:
    """It plans on time, and sooner when a board has had its first scan."""

    def __init__(self) -> None:
        self.due_at = timezone.now()
        self.boards = 0

    def plan_if_due(self) -> None:
        now = timezone.now()
        boards = Source.objects.enabled().filter(last_success_at__isnull=False).count()
        if now >= self.due_at or boards != self.boards:
            plan_looks()
            self.due_at = now + PLAN_EVERY
            self.boards = boards


def plan_looks() -> None:
    now = timezone.now()
    sources = list(Source.objects.enabled().allowed_to("fetch", now))
    gaps = cadence.gaps(sources, cadence.recent_jobs(early_career_jobs(now), now))
    outdated = [source.pk for source in sources if cadence.is_new_gap(source, gaps[source.pk])]
    with transaction.atomic():
        # One that is being written waits for the next plan.
        locked = list(Source.objects.filter(pk__any=outdated).select_for_update(no_key=True, skip_locked=True))
        for source in locked:
            cadence.set_gap(source, gaps[source.pk], now)
        rows = [{"id": one.pk, "look_every": one.look_every, "next_look_at": one.next_look_at} for one in locked]
        bulk.update(Source, rows)


def early_career_jobs(now: datetime) -> Iterator[tuple[int, datetime]]:
    counts = Q(status=SearchDocument.Status.ACTIVE) | Q(listed_at__gt=now - CLOSED_JOBS_COUNT_FOR)
    documents = SearchDocument.objects.filter(counts, level__in=EARLY_CAREER)
    for source_ids, listed_at in documents.values_list("source_ids", "listed_at"):
        for source_id in source_ids:
            yield source_id, listed_at
