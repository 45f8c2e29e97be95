"""Time the fact rules of one or more source trees, in turn, by CPU time.

    .venv/bin/python scripts/time_rules.py POSTINGS.jsonl [OTHER_TREE ...]

Each figure is the median of several processes. The first pass loads the gazetteer and compiles the patterns.
"""

import argparse
import functools
import gc
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

PASSES = ("first pass", "caches emptied", "same again")
REPEATS = 3


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def forget_texts() -> None:
    """Empty each cache of results. Those without a limit hold what is loaded once, such as the gazetteer."""
    for one in gc.get_objects():
        is_ours = type(one) is functools._lru_cache_wrapper and one.__module__.startswith("sources.")
        if is_ours and one.cache_parameters()["maxsize"]:
            one.cache_clear()


def time_tree(tree: Path, path: Path) -> list[float]:
    sys.path.insert(0, str(tree))
    from sources.adapters.types import Place, Posting
    from sources.facts.summary import facts_of

    postings = [
        Posting(
            title=row["title"],
            description=row["description"],
            places=(Place(text=row["location"]),) if row["location"] else (),
            posted_at=datetime.fromisoformat(row["posted"]).replace(tzinfo=UTC) if row["posted"] else None,
        )
        for row in map(json.loads, path.read_bytes().splitlines())
    ]

    def read_all() -> object:
        return list(map(facts_of, postings))

    first, emptied = milliseconds(read_all), []
    for _ in range(REPEATS):
        forget_texts()
        emptied.append(milliseconds(read_all))
    return [first, min(emptied), min(milliseconds(read_all) for _ in range(REPEATS))]


def compare(trees: list[Path], postings: Path, processes: int) -> None:
    runs: dict[Path, list[list[float]]] = {tree: [] for tree in trees}
    for _ in range(processes):
        for tree, results in runs.items():
            command = [sys.executable, __file__, str(postings), "--inside", str(tree)]
            results.append(json.loads(subprocess.check_output(command)))
    for tree, results in runs.items():
        print(tree)
        for name, times in zip(PASSES, zip(*results, strict=True), strict=True):
            print(f"  {name:15} {statistics.median(times):6.0f} ms ({min(times):.0f} to {max(times):.0f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("postings", type=Path, help="a file like that which `ladder evaluate` scores")
    parser.add_argument("others", type=Path, nargs="*", help="source trees to compare with")
    parser.add_argument("--processes", type=int, default=5, help="for each tree")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.postings.is_file():
        parser.error(f"{options.postings} is not a file.")
    if options.processes < 1:
        parser.error("--processes must be 1 or more.")
    for tree in options.others:
        if not (tree / "sources/facts/summary.py").is_file():
            parser.error(f"{tree} is not a source tree of Ladder.")
    if options.inside:
        print(json.dumps(time_tree(options.inside, options.postings)))
    else:
        compare([Path(__file__).resolve().parents[1], *options.others], options.postings, options.processes)


if __name__ == "__main__":
    main()
