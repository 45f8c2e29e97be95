"""Exports, the scope, the filtered feed, the embedded list and clicks, with 10,000 jobs and with 100,000."""

import io
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client

from api.scope import read_scope
from jobs import rescoping
from jobs.models import SearchDocument
from ladder.actions.on_scope import change_scope
from ladder.services.ready import ensure_database
from scripts.benchmarks import web_data, web_seed
from scripts.benchmarks.report import print_growth

SCOPE = "level=internship,new_grad&country=US"
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"


def run(home: Path) -> None:
    ensure_database()
    settings.LADDER_API_RATE = None
    web_seed.load()
    web_data.settle()
    small = timings()
    change_scope(read_scope(SCOPE))
    started = time.perf_counter()
    appeared = change_scope(read_scope("")).appeared
    print(f"Widening brought back {appeared:,} jobs in {time.perf_counter() - started:.1f} s.\n", flush=True)
    web_data.multiply(range(1, 10))
    with connection.cursor() as cursor:  # The copies have taken the feed's next numbers.
        cursor.execute("SELECT setval(pg_get_serial_sequence('jobs_change', 'id'), max(id)) FROM jobs_change")
    web_data.settle()
    print_growth(small, timings())


def timings() -> dict[str, float]:
    job_id = SearchDocument.objects.earliest("pk").pk
    return {
        "`export --format markdown --closed 7`": seconds(lambda: export("markdown"), 3),
        "`export --format listings --closed 7`": seconds(lambda: export("listings"), 1),
        "the preview of a narrower scope": seconds(lambda: rescoping.forecast(read_scope(SCOPE)), 3),
        "narrowing to it": seconds(narrow_and_undo, 1),
        "a page of the feed, `level=internship`": seconds(lambda: get("/api/v1/changes/?level=internship"), 9),
        "a page of the feed, `q=python`": seconds(lambda: get("/api/v1/changes/?q=python"), 9),
        "`/embed/`": seconds(lambda: get("/embed/"), 9),
        "an apply click": seconds(lambda: get(f"/jobs/{job_id}/apply/"), 9),
    }


def seconds(work: Callable[[], object], times: int) -> float:
    taken = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        taken.append(time.perf_counter() - started)
    return median(taken)


def export(form: str) -> None:
    written = io.StringIO()
    call_command("export", "--format", form, "--closed", "7", stdout=written, stderr=io.StringIO())
    assert written.getvalue().count("/apply/") > 2000


@transaction.atomic
def narrow_and_undo() -> None:
    assert rescoping.set_scope(read_scope(SCOPE)) > web_seed.JOBS / 2
    transaction.set_rollback(True)


def get(path: str) -> None:
    response = Client(headers={"Host": "localhost", "User-Agent": BROWSER}).get(path)
    assert response.status_code in (200, 302), response.content
