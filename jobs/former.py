"""Which searches a job has ever matched, so that a mirror of one search hears of no other job."""

from collections.abc import Collection
from uuid import UUID

from jobs.documents import Columns
from jobs.models import FormerDocument
from jobs.scope import matching, matching_unsaved
from sources.db.statements import array, run

FILTERED = ("company_id", "level", "tags", "latitudes", "longitudes", "yearly_pay", "listed_at", "due_on")
NAMES = ", ".join(("job_id", *FILTERED))
REMEMBER = f"""
    INSERT INTO jobs_formerdocument (id, {NAMES})
    SELECT md5(ROW({NAMES})::text)::uuid, {NAMES} FROM jobs_searchdocument WHERE job_id = ANY(%s::uuid[])
    ON CONFLICT DO NOTHING
"""


def differs(old: Columns, new: Columns) -> bool:
    return any(old[column] != new[column] for column in FILTERED)


def remember(job_ids: Collection[UUID]) -> None:
    """Call it before these jobs' documents are replaced or deleted."""
    if job_ids:
        run(REMEMBER, [array(job_ids)], keep_plan=False)


def ever_matching(query: str, job_ids: Collection[UUID]) -> set[UUID]:
    """Those of these jobs, open or not, that match the query or once did. It may not look for words."""
    # In this order, so that a document that changes in between is among the former ones.
    found = set(matching(query).filter(job__any=job_ids))
    former = FormerDocument.objects.filter(job__any=set(job_ids) - found).values("job_id", *FILTERED)
    return found | matching_unsaved(query, [dict(row) for row in former])
