"""Very large boards, a day of idle scans, a small server and the start of a command."""

import statistics
import time
from pathlib import Path

import psutil

from ladder.simulator import Simulator
from scripts.benchmarks.boards import Boards, synthetic_rows
from scripts.benchmarks.report import print_table
from scripts.benchmarks.stopwatch import COMMITTED, LISTED, MemoryWatch, Stopwatch, expect, high_water, ladder
from scripts.sandbox import free_port

STORED = "SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables"


def run(home: Path) -> None:
    with Simulator() as simulator:
        watch = Stopwatch(home, simulator.origin)
        for benchmark in (one_large_board, long_run, idle_day, small_server):
            simulator.reset()
            benchmark(watch, simulator)
    for command in (["review", "list"], ["status"]):
        seconds = statistics.median(watch.time(ladder(*command)).seconds for _ in range(5))
        print(f"`ladder {' '.join(command)}`: {seconds:.2f} s")


def one_large_board(watch: Stopwatch, simulator: Simulator) -> None:
    rows = []
    for postings in (2000, 20_000):
        simulator.reset()
        boards = Boards(simulator, synthetic_rows(postings, paragraphs=3), 1, postings)
        watch.install(boards.careers_urls)
        costs = []
        for change in (lambda: None, lambda: None, boards.churn):
            change()
            watch.time(ladder("scan", "--queue"))
            costs.append(watch.time(ladder("worker", "--burst")))
        expect("listed jobs", watch.ask(LISTED), postings + 1)
        size = len(boards.simulated[0].recording or b"")
        each = (f"{cost.seconds / postings * 1e6:.0f}" for cost in costs)
        rows.append([postings, f"{size / 1e6:.0f}", *each, f"{max(cost.peak_memory for cost in costs) / 1e6:.0f}"])
    print_table(["postings", "MB", "first load, µs each", "unchanged", "churn", "the worker's peak MB"], rows)


def long_run(watch: Stopwatch, simulator: Simulator) -> None:
    """One worker that lives through many changing scans of 200 small boards and the largest."""
    count, rounds = 201, 25
    boards = Boards(simulator, synthetic_rows(30_000, paragraphs=3), count, 50)
    boards.rows[0] += [boards.post(0) for _ in range(20_000 - 50)]
    watch.install(boards.careers_urls)
    with watch.running(ladder("worker")) as worker:
        sizes = []
        for turn in range(1, rounds + 1):
            boards.churn()
            watch.time(ladder("scan", "--queue"))
            watch.wait_for(COMMITTED, turn * count)
            sizes.append(psutil.Process(worker.pid).memory_info().rss / 1e6)
        peak = high_water(worker.pid) / 1e6
    print(f"A worker's MB after every fifth round: {[round(size) for size in sizes[4::5]]}. Its peak: {peak:.0f}\n")


def idle_day(watch: Stopwatch, simulator: Simulator) -> None:
    count = 200
    watch.install(Boards(simulator, synthetic_rows(count * 20), count, 20).careers_urls)
    watch.time(ladder("scan"))
    watch.rest()
    before, wal = watch.ask(STORED), 0
    for _ in range(24):
        wal += watch.time(ladder("scan")).wal
        watch.rest()
    expect("scans", watch.ask(COMMITTED), 25 * count)
    stored, logged = (watch.ask(STORED) - before) / count / 1000, wal / count / 1000
    print(f"24 unchanged scans of a one-page board: {stored:.1f} KB stored, {logged:.0f} KB of WAL\n")


def small_server(watch: Stopwatch, simulator: Simulator) -> None:
    """`ladder up` at the vendor's own pace, from nothing until every job is listed."""
    count, postings = 800, 50
    watch.install(Boards(simulator, synthetic_rows(5000), count, postings).careers_urls)
    watch.restart()  # So that its memory holds nothing of the earlier runs.
    del watch.env["LADDER_HOST_RATE"]
    started = time.monotonic()
    with watch.running(ladder("up", "--port", free_port())) as up:

        def together() -> int:
            processes = {psutil.Process(up.pid), *psutil.Process(up.pid).children(True), *watch.database_processes()}
            return sum(process.memory_full_info().pss for process in processes)

        with MemoryWatch(together, every=1) as memory:
            watch.wait_for(LISTED, count * postings)
        seconds = time.monotonic() - started
    print(
        f"{count} paced boards of {postings} under `up`: listed in {seconds:.0f} s,"
        f" with {memory.peak / 1e6:.0f} MB at most for all of Ladder and PostgreSQL\n"
    )
