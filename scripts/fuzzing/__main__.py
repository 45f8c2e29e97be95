"""Feeds damaged and oversized input to the parsers. It needs no database, and the same seed gives the same inputs."""

import argparse
import itertools
import resource
import shutil
import sys
import time
from pathlib import Path
from random import Random

from scripts import sandbox
from scripts.fuzzing.faults import confirmed_fault_of

parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
parser.add_argument("targets", nargs="*", metavar="TARGET", help="a vendor, or a name that a run prints; all if none")
parser.add_argument("--seconds", type=float, default=4, help="of CPU time for each target")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--size", type=int, default=100_000, help="bytes in a stretched input")
parser.add_argument("--slow", type=float, default=1, help="seconds of CPU time that no input may take")
parser.add_argument("--replay", type=Path, metavar="FILE", help="give one saved input to the targets")
options = parser.parse_args()

home = sandbox.set_up("fuzz")

from scripts.fuzzing.mutations import mutate  # noqa: E402
from scripts.fuzzing.targets import Target, all_targets  # noqa: E402

MEMORY = 1500 * 2**20


def load_tables(target: Target) -> None:
    """Those that are loaded at first use must not count as slowness."""
    for seed in target.seeds:
        target.check(seed)


def replay(name: str, target: Target, data: bytes) -> None:
    """It runs to its end, so an error shows its traceback and a slow input its whole time."""
    load_tables(target)
    started = time.process_time()
    target.check(data)
    seconds = time.process_time() - started
    print(f"{name}: {seconds:.2f} seconds of CPU time{', which is too slow' if seconds > options.slow else ''}")


def fuzz(name: str, target: Target) -> int:
    """Saves the first input for each fault, and gives the number of faults."""
    load_tables(target)
    faults = set()
    ends_at = time.process_time() + options.seconds
    for number in itertools.count(1):
        chance = Random(f"{options.seed} {name} {number}")
        data = mutate(chance.choice(target.seeds), chance, options.size)
        if (fault := confirmed_fault_of(target.check, data, options.slow)) and fault not in faults:
            faults.add(fault)
            saved = home / f"{name}-{number}"
            saved.write_bytes(data)
            print(f"  {fault}: scripts/fuzz {name} --replay {saved}")
        if time.process_time() > ends_at:
            break
    print(f"{name}: {number} inputs, {len(faults)} fault(s)", flush=True)
    return len(faults)


targets = all_targets()
if unknown := set(options.targets) - targets.keys():
    parser.error(f"no target is named {min(unknown)}. There are: {', '.join(targets)}")
chosen = {name: targets[name] for name in options.targets or targets}
resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
if options.replay:
    for name, target in chosen.items():
        replay(name, target, options.replay.read_bytes())
elif found := sum(fuzz(name, target) for name, target in chosen.items()):
    sys.exit(f"{found} fault(s). Their inputs are in {home}")
shutil.rmtree(home)
