"""Whole commands on 20 and on 200 Greenhouse boards of 100 postings, a tenth of them early-career."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

from ladder.services.ready import stop_servers
from ladder.simulator import SimulatedBoard, Simulator
from ladder.simulator.board import Call
from ladder.simulator.catalog import VENDORS
from scripts.benchmarks.report import print_growth

WORDS = "build design own ship measure teams customers systems data product reliable scale with and the our for".split()  # noqa: SIM905


def run(home: Path) -> None:
    print_growth(*(measure(home / str(boards), boards) for boards in (20, 200)))


def measure(home: Path, count: int) -> dict[str, float]:
    home.mkdir()
    rng, times = random.Random(count), {}
    with Simulator() as simulator:
        boards = [simulator.add("greenhouse", f"board{number}", employer=f"Board {number}") for number in range(count)]
        (home / "boards.txt").write_text("\n".join(map(simulator.url, boards)))
        (home / "more.txt").write_text("\n".join(f"jobs.lever.co/site{number}" for number in range(count * 25)))
        env = os.environ | {"LADDER_HOME": str(home), "LADDER_FETCH_ORIGIN": simulator.origin, "LADDER_HOST_RATE": "0"}

        def ladder(*arguments: object) -> float:
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "ladder", *map(str, arguments)], env=env, check=True, capture_output=True
            )
            return time.perf_counter() - started

        try:
            ladder("import_sources", home / "boards.txt", "--approve", "A simulated board.")
            for board in boards:
                post(board, 100, rng)
            times["`scan`, first load"] = ladder("scan")
            times["`scan`, nothing changed"] = ladder("scan")
            for board in boards[::2]:
                board.remove(board.live[0])
                board.live[0].title += " II"
                post(board, 1, rng)
            times["`scan`, one edit and one replacement on half the boards"] = ladder("scan")
            for command in ("status", "verify", "replay", "prune"):
                times[f"`{command}`"] = ladder(command)
            times["`import_sources`, 500 and 5,000 URLs"] = ladder(
                "import_sources", home / "more.txt", "--approve", "x"
            )
        finally:
            stop_servers(home)
    return times


def post(board: SimulatedBoard, count: int, rng: random.Random) -> None:
    """Add postings with 6 KB of text, and render the board now so that serving it costs nothing."""
    for _ in range(count):
        text = "".join(f"<p>{' '.join(rng.choices(WORDS, k=90))}.</p>" for _ in range(10))
        level = "Intern" if rng.random() < 0.1 else "Manager"
        board.add(f"{' '.join(rng.sample(WORDS, 3)).title()} {level}", description=text)
    board.recording = VENDORS[board.vendor].page(board, Call("", "", {"content": "true"}, {}, {}, 0)).body
