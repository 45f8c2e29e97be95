"""The one query through which the public sees jobs."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from api.published import PublishedJob
from api.search import sql
from api.search.permission import every_source_may, source_may
from api.search.sightings import LAST_SEEN
from jobs.models import Job, SearchDocument
from jobs.models.projection import NO_DEADLINE, UNDATED
from scans.descriptions import text_of
from sources.db.statements import array

__all__ = ["NO_DEADLINE", "UNDATED"]

Documents = QuerySet[SearchDocument, Any]

ACTIVE_DOCUMENTS = SearchDocument.objects.filter(status=SearchDocument.Status.ACTIVE)

# Its columns are the fields of `PublishedJob`.
JOBS = f"""
    SELECT job_id AS id, status, facts || redacted AS facts, first_seen_at, listed_at, apply_to, may_apply,
        json_build_object('slug', company.slug, 'name', company.name) AS company,
        ({LAST_SEEN.format(job="document.job_id", sources="document.source_ids")}) AS last_seen_at
        {{more_columns}}
    FROM jobs_searchdocument AS document
    JOIN sources_company AS company ON company.id = document.company_id
    CROSS JOIN LATERAL (
        SELECT every({source_may("publish", "%(now)s")}) AS may_publish,
            every({source_may("describe", "%(now)s")}) AS may_describe,
            every({source_may("apply", "%(now)s")}) AS may_apply
        FROM sources_source WHERE id = ANY(document.source_ids)
    ) AS permitted
    WHERE job_id = ANY(%(ids)s::uuid[]) AND may_publish
"""
DESCRIPTION_COLUMNS = ", private_tokens, CASE WHEN may_describe THEN description_id END AS description_id"
DECODER = msgspec.json.Decoder(list[PublishedJob])


def published(now: datetime) -> Documents:
    """The documents that may be shown, open or closed."""
    return SearchDocument.objects.filter(every_source_may("publish", now))


def listing(now: datetime) -> Documents:
    """The open ones among them."""
    return active_documents().filter(every_source_may("publish", now))


def active_documents() -> Documents:
    """Every active document, permitted or not. Only for measuring a stretch of an index."""
    return ACTIVE_DOCUMENTS.all()


def rough_count() -> float:
    """The number of documents, as PostgreSQL last estimated it."""
    return float(sql.value("SELECT reltuples FROM pg_class WHERE oid = 'jobs_searchdocument'::regclass"))


def read_jobs(job_ids: Collection[UUID], now: datetime, *, described: bool = False) -> dict[UUID, PublishedJob]:
    """Those of these jobs that may be published, open or closed."""
    if not job_ids:
        return {}
    query = JOBS.format(more_columns=DESCRIPTION_COLUMNS if described else "")
    # As one document, since reading each time and id by itself takes psycopg longer than the query takes.
    found = sql.value(f"SELECT json_agg(job)::text FROM ({query}) AS job", ids=array(job_ids), now=now)
    return {job.id: job for job in DECODER.decode(found or "[]")}


def open_jobs(job_ids: Collection[UUID], now: datetime) -> list[PublishedJob]:
    """Those that are open, in the order given."""
    found = read_jobs(job_ids, now)
    return [found[job_id] for job_id in job_ids if job_id in found and found[job_id].is_open]


def find(job_id: str, now: datetime) -> PublishedJob | None:
    """One job, open or closed, with its description if that may be shown."""
    parsed = parse_id(job_id)
    job = read_jobs([parsed], now, described=True).get(parsed)
    return job and msgspec.structs.replace(job, description=text_of(job.description_id))


def survivor_of(job_id: str, now: datetime) -> UUID | None:
    """The job that this one has merged into, if that may be published."""
    merged = Job.objects.filter(pk=parse_id(job_id)).values("merged_into")
    return published(now).filter(job__in=merged).values_list("job", flat=True).first()


def parse_id(job_id: str) -> UUID:
    """Text that is no id gives one that no job has."""
    try:
        return UUID(job_id)
    except ValueError:
        return UUID(int=0)
