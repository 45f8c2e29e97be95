"""The scheduler's tick. Every duty is idempotent, so a second scheduler does no harm."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from jobs.projector import project
from ladder.actions import following, report_checks
from ladder.alerts.rounds import Rounds
from ladder.maintenance import retention, upkeep
from ladder.models import Heartbeat
from ladder.monitoring import heartbeat, notifications
from ladder.workers import planning, tasks
from scans import backstop

UPKEEP_EVERY_TICKS = 5
RETRY_NOTIFICATIONS_SECONDS = 300
ALERT_ROUND_SECONDS = 3
RETENTION_EVERY = timedelta(days=1)
log = logging.getLogger(__name__)


@dataclass
class Duty:
    name: str
    every: float
    do: Callable[[], object]


class Scheduler:
    """Each duty has a thread, so that slow retention or a slow chat service holds up neither scans nor publishing."""

    def __init__(self) -> None:
        self.started_at = timezone.now()
        self.notify_at = 0.0
        alerts = Rounds(patient=True)
        tick = settings.LADDER_TICK_SECONDS
        self.duties = [
            Duty("Waking workers", tick, self.tick),
            Duty("Projecting", tick, lambda: project(wait=False)),
            Duty("Upkeep", tick * UPKEEP_EVERY_TICKS, self.run_upkeep),
            Duty("Planning looks", planning.CHECK_EVERY.total_seconds(), planning.Planner().plan_if_due),
            Duty("Widening the scope", tick * UPKEEP_EVERY_TICKS, upkeep.complete_admitted),
            Duty("Renewing stored jobs", 600, upkeep.renew_outdated),
            Duty("Reading followed lists", tick, following.read_due_lists),
            Duty("Checking reported jobs", tick, report_checks.check_due_reports),
            Duty("Sending alerts", min(tick, ALERT_ROUND_SECONDS), lambda: alerts.run(ALERT_ROUND_SECONDS)),
            Duty("Retention", 600, self.prune),
        ]

    def run(self, stop: threading.Event) -> None:
        connection.close()  # This thread only waits, and its connection might not outlive a restart.
        threads = [threading.Thread(target=repeat, args=[duty, stop], daemon=True) for duty in self.duties]
        for thread in threads:
            thread.start()
        stop.wait()
        deadline = time.monotonic() + 5
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
        heartbeat.sign_off(Heartbeat.SCHEDULER)

    def tick(self) -> None:
        tasks.wake_workers()
        heartbeat.beat(Heartbeat.SCHEDULER)

    def run_upkeep(self) -> None:
        # After a restart, due sources are tried before they are swept. Workers that never come cannot put that off.
        patience = max(backstop.window() * backstop.GRACE_SHARE, timedelta(hours=1))
        sweep = upkeep.run_upkeep(try_due_first=timezone.now() - self.started_at < patience)
        if sweep.expired:
            log.info("age backstop", extra={"expired": sweep.expired})
        if time.monotonic() > self.notify_at and not notifications.send_pending(patient=True):
            self.notify_at = time.monotonic() + RETRY_NOTIFICATIONS_SECONDS

    def prune(self) -> None:
        last = heartbeat.last_beats().get(Heartbeat.RETENTION)
        if last is None or timezone.now() - last > RETENTION_EVERY:
            log.info("retention", extra={"deleted": retention.prune()})


def repeat(duty: Duty, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            duty.do()
        except Exception:
            log.exception("%s failed, and will be tried again", duty.name)
            connection.close()
        stop.wait(duty.every)
    connection.close()
