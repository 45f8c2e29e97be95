"""Each admin page with 500 sources and 100,000 jobs, then with 5,000 and a million."""

import statistics
import time
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, models
from django.test import Client

from identity.models import Signature
from jobs.models import Change, Job, Member, SearchDocument
from ladder.admin.base import page_of
from ladder.demo import load_demo
from ladder.reviews.models import ReviewTask
from ladder.services.ready import ensure_database
from ladder.simulator import Simulator
from scans.models import Occurrence, Revision, Scan
from scripts.benchmarks.report import print_growth
from sources.models import Company, PolicyDecision, Source

JOBS_A_SOURCE = 200
SCANS_A_SOURCE = 100
FIRST = 1_000_000  # Clear of the demo's ids.
LISTS = (
    *("reviews/reviewtask", "ladder/silentsource", "sources/source", "scans/scan", "jobs/job", "ladder/newjob"),
    *("reviews/reviewdecision", "sources/policydecision", "identity/identitydecision", "jobs/override"),
)


def run(home: Path) -> None:
    ensure_database()
    with Simulator() as simulator:
        load_demo(simulator)
    settings.ALLOWED_HOSTS.append("testserver")
    client, job = Client(), Job.objects.filter(status="active").first()
    client.force_login(User.objects.get())
    source = job.members.get().occurrence.source
    pages = {
        "desk": "/admin/",
        **{f"list: {name.partition('/')[2]}": f"/admin/{name}/" for name in LISTS},
        **{f"task: {task.kind}": page_of(task) for task in ReviewTask.objects.open()},
        **{f"one {record._meta.model_name}": page_of(record) for record in (source, source.scans.first(), job)},
    }
    results = []
    for start, end in ((0, 500), (500, 5000)):
        grow(job, start, end)
        results.append({name: median_seconds(client, url) for name, url in pages.items()})
    print_growth(*results)


def median_seconds(client: Client, url: str) -> float:
    times = []
    for _ in range(15):
        started = time.perf_counter()
        assert client.get(url).status_code == 200, url
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def grow(job: Job, start: int, end: int) -> None:
    """Copy one job of the demo, and all that goes with it. One source in fifty is silent, and has a task."""
    posting = job.members.get().occurrence
    own, uuid = f"{FIRST} + n", "lpad(to_hex(n), 32, '0')::uuid"
    source, scanned = f"{FIRST} + n / {JOBS_A_SOURCE}", f"{FIRST} + n / {SCANS_A_SOURCE}"
    facts = {"company_id": source, "source_ids": f"ARRAY[{source}]", "description_id": "NULL"}
    success = "now() - CASE WHEN n % 50 = 0 THEN interval '5 days' ELSE interval '0' END"
    sources = {"company_id": own, "key": "'t' || n", "token": "'t' || n", "last_success_at": success}
    plan = [
        (Company, job.company_id, 1, {"id": own, "slug": "'c' || n"}),
        (Source, posting.source_id, 1, {"id": own, **sources}),
        (PolicyDecision, PolicyDecision.objects.first().pk, 1, {"id": own, "source_id": own}),
        (Scan, Scan.objects.first().pk, SCANS_A_SOURCE, {"id": own, "source_id": scanned}),
        (Occurrence, posting.pk, JOBS_A_SOURCE, {"id": own, "source_id": source, "external_id": "n::text"}),
        (
            Revision,
            posting.revisions.first().pk,
            JOBS_A_SOURCE,
            {"id": own, "occurrence_id": own, "description": "''", "snapshot_id": "NULL"},
        ),
        (Job, job.pk, JOBS_A_SOURCE, {"id": uuid, **facts}),
        (Member, posting.pk, JOBS_A_SOURCE, {"occurrence_id": own, "job_id": uuid, "home": uuid}),
        (Signature, posting.pk, JOBS_A_SOURCE, {"occurrence_id": own, "company_id": source, "family_id": "n"}),
        (SearchDocument, job.pk, JOBS_A_SOURCE, {"job_id": uuid, **facts}),
        (Change, job.changes.first().pk, JOBS_A_SOURCE, {"id": own, "job_id": uuid}),
    ]
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")  # Foreign keys need no checking here.
        for model, template, each, columns in plan:
            cursor.execute(copying(model, template, range(start * each, end * each), columns))
        task = ReviewTask.objects.open().filter(kind="source_unreachable").first()
        columns = {"id": own, "cause": "'task' || n", "source_id": f"{FIRST} + n * 50"}
        cursor.execute(copying(ReviewTask, task.pk, range(start // 50, end // 50), columns))
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


def copying(model: type[models.Model], template: object, numbers: range, columns: dict[str, str]) -> str:
    names = [field.column for field in model._meta.concrete_fields if not field.generated]
    quoted = {name: f'"{name}"' for name in names}
    return (
        f"INSERT INTO {model._meta.db_table} ({', '.join(quoted.values())})"
        f" SELECT {', '.join((quoted | columns).values())}"
        f" FROM {model._meta.db_table}, generate_series({numbers.start}, {numbers.stop - 1}) AS n"
        f" WHERE {model._meta.pk.column} = '{template}'"
    )
