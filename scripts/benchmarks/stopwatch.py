"""Running whole processes beside one private PostgreSQL, and measuring what they cost."""

import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import psutil
import psycopg

from ladder.services.postgres import NAME, Postgres

COMMITTED = "SELECT count(*) FROM scans_scan WHERE state = 'committed'"
LISTED = "SELECT count(*) FROM jobs_searchdocument WHERE status = 'active'"
PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float  # Of the processes that were run.
    database_cpu: float
    wal: int
    peak_memory: int  # Of the largest of those processes, leaving their children aside.

    def __add__(self, other: "Cost") -> "Cost":
        sums = (mine + theirs for mine, theirs in zip(astuple(self)[:-1], astuple(other)[:-1], strict=True))
        return Cost(*sums, max(self.peak_memory, other.peak_memory))


class MemoryWatch:
    """The most that a reading showed, while the block ran."""

    def __init__(self, read: Callable[[], int], every: float) -> None:
        self.read, self.every, self.peak = read, every, 0
        self.done = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self.watch, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.done.set()

    def watch(self) -> None:
        while not self.done.wait(self.every):
            with suppress(psutil.Error, OSError):
                self.peak = max(self.peak, self.read())


def high_water(pid: int) -> int:
    """Linux's own record of a process's peak. The one that `wait4` gives starts at its parent's size."""
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 if found else 0


class Stopwatch:
    def __init__(self, home: Path, origin: str) -> None:
        self.home, self.server = home, Postgres(home)
        self.env = os.environ | {"LADDER_HOME": str(home), "LADDER_FETCH_ORIGIN": origin, "LADDER_HOST_RATE": "0"}
        self.restart()

    def restart(self) -> None:
        self.server.stop()
        with self.server.turn():
            self.server.start()

    def url(self, database: str) -> str:
        """dlt insists on a password, which the server never asks for."""
        return f"postgresql://{NAME}:unused@{quote(self.server.django_settings['HOST'], safe='')}/{database}"

    def ask(self, sql: str, database: str = NAME) -> Any:
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchone()[0] if cursor.description else None

    def empty(self, database: str) -> None:
        self.ask(f"DROP DATABASE IF EXISTS {database} WITH (FORCE)", "postgres")
        self.ask(f"CREATE DATABASE {database}", "postgres")

    def install(self, careers_urls: list[str]) -> None:
        """Start again, with a database that knows these boards and has scanned none."""
        self.empty(NAME)
        (self.home / "boards.txt").write_text("\n".join(careers_urls))
        self.time(ladder("import_sources", self.home / "boards.txt", "--approve", "A simulated board."))

    def rest(self, database: str = NAME) -> None:
        """Do what PostgreSQL would between hourly scans, so that no run pays for the one before."""
        self.ask("VACUUM ANALYZE", database)
        self.ask("CHECKPOINT", database)

    def time(self, *commands: list[str]) -> Cost:
        """Run the commands at once, until the last has ended."""
        log = self.home / "command.log"
        wal, database_cpu, started = self.wal(), self.database_cpu(), time.perf_counter()
        with log.open("w") as output:
            running = [subprocess.Popen(command, env=self.env, stdout=output, stderr=output) for command in commands]
            with MemoryWatch(lambda: max(high_water(process.pid) for process in running), every=0.1) as memory:
                endings = [os.wait4(process.pid, 0) for process in running]
        seconds = time.perf_counter() - started
        if any(status for _, status, _ in endings):
            sys.exit(f"{commands[0][:5]} failed:\n{log.read_text()[-3000:]}")
        return Cost(
            seconds,
            sum(usage.ru_utime + usage.ru_stime for *_, usage in endings),
            self.database_cpu() - database_cpu,
            self.wal() - wal,
            memory.peak,
        )

    @contextmanager
    def running(self, command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.terminate()

    def wait_for(self, count: str, wanted: int) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.ask(count) < wanted and time.monotonic() < deadline:
            time.sleep(0.5)
        expect(f"for `{count}`", self.ask(count), wanted)

    def wal(self) -> int:
        return int(self.ask("SELECT pg_current_wal_insert_lsn() - '0/0'", "postgres"))

    def database_processes(self) -> list[psutil.Process]:
        server = psutil.Process(int((self.server.folder / self.server.pid_file).read_text().split()[0]))
        return [server, *server.children()]

    def database_cpu(self) -> float:
        time.sleep(0.1)  # For backends to end: their time then counts as the server's children's.
        total = 0.0
        for process in self.database_processes():
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total


def ladder(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "ladder", *map(str, arguments)]


def expect(what: str, found: object, wanted: object) -> None:
    """A time counts only if the work was done."""
    if found != wanted:
        sys.exit(f"Expected {wanted} {what}, and found {found}.")
