"""Running whole processes beside one private PostgreSQL, and measuring what they cost."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil
import psycopg

from ladder.services.postgres import NAME, Postgres


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float  # Of the processes that were run.
    database_cpu: float
    wal: int
    peak_memory: int  # Of the largest of those processes.


class Stopwatch:
    def __init__(self, home: Path, origin: str) -> None:
        self.home, self.server = home, Postgres(home)
        self.env = os.environ | {"LADDER_HOME": str(home), "LADDER_FETCH_ORIGIN": origin, "LADDER_HOST_RATE": "0"}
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
            endings = [os.wait4(process.pid, 0) for process in running]
        seconds = time.perf_counter() - started
        if any(status for _, status, _ in endings):
            sys.exit(f"{commands[0][:5]} failed:\n{log.read_text()[-3000:]}")
        return Cost(
            seconds,
            sum(usage.ru_utime + usage.ru_stime for *_, usage in endings),
            self.database_cpu() - database_cpu,
            self.wal() - wal,
            max(usage.ru_maxrss for *_, usage in endings) * 1024,
        )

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
