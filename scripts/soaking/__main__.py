"""The soak: real worker processes scan faulty boards while workers and servers are killed. It keeps its own data."""

import argparse
import shutil
import sys

from scripts import sandbox

parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
parser.add_argument("--scans", type=int, default=20_000)
parser.add_argument("--boards", type=int, default=250)
parser.add_argument("--workers", type=int, default=3)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--minutes", type=float, default=30, help="give up after this long")
options = parser.parse_args()

home = sandbox.set_up("soak")

from scripts.soaking.run import soak  # noqa: E402

if not soak(options, home):
    sys.exit(f"The soak failed. Its database and logs are in {home}")
shutil.rmtree(home)
