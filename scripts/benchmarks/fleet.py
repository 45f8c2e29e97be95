"""A rescan of 5,000 mixed boards by two RQ workers, with 150 ms of latency on every response and no pacing."""

import random
from collections import Counter
from pathlib import Path

from ladder.simulator import SimulatedBoard, Simulator
from scripts.benchmarks.report import print_table
from scripts.benchmarks.stopwatch import COMMITTED, Cost, Stopwatch, expect, ladder

BOARDS, LATENCY, WORKERS = 5000, 0.15, 2
# One board at a time would take half an hour, so every 25th stands for the rest.
SAMPLE_EVERY = 25
VENDORS = ("workday", "greenhouse", "workday", "lever", "ashby", "smartrecruiters")
TITLES = ("Senior Engineer", "Director", "Staff Scientist", "Principal Designer", "Lead Buyer") * 2 + ("Intern",)


def run(home: Path) -> None:
    with Simulator() as simulator:
        boards = populate(simulator)
        watch = Stopwatch(home, simulator.origin)
        watch.install([simulator.url(board) for board in boards])
        policy = ["policy", "exempt", "--vendor", "smartrecruiters", "--reason", "A simulated board."]
        watch.time(ladder(*policy))
        first = through_workers(watch), count_calls(simulator)
        simulator.latency = LATENCY
        watch.rest()
        rescan = through_workers(watch), count_calls(simulator)
        expect("detail requests", rescan[1]["detail"], 0)

        watch.env["LADDER_CONCURRENCY"] = "1"
        sample = [f"{board.vendor}:{board.token}" for board in boards[::SAMPLE_EVERY]]
        serial = watch.time(ladder("scan", *sample)), count_calls(simulator)
        expect("committed scans", watch.ask(COMMITTED), 2 * BOARDS + len(sample))

    print(f"{BOARDS:,} boards, {sum(len(board.jobs) for board in boards):,} postings\n")
    runs = {"first load, no latency": first, "rescan": rescan, f"{len(sample)} boards, one at a time": serial}
    print_table(
        ["", "seconds", "list requests", "detail requests", "CPU s", "PostgreSQL's CPU s", "WAL, MB", "peak MB"],
        (
            [
                *(name, f"{cost.seconds:.1f}", calls["list"], calls["detail"]),
                *(f"{value:.0f}" for value in (cost.cpu, cost.database_cpu, cost.wal / 1e6, cost.peak_memory / 1e6)),
            ]
            for name, (cost, calls) in runs.items()
        ),
    )
    # A serial scan's time is its requests', so those scale the sample up.
    whole = serial[0].seconds * rescan[1]["list"] / serial[1]["list"]
    print(f"One at a time, all would take {whole:,.0f} s: {whole / rescan[0].seconds:.1f} times the rescan.")
    print("List requests of the rescan:", {name: count for name, count in rescan[1].items() if name in VENDORS})


def populate(simulator: Simulator) -> list[SimulatedBoard]:
    """Most boards are small and a few are large. Workday's are twice the size of the rest."""
    rng, boards = random.Random(BOARDS), []
    for number in range(BOARDS):
        vendor = VENDORS[number % len(VENDORS)]
        token = f"firm{number}/wd{number % 5 + 1}/Careers" if vendor == "workday" else f"firm{number}"
        boards.append(board := simulator.add(vendor, token, employer=f"Firm {number}"))
        for index in range(1 + min(int(rng.lognormvariate(2.6, 1) * (2 if vendor == "workday" else 1)), 1500)):
            board.add(f"{rng.choice(TITLES)} {index}")
    return boards


def through_workers(watch: Stopwatch) -> Cost:
    """From the command that queues the work until the last worker has published."""
    queuing = watch.time(ladder("scan", "--queue"))
    return queuing + watch.time(*[ladder("worker", "--burst")] * WORKERS)


def count_calls(simulator: Simulator) -> Counter[str]:
    calls = Counter[str](call.kind for call in simulator.calls)
    calls.update(name for call in simulator.calls if call.kind == "list" for name in set(VENDORS) if name in call.host)
    simulator.calls.clear()
    return calls
