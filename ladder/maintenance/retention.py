"""Keeping storage bounded. Whatever an open posting, an open task, a validator or a running scan cites stays."""

import logging
from collections import Counter
from datetime import datetime

from django.conf import settings
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from api.changes import LEAP
from identity.rules import REPOST_WITHIN
from jobs import former
from jobs.models import FormerDocument
from jobs.projector import batches
from ladder.alerts import ending
from ladder.models import Heartbeat
from ladder.monitoring import heartbeat, hourly_counts
from scans import backstop
from scans.models import Scan
from sources.locks import lock_company
from sources.models import Source

BODIES_AT_ONCE = 500
JOBS_AT_ONCE = 2000
log = logging.getLogger(__name__)

# A posting that closed long ago keeps its id, its job, its verification records and its last fields, but not its
# text or its bytes. Without its digests, it is read afresh if it ever returns.
FORGET_CLOSED = """
    WITH closed AS (
        UPDATE scans_occurrence AS posting SET row_digest = NULL, detail_digest = NULL, detail_at = NULL
        WHERE source_id = ANY(%(sources)s) AND status = 'expired' AND coalesce(row_digest, detail_digest) IS NOT NULL
            AND (SELECT max(at) FROM scans_verification WHERE occurrence_id = posting.id) < %(repost_cutoff)s
            AND NOT EXISTS (
                SELECT FROM jobs_member AS member JOIN jobs_job AS job ON job.id = member.job_id
                WHERE member.occurrence_id = posting.id AND job.status = 'active'
            )
        RETURNING id
    ), deferred AS (
        DELETE FROM scans_deferred WHERE occurrence_id = ANY(ARRAY(SELECT id FROM closed))
    ), doomed AS (
        SELECT id, occurrence_id, row, adapter_version, fields FROM scans_revision
        WHERE occurrence_id = ANY(ARRAY(SELECT id FROM closed))
    ), slim AS (
        INSERT INTO scans_revision (occurrence_id, row, adapter_version, fields, description)
        SELECT occurrence_id, row, adapter_version, fields, '' FROM (
            SELECT DISTINCT ON (occurrence_id, row IS NULL) * FROM doomed ORDER BY occurrence_id, row IS NULL, id DESC
        ) AS latest ORDER BY id
    ), jobs AS (
        UPDATE jobs_job SET description_id = NULL WHERE description_id = ANY(ARRAY(SELECT id FROM doomed))
    ), documents AS (
        UPDATE jobs_searchdocument SET description_id = NULL WHERE description_id = ANY(ARRAY(SELECT id FROM doomed))
    )
    DELETE FROM scans_revision WHERE id = ANY(ARRAY(SELECT id FROM doomed))
"""
SUPERSEDED_REVISIONS = """
    DELETE FROM scans_revision WHERE id IN (
        SELECT id FROM (
            SELECT revision.id, snapshot_id, description_digest,
                row_number() OVER (PARTITION BY occurrence_id, row IS NULL ORDER BY revision.id DESC) AS age,
                row_number() OVER (
                    PARTITION BY occurrence_id, description_digest IS NULL ORDER BY revision.id DESC
                ) AS description_age
            FROM scans_revision AS revision JOIN scans_occurrence AS posting ON posting.id = occurrence_id
            WHERE posting.source_id = ANY(%(sources)s)
        ) AS ranked
        WHERE age > 1 AND (description_digest IS NULL OR description_age > 1)
            AND NOT EXISTS (SELECT FROM scans_snapshot WHERE id = snapshot_id AND fetched_at >= %(cutoff)s)
            AND NOT EXISTS (SELECT FROM jobs_job WHERE description_id = ranked.id)
            AND NOT EXISTS (SELECT FROM jobs_searchdocument WHERE description_id = ranked.id)
    )
"""
# An open task shows the scans since its trouble began, and the latest of them is what it is about.
OLD_SCANS = """
    SELECT scan.id FROM scans_scan AS scan JOIN sources_source AS source ON source.id = scan.source_id
    WHERE source.id = ANY(%(sources)s) AND scan.started_at < %(cutoff)s AND scan.state <> 'running'
        AND (scan.staged_ids IS NULL OR scan.started_at < %(staging_cutoff)s)
        AND scan.generation IS DISTINCT FROM source.generation
        AND NOT EXISTS (SELECT FROM scans_quarantine WHERE scan_id = scan.id AND ended_at IS NULL)
        AND NOT EXISTS (
            SELECT FROM reviews_reviewtask
            WHERE source_id = source.id AND closed_at IS NULL AND opened_at = scan.finished_at
        )
"""
SNAPSHOTS = f"""
    DELETE FROM scans_snapshot AS snapshot WHERE scan_id IN ({OLD_SCANS})
        AND NOT EXISTS (SELECT FROM scans_revision WHERE snapshot_id = snapshot.id)
        AND id NOT IN (SELECT snapshot_id FROM scans_deferred WHERE source_id = ANY(%(sources)s))
"""
SCANS = f"""
    DELETE FROM scans_scan AS old WHERE id IN ({OLD_SCANS})
        AND NOT EXISTS (SELECT FROM scans_snapshot WHERE scan_id = old.id)
        AND NOT EXISTS (SELECT FROM scans_verification WHERE scan_id = old.id)
        AND NOT EXISTS (SELECT FROM scans_quarantine WHERE scan_id = old.id)
"""
UNCITED = """
    NOT EXISTS (SELECT FROM scans_snapshot WHERE body_id = body.sha256)
    AND NOT EXISTS (SELECT FROM scans_appliedpage WHERE body_id = body.sha256)
    AND NOT EXISTS (SELECT FROM scans_body WHERE base_id = body.sha256)
"""
# Only an entry that a later one for the same job supersedes, so that no cursor ever expires. The last entry before a
# restore's leap stays too: `api.changes.is_lost` tells by it which cursors the backup knew. An entry that
# goes to every search is superseded only by another that does.
CHANGES = """
    DELETE FROM jobs_change AS entry
    WHERE at < %(cutoff)s
        AND EXISTS (
            SELECT FROM jobs_change
            WHERE job_id = entry.job_id AND id > entry.id AND (to_every_search OR NOT entry.to_every_search)
        )
        AND (SELECT min(id) FROM jobs_change WHERE id > entry.id) < entry.id + %(half_a_leap)s
"""


def prune() -> dict[str, int]:
    """Delete what is older than LADDER_RETENTION_DAYS and uncited. Returns how many rows went, by kind."""
    now = timezone.now()
    cutoff = now - settings.LADDER_RETENTION
    deleted: Counter[str] = Counter()
    old = Source.objects.filter(Exists(Scan.objects.filter(source=OuterRef("pk"), started_at__lt=cutoff)))
    for company_id in old.order_by("company").values_list("company", flat=True).distinct():
        try:
            deleted.update(prune_company(company_id, now))
        except IntegrityError:  # A foreign key is the last guard of what is cited. The others can still be pruned.
            log.exception("Company %s was not pruned", company_id)
    deleted.update(former_documents=prune_former_documents(cutoff))
    deleted.update(bodies=prune_bodies(), changes=execute(CHANGES, cutoff=cutoff, half_a_leap=LEAP // 2))
    ending.prune(now)
    hourly_counts.prune(now)
    call_command("clearsessions")
    heartbeat.beat(Heartbeat.RETENTION)
    return dict(deleted)


def prune_company(company_id: int, now: datetime) -> dict[str, int]:
    cutoff = now - settings.LADDER_RETENTION
    with lock_company(company_id) as sources:
        given = {"sources": list(sources), "cutoff": cutoff, "staging_cutoff": now - backstop.window()}
        given["repost_cutoff"] = min(cutoff, now - REPOST_WITHIN)  # A repost takes its age from the closed posting.
        return {
            "revisions": execute(FORGET_CLOSED, **given) + execute(SUPERSEDED_REVISIONS, **given),
            "snapshots": execute(SNAPSHOTS, **given),
            "scans": execute(SCANS, **given),
        }


def prune_former_documents(cutoff: datetime) -> int:
    job_ids = list(FormerDocument.objects.values_list("job", flat=True).distinct())
    return sum(former.forget(batch, cutoff) for batch in batches(job_ids, JOBS_AT_ONCE))


def prune_bodies() -> int:
    """A chain goes from its end, since each body that goes may free its base."""
    total = 0
    while deleted := prune_uncited_bodies():
        total += deleted
    return total


def prune_uncited_bodies() -> int:
    total = 0
    after = ""
    while True:
        with transaction.atomic(), connection.cursor() as cursor:
            # A scan that reuses a body locks its row. So lock first, then look again for a citation that
            # committed in between. A scan that comes later waits, finds the row gone, and stores it anew.
            cursor.execute(
                f"SELECT sha256 FROM scans_body AS body WHERE sha256 > %s AND {UNCITED}"
                " ORDER BY sha256 LIMIT %s FOR UPDATE SKIP LOCKED",
                [after, BODIES_AT_ONCE],
            )
            locked = [row[0] for row in cursor]
            if not locked:
                return total
            total += execute(f"DELETE FROM scans_body AS body WHERE sha256 = ANY(%(ids)s) AND {UNCITED}", ids=locked)
            after = locked[-1]


def execute(sql: str, **params: object) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)  # type: ignore[arg-type]
        return int(cursor.rowcount)
