"""One run of the disk benchmark, in an installation of its own: a plan comes in as JSON, and sizes go out.

`disk.py` runs this file with the source of the version to measure on its path. So it must work with 0.1.0 too.
"""

import hashlib
import io
import json
import os
import random
import shutil
import sys
import time
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import time_machine
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from ladder.simulator import Simulator
from scripts import sandbox
from scripts.benchmarks.boards import Row, recorded_rows

# Postings that are on no board, so that a new one is never a copy of one that its page's base has.
HELD_BACK = 57
# The charts' counts grow by the hour, however many boards and scans there are.
SIZES = """
    SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables
    WHERE relname NOT IN ('ladder_hourlycount', 'ladder_tally')
"""
OPEN = "SELECT count(*) FROM scans_occurrence WHERE status = 'active' AND last_seen_at IS NULL"
NOT_COMMITTED = "SELECT state, reason FROM scans_scan WHERE state <> 'committed'"
LATEST_PAGE = "SELECT body_id FROM scans_snapshot WHERE purpose = 'list' ORDER BY id DESC LIMIT 1"
LARGEST_BODY = "SELECT max(length(compressed)) FROM scans_body"
DAY = timedelta(days=1)
IDS = count(1_000_000)
Sizes = dict[str, int]


class ChangingBoard:
    def __init__(self, simulator: Simulator, name: str, size: int) -> None:
        self.simulated = simulator.add("greenhouse", name)
        self.random = random.Random(name)
        samples = recorded_rows(os.environ["LADDER_CAPTURES"])
        self.random.shuffle(samples)
        self.unused = deque(samples)
        self.rows = [self.new_row() for _ in range(min(size, len(samples) - HELD_BACK))]
        self.render()
        ladder("add_source", simulator.url(self.simulated), "--company", name, "--approve", "A simulated board.")
        ladder("scan", f"greenhouse:{name}")
        self.sources = apps.get_model("sources.Source").objects.filter(company__name=name)

    def new_row(self) -> Row:
        number = next(IDS)
        return self.unused.popleft() | {"id": number, "requisition_id": f"R-{number}", "updated_at": stamp()}

    def add(self) -> None:
        self.rows.insert(self.random.randrange(len(self.rows)), self.new_row())

    def remove(self) -> None:
        gone = self.rows.pop(self.random.randrange(len(self.rows)))
        self.unused.append(gone | {"title": f"{gone['title']} {self.random.getrandbits(16)}"})  # So no repost.

    def replace(self) -> None:
        self.remove()
        self.add()

    def edit(self) -> None:
        row = self.random.choice(self.rows)
        row["content"] += f"&lt;p&gt;Team {self.random.getrandbits(40)} is hiring.&lt;/p&gt;"
        row["updated_at"] = stamp()

    def restamp(self, postings: int) -> None:
        for row in self.random.sample(self.rows, postings):
            row["updated_at"] = stamp()

    def leave(self) -> None:
        """Change nothing."""

    def changes_of_a_day(self, churn: dict[str, Any], start: datetime) -> deque[tuple[datetime, Callable[[], None]]]:
        rates = (
            (self.add, churn["replaced"]),
            (self.remove, churn["replaced"]),
            (self.edit, churn["edited"]),
            (lambda: self.restamp(churn["restamped_at_once"]), churn["restamps"]),
        )
        due = [change for change, daily in rates for _ in range(int(daily + self.random.random()))]
        timed = [(start + DAY * self.random.random(), change) for change in due]
        return deque(sorted(timed, key=lambda pair: pair[0]))

    def render(self) -> None:
        self.simulated.recording = msgspec.json.encode({"jobs": self.rows, "meta": {"total": len(self.rows)}})


class Run:
    def __init__(self, home: Path, simulator: Simulator, clock: time_machine.Traveller) -> None:
        self.home = home
        self.simulator = simulator
        self.clock = clock
        self.prompted = 0  # Scans that a look brought forward.

    def one_change_a_scan(self, size: int, scans: dict[str, int]) -> dict[str, Any]:
        """Bytes for each scan, in a database with no free space and no vacuum. Old copies of rows count too."""
        sql("ALTER SYSTEM SET autovacuum = off")
        sql("SELECT pg_reload_conf()")
        board = ChangingBoard(self.simulator, "largest", size)
        growth = {}
        sql("VACUUM FULL ANALYZE")
        before = self.sizes()
        for change, times in scans.items():
            for _ in range(times):
                getattr(board, change)()
                board.render()
                self.scan_when_due(board)
            growth[change] = {name: (size - before[name]) // times for name, size in self.sizes().items()}
            sql("VACUUM FULL ANALYZE")
            compacted = self.sizes()
            growth[change]["database, compacted"] = (compacted["database"] - before["database"]) // times
            before = compacted
        check([board])
        return {"growth": growth, "whole": sql(LARGEST_BODY)[0][0], "read_seconds": seconds_to_read_latest_page()}

    def days_of_churn(self, churn: dict[str, Any], days: list[int]) -> dict[str, Any]:
        """The bytes that one board takes after each of these numbers of days."""
        # A table's first row costs it several pages, which an installation pays for only once.
        other = ChangingBoard(self.simulator, "other", 3)
        sql("VACUUM ANALYZE")
        before = self.sizes()
        board = ChangingBoard(self.simulator, "mean", churn["size"])
        growth = {}
        for day in range(1, max(days) + 1):
            ladder("scan", "--due")  # For the upkeep, the plan of looks and the other board.
            self.live_a_day(board, churn)
            ladder("prune")
            sql("VACUUM")
            if day in days:
                growth[str(day)] = {name: size - before[name] for name, size in self.sizes().items()}
        self.scan_when_due(board)
        check([other, board])
        return {"growth": growth, "scans": board.sources.get().generation, "prompted": self.prompted}

    def live_a_day(self, board: ChangingBoard, churn: dict[str, Any]) -> None:
        """Only the first look after a change is taken. Any other would store nothing."""
        start = datetime.now(UTC)
        changes = board.changes_of_a_day(churn, start)
        has_news = False
        while True:
            source = board.sources.get()
            look_at = getattr(source, "next_look_at", None) if has_news else None
            change_at = changes[0][0] if changes else None
            soonest = min(filter(None, (change_at, source.next_scan_at, look_at, start + DAY)))
            self.wait_until(soonest)
            if soonest == change_at:
                changes.popleft()[1]()
                board.render()
            elif soonest == source.next_scan_at:
                self.scan_when_due(board)
            elif soonest == look_at:
                look_at_board(source.pk)
                self.prompted += board.sources.get().next_scan_at < source.next_scan_at
            else:
                return
            has_news = soonest == change_at

    def scan_when_due(self, board: ChangingBoard) -> None:
        """As a worker does, since `ladder scan` would spend most of its time on the upkeep."""
        source = board.sources.get()
        self.wait_until(source.next_scan_at)
        scanning = import_module("ladder.pipeline.scanning" if hasattr(source, "looks") else "ladder.pipeline")
        scanning.run_scan(scanning.claim(source.pk, datetime.now(UTC), only_if_due=True))
        import_module("jobs.projector").project()

    def wait_until(self, moment: datetime) -> None:
        self.clock.move_to(max(moment, datetime.now(UTC)))

    def sizes(self) -> Sizes:
        tables = dict(sql(SIZES))
        backup = self.home / f"{next(IDS)}.dump"
        ladder("backup", backup)
        sizes = tables | {"database": sum(tables.values()), "backup": backup.stat().st_size}
        backup.unlink()
        return sizes


def look_at_board(source_id: int) -> None:
    from scans.looks.taking import claim_looks, take_look

    for look in claim_looks([source_id], datetime.now(UTC)).values():
        take_look(look)


def seconds_to_read_latest_page() -> float:
    [(sha256,)] = sql(LATEST_PAGE)
    start = time.perf_counter()
    content = apps.get_model("scans.Body").objects.get(pk=sha256).content
    seconds = time.perf_counter() - start
    assert hashlib.sha256(content).hexdigest() == sha256
    return seconds


def check(boards: list[ChangingBoard]) -> None:
    assert not sql(NOT_COMMITTED), sql(NOT_COMMITTED)
    assert sql(OPEN) == [(sum(len(board.rows) for board in boards),)]
    ladder("verify")


def stamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def ladder(*arguments: object) -> None:
    call_command(*map(str, arguments), stdout=io.StringIO())


def sql(statement: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def main(method: str, arguments: dict[str, Any]) -> None:
    home = sandbox.set_up("disk")
    from ladder.services.ready import ensure_database, stop_servers

    try:
        ensure_database()
        sql("ALTER SYSTEM SET fsync = off")  # Only sizes are measured.
        sql("SELECT pg_reload_conf()")
        with Simulator() as simulator, time_machine.travel(datetime(2027, 1, 4, tzinfo=UTC)) as clock:
            settings.LADDER_FETCH_ORIGIN = simulator.origin
            settings.LADDER_HOST_RATE = 0
            settings.LADDER_CONCURRENCY = 1
            json.dump(getattr(Run(home, simulator, clock), method)(**arguments), sys.stdout)
    finally:
        stop_servers(home)
        shutil.rmtree(home)


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
