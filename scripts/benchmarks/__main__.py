"""Times Ladder in a throwaway installation. docs/performance.md describes each benchmark."""

import argparse
import shutil
from importlib import import_module
from pathlib import Path

from scripts import sandbox

BUILT = "benchmark-built"  # This file marks a kept folder, so that no real installation is taken for one.

parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument(
    "what",
    choices=[
        "peers",
        "fleet",
        "first_day",
        "freshness",
        "freshness_live",
        "limits",
        "web",
        "web_load",
        "admin",
        "commands",
        "alerts",
        "own_site",
        "disk",
    ],
)
parser.add_argument(
    "--keep",
    metavar="FOLDER",
    type=lambda text: Path(text).resolve(),
    help="for `web`: build the million jobs there, or use those that are there, and time only that size",
)
arguments = parser.parse_args()
what, kept = arguments.what, arguments.keep
if kept:
    if what != "web":
        parser.error("Only `web` takes --keep.")
    if kept.exists() and any(kept.iterdir()) and not (kept / BUILT).exists():
        parser.error(f"{kept} holds something other than a finished build. Empty it, or name another folder.")
    kept.mkdir(mode=0o700, parents=True, exist_ok=True)
home = sandbox.set_up("bench", kept)

from ladder.services.ready import stop_servers  # noqa: E402

try:
    benchmark = import_module(f"scripts.benchmarks.{what}")
    if kept:
        benchmark.run_kept(kept / BUILT)
    else:
        benchmark.run(home)
finally:
    stop_servers(home)
    if not kept:
        shutil.rmtree(home)
