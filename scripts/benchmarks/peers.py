"""Ladder beside dlt and a row-at-a-time scanner: the same boards, the same PostgreSQL, whole processes."""

import os
import shutil
import statistics
import sys
from collections import defaultdict
from pathlib import Path

from ladder.simulator import Simulator
from scripts.benchmarks.boards import Boards, recorded_rows, synthetic_rows
from scripts.benchmarks.report import print_table
from scripts.benchmarks.stopwatch import LISTED, Cost, Stopwatch, expect, ladder

BOARDS, POSTINGS, ROUNDS = 200, 100, 3
PASSES = ("first load", "nothing changed", "churn")
SCOPED = "ladder, early-career"
SCOPE = "level=internship,new_grad"
EARLY_CAREER = f"{LISTED} AND level IN ('internship', 'new_grad')"
# Each contestant's database, and how many postings it holds as open.
OPEN = {
    "ladder": LISTED,
    SCOPED: "SELECT count(*) FROM scans_occurrence WHERE status = 'active'",
    "dlt_tuned": "SELECT count(*) FROM boards.postings WHERE _dlt_valid_to IS NULL",
    "row_at_a_time": "SELECT count(*) FROM boards_posting WHERE active",
}


def run(home: Path) -> None:
    captures = os.environ.get("LADDER_CAPTURES")
    samples = recorded_rows(captures) if captures else synthetic_rows(BOARDS * POSTINGS)
    costs: defaultdict[tuple[str, str], list[Cost]] = defaultdict(list)
    with Simulator() as simulator:
        watch = Stopwatch(home, simulator.origin)
        for turn in range(ROUNDS):
            # A row at a time takes minutes, so it runs once.
            for name in OPEN if turn == 0 else ("ladder", SCOPED, "dlt_tuned"):
                boards = Boards(simulator, list(samples), BOARDS, POSTINGS)
                for step, cost in zip(PASSES, race(name, watch, boards), strict=True):
                    costs[name, step].append(cost)
                if name == "ladder":
                    early_career = watch.ask(EARLY_CAREER)
                elif name == SCOPED:
                    expect("jobs within the scope", watch.ask(LISTED), early_career)

    def median(name: str, step: str, measure: str = "seconds") -> float:
        return statistics.median(getattr(cost, measure) for cost in costs[name, step])

    print(f"{BOARDS * POSTINGS:,} {'resampled' if captures else 'synthetic'} postings\n")
    print_table(
        ["", "", "seconds", "range", "Ladder's lead", "scoped", "CPU s", "PostgreSQL's CPU s", "WAL, MB"],
        (
            [
                step,
                name,
                f"{median(name, step):.2f}",
                " to ".join(f"{pick(cost.seconds for cost in costs[name, step]):.2f}" for pick in (min, max)),
                *(f"{median(name, step) / median(ours, step):.2f}x" for ours in ("ladder", SCOPED)),
                *(f"{median(name, step, measure):.1f}" for measure in ("cpu", "database_cpu")),
                f"{median(name, step, 'wal') / 1e6:.2f}",
            ]
            for step in PASSES
            for name in OPEN
        ),
    )


def race(name: str, watch: Stopwatch, boards: Boards) -> list[Cost]:
    is_ladder = name in ("ladder", SCOPED)
    database = "ladder" if is_ladder else name
    if is_ladder:
        watch.install(boards.careers_urls)
        if name == SCOPED:
            watch.time(ladder("site", "set", "scope", SCOPE))
        command = ladder("scan")
    else:
        watch.empty(name)
        shutil.rmtree(folder := watch.home / name, ignore_errors=True)
        program = Path(__file__).parent / "rivals" / f"{name}.py"
        command = [sys.executable, str(program), str(folder), watch.url(name), *boards.api_urls]
    costs = []
    for step in PASSES:
        if step == "churn":
            boards.churn()
        watch.rest(database)
        costs.append(watch.time(command))
        # Ladder keeps a replaced posting open until its third strike.
        struck = BOARDS // 2 if is_ladder and step == "churn" else 0
        expect(f"open postings in {name}", watch.ask(OPEN[name], database), BOARDS * POSTINGS + struck)
    return costs
