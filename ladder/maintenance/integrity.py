"""Checking everything that must be true of the stored data."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from jobs.canonical import derive
from jobs.models import Job, SearchDocument
from jobs.projector import within
from jobs.scope import matching, stored_scope
from scans.body_check import damaged_bodies
from scans.descriptions import texts_of
from scans.models import Revision
from sources.models import Source

EXAMPLES = 5
JOBS_AT_ONCE = 2000
DOCUMENTED = "A job that may be published has a matching document, or an event that waits"

WAITING = """EXISTS (
    SELECT FROM jobs_outboxevent AS event WHERE (event.due_at IS NULL OR event.due_at <= %(now)s OR event.attempts > 0)
        AND (event.job_id = job.id OR event.source_id = ANY(job.source_ids))
)"""
PERMITTED = """NOT EXISTS (
    SELECT FROM unnest({}.source_ids) AS shown(id) WHERE NOT EXISTS (
        SELECT FROM sources_policydecision AS decision
        WHERE decision.source_id = shown.id AND kind = 'redistribution' AND allowed AND expires_at > %(now)s
            AND NOT EXISTS (SELECT FROM sources_policydecision WHERE supersedes_id = decision.id)
    )
)"""

NEED_REVIEW = """(
    SELECT source_id FROM scans_hold WHERE needs_review UNION SELECT source_id FROM scans_quarantine WHERE needs_review
)"""

# Each query gives the ids of the rows that break its rule.
RULES = {
    "An active posting has a job and a revision, or is deferred": """
        SELECT id FROM scans_occurrence AS posting WHERE status = 'active' AND NOT (
            EXISTS (SELECT FROM jobs_member WHERE occurrence_id = posting.id)
            AND EXISTS (SELECT FROM scans_revision WHERE occurrence_id = posting.id)
        ) AND NOT EXISTS (SELECT FROM scans_deferred WHERE occurrence_id = posting.id)""",
    "A deferred posting cites stored bytes of its own source, and has no job or revision": """
        SELECT occurrence_id FROM scans_deferred AS deferred WHERE NOT EXISTS (
            SELECT FROM scans_snapshot AS snapshot JOIN scans_scan AS scan ON scan.id = scan_id
            JOIN scans_occurrence AS posting ON posting.source_id = scan.source_id
            WHERE snapshot.id = deferred.snapshot_id AND body_id IS NOT NULL
                AND posting.id = deferred.occurrence_id AND posting.source_id = deferred.source_id
        ) OR EXISTS (SELECT FROM jobs_member WHERE occurrence_id = deferred.occurrence_id)
            OR EXISTS (SELECT FROM scans_revision WHERE occurrence_id = deferred.occurrence_id)""",
    "An open posting has fewer than three strikes, and none while it is listed": """
        SELECT id FROM scans_occurrence
        WHERE status <> 'expired' AND (strikes >= 3 OR (strikes > 0 AND last_seen_at IS NULL))""",
    "A posting is expired exactly when its latest verification record closes it": """
        SELECT posting.id FROM scans_occurrence AS posting LEFT JOIN (
            SELECT DISTINCT ON (occurrence_id) occurrence_id, reason FROM scans_verification
            ORDER BY occurrence_id, id DESC
        ) AS latest ON latest.occurrence_id = posting.id
        WHERE (posting.status = 'expired') <> coalesce(latest.reason <> 'reopened', false)""",
    "Only a scan that read every page closes a posting for its absence": """
        SELECT record.id FROM scans_verification AS record LEFT JOIN scans_scan AS scan ON scan.id = record.scan_id
        WHERE record.reason IN ('absent', 'unlisted')
            AND coalesce(scan.state, '') NOT IN ('committed', 'quarantined')""",
    "A quarantined scan closes a posting only after direct checks": """
        SELECT record.id FROM scans_verification AS record JOIN scans_scan AS scan ON scan.id = record.scan_id
        WHERE scan.state = 'quarantined' AND record.reason <> 'reopened' AND record.evidence NOT LIKE '%%checks%%'""",
    "A scan that was not applied changed nothing": """
        SELECT id FROM scans_scan WHERE (state <> 'committed' AND struck > 0)
            OR (state NOT IN ('committed', 'quarantined') AND new + changed + reopened + expired > 0)""",
    "Only a source's newest generation is running": """
        SELECT scan.id FROM scans_scan AS scan JOIN sources_source AS source ON source.id = scan.source_id
        WHERE scan.state = 'running' AND (scan.generation <> source.generation OR source.lease_until IS NULL)""",
    "A source's scans are applied in the order of their generations": """
        SELECT id FROM (
            SELECT id, generation, lag(generation) OVER (PARTITION BY source_id ORDER BY finished_at, id) AS before
            FROM scans_scan WHERE state IN ('committed', 'quarantined')
        ) AS applied WHERE generation <= before""",
    "A revision cites stored bytes": """
        SELECT revision.id FROM scans_revision AS revision JOIN scans_snapshot AS snapshot ON snapshot.id = snapshot_id
        WHERE snapshot.body_id IS NULL""",
    "A current hold holds open postings only": """
        SELECT DISTINCT hold.id FROM scans_hold AS hold JOIN scans_occurrence AS posting ON posting.id = ANY(hold.held)
        WHERE hold.ended_at IS NULL AND (posting.status = 'expired' OR posting.last_seen_at IS NULL)""",
    "A hold waits for a person exactly when it has an open task": """
        SELECT source_id FROM (SELECT source_id FROM scans_hold WHERE needs_review) AS hold FULL JOIN (
            SELECT source_id FROM reviews_reviewtask WHERE kind = 'mass_expiry_suspected' AND closed_at IS NULL
        ) AS task USING (source_id) WHERE hold.source_id IS NULL OR task.source_id IS NULL""",
    "A source with a hold or a quarantine is marked as one that may have a task": """
        SELECT id FROM sources_source WHERE failing_since IS NULL AND id IN (
            SELECT source_id FROM scans_hold WHERE ended_at IS NULL
            UNION SELECT source_id FROM scans_quarantine WHERE ended_at IS NULL
        )""",
    "An enabled source is in error exactly when it waits for a person": f"""
        SELECT id FROM sources_source WHERE status IN ('active', 'error')
            AND (status = 'error') <> (id IN {NEED_REVIEW})""",
    "A job is active exactly when one of its postings is": """
        SELECT id FROM jobs_job AS job WHERE (status = 'active') <> EXISTS (
            SELECT FROM jobs_member JOIN scans_occurrence AS posting ON posting.id = occurrence_id
            WHERE job_id = job.id AND posting.status = 'active'
        )""",
    DOCUMENTED: f"""
        SELECT job.id FROM jobs_job AS job LEFT JOIN jobs_searchdocument AS document ON document.job_id = job.id
        WHERE CASE
            WHEN job.hidden OR job.status = 'merged' THEN document.job_id IS NOT NULL
            WHEN job.title <> '' AND job.facts -> 'vacancy' IS DISTINCT FROM 'false' AND {PERMITTED.format("job")} THEN
                (job.digest, job.status, job.facts) IS DISTINCT FROM (document.digest, document.status, document.facts)
            WHEN job.facts -> 'vacancy' = 'false' AND cardinality(job.source_ids) = 1 THEN document.job_id IS NOT NULL
            ELSE NOT {PERMITTED.format("document")}
        END AND NOT {WAITING}""",
    "A job has postings, or has merged into one that has": """
        SELECT id FROM jobs_job AS job WHERE (status = 'merged') <> (merged_into_id IS NOT NULL)
            OR NOT EXISTS (SELECT FROM jobs_member WHERE job_id = coalesce(merged_into_id, job.id) AND home = job.id)
    """,
    "Postings share a job if they were judged the same, and never if they were judged distinct": """
        SELECT decision.id FROM identity_identitydecision AS decision
        JOIN jobs_member AS one ON one.occurrence_id = left_id
        JOIN jobs_member AS other ON other.occurrence_id = right_id
        WHERE verdict <> 'undecided' AND (verdict = 'same') <> (one.job_id = other.job_id)
            AND NOT EXISTS (SELECT FROM identity_identitydecision WHERE supersedes_id = decision.id)""",
    "A job's postings belong to its company": """
        SELECT job.id FROM jobs_job AS job JOIN jobs_member ON job_id = job.id
        JOIN scans_occurrence AS posting ON posting.id = occurrence_id
        JOIN sources_source AS source ON source.id = source_id
        WHERE source.company_id <> job.company_id""",
    "The change feed ends as the listing does": """
        SELECT job_id FROM (
            SELECT DISTINCT ON (job_id) job_id, kind FROM jobs_change ORDER BY job_id, id DESC
        ) AS latest FULL JOIN jobs_searchdocument AS document USING (job_id)
        WHERE coalesce(kind IN ('opened', 'updated', 'reopened'), false) <> coalesce(status = 'active', false)""",
    "The change feed opens a job only when it is closed, and changes it only when it is open": """
        SELECT id FROM (
            SELECT id, kind, lag(kind) OVER (PARTITION BY job_id ORDER BY id) AS before FROM jobs_change
        ) AS entry WHERE (kind IN ('opened', 'reopened')) = (before IN ('opened', 'updated', 'reopened'))""",
    "A source's permissions are what its current decisions say": """
        SELECT source.id FROM sources_source AS source LEFT JOIN (
            SELECT source_id,
                max(expires_at) FILTER (WHERE kind = 'acquisition') AS fetching,
                max(expires_at) FILTER (WHERE kind = 'robots_exemption') AS exemption,
                max(expires_at) FILTER (WHERE kind = 'redistribution') AS publishing,
                max(expires_at) FILTER (WHERE kind = 'redistribution' AND descriptions) AS describing,
                max(expires_at) FILTER (WHERE kind = 'redistribution' AND apply) AS applying
            FROM sources_policydecision AS decision
            WHERE allowed AND NOT EXISTS (SELECT FROM sources_policydecision WHERE supersedes_id = decision.id)
            GROUP BY source_id
        ) AS decided ON decided.source_id = source.id
        WHERE (fetch_until, ignore_robots_until, publish_until, describe_until, apply_until)
            IS DISTINCT FROM (fetching, exemption, publishing, describing, applying)""",
}


@dataclass(frozen=True)
class Check:
    rule: str
    breaches: int
    examples: list[str]


def verify() -> list[Check]:
    """Run every check on one moment of the database, so that scans can go on meanwhile."""
    outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        found: dict[str, list[object]] = {}
        for rule, sql in RULES.items():
            cursor.execute(sql, {"now": timezone.now()})
            found[rule] = [row[0] for row in cursor]
        found[DOCUMENTED] = without_those_out_of_scope(found[DOCUMENTED])
        found["Every listed job is within the scope"] = listed_out_of_scope()
        found["An active job is what its postings give"] = list(jobs_that_differ())
        found["A stored body has the hash that names it"] = list(damaged_bodies())
        found["A stored description reads as it was seen"] = list(damaged_descriptions())
    return [Check(rule, len(ids), [str(pk) for pk in ids[:EXAMPLES]]) for rule, ids in found.items()]


def without_those_out_of_scope(job_ids: list[Any]) -> list[Any]:
    """A job outside the scope rightly has no document."""
    scope = stored_scope()
    if not scope.query:
        return job_ids
    documented = SearchDocument.objects.filter(job__any=job_ids).values_list("job", flat=True)
    return sorted({*documented, *within(scope, job_ids, timezone.now())})


def listed_out_of_scope() -> list[Any]:
    query = stored_scope().query
    listed = SearchDocument.objects.filter(status=Job.Status.ACTIVE).values_list("job", flat=True)
    return list(listed.difference(matching(query))) if query else []


def jobs_that_differ() -> Iterator[object]:
    # After an upgrade, a source's jobs follow the old rules until they are renewed.
    scanned = Source.objects.filter(sighted_at__isnull=False).only("vendor", "read_with")
    outdated = [source.pk for source in scanned if source.read_with != source.versions]
    current = Job.objects.filter(status=Job.Status.ACTIVE).exclude(members__occurrence__source__any=outdated)
    jobs = current.order_by("company").values_list("pk", "digest").iterator(JOBS_AT_ONCE)
    while stored := dict(islice(jobs, JOBS_AT_ONCE)):
        derived = {job["id"]: job["digest"] for job in derive(list(stored))}
        yield from (pk for pk, digest in stored.items() if derived.get(pk) != digest)


def damaged_descriptions() -> Iterator[object]:
    packed = Revision.objects.filter(packed_description__isnull=False).values_list("pk", flat=True)
    revision_ids = packed.iterator(JOBS_AT_ONCE)
    while some := set(islice(revision_ids, JOBS_AT_ONCE)):
        yield from sorted(some - texts_of(some).keys())
