"""The public side through `ladder serve`, with 100,000 jobs and with a million, beside stock DRF on the same rows."""

from pathlib import Path
from uuid import uuid4

from django.utils import timezone

from ladder.services.ready import ensure_database
from scripts.benchmarks import stock_drf, web_data, web_requests, web_seed
from scripts.benchmarks.report import print_table
from scripts.benchmarks.web_timing import Timing, measure, serving
from sources.models import Company, Source

SIZES = (100_000, 1_000_000)

Timings = dict[str, Timing]


def run(home: Path) -> None:
    ensure_database()
    web_seed.load()
    stock_drf.create()
    ours, theirs, copies = [], [], 1
    for size in SIZES:
        web_data.multiply(range(copies, copies := size // web_seed.JOBS))
        stock_drf.catch_up()
        web_data.settle()
        ours.append(time_ladder())
        theirs.append(time_peer(size))
    print_growth(*ours)
    print_comparison(ours, theirs)


def time_ladder() -> Timings:
    with serving("ladder", "serve") as port:
        timings = {name: measure(port, path) for name, path in web_requests.uncounted(port).items()}
        for name, path in web_requests.COUNTED.items():
            timings[f"{name}, asked again"] = measure(port, path)
            timings[f"{name}, nothing cached"] = measure(port, path, before=spoil_counts)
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


def print_growth(small: Timings, large: Timings) -> None:
    print_table(
        ["ms, p50 / p95", *(f"{size:,} jobs" for size in SIZES), "ratio of p50", "samples"],
        (
            [name, spread(one), spread(other), f"{other.p50 / one.p50:.1f}", f"{one.samples}, {other.samples}"]
            for name, one in small.items()
            for other in [large[name]]
        ),
    )


def print_comparison(ours: list[Timings], theirs: list[Timings]) -> None:
    print_table(
        ["ms, p50 / p95", "jobs", "Ladder", "stock DRF", "times faster, by p50"],
        (
            [name, f"{size:,}", spread(ladder[name]), spread(peer[name]), f"{peer[name].p50 / ladder[name].p50:,.1f}"]
            for name in theirs[0]
            for size, ladder, peer in zip(SIZES, ours, theirs, strict=True)
        ),
    )
