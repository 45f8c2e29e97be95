"""What the commands are timed on: synthetic postings, lists of addresses, and stored rows made old."""

import csv
import json
import random
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from openpyxl import Workbook

from ladder.simulator import SimulatedBoard

DEMO = json.loads((settings.LADDER_ASSETS / "fixtures/demo/boards.json").read_text(encoding="utf-8"))
WORDS = "build design own ship measure teams customers systems data product reliable scale with and the our for".split()  # noqa: SIM905
AREAS = ("Payments", "Search", "Platform", "Retail", "Safety", "Hardware", "Growth", "Supply", "Mobile", "Clinical")
ROLES = ("Software", "Data", "Sales", "Design", "Finance", "Research", "Support", "Security", "Marketing", "Legal")
RANKS = ("Intern", "Engineer", "Analyst", "Manager", "Director", "Lead", "Specialist", "Architect", "Head", "Partner")
ADDRESSES = (
    "https://job-boards.greenhouse.io/{}/jobs/4012?gh_src=list",
    "jobs.lever.co/{}",
    "https://jobs.ashbyhq.com/{}",
    "https://{}.wd5.myworkdayjobs.com/en-US/Careers",
    "https://apply.workable.com/{}/",
)


def post(board: SimulatedBoard, count: int, rng: random.Random) -> None:
    """Add postings with 6 KB of text. A tenth are internships, and a big board repeats its titles."""
    for _ in range(count):
        paragraphs = [f"<p>{' '.join(rng.choices(WORDS, k=90))}.</p>" for _ in range(10)]
        extras = "".join(map(rng.choice, DEMO["extras"])).replace("{closing}", "March 1, 2099")
        title = f"{rng.choice(ROLES)} {rng.choice(RANKS)}, {rng.choice(AREAS)}"
        board.add(title, location=rng.choice(DEMO["places"]), description="".join(paragraphs) + extras)


def write_list(path: Path, count: int) -> Path:
    """A list of boards that nobody knows yet, in the format of the path's suffix."""
    names = [f"{path.suffix[1:]}{number}" for number in range(count)]
    rows = [[ADDRESSES[number % len(ADDRESSES)].format(name), f"{name} Ltd"] for number, name in enumerate(names)]
    if path.suffix == ".txt":
        path.write_text("\n".join(url for url, _ in rows))
    elif path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([["url", "company"], *rows])
    else:
        book = Workbook()
        for row in [["url", "company"], *rows]:
            book.active.append(row)
        book.save(path)
    return path


def misread_internships() -> int:
    """Leave every open internship as an older, faulty rule would have. Gives how many there are."""
    with connection.cursor() as cursor:
        for table in ("jobs_job", "jobs_searchdocument"):
            cursor.execute(
                f"UPDATE {table} SET digest = 0, facts = jsonb_set(facts, '{{department}}', '\"Misread\"')"
                " WHERE level = 'internship' AND status = 'active'"
            )
        return cursor.rowcount


@transaction.atomic
def age_history(days: int) -> None:
    dated = {
        "scans_scan": "started_at",
        "scans_snapshot": "fetched_at",
        "scans_verification": "at",
        "jobs_change": "at",
    }
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # Evidence otherwise refuses any update.
        for table, column in dated.items():
            cursor.execute(f"UPDATE {table} SET {column} = {column} - interval '{days} days'")
