"""The boards of the soak, and a record of the truth about them."""

import random
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from ladder.simulator import SimulatedBoard, SimulatedJob, Simulator
from ladder.simulator.faults import BROKEN, FAULTS

VENDORS = ("greenhouse", "lever", "ashby", "smartrecruiters", "workday")
FAULTY_SHARE = 0.35  # With the calm scans at the end, that leaves over 30%.
PAGE_SIZES = {"workday": 20, "smartrecruiters": 10}


@dataclass(frozen=True)
class Moment:
    at: datetime
    live: frozenset[str]
    fault: str | None


class World:
    def __init__(self, simulator: Simulator, count: int, seed: int) -> None:
        self.random = random.Random(seed)
        self.boards: dict[str, SimulatedBoard] = {}
        self.away: defaultdict[str, list[SimulatedJob]] = defaultdict(list)
        self.history: defaultdict[str, list[Moment]] = defaultdict(list)
        for number in range(count):
            vendor = VENDORS[number % len(VENDORS)]
            token = f"board{number}/wd5/Careers" if vendor == "workday" else f"board{number}"
            cap = PAGE_SIZES[vendor] if vendor == "smartrecruiters" else None
            board = simulator.add(vendor, token, cap=cap, etags=vendor != "workday" and number % 2 == 0)
            board.fill(self.random.choice([2, 3, 5, 12, 25, 45]))
            self.boards[f"{vendor}:{token}"] = board

    def step(self, name: str, now: datetime, *, calm: bool) -> None:
        """Between two scans of a board, change it and choose how it will answer."""
        board, away, roll = self.boards[name], self.away[name], 1 if calm else self.random.random()
        if roll < 0.1 and board.live:
            going = self.random.sample(board.live, len(board.live) * 2 // 3 if roll < 0.003 else 1)
            board.remove(*going)
            away += going
        elif roll < 0.2:
            board.add()
        elif roll < 0.22 and away:
            job = away.pop(self.random.randrange(len(away)))
            board.jobs[job.id] = job
        elif roll < 0.25 and board.live:
            self.random.choice(board.live).description += "<p>Edited.</p>"
        faulty = not calm and self.random.random() < FAULTY_SHARE
        fault = self.random.choice([name for name in FAULTS if touches(name, board)]) if faulty else None
        board.fault = FAULTS[fault] if fault else None
        self.history[name].append(Moment(now, frozenset(job.id for job in board.live), fault))

    def at(self, name: str, when: datetime) -> Moment:
        moments = self.history[name]
        return moments[bisect_right(moments, when, key=lambda moment: moment.at) - 1]


def touches(fault: str, board: SimulatedBoard) -> bool:
    """Whether this fault would spoil this board's list. Only those count towards the faulty share."""
    if fault.startswith("later_page"):
        return len(board.live) > PAGE_SIZES.get(board.vendor, 10**6)
    if fault == "unasked_304":
        return not board.etags
    return fault != "details_fail" and (bool(board.live) or (fault in BROKEN and fault != "missing_ids"))
