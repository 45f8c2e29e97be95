"""What a worker does once it is woken: keep a pool of threads supplied with due sources, until none is left."""

import logging
import time
from collections.abc import Collection
from contextlib import closing
from datetime import timedelta
from typing import ClassVar

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Case, DateTimeField, DurationField, ExpressionWrapper, F, When
from django.db.models.functions import TruncMinute
from django.utils import timezone

from ladder.models import Heartbeat
from ladder.monitoring import heartbeat
from ladder.workers.cost import costly_sources
from ladder.workers.pool import ScanPool, ScanResult
from ladder.workers.worker import ScanWorker
from sources.models import Prompt, Source

# Cheap boards go first, unless a costly one has waited this much longer.
COSTLY_HANDICAP = timedelta(minutes=30)
IDLE_POLL_SECONDS = 1
RETRY_SECONDS = 5
BEAT_SECONDS = 10
log = logging.getLogger(__name__)


def next_due(count: int, leave_out: Collection[int]) -> list[Source]:
    """Those that a person asked for, then those with a new early-career posting, then the longest waiting.

    Within a minute the order is random, so that workers rarely reach for the same source.
    """
    handicap = Case(When(costly_sources(), then=COSTLY_HANDICAP), default=timedelta(0), output_field=DurationField())
    turn = ExpressionWrapper(TruncMinute(F("next_scan_at")) + handicap, output_field=DateTimeField())
    due = Source.objects.due(timezone.now()).exclude(pk__any=leave_out)
    can_wait = Case(When(prompt=Prompt.EARLY_CAREER, then=False), default=True)
    return list(due.order_by(F("scan_requested_at").asc(nulls_last=True), can_wait, turn, "?")[:count])


def next_looks(count: int, leave_out: Collection[int]) -> list[Source]:
    return list(Source.objects.due_for_look(timezone.now()).exclude(pk__any=leave_out).order_by("next_look_at")[:count])


class WorkerLoop:
    # Sources that were locked, or hit a database error, and until when they rest. That outlasts one task.
    resting: ClassVar[dict[int, float]] = {}

    def __init__(self, worker: ScanWorker | None) -> None:
        self.worker = worker
        self.pool = ScanPool(only_if_due=True, threads=settings.LADDER_CONCURRENCY)
        self.refill_at = 0.0
        self.poll_at = 0.0
        self.beat_at = 0.0

    def run(self) -> None:
        if self.is_suspended():  # An idle worker is already waiting for its next task when a suspension begins.
            return
        self.take_due()
        with closing(self.pool.run()) as steps:
            for result in steps:
                if self.worker and self.worker.is_stopping:
                    return
                if result and not (result.scan or result.looked):
                    self.rest(result)
                self.step()

    def is_suspended(self) -> bool:
        return self.worker is not None and self.worker.is_suspended

    def rest(self, result: ScanResult) -> None:
        if result.error:
            log.warning("scan interrupted", extra={"source": result.source, "error": result.error})
        self.resting[result.source_id] = time.monotonic() + RETRY_SECONDS

    def step(self) -> None:
        is_suspended = self.is_suspended()
        if is_suspended:
            self.pool.drop_waiting()
        try:
            self.beat()
            if not is_suspended:
                self.make_way_for_requests()
                self.refill()
        except DatabaseError as error:
            log.warning("The database cannot be reached: %s", error)
            connection.close()
            self.refill_at = self.poll_at = time.monotonic() + RETRY_SECONDS
        if self.worker:
            self.worker.show_boards(sorted(source.name for source in self.pool.line.running.values()))

    def beat(self) -> None:
        if time.monotonic() < self.beat_at:
            return
        self.beat_at = time.monotonic() + BEAT_SECONDS
        heartbeat.beat(Heartbeat.WORKER)
        if self.worker:
            self.worker.show_life()

    def make_way_for_requests(self) -> None:
        """A board that a person asks for also goes before those that this worker has already lined up."""
        if time.monotonic() < self.poll_at:
            return
        self.poll_at = time.monotonic() + IDLE_POLL_SECONDS
        requested = Source.objects.due(timezone.now()).filter(scan_requested_at__isnull=False)
        requested = requested.exclude(pk__any=self.unavailable()).order_by("scan_requested_at")
        if sources := list(requested[: self.pool.threads]):
            self.pool.put_first(sources)

    def refill(self) -> None:
        if not self.pool.has_room():
            return
        now = time.monotonic()
        if now > self.refill_at or not self.pool.unfinished:
            queue_is_drained = self.take_due() < self.pool.threads
            self.refill_at = now + IDLE_POLL_SECONDS if queue_is_drained else now

    def take_due(self) -> int:
        due = next_due(self.pool.threads, self.pool.unfinished | self.unavailable())
        self.pool.add(due)
        looks = next_looks(self.pool.threads, self.pool.unfinished | self.unavailable())
        self.pool.add_looks(looks)
        return max(len(due), len(looks))

    def unavailable(self) -> set[int]:
        """The ids of the sources that are running here, or resting."""
        WorkerLoop.resting = {pk: until for pk, until in self.resting.items() if until > time.monotonic()}
        return self.pool.line.running.keys() | self.resting.keys()
