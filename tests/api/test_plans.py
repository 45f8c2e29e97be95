"""Each hint to PostgreSQL's planner, held by the plans of a request among many synthetic documents."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

import psycopg
from django.core.cache import cache
from django.db import connection

from api import time_limit
from api.search import filters, samples
from jobs.models import SearchDocument
from scripts.benchmarks.web_data import indexed_afterwards

TABLE = "jobs_searchdocument"
# A title, a place, a description, and the number of copies.
KINDS = [
    ("Senior Engineer", "Austin, TX", "You have at least 5 years of experience.", 9000),
    ("Senior Cook", "San Francisco, CA", "You have at least 5 years of experience.", 1500),
    ("Data Intern", "Toronto, ON", "Alpha beta gamma delta rust.", 1200),
    ("Sales Intern", "London, UK", "This role is fully remote.", 100),
    ("Senior Rust Cryogenics Lead", "Nairobi, Kenya", "You have at least 5 years of experience.", 20),
]
THRESHOLDS = {"LARGE": 10_000, "MOST_READ": 300, "MOST_COUNTED": 150, "GLANCE": 500, "SURVEY": 500}
# The copies are spread over a year, but for those of the last kind, which are older than that.
COPIED = {
    "job_id": "md5(job_id::text || n)::uuid",
    "company_id": "company_id + n %% 50",
    "family": "hashint8extended(family, n)",
    "listed_at": "listed_at - abs(hashtext(job_id::text || n) %% 500000) * interval '1 minute'",
}


class Case(NamedTuple):
    request: str
    most_rows: int  # Of about 12,000. Samples count too.
    uses: str = ""
    avoids: str = "Seq Scan"


CASES = {
    "rare matches are sorted, and a level is asked of the words' index": Case(
        "jobs/?q=rust&level=experienced", 400, uses="document_words"
    ),
    "words that go together are walked": Case("jobs/?q=alpha+beta+gamma+delta", 300, avoids="document_words"),
    "a rare phrase is walked some way": Case('jobs/?q="delta+gamma+beta+alpha"', 1800, avoids="document_words"),
    "a word that names another level": Case("jobs/?q=internship&level=experienced", 400, uses="document_words"),
    "a level is intersected with a tag": Case("jobs/?max_experience=0&level=experienced", 400, uses="document_tags"),
    "a huge circle has a close cover": Case("jobs/?near=Honolulu&within_km=3000", 1000, uses="document_tags"),
    "words and tags are intersected": Case("jobs/?q=rust&country=KE", 400, uses="document_tags"),
    "facts alone are not ranked through the index of headings": Case(
        "jobs/?q=data+near+oakland&ordering=relevance&exact=true", 5000, uses="document_tags", avoids="document_heading"
    ),
    "relevance has a horizon": Case("jobs/?q=acme&ordering=relevance", 2500, uses="document_newest"),
    "unseen jobs are found by company": Case("jobs/?ordering=deadline", 700, uses="document_by_company"),
    "many matches are counted in a sample": Case("facets/?level=experienced", 2000, uses="Sample Scan"),
    "guesses at a spelling are looked up": Case(
        "advice/?q=cryogenisc&title=zymurgy&exact=true", 400, uses="document_words"
    ),
    "a company's first job is enough": Case("companies/?", 400, uses="document_by_company"),
}


def fill(rig):
    with connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {TABLE}")  # With a new file, the rollback also undoes what ANALYZE records.
    watched = rig.watch(company="Acme")
    for title, place, text, copies in KINDS:
        year = 2026 if copies > 20 else 2024
        posted_at, due = datetime(year, 12, 1, tzinfo=UTC), {"application_deadline": "2027-03-01"}
        watched.board.add(title, location=place, description=text, posted_at=posted_at, extra=due)
    watched.scan()
    columns = [field.column for field in SearchDocument._meta.concrete_fields]
    with connection.cursor() as cursor:
        connection.check_constraints()
        cursor.execute("SET LOCAL session_replication_role = replica")  # Foreign keys need no checking here.
        with indexed_afterwards(TABLE):
            cursor.execute(
                f"""
                INSERT INTO {TABLE} ({", ".join(columns)})
                SELECT {", ".join(COPIED.get(column, column) for column in columns)}
                FROM {TABLE}, generate_series(1, (%s::jsonb ->> (facts ->> 'title'))::integer) AS n ORDER BY 1
                """,
                [json.dumps({title: copies for title, _, _, copies in KINDS})],
            )
        cursor.execute(f"ANALYZE {TABLE}")


@contextmanager
def plans():
    """Each step that reads the documents or an index of them, as it ran."""
    steps = []

    def collect(step):
        if step.get("Relation Name") == TABLE or step.get("Index Name", "").startswith("document_"):
            steps.append(step)
        for inner in step.get("Plans", ()):
            collect(inner)

    def explain(execute, sql, params, many, context):
        if TABLE in sql:
            with psycopg.ClientCursor(connection.connection) as cursor:
                [([explained],)] = cursor.execute(f"EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) {sql}", params)
            collect(explained["Plan"])
        return execute(sql, params, many, context)

    with connection.execute_wrapper(explain):
        yield steps


def rows_read(step):
    if step["Node Type"] in ("Bitmap Index Scan", "Index Only Scan"):
        return 0
    removed = step.get("Rows Removed by Filter", 0) + step.get("Rows Removed by Index Recheck", 0)
    return (step["Actual Rows"] + removed) * step["Actual Loops"]


def test_no_request_reads_more_documents_than_it_needs(rig, client, settings, monkeypatch):
    settings.LADDER_API_RATE = None
    fill(rig)
    rig.wait(days=4)  # The board is now unread, which the order by deadline must look into.
    for name, size in THRESHOLDS.items():
        monkeypatch.setattr(samples, name, size)
    monkeypatch.setattr(filters, "COUNTING_SECONDS", 30)
    monkeypatch.setattr(time_limit, "SECONDS", 60)

    wrong = {}
    for name, case in CASES.items():
        cache.clear()
        with plans() as steps:
            assert client.get(f"/api/v1/{case.request}&page_size=5").status_code == 200
        rows, ways = sum(map(rows_read, steps)), {step.get("Index Name", step["Node Type"]) for step in steps}
        if rows > case.most_rows or case.avoids in ways or (case.uses and case.uses not in ways):
            wrong[name] = rows, ways
    cache.clear()
    assert wrong == {}
