"""Fill an installation with real postings, to try the site on them.

    LADDER_HOME=/tmp/real LADDER_LABELLED=... LADDER_CAPTURES=... scripts/load_postings
    LADDER_HOME=/tmp/real .venv/bin/ladder serve

The postings are read in place, served by the simulator on loopback, and scanned as any board is. Run it again after a
change to the fact rules, and the stored jobs are read again.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ladder.simulator import SimulatedBoard, Simulator

NEEDED = ("LADDER_HOME", "LADDER_LABELLED", "LADDER_CAPTURES")
# These send a whole board, descriptions included, in one response.
ONE_PAGE_VENDORS = ("greenhouse", "ashby")


def labelled_boards(simulator: Simulator, folder: Path) -> list[SimulatedBoard]:
    """A Greenhouse board for each employer of `postings.jsonl`."""
    with (folder / "postings.jsonl").open(encoding="utf-8") as lines:
        postings = sorted(map(json.loads, lines), key=itemgetter("employer", "id"))
    boards = []
    for number, (employer, own) in enumerate(groupby(postings, key=itemgetter("employer"))):
        board = simulator.add("greenhouse", f"labelled{number}", employer=employer)
        for posting in own:
            job = board.add(posting["title"], description=posting["description"], department="")
            job.location = posting["location"] or ""
            if posting["posted"]:
                job.posted_at = datetime.fromisoformat(posting["posted"]).replace(tzinfo=UTC)
            else:
                job.extra = {"first_published": None, "updated_at": None}
        boards.append(board)
    return boards


def captured_boards(simulator: Simulator, folder: Path) -> list[SimulatedBoard]:
    """The largest whole response of each captured board."""
    with (folder / "INDEX.tsv").open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    lists = [row for row in rows if row["vendor"] in ONE_PAGE_VENDORS and row["kind"] == "list"]
    whole = [row for row in lists if row["whole"] == "yes"]
    whole.sort(key=lambda row: (folder / row["file"]).stat().st_size)
    largest = {(row["vendor"], row["board token"]): folder / row["file"] for row in whole}
    return [
        simulator.add(vendor, token, employer=token.title(), recording=path.read_bytes())
        for (vendor, token), path in largest.items()
    ]


def scan(simulator: Simulator, boards: list[SimulatedBoard]) -> None:
    environment = os.environ | {"LADDER_FETCH_ORIGIN": simulator.origin, "LADDER_HOST_RATE": "0"}
    ladder = [sys.executable, "-m", "ladder"]
    with tempfile.NamedTemporaryFile("w", suffix=".csv", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("url", "company"), *((simulator.url(board), board.employer) for board in boards)])
        file.flush()
        importing = ["import_sources", file.name, "--approve", "Recorded postings, served from loopback."]
        subprocess.run([*ladder, *importing], env=environment, check=True)
    subprocess.run([*ladder, "scan"], env=environment, check=True)


def main() -> None:
    if missing := [name for name in NEEDED if not os.environ.get(name)]:
        sys.exit(f"Set {' and '.join(missing)} first.\n\n{__doc__}")
    with Simulator() as simulator:
        boards = labelled_boards(simulator, Path(os.environ["LADDER_LABELLED"]))
        boards += captured_boards(simulator, Path(os.environ["LADDER_CAPTURES"]))
        scan(simulator, boards)


if __name__ == "__main__":
    main()
