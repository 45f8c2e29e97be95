"""The RQ task that scans, and its worker.

The task takes no arguments: what is due, and who holds it, is in PostgreSQL. So a task that is lost or
doubled, or a Redis that is flushed, can only delay work.
"""

import logging
import time
from contextlib import closing, suppress
from datetime import timedelta
from typing import Any, ClassVar

import django_rq
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Case, DateTimeField, DurationField, ExpressionWrapper, F, Value, When
from django.db.models.functions import TruncMinute
from django.utils import timezone
from redis import RedisError
from rq import SimpleWorker, get_current_job, worker_registration

from jobs.projector import project
from ladder.models import Heartbeat
from ladder.monitoring import heartbeat
from ladder.workers.pool import ScanPool, is_cheap
from sources.models import Source

QUEUE = "ladder"
# Spare tasks cost nothing, and after a flush Redis has forgotten how many workers there are.
FEWEST_TASKS = 4
# Cheap boards go first, unless a costly one has waited this much longer.
COSTLY_HANDICAP = timedelta(minutes=30)
RETRY_SECONDS = 5
BEAT_SECONDS = 10
log = logging.getLogger(__name__)


class ScanWorker(SimpleWorker):
    """Runs tasks in its own process: a fork for each would cost more than an unchanged board does."""

    current: "ScanWorker | None" = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        ScanWorker.current = self

    @property
    def stopping(self) -> bool:
        return self._stop_requested

    def subscribe(self) -> None:
        """Workers stop on signals. RQ's listener for remote commands can keep a stopping worker for a minute."""

    def heartbeat(self, *args: Any, **kwargs: Any) -> None:
        """RQ registers a worker once, and a Redis that restarts forgets it."""
        if not self.connection.sismember(self.redis_workers_keys, self.key):
            self.connection.hset(self.key, mapping=self.serialize())
            worker_registration.register(self)
        super().heartbeat(*args, **kwargs)

    def show_life(self) -> None:
        """RQ takes a task for dead when it runs for minutes without a word."""
        with suppress(RedisError):
            if (task := get_current_job()) and self.execution:
                self.maintain_heartbeats(task, self.execution)


def queue() -> Any:
    return django_rq.get_queue(QUEUE)


def wake_workers() -> None:
    """Leave a task for each worker that a due source could occupy."""
    if due := Source.objects.due(timezone.now()).count():
        tasks = queue()
        for _ in range(min(due, max(FEWEST_TASKS, ScanWorker.count(queue=tasks))) - tasks.count):
            tasks.enqueue(scan_due_sources, job_timeout=-1, result_ttl=0, failure_ttl=86400)


def next_due(count: int, leave_out: set[int]) -> list[Source]:
    """Longest waiting first. Within a minute the order is random, so that workers rarely reach for the same source."""
    handicap = Case(When(is_cheap(), then=Value(timedelta(0))), default=COSTLY_HANDICAP, output_field=DurationField())
    turn = ExpressionWrapper(TruncMinute(F("next_scan_at")) + handicap, output_field=DateTimeField())
    return list(Source.objects.due(timezone.now()).exclude(pk__any=leave_out).order_by(turn, "?")[:count])


def scan_due_sources() -> None:
    """Scan until nothing is due or under way. While a slow board runs, others that fall due start beside it."""
    connection.close()  # It may have died while this worker was idle.
    try:
        WorkerLoop().run()
        project(wait=False)
    finally:
        connection.close()


class WorkerLoop:
    # Sources that were locked, or hit a database error, and until when. They rest across this process's shifts.
    resting: ClassVar[dict[int, float]] = {}

    def __init__(self) -> None:
        self.pool = ScanPool(only_if_due=True, threads=settings.LADDER_CONCURRENCY)
        self.refill_at = self.beat_at = 0.0

    def run(self) -> None:
        self.take_due()
        with closing(self.pool.run()) as steps:
            for result in steps:
                if ScanWorker.current and ScanWorker.current.stopping:
                    return
                if result and not result.scan:
                    if result.error:
                        log.warning("scan interrupted", extra={"source": result.source, "error": result.error})
                    self.resting[result.source_id] = time.monotonic() + RETRY_SECONDS
                try:
                    self.refill()
                except DatabaseError as error:
                    log.warning("The database cannot be reached: %s", error)
                    connection.close()
                    self.refill_at = time.monotonic() + RETRY_SECONDS

    def refill(self) -> None:
        now = time.monotonic()
        if now > self.beat_at:
            self.beat_at = now + BEAT_SECONDS
            heartbeat.beat(Heartbeat.WORKER)
            if ScanWorker.current:
                ScanWorker.current.show_life()
        if self.pool.has_room() and (now > self.refill_at or not self.pool.unfinished):
            self.refill_at = now + (self.take_due() < self.pool.threads)

    def take_due(self) -> int:
        WorkerLoop.resting = {pk: until for pk, until in self.resting.items() if until > time.monotonic()}
        due = next_due(self.pool.threads, self.pool.unfinished.keys() | self.resting.keys())
        self.pool.add(due)
        return len(due)
