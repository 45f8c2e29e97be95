"""A small fleet in real time: a scheduler and a worker with default settings, and postings that come as they run."""

import random
import time
from collections import Counter
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from django.utils import timezone

from jobs.models import SearchDocument
from ladder.monitoring import delay
from ladder.simulator import SimulatedBoard, Simulator
from scans.models import Scan
from scripts.benchmarks.freshness import world
from scripts.benchmarks.freshness.skew import SYNTHETIC_SKEW
from scripts.benchmarks.freshness.world import Employer, Title, World
from scripts.benchmarks.report import print_table
from scripts.benchmarks.stopwatch import COMMITTED, Stopwatch, expect, ladder

BOARDS = 60
LARGEST_BOARD = 200
LATENCY = 0.3
POSTINGS = 40
POSTING_FOR = timedelta(minutes=6)
RUN_FOR = timedelta(minutes=16)
MINUTE = timedelta(minutes=1)
# It makes a plain title an early-career job.
FOR_GRADUATES = "<p>A synthetic posting. This role is for new graduates, and no experience is required.</p>"
ids = count(7_000_001)


def run(home: Path) -> None:
    employers = World(BOARDS, 1, SYNTHETIC_SKEW).employers
    with Simulator() as simulator:
        boards = [set_up_board(simulator, number, employer) for number, employer in enumerate(employers)]
        watch = Stopwatch(home, simulator.origin)
        watch.install([simulator.url(board) for board in boards])
        watch.time(ladder("scan"))
        expect("committed scans", watch.ask(COMMITTED), BOARDS)
        del watch.env["LADDER_HOST_RATE"]
        simulator.latency = LATENCY
        simulator.calls.clear()
        with watch.running(ladder("scheduler")), watch.running(ladder("worker")):
            posted, published = post_and_watch(boards, employers)
        calls = Counter(call.status for call in simulator.calls)

    waits = sorted(published[key] - at if key in published else timedelta.max for key, at in posted.items())
    desk = delay.measure(timezone.now())
    later_scans = Counter(Scan.objects.filter(generation__gt=1).values_list("prompt", flat=True))
    rows = {
        "early-career postings, and those published by the end": f"{len(posted)}, {len(published)}",
        **{
            f"posted to published, {share:.0%}": in_words(delay.percentile(waits, share)) for share in (0.5, 0.75, 0.95)
        },
        f"the desk's median, of {desk.measured} published jobs that have a time": in_words(desk.median),
        "requests, by status": dict(calls),
        "scans, by prompt": dict(later_scans),
    }
    print_table([f"{BOARDS} boards for {RUN_FOR / MINUTE:.0f} minutes", ""], rows.items())


def set_up_board(simulator: Simulator, number: int, employer: Employer) -> SimulatedBoard:
    vendor = employer.board.vendor
    token = employer.board.token if vendor == "workday" else f"firm{number}"
    board = simulator.add(vendor, token, employer=f"Firm {number}", etags=vendor != "workday")
    for _ in range(min(employer.size, LARGEST_BOARD)):
        board.add(Title.SENIOR.value, id=str(next(ids)))
    for at in employer.earlier_jobs:
        board.add(Title.EARLY_CAREER.value, id=str(next(ids)), posted_at=at + (timezone.now() - world.START))
    return board


def post_and_watch(
    boards: list[SimulatedBoard], employers: list[Employer]
) -> tuple[dict[str, datetime], dict[str, datetime]]:
    """When each posting was made, and when it was first seen in the listing, by its id."""
    dice = random.Random(1)
    start = timezone.now()
    to_come = sorted((start + POSTING_FOR * dice.random() for _ in range(POSTINGS)), reverse=True)
    posted: dict[str, datetime] = {}
    published: dict[str, datetime] = {}
    while (now := timezone.now()) < start + RUN_FOR and len(published) < POSTINGS:
        while to_come and to_come[-1] <= now:
            to_come.pop()
            [number] = dice.choices(range(BOARDS), [employer.early_career_rate for employer in employers])
            posted[post(boards[number], employers[number], dice)] = now
        listed = SearchDocument.objects.filter(status="active", job__members__occurrence__external_id__in=list(posted))
        for key in listed.values_list("job__members__occurrence__external_id", flat=True):
            published.setdefault(key, now)
        time.sleep(1)
    return posted, published


def post(board: SimulatedBoard, employer: Employer, dice: random.Random) -> str:
    title = Title.EARLY_CAREER if dice.random() < world.TITLE_SAYS_EARLY_CAREER else Title.PLAIN
    job = board.add(title.value, id=str(next(ids)), posted_at=timezone.now(), description=FOR_GRADUATES)
    if employer.is_newest_first:
        board.jobs = {job.id: job, **board.jobs}
    return job.id


def in_words(span: timedelta | None) -> str:
    return "not by the end" if span in (None, timedelta.max) else f"{span / MINUTE:.1f} minutes"
