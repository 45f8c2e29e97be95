"""Ladder's RQ worker: a process that waits in Redis for a task, and reports there what it is doing."""

from contextlib import suppress
from typing import Any

from redis import RedisError
from rq import Queue, SimpleWorker, get_current_job, worker_registration
from rq.exceptions import DeserializationError
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.suspension import is_suspended

from scans.gateway import waiting

# Redis outlives an upgrade, and may hold tasks that an earlier version queued.
MOVED_TASKS = {"ladder.tasks.scan_due_sources": "ladder.workers.tasks.scan_due_sources"}


class ScanWorker(SimpleWorker):
    """Runs tasks in its own process: a fork for each would cost more than an unchanged board does."""

    current: "ScanWorker | None" = None  # The one that is running a task in this process.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """django-rq gives a queue the serializer in its settings, but leaves a worker with pickle."""
        super().__init__(*args, **kwargs | {"serializer": JSONSerializer})

    def execute_job(self, job: Job, queue: Queue) -> None:
        with suppress(DeserializationError):  # RQ records a task that it cannot read as failed.
            if job.func_name in MOVED_TASKS:
                job.func_name = MOVED_TASKS[job.func_name]
        ScanWorker.current = self
        try:
            super().execute_job(job, queue)
        finally:
            ScanWorker.current = None

    @property
    def is_stopping(self) -> bool:
        return self._stop_requested

    @property
    def is_suspended(self) -> bool:
        """RQ asks only between tasks, and a task of ours lasts for as long as anything is due."""
        with suppress(RedisError):
            return bool(is_suspended(self.connection))
        return False

    def handle_warm_shutdown_request(self) -> None:
        """With one thread, the loop cannot look at `is_stopping` while a scan waits out a vendor's pause."""
        super().handle_warm_shutdown_request()  # type: ignore[no-untyped-call]
        waiting.stopping = True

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

    def show_boards(self, names: list[str]) -> None:
        """Tell django-rq's pages which boards are being scanned."""
        task = get_current_job()
        if task and task.meta.get("boards") != names:
            task.meta["boards"] = names
            with suppress(RedisError):
                task.save_meta()  # type: ignore[no-untyped-call]
