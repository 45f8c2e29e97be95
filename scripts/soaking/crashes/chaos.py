"""The soak's processes, and what is done to them."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from django.db import connection

from ladder.services.postgres import Postgres
from ladder.workers import tasks
from scans.models import Scan

LEASE_SECONDS = 12
# An hour of real life is about one round of the fleet here, so the clocks that matter are shortened to match.
SETTINGS = {
    "LADDER_HOST_RATE": "0",
    "LADDER_LOOK_MINUTES": "0",  # The soak itself decides when each board is scanned.
    "LADDER_CONCURRENCY": "16",
    "LADDER_RETRY_SECONDS": "0",
    "LADDER_READ_SECONDS": "2",
    "LADDER_RESPONSE_SECONDS": "3",
    "LADDER_LEASE_SECONDS": str(LEASE_SECONDS),
    "LADDER_INCIDENT_MINUTES": "0.1",
    "LADDER_TICK_SECONDS": "0.5",
}
# A commit, unlike a claim or a snapshot, has written to postings by the time that it holds this lock.
MID_COMMIT = """
    SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE application_name = %s AND relation = 'scans_occurrence'::regclass AND mode = 'RowExclusiveLock'
"""


class Cluster:
    def __init__(self, home: Path, origin: str, workers: int) -> None:
        self.home, self.origin = home, origin
        self.names = [f"worker{number}" for number in range(workers)] + ["scheduler0", "scheduler1"]
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self.thaw_at: float | None = None
        self.done: Counter[str] = Counter()

    def keep_running(self) -> None:
        if self.thaw_at and time.monotonic() > self.thaw_at:
            self.processes["worker0"].send_signal(signal.SIGCONT)
            self.thaw_at = None
        for name in self.names:
            if name not in self.processes or self.processes[name].poll() is not None:
                env = os.environ | SETTINGS | {"LADDER_FETCH_ORIGIN": self.origin, "PGAPPNAME": name}
                with (self.home / f"{name}.log").open("ab") as log:
                    command = [sys.executable, "-m", "ladder", name.rstrip("0123456789")]
                    self.processes[name] = subprocess.Popen(command, env=env, stdout=log, stderr=log)

    def stop(self) -> None:
        for process in self.processes.values():
            process.send_signal(signal.SIGCONT)
            process.terminate()
        for process in self.processes.values():
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()

    def catch(self, name: str, *, in_commit: bool) -> bool:
        """Stop a worker at a moment when it is, or is not, halfway through a commit."""
        process = self.processes[name]
        for _ in range(100):
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.01)
            with connection.cursor() as cursor:
                cursor.execute(MID_COMMIT, [name])
                if bool(cursor.fetchone()) == in_commit and Scan.objects.filter(state="running").exists():
                    return True
            process.send_signal(signal.SIGCONT)
            time.sleep(0.01)
        return False

    def kill(self, *, in_commit: bool) -> bool:
        name = self.names[-3]
        if caught := self.catch(name, in_commit=in_commit):
            self.processes[name].kill()
        return caught

    def freeze(self, *, in_commit: bool) -> bool:
        if caught := self.thaw_at is None and self.catch("worker0", in_commit=in_commit):
            self.thaw_at = time.monotonic() + LEASE_SECONDS * 2.5
        return caught

    def flush_redis(self) -> bool:
        return bool(tasks.queue().connection.flushall())

    def restart_postgres(self, how: signal.Signals) -> bool:
        server = Postgres(self.home)
        connection.close()
        os.kill(int((server.folder / server.pid_file).read_text().split()[0]), how)
        time.sleep(2)
        with server.turn():
            server.start()
        return True

    def strike(self, number: int) -> bool:
        """Do the next thing in turn. False if its moment did not come."""
        events = {
            "kill -9 of a worker in mid-scan": lambda: self.kill(in_commit=False),
            "kill -9 of a worker in mid-commit": lambda: self.kill(in_commit=True),
            "worker frozen past its lease in mid-scan": lambda: self.freeze(in_commit=False),
            "Redis flush": self.flush_redis,
            "PostgreSQL restart": lambda: self.restart_postgres(signal.SIGINT),
            "worker frozen past its lease in mid-commit": lambda: self.freeze(in_commit=True),
            "kill -9 of PostgreSQL": lambda: self.restart_postgres(signal.SIGKILL),
        }
        name = list(events)[number % len(events)]
        if happened := events[name]():
            self.done[name] += 1
        return happened
