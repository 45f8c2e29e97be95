"""The one place where a posting closes or reopens. The caller holds its company's lock."""

from collections.abc import Collection
from datetime import datetime

from scans.models import Scan, Verification
from sources.db.statements import array, run

Reason = Verification.Reason
CONFIDENCE = {Reason.ABSENT: 90, Reason.UNLISTED: 90, Reason.AGE_BACKSTOP: 80}
CERTAIN = 100

CLOSE = """
    UPDATE scans_occurrence AS posting
    SET status = 'expired', last_seen_at = coalesce(posting.last_seen_at, source.sighted_at, posting.first_seen_at)
    FROM sources_source AS source
    WHERE source.id = posting.source_id AND posting.id = ANY(%(ids)s::bigint[]) AND posting.status <> 'expired'
    RETURNING posting.id
"""
# A posting with a title has a revision, or is deferred. Retention keeps the last revision, though not its digests.
REOPEN = """
    UPDATE scans_occurrence AS posting
    SET status = CASE
        WHEN EXISTS (SELECT FROM scans_revision WHERE occurrence_id = posting.id) THEN 'active'
        WHEN EXISTS (SELECT FROM scans_deferred WHERE occurrence_id = posting.id) THEN 'active'
        ELSE 'unknown'
    END
    WHERE id = ANY(%(ids)s::bigint[]) AND status = 'expired'
    RETURNING id
"""
RECORD = """
    INSERT INTO scans_verification (occurrence_id, reason, confidence, evidence, at, scan_id, by)
    SELECT id, %(reason)s, %(confidence)s, %(evidence)s, %(at)s, %(scan)s, %(by)s FROM changed
    RETURNING occurrence_id
"""


def change_presence(
    occurrence_ids: Collection[int],
    reason: Reason,
    evidence: str,
    now: datetime,
    *,
    scan: Scan | None = None,
    by: str = "",
) -> set[int]:
    """Expire the postings, or reopen them if that is the reason. Returns the ids of those that changed."""
    if not occurrence_ids:
        return set()
    record = {
        "ids": array(occurrence_ids),
        "reason": reason.value,
        "confidence": CONFIDENCE.get(reason, CERTAIN),
        "evidence": evidence,
        "at": now,
        "scan": scan.pk if scan else None,
        "by": by,
    }
    sql = f"WITH changed AS ({REOPEN if reason == Reason.REOPENED else CLOSE}) {RECORD}"
    return {pk for (pk,) in run(sql, record, keep_plan=False)}
