"""The public side through `ladder serve`, with 100,000 jobs and with a million, beside stock DRF on the same rows."""

import re
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

from django.utils import timezone

from ladder.services.ready import ensure_database
from scripts.benchmarks import stock_drf, web_data, web_estimates, web_requests, web_seed
from scripts.benchmarks.report import print_table
from scripts.benchmarks.web_timing import Timing, measure, serving
from sources.models import Company, Source

SIZES = (100_000, 1_000_000)
LONGEST_WAIT = 0.2
# How the API and the site say that they have done less than all.
SHORTCUTS = {
    "estimated": rb'"estimated": ?(true|\["\w)|>Count exactly<',
    "cut short": rb'"cut_short": ?true|>Search them all<',
    "partly ranked": rb'"partly_ranked": ?true|>Rank them all<',
}

Timings = dict[str, Timing]


def run(home: Path) -> None:
    ensure_database()
    seed()
    ours = {}
    for earlier, size in pairwise((web_seed.JOBS, *SIZES)):
        grow(earlier, size)
        ours[size] = time_ladder()
    print_timings(ours, time_peer(SIZES[-1]))


def run_kept(mark: Path) -> None:
    """The largest size alone. A folder that has the mark is only migrated."""
    size = SIZES[-1]
    ensure_database()
    if not mark.exists():
        seed()
        grow(web_seed.JOBS, size)
        mark.touch()
    print_timings({size: time_ladder()}, time_peer(size))


def seed() -> None:
    web_seed.load()
    stock_drf.create()


def grow(earlier: int, size: int) -> None:
    web_data.multiply(range(earlier // web_seed.JOBS, size // web_seed.JOBS))
    stock_drf.catch_up()


def time_ladder() -> Timings:
    web_data.sight_boards()
    web_data.settle()
    with serving("ladder", "serve") as port:
        timings = {name: measure(port, path) for name, path in web_requests.uncounted(port).items()}
        for name, path in web_requests.COUNTED.items():
            timings[f"{name}, nothing cached"] = measure(port, path, before=spoil_counts)
            if name in web_requests.ASKED_AGAIN:
                timings[f"{name}, asked again"] = measure(port, path)
    return timings


def spoil_counts() -> None:
    """No count outlives a change of permission, and a new source with no decision is one."""
    now, token = timezone.now(), uuid4().hex
    company = Company.objects.earliest("pk")
    Source.objects.create(company=company, vendor="lever", token=token, key=token, created_at=now, next_scan_at=now)


def time_peer(size: int) -> Timings:
    with serving("scripts.benchmarks.stock_server") as port:
        return {name: measure(port, path) for name, path in web_requests.of_the_peer(size).items()}


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f}" if seconds < 0.1 else f"{seconds * 1000:,.0f}"


def spread(timing: Timing) -> str:
    return f"{ms(timing.p50)} / {ms(timing.p95)}"


def print_timings(ours: dict[int, Timings], peer: Timings) -> None:
    """The last two columns are for the largest size."""
    largest = ours[SIZES[-1]]
    print_table(
        ["ms, p50 / p95", *(f"{size:,} jobs" for size in ours), "the answer says", "stock DRF's p50"],
        (
            [
                name,
                *(spread(one[name]) for one in ours.values()),
                ", ".join(word for word, mark in SHORTCUTS.items() if re.search(mark, timing.body)),
                f"{ms(peer[name].p50)} ({peer[name].p50 / timing.p50:,.0f}x)" if name in peer else "",
            ]
            for name, timing in largest.items()
        ),
    )
    slow = [name for name, timing in largest.items() if timing.p95 > LONGEST_WAIT]
    print(f"Over {ms(LONGEST_WAIT)} ms at p95: {'; '.join(slow) or 'none'}")
    print(web_estimates.accuracy())
