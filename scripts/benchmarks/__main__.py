"""Times Ladder on synthetic data, at one size and at ten times that."""

import argparse
import shutil
from importlib import import_module

from scripts import sandbox

parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
parser.add_argument("what", choices=["admin", "commands"])
what = parser.parse_args().what
home = sandbox.set_up("bench")

from ladder.services.ready import stop_servers  # noqa: E402

try:
    small, large = import_module(f"scripts.benchmarks.{what}").run(home)
finally:
    stop_servers(home)
    shutil.rmtree(home)
print("| | small, ms | ten times that, ms | ratio |\n|---|---|---|---|")
for name in small:
    print(f"| {name} | {small[name] * 1000:,.0f} | {large[name] * 1000:,.0f} | {large[name] / small[name]:.1f} |")
