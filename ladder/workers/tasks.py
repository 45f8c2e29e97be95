"""The RQ task that scans.

The task takes no arguments: what is due, and who holds it, is in PostgreSQL. So a task that is lost or
doubled, or a Redis that is flushed, can only delay work.
"""

import django_rq
from django.db import connection
from django.utils import timezone
from rq import Queue

from jobs.projector import project
from ladder.workers.loop import WorkerLoop
from ladder.workers.worker import ScanWorker
from sources.models import Source

QUEUE = "ladder"
# Spare tasks cost nothing, and after a flush Redis has forgotten how many workers there are.
FEWEST_TASKS = 4


def queue() -> Queue:
    return django_rq.get_queue(QUEUE)


def wake_workers() -> None:
    """Leave a task for each worker that a due source could occupy."""
    now = timezone.now()
    due = (Source.objects.due(now) | Source.objects.due_for_look(now)).count()
    if not due:
        return
    tasks = queue()
    workers = max(FEWEST_TASKS, ScanWorker.count(queue=tasks))
    for _ in range(min(due, workers) - tasks.count):
        tasks.enqueue(scan_due_sources, job_timeout=-1, result_ttl=0, failure_ttl=86400)


def scan_due_sources() -> None:
    """Scan until nothing is due or under way. While a slow board runs, others that fall due start beside it."""
    connection.close()  # It may have died while this worker was idle.
    try:
        WorkerLoop(ScanWorker.current).run()
        project(wait=False)
    finally:
        connection.close()
