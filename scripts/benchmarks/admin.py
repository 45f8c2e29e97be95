"""Each admin page with 500 sources and 100,000 jobs, then with 5,000 and a million."""

import statistics
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, models
from django.http import HttpResponse
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from identity.models import IdentityDecision, Signature
from jobs.models import Change, Job, Member, Override, SearchDocument
from ladder.actions import on_jobs
from ladder.admin import desk
from ladder.admin.base import list_of, page_of
from ladder.demo.story import load_demo
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.records import LADDER
from ladder.services.ready import ensure_database, ensure_redis
from ladder.simulator import Simulator
from scans.models import Body, Occurrence, Revision, Scan
from scripts.benchmarks.report import print_growth
from sources.models import Company, PolicyDecision, Source

JOBS_A_SOURCE = 200
SCANS_A_SOURCE = 100
FIRST = 1_000_000  # Clear of the demo's ids.
DECISIONS_A_SOURCE = 20
Request = Callable[[], HttpResponse]


def run(home: Path) -> None:
    ensure_database()
    ensure_redis()
    with Simulator() as simulator:
        load_demo(simulator)
    active = Job.objects.filter(status="active").order_by("pk")
    job, other = active.filter(company=active.first().company_id)[:2]
    on_jobs.distinguish([str(job.pk), str(other.pk)], "bench", "")
    on_jobs.override(str(job.pk), "department", "Corrected", "bench", "")
    settings.ALLOWED_HOSTS.append("testserver")
    User.objects.update(is_superuser=True)  # For the pages of users.
    client = Client()
    client.force_login(User.objects.get())
    requests, results = pages(client, job) | questions(client, job), []
    for start, end in ((0, 500), (500, 5000)):
        grow(job, start, end)
        results.append({name: median_seconds(name, request) for name, request in requests.items()})
    print_growth(*results)


def pages(client: Client, job: Job) -> dict[str, Request]:
    source, user, today = job.members.get().occurrence.source, User.objects.get(), timezone.now().date()
    urls = {
        "desk": "/admin/",
        **{f"list: {model._meta.model_name}": list_of(model) for model in desk._registry},
        "sources: search": list_of(Source, q=source.name),
        "sources: about to lapse": list_of(Source, trouble="lapsing"),
        "scans: one source's": list_of(Scan, source=source.pk),
        "scans: a rare state": list_of(Scan, state__exact="stale"),
        "jobs: search for a company": list_of(Job, q=job.company.name),
        "jobs: search one company's titles": list_of(Job, company=job.company_id, q="intern"),
        "jobs: a rare status": list_of(Job, status__exact="merged"),
        "jobs: changed on one day": list_of(Job, changed_on=today - timedelta(days=1)),
        "merges and splits: by people": list_of(IdentityDecision, who="people"),
        **{f"task: {task.kind}": page_of(task) for task in ReviewTask.objects.open()},
        **{f"one {record._meta.model_name}": page_of(record) for record in (source, source.scans.first(), job, user)},
        "one stored body": reverse("admin:body", args=[Body.objects.first().pk]),
        "form: add a source": reverse("admin:sources_source_add"),
        "form: import": reverse("admin:upload"),
        "form: password": reverse("admin:password_change"),
        "workers": reverse("django_rq:home"),
    }
    login = {"form: login": partial(Client().get, reverse("admin:login"))}
    return {name: partial(client.get, url) for name, url in urls.items()} | login


def questions(client: Client, job: Job) -> dict[str, Request]:
    """The pages that a post gives before anything is changed."""

    def ask(model: type[models.Model], action: str, chosen: object, **more: object) -> Request:
        return partial(client.post, list_of(model), {"action": action, "_selected_action": chosen, **more})

    def preview() -> HttpResponse:
        rows = "\n".join(f"jobs.lever.co/site{number}" for number in range(100))
        file = SimpleUploadedFile("list.txt", rows.encode())
        return client.post(reverse("admin:upload"), {"file": file, "url_column": "url"})

    source, held = job.source_ids[0], ReviewTask.objects.open().get(kind="mass_expiry_suspected")
    return {
        "question: confirm a task": ask(ReviewTask, "confirm", held.pk),
        "question: retire a source": ask(Source, "retire", source),
        "question: revoke every source": ask(Source, "revoke", source, select_across=1),
        "preview of importing 100 addresses": preview,
    }


def median_seconds(name: str, request: Request) -> float:
    times = []
    for _ in range(15):
        started = time.perf_counter()
        assert request().status_code == 200, name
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
    pair = {"left_id": own, "right_id": f"{own} + 1", "by": f"'{LADDER}'"}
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
            {"id": own, "occurrence_id": own, "description": "''", "packed_description": "NULL", "snapshot_id": "NULL"},
        ),
        (Job, job.pk, JOBS_A_SOURCE, {"id": uuid, **facts}),
        (Member, posting.pk, JOBS_A_SOURCE, {"occurrence_id": own, "job_id": uuid, "home": uuid}),
        (Signature, posting.pk, JOBS_A_SOURCE, {"occurrence_id": own, "company_id": source, "family_id": "n"}),
        (SearchDocument, job.pk, JOBS_A_SOURCE, {"job_id": uuid, **facts}),
        (Change, job.changes.first().pk, JOBS_A_SOURCE, {"id": own, "job_id": uuid}),
        (ReviewDecision, ReviewDecision.objects.first().pk, DECISIONS_A_SOURCE, {"id": own}),
        (Override, Override.objects.first().pk, DECISIONS_A_SOURCE, {"id": own, "occurrence_id": own}),
        (IdentityDecision, IdentityDecision.objects.first().pk, DECISIONS_A_SOURCE, {"id": own, **pair}),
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
