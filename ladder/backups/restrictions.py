"""The policy decisions and hidden postings of a replaced database, as they wait to be carried over.

The restore's own transaction sets them aside in one table, and switches off every source that they concern. So
nothing is public or fetched too early, whenever a crash comes. The SQL must suit every stored format: either database
may be older than this Ladder.
"""

from datetime import datetime

import msgspec
from django.db import connection

TABLE = "ladder_restriction"
READS = {"sources_company", "sources_source", "sources_policydecision", "scans_occurrence", "jobs_job", "jobs_member"}

# No row has an id, because two databases give the same thing different ones.
CURRENT = """
    WITH board AS (
        SELECT source.id, vendor, key, token, host, status, company.name AS company
        FROM sources_source AS source JOIN sources_company AS company ON company.id = company_id
    ), hiding AS (
        SELECT member.occurrence_id, job.title, by, note, at
        FROM jobs_job AS job
        JOIN jobs_member AS member ON member.job_id = job.id
        CROSS JOIN LATERAL (
            SELECT by, note, at FROM jobs_override JOIN jobs_member USING (occurrence_id)
            WHERE job_id = job.id AND field = 'hidden' AND NOT withdrawn ORDER BY at DESC LIMIT 1
        ) AS latest
        WHERE job.hidden
        UNION ALL
        -- An earlier restore hid these postings, and no scan has given them a job yet.
        SELECT occurrence_id, NULL, by, note, at FROM jobs_override AS own
        WHERE field = 'hidden' AND NOT withdrawn
            AND NOT EXISTS (SELECT FROM jobs_override WHERE supersedes_id = own.id)
            AND NOT EXISTS (SELECT FROM jobs_member WHERE occurrence_id = own.occurrence_id)
    )
    SELECT to_jsonb(board) - 'id' AS source, jsonb_build_object(
        'type', 'Decision', 'kind', kind, 'allowed', allowed, 'descriptions', descriptions, 'apply', apply,
        'expires_at', expires_at, 'by', decided_by, 'reason', reason, 'at', decided_at
    ) AS restriction
    FROM sources_policydecision AS decision JOIN board ON board.id = source_id
    WHERE NOT EXISTS (SELECT FROM sources_policydecision WHERE supersedes_id = decision.id)
    UNION ALL
    SELECT to_jsonb(board) - 'id', jsonb_build_object(
        'type', 'Hiding', 'external_id', external_id, 'ref', ref, 'first_seen_at', posting.first_seen_at,
        'closed', posting.status = 'expired', 'title', coalesce(hiding.title, 'Posting ' || external_id),
        'by', hiding.by, 'note', note, 'at', at
    )
    FROM hiding
    JOIN scans_occurrence AS posting ON posting.id = hiding.occurrence_id
    JOIN board ON board.id = posting.source_id
"""
# A restore that was cut short, and a backup made just after one, have the table already.
CREATE = f"CREATE TABLE IF NOT EXISTS {TABLE} (source jsonb NOT NULL, restriction jsonb NOT NULL);"
BEFORE_LOADING = f"""
    {CREATE}
    CREATE TEMPORARY TABLE replaced AS {CURRENT} UNION ALL TABLE {TABLE};
"""
AFTER_LOADING = f"""
    SET search_path = public;
    {CREATE}
    INSERT INTO {TABLE} TABLE replaced EXCEPT ({CURRENT});
    UPDATE sources_source
    SET fetch_until = NULL, ignore_robots_until = NULL, publish_until = NULL, describe_until = NULL, apply_until = NULL
    WHERE (vendor, key) IN (SELECT source ->> 'vendor', source ->> 'key' FROM {TABLE});
"""


class NamedSource(msgspec.Struct, frozen=True):
    vendor: str
    key: str
    token: str
    host: str
    status: str
    company: str


class Decision(msgspec.Struct, tag=True):
    kind: str
    allowed: bool
    descriptions: bool
    apply: bool
    expires_at: datetime | None
    by: str
    reason: str
    at: datetime


class Hiding(msgspec.Struct, tag=True):
    """One posting of a hidden job, or a hidden posting that has no job yet."""

    external_id: str
    ref: str
    first_seen_at: datetime
    closed: bool
    title: str
    by: str
    note: str
    at: datetime


Restriction = Decision | Hiding


def are_waiting() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_tables WHERE schemaname = 'public' AND tablename = %s", [TABLE])
        return bool(cursor.rowcount)


def take_all() -> list[tuple[NamedSource, Restriction]]:
    """Oldest first. Call it in the transaction that applies them."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT jsonb_build_array(source, restriction)::text FROM {TABLE}")
        rows = [msgspec.json.decode(row, type=tuple[NamedSource, Restriction]) for (row,) in cursor]
        cursor.execute(f"DROP TABLE {TABLE}")
    return sorted(rows, key=lambda row: row[1].at)
