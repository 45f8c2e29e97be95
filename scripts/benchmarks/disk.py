"""What a changing board stores: for one changed scan, and over 90 days at the churn of dated captures."""

import io
import json
import os
import random
import sys
from collections import defaultdict, deque
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import count, pairwise
from pathlib import Path

import time_machine
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from ladder.services.ready import ensure_database
from ladder.simulator import Simulator
from scripts.benchmarks.boards import Row, recorded_rows
from scripts.benchmarks.report import print_table

CHANGED_SCANS = 100
DAYS = 90
FLEET = 5000
LARGEST_SHOWN = 10
HELD_BACK = 47  # Postings that are on no board at first, so that a new one is never a copy of a listed one.
SIZES = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
IDS = count(1_000_000)


class ChangingBoard:
    def __init__(self, simulator: Simulator, name: str, samples: list[Row], size: int) -> None:
        self.simulated = simulator.add("greenhouse", name)
        self.random = random.Random(name)
        self.unused = deque(samples)
        self.rows = [self.new_row() for _ in range(min(size, len(samples) - HELD_BACK))]
        self.render()
        ladder("add_source", simulator.url(self.simulated), "--company", name, "--approve", "A simulated board.")

    def new_row(self) -> Row:
        number = next(IDS)
        return self.unused.popleft() | {"id": number, "requisition_id": f"R-{number}"}

    def post(self) -> None:
        if self.unused:
            self.rows.insert(self.random.randrange(len(self.rows)), self.new_row())

    def remove(self) -> None:
        gone = self.rows.pop(self.random.randrange(len(self.rows)))
        self.unused.append(gone | {"title": f"{gone['title']} {self.random.getrandbits(16)}"})  # So no repost.

    def replace(self) -> None:
        self.remove()
        self.post()

    def edit(self) -> None:
        row = self.random.choice(self.rows)
        row["content"] += f"&lt;p&gt;Team {self.random.getrandbits(40)} is hiring.&lt;/p&gt;"

    def render(self) -> None:
        self.simulated.recording = json.dumps({"jobs": self.rows, "meta": {"total": len(self.rows)}}).encode()


def run(home: Path) -> None:
    captures = os.environ.get("LADDER_CAPTURES") or sys.exit("Set LADDER_CAPTURES to a folder of real responses.")
    samples = recorded_rows(captures)
    ensure_database()
    with Simulator() as simulator, time_machine.travel(datetime(2027, 1, 4, tzinfo=UTC)) as clock:
        settings.LADDER_FETCH_ORIGIN = simulator.origin
        settings.LADDER_HOST_RATE = 0
        settings.LADDER_CONCURRENCY = 1
        ninety_days(simulator, clock, samples, dated_boards(captures), home)
        board = ChangingBoard(simulator, "largest", samples, len(samples))
        ladder("scan", "greenhouse:largest")
        sql("ALTER SYSTEM SET autovacuum = off")
        sql("SELECT pg_reload_conf()")
        for change in (board.edit, board.replace):
            one_change_a_scan(board, change, clock, home)


def one_change_a_scan(
    board: ChangingBoard, change: Callable[[], None], clock: time_machine.Traveller, home: Path
) -> None:
    """In a database with no free space. Until a vacuum, the old copies of rewritten rows count too."""
    sql("VACUUM FULL")
    before = sizes(home)
    for _ in range(CHANGED_SCANS):
        change()
        board.render()
        clock.shift(timedelta(hours=1))
        ladder("scan", "greenhouse:largest")
    heading = f"KB a scan: {change.__name__} one of {len(board.rows)} postings"
    print_growth(f"{heading}, with no vacuum", before, sizes(home), CHANGED_SCANS * 1e3)
    sql("VACUUM FULL")
    print_growth(f"{heading}, after a full vacuum", before, sizes(home), CHANGED_SCANS * 1e3)


def print_growth(heading: str, before: dict[str, int], after: dict[str, int], unit: float) -> None:
    grown = sorted(((size - before[name], name) for name, size in after.items()), reverse=True)
    print_table(["", heading], ([name, f"{size / unit:.1f}"] for size, name in grown[:LARGEST_SHOWN]))


def ninety_days(
    simulator: Simulator, clock: time_machine.Traveller, samples: list[Row], dated: dict[str, "Dated"], home: Path
) -> None:
    empty = sizes(home)
    boards = {ChangingBoard(simulator, name, samples, one.size): one for name, one in dated.items()}
    for hour in range(DAYS * 24):
        for board, one in boards.items():
            for change, hourly in ((board.post, one.turnover), (board.remove, one.turnover), (board.edit, one.edits)):
                for _ in range(int(hourly + board.random.random())):
                    change()
            board.render()
        ladder("scan")
        clock.shift(timedelta(hours=1))
        if hour % 24 == 23:
            ladder("prune")
            sql("VACUUM ANALYZE")
    print_table(
        ["board", "postings", "new a day", "edited a day"],
        ([name, one.size, f"{one.turnover * 24:.1f}", f"{one.edits * 24:.1f}"] for name, one in dated.items()),
    )
    print_growth(f"GB for {FLEET:,} such boards after {DAYS} days", empty, sizes(home), 1e9 * len(boards) / FLEET)


class Dated:
    """A board's size, and how many postings it replaces and edits in an hour, from its captures."""

    def __init__(self, versions: list[tuple[datetime, dict[int, tuple[str, object]]]]) -> None:
        hours = (versions[-1][0] - versions[0][0]) / timedelta(hours=1)
        steps = [(old, new) for (_, old), (_, new) in pairwise(versions)]
        self.size = len(versions[-1][1])
        self.turnover = sum(len(old.keys() ^ new.keys()) for old, new in steps) / 2 / hours
        self.edits = sum(old[key] != new[key] for old, new in steps for key in old.keys() & new.keys()) / hours


def dated_boards(captures: str) -> dict[str, Dated]:
    versions = defaultdict(list)
    for path in sorted(Path(captures, "greenhouse").glob("*.????-??-??T????.json")):
        name, moment, _ = path.name.split(".")
        jobs = {job["id"]: (job["title"], job["location"]) for job in json.loads(path.read_bytes())["jobs"]}
        versions[name].append((datetime.strptime(moment, "%Y-%m-%dT%H%M").replace(tzinfo=UTC), jobs))
    return {name: Dated(found) for name, found in versions.items() if len(found) > 1}


def ladder(*arguments: object) -> None:
    call_command(*map(str, arguments), stdout=io.StringIO())


def sql(statement: str) -> list[tuple[str, int]]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def sizes(home: Path) -> dict[str, int]:
    tables = dict(sql(SIZES))
    return tables | {"the database": sum(tables.values()), "a backup": backup_size(home)}


def backup_size(home: Path) -> int:
    path = home / f"{next(IDS)}.dump"
    ladder("backup", path)
    size = path.stat().st_size
    path.unlink()
    return size
