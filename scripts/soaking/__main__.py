"""Long runs against simulated boards, checked against the truth about them. Each keeps its own data."""

import argparse
import shutil
import sys
from importlib import import_module

from scripts import sandbox

parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
kinds = parser.add_subparsers(dest="kind", required=True)
weeks = kinds.add_parser("weeks", help="every vendor, untidy boards and no reviewer, on a simulated clock")
weeks.add_argument("--days", type=int, default=21, help="of churn and faults")
weeks.add_argument("--boards", type=int, default=3, help="for each vendor, and twice as many for a few")
weeks.add_argument("--vendors", nargs="+", metavar="VENDOR", help="default: all")
weeks.add_argument("--seed", type=int, default=1)
crashes = kinds.add_parser("crashes", help="real worker processes, while workers and servers are killed")
crashes.add_argument("--scans", type=int, default=20_000)
crashes.add_argument("--boards", type=int, default=250)
crashes.add_argument("--workers", type=int, default=3)
crashes.add_argument("--seed", type=int, default=1)
crashes.add_argument("--minutes", type=float, default=30, help="give up after this long")
options = parser.parse_args()

home = sandbox.set_up("soak")
if not import_module(f"scripts.soaking.{options.kind}.run").soak(options, home):
    sys.exit(f"The soak failed. Its database and logs are in {home}")
shutil.rmtree(home)
