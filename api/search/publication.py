"""The one query through which the public sees jobs. Permission is checked as each request is answered."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet, Value

from api import sql
from jobs.models import Job, Member, SearchDocument
from jobs.models.projection import NO_DEADLINE, UNDATED
from sources.db.statements import array

__all__ = ["NO_DEADLINE", "UNDATED"]

Documents = QuerySet[SearchDocument, Any]
Entry = dict[str, Any]

ACTIVE = SearchDocument.Status.ACTIVE
ACTIVE_DOCUMENTS = SearchDocument.objects.filter(status=ACTIVE)
FEW_SOURCES = 50

# Read, not stored: an unchanged rescan moves it for a whole board without writing any document.
# The coalesce is `scans.models.occurrence.last_sighting`. A test holds the two equal.
LAST_SEEN = """
    SELECT max(coalesce(posting.last_seen_at, board.sighted_at, posting.first_seen_at))
    FROM jobs_member AS member
    JOIN scans_occurrence AS posting ON posting.id = member.occurrence_id
    JOIN sources_source AS board ON board.id = posting.source_id
    WHERE member.job_id = {0} AND posting.source_id = ANY({1})
"""
ENTRIES = f"""
    SELECT job_id, status, facts, redacted, first_seen_at, listed_at, apply_to, may_apply,
        company.slug AS company__slug, company.name AS company__name,
        ({LAST_SEEN.format("document.job_id", "document.source_ids")}) AS last_seen_at {{more}}
    FROM jobs_searchdocument AS document
    JOIN sources_company AS company ON company.id = document.company_id
    CROSS JOIN LATERAL (
        SELECT every((publish_until > %(now)s) IS TRUE) AS may_publish,
            every((describe_until > %(now)s) IS TRUE) AS may_describe,
            every((apply_until > %(now)s) IS TRUE) AS may_apply
        FROM sources_source WHERE id = ANY(document.source_ids)
    ) AS permitted
    WHERE job_id = ANY(%(ids)s::uuid[]) AND may_publish
"""
DESCRIPTION = (
    ", private_tokens, (SELECT description FROM scans_revision WHERE id = description_id AND may_describe) AS text"
)
RESTRICTIONS = """
    SELECT string_agg(concat(id, publish_until > %(now)s), ' ' ORDER BY id)
    FROM sources_source WHERE describe_until IS NULL OR describe_until <= %(now)s
"""
# The sources that can have shown a posting since some moment.
LIVELY = """
    SELECT id FROM sources_source AS board
    WHERE sighted_at >= {2}
        OR (sighted_at IS NULL AND (SELECT true FROM scans_occurrence WHERE source_id = board.id LIMIT 1))
    UNION ALL SELECT source_id FROM scans_occurrence WHERE NOT status = 'expired' AND last_seen_at >= {2}
"""


class Row(TypedDict, total=False):
    job_id: UUID
    status: str
    facts: dict[str, Any]
    redacted: dict[str, Any]
    company__slug: str
    company__name: str
    first_seen_at: datetime
    last_seen_at: datetime | None
    listed_at: datetime
    apply_to: str
    may_apply: bool
    private_tokens: list[str]
    text: str | None


ROWS: msgspec.json.Decoder[Any] = msgspec.json.Decoder(list[Row])


def every_source_may(permission: str, now: datetime) -> Q:
    """The forbidden sources are read once. A job of one source, as nearly all are, costs one look in their hash."""
    forbidden = f"SELECT id FROM sources_source WHERE {permission}_until IS NULL OR {permission}_until <= {{1}}"
    alone, shared = f"({{0}})[1] NOT IN ({forbidden})", f"NOT {{0}} && ARRAY({forbidden})"
    condition = f"CASE WHEN cardinality({{0}}) = 1 THEN {alone} ELSE {shared} END"
    return Q(sql.Condition(condition, "source_ids", Value(now)))


def restrictions(now: datetime) -> str:
    """The sources that may not be described, and whether each may be published. Whatever is cached depends on it."""
    return sql.value(RESTRICTIONS, now=now) or ""


def published(now: datetime) -> Documents:
    return SearchDocument.objects.filter(every_source_may("publish", now))


def listing(now: datetime) -> Documents:
    return listed_keys().filter(every_source_may("publish", now))


def listed_keys() -> Documents:
    """Every active document, permitted or not. Only for measuring a stretch of an index."""
    return ACTIVE_DOCUMENTS.all()


def rough_count() -> float:
    """The number of documents, as PostgreSQL last estimated it."""
    return float(sql.value("SELECT reltuples FROM pg_class WHERE oid = 'jobs_searchdocument'::regclass"))


def seen_since(documents: Documents, moment: datetime) -> Documents:
    """Ruling out the sources that have shown nothing since spares a look at the postings of each of their jobs."""
    some = f"SELECT ARRAY(SELECT DISTINCT id FROM ({LIVELY.format('', '', '%(moment)s')}) AS lively LIMIT %(most)s)"
    lively = sql.value(some, moment=moment, most=FEW_SOURCES)
    if not lively:
        return documents.none()
    if len(lively) < FEW_SOURCES:  # No index of the documents leads to a source's jobs.
        documents = documents.filter(job__in=Member.objects.filter(occurrence__source__any=lively).values("job"))
    seen = f"(cardinality({{1}}) > 1 OR ({{1}})[1] IN ({LIVELY})) AND ({LAST_SEEN}) >= {{2}}"
    return documents.filter(sql.Condition(seen, "job_id", "source_ids", Value(moment)))


def entries(job_ids: Collection[UUID], now: datetime, *, described: bool = False) -> dict[UUID, Entry]:
    """The rows that `serializers.job` reads, for those of these jobs that may be published, open or closed."""
    if not job_ids:
        return {}
    query = ENTRIES.format(more=DESCRIPTION if described else "")
    # As one document, since reading each time and id by itself takes psycopg longer than the query takes.
    found = sql.value(f"SELECT json_agg(entry)::text FROM ({query}) AS entry", ids=array(job_ids), now=now)
    return {entry["job_id"]: entry for entry in ROWS.decode(found or "[]")}


def listed(job_ids: Collection[UUID], now: datetime) -> list[Entry]:
    """The entries of those that are open, in the order given."""
    found = entries(job_ids, now)
    return [entry for job_id in job_ids if (entry := found.get(job_id)) and entry["status"] == ACTIVE]


def listing_date(entry: Entry) -> datetime | None:
    """None for a job that came with its source's first scan and has no posting date."""
    return entry["listed_at"] if entry["listed_at"] != UNDATED else None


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


def find(job_id: str, now: datetime) -> Entry | None:
    """One job, open or closed, with its description if that may be shown."""
    return next(iter(entries([parse_id(job_id)], now, described=True).values()), None)
