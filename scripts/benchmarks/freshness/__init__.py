"""How soon early-career postings are published in a simulated week of 5,000 boards, with looks and without."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.test import override_settings

from ladder.monitoring.delay import percentile
from scripts.benchmarks.freshness.skew import skew_of_lists
from scripts.benchmarks.freshness.week import Result, Week
from scripts.benchmarks.freshness.world import END, START, World
from scripts.benchmarks.report import print_table

BOARDS = 5000
FLATTER_SKEW = 1.1


def run(home: Path) -> None:
    """With looks switched off, the schedule is that of version 0.1.0."""
    skew, about_skew = skew_of_lists(BOARDS)
    print(about_skew, flush=True)
    # Tune the policy on the first alone: the others check it.
    worlds = {"first seed": (1, skew), "second seed": (21, skew), "flatter skew": (22, FLATTER_SKEW)}
    with ProcessPoolExecutor(len(worlds), multiprocessing.get_context("fork")) as processes:
        runs = {
            (name, has_looks): processes.submit(simulate, *worlds[name], has_looks=has_looks)
            for has_looks in (True, False)
            for name in worlds
        }
    columns = {}
    for name in worlds:
        without, with_looks = runs[name, False].result(), runs[name, True].result()
        columns[f"{name}, no looks"] = figures(without, without)
        columns[f"{name}, looks"] = figures(with_looks, without)
    rows = list(columns.values())
    print_table(["", *columns], ([name, *(row[name] for row in rows)] for name in rows[0]))


def simulate(seed: int, skew: float, *, has_looks: bool) -> Result:
    with override_settings(LADDER_LOOK_EVERY=settings.LADDER_LOOK_EVERY * has_looks):
        return Week(World(BOARDS, seed, skew), seed).run()


def figures(result: Result, without_looks: Result) -> dict[str, str]:
    hours = (END - START) / timedelta(hours=1)
    return {
        "early-career postings": f"{len(result.delays):,}",
        "posted to published, median, minutes": minutes(result.delays, 0.5),
        "the same, 95th percentile": minutes(result.delays, 0.95),
        "removed to closed, median, minutes": minutes(result.removals, 0.5),
        "the same, 99th percentile": minutes(result.removals, 0.99),
        **{f"{kind} an hour": f"{result.counts[kind] / hours:,.0f}" for kind in ("requests", "scans", "looks")},
        "requests, against no looks": f"{result.counts['requests'] / without_looks.counts['requests']:.2f}x",
        "threads busy, mean": f"{result.busy / (END - START):.0f}",
        **{f"share of {name}": f"{share:.0%}" for name, share in sorted(result.shares.items())},
    }


def minutes(spans: list[timedelta], share: float) -> str:
    span = percentile(sorted(spans), share)
    return "never" if span in (None, timedelta.max) else f"{span / timedelta(minutes=1):.1f}"
