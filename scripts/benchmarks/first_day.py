"""From an empty installation to a full site: one followed list of 2,000 boards, scanned at the vendors' own pace."""

import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from ladder.simulator import SimulatedBoard, Simulator
from ladder.simulator.board import Answer
from scripts.benchmarks.report import print_table

BOARDS, LATENCY = 2000, 0.15
# About the shares of the boards on public lists. Recruitee stands for the rest, most of which give each board a host.
VENDORS = {"workday": 38, "ashby": 16, "greenhouse": 14, "smartrecruiters": 5, "lever": 4, "recruitee": 23}
CENTRES = {"wd1": 40, "wd5": 32, "wd3": 17, "wd12": 6, "wd103": 5}
TITLES = ("Senior Engineer", "Director", "Staff Scientist", "Principal Designer", "Lead Buyer") * 2 + ("Intern",)


def run(home: Path) -> None:
    with Simulator() as simulator:
        boards = populate(simulator)
        rows = [{"company_name": board.employer, "url": simulator.url(board)} for board in boards]
        simulator.pages["lists.example/listings.json"] = Answer(200, json.dumps(rows).encode())
        simulator.latency = LATENCY
        env = os.environ | {"LADDER_HOME": str(home), "LADDER_FETCH_ORIGIN": simulator.origin}
        env.pop("LADDER_HOST_RATE", None)
        timed(env, "status")  # It creates the database.
        following, _ = timed(env, "follow", "add", "https://lists.example/listings.json", "--approve", "Simulated.")
        started = time.monotonic()
        scanning, report = timed(env, "scan")
        requests = Counter[str]()
        last_request = {}
        for call in simulator.calls:
            vendor = next((name for name in VENDORS if name in call.host), "")
            requests[vendor] += 1
            last_request[vendor] = call.at - started

    states = Counter(scan["state"] for scan in json.loads(report)["scans"])
    print(f"{BOARDS:,} boards, {sum(len(board.jobs) for board in boards):,} postings. Scans: {dict(states)}")
    print(f"follow add: {following:.1f} s. scan: {scanning:.0f} s.\n")
    counts = Counter(board.vendor for board in boards)
    print_table(
        ["vendor", "boards", "requests", "last request, s"],
        ([vendor, counts[vendor], requests[vendor], f"{last_request[vendor]:.0f}"] for vendor in VENDORS),
    )


def timed(env: dict[str, str], *arguments: str) -> tuple[float, str]:
    started = time.monotonic()
    command = [sys.executable, "-m", "ladder", *arguments, "--json"]
    done = subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True)
    return time.monotonic() - started, done.stdout


def populate(simulator: Simulator) -> list[SimulatedBoard]:
    """Most boards are small and a few are large. Workday's are twice the size of the rest."""
    dice = random.Random(BOARDS)
    boards = []
    for number, vendor in enumerate(dice.choices(list(VENDORS), list(VENDORS.values()), k=BOARDS)):
        [centre] = dice.choices(list(CENTRES), list(CENTRES.values()))
        token = f"firm{number}/{centre}/Careers" if vendor == "workday" else f"firm{number}"
        board = simulator.add(vendor, token, employer=f"Firm {number}")
        size = int(dice.lognormvariate(2.6, 1) * (2 if vendor == "workday" else 1))
        for index in range(1 + min(size, 1500)):
            board.add(f"{dice.choice(TITLES)} {index}")
        boards.append(board)
    return boards
