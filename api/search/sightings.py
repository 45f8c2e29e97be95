"""When a job was last seen on a board. It is read, not stored: a rescan renews it without writing any document."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet, Value

from api.search import sql
from jobs.models import Member, SearchDocument

FEW_SOURCES = 50

# The coalesce is `scans.models.occurrence.last_sighting`, and tests/api/test_agreement.py holds the two equal.
LAST_SEEN = """
    SELECT max(coalesce(posting.last_seen_at, board.sighted_at, posting.first_seen_at))
    FROM jobs_member AS member
    JOIN scans_occurrence AS posting ON posting.id = member.occurrence_id
    JOIN sources_source AS board ON board.id = posting.source_id
    WHERE member.job_id = {job} AND posting.source_id = ANY({sources})
"""
# The sources that can have shown a posting since some moment.
RECENT_SOURCES = """
    SELECT id FROM sources_source AS board
    WHERE sighted_at >= {moment}
        OR (sighted_at IS NULL AND (SELECT true FROM scans_occurrence WHERE source_id = board.id LIMIT 1))
    UNION ALL SELECT source_id FROM scans_occurrence WHERE NOT status = 'expired' AND last_seen_at >= {moment}
"""
SOME_RECENT_SOURCES = f"""
    SELECT ARRAY(SELECT DISTINCT id FROM ({RECENT_SOURCES.format(moment="%(moment)s")}) AS recent LIMIT %(most)s)
"""
SEEN_SINCE = f"""
    (cardinality({{sources}}) > 1 OR ({{sources}})[1] IN ({RECENT_SOURCES})) AND ({LAST_SEEN}) >= {{moment}}
"""
# Only a job with an open posting that is missing, or whose board has not been read, can be unseen.
MISSING = """
    {job} = ANY(ARRAY(SELECT job_id FROM jobs_member WHERE occurrence_id = ANY(ARRAY(
        SELECT id FROM scans_occurrence WHERE NOT status = 'expired' AND last_seen_at <= {moment}
    ))))
"""
# By company, because that index can be intersected with another, and no index of the documents leads to a source's.
UNREAD = """
    {company} = ANY(ARRAY(SELECT company_id FROM sources_source WHERE sighted_at IS NULL OR sighted_at <= {moment}))
"""
UNSEEN_SINCE = f"({MISSING} OR {UNREAD}) AND ({LAST_SEEN}) <= {{moment}}"


def seen_since(documents: QuerySet[SearchDocument, Any], moment: datetime) -> QuerySet[SearchDocument, Any]:
    """Ruling out the sources that have shown nothing since spares a look at the postings of each of their jobs."""
    source_ids = sql.value(SOME_RECENT_SOURCES, moment=moment, most=FEW_SOURCES)
    if not source_ids:
        return documents.none()
    if len(source_ids) < FEW_SOURCES:  # No index of the documents leads to a source's jobs.
        members = Member.objects.filter(occurrence__source__any=source_ids)
        documents = documents.filter(job__in=members.values("job"))
    return documents.filter(sql.Condition(SEEN_SINCE, job="job_id", sources="source_ids", moment=Value(moment)))


def unseen_since(documents: QuerySet[SearchDocument, Any], moment: datetime) -> QuerySet[SearchDocument, Any]:
    columns = {"job": "job_id", "company": "company_id", "sources": "source_ids"}
    return documents.filter(sql.Condition(UNSEEN_SINCE, **columns, moment=Value(moment)))
