"""Times Ladder in a throwaway installation. docs/performance.md describes each benchmark."""

import argparse
import shutil
from importlib import import_module

from scripts import sandbox

parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument(
    "what",
    choices=[
        "peers",
        "fleet",
        "first_day",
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
what = parser.parse_args().what
home = sandbox.set_up("bench")

from ladder.services.ready import stop_servers  # noqa: E402

try:
    import_module(f"scripts.benchmarks.{what}").run(home)
finally:
    stop_servers(home)
    shutil.rmtree(home)
