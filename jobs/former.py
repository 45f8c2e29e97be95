"""Which searches a job has ever matched, so that a mirror of one search hears of no other job."""

from collections.abc import Collection
from datetime import date, datetime
from uuid import UUID

import msgspec
from django.db import transaction

from jobs.documents import Columns
from jobs.models import FormerDocument
from jobs.scope import matching, matching_unsaved
from sources.db.statements import array, run
from sources.locks import lock_name

FILTERED = ("company_id", "level", "tags", "latitudes", "longitudes", "yearly_pay", "listed_at", "due_on")
DATES: dict[str, type] = {"listed_at": datetime, "due_on": date}
NAMES = ", ".join(("job_id", *FILTERED))
REMEMBER = f"""
    INSERT INTO jobs_formerdocument (id, {NAMES})
    SELECT md5(ROW({NAMES})::text)::uuid, {NAMES} FROM jobs_searchdocument WHERE job_id = ANY(%s::uuid[])
    ON CONFLICT DO NOTHING
"""
# No mirror holds a job once it has read the entry by which that left the listing. For those that have yet to read it,
# the entry goes to every search, since nothing tells any longer which of them the job once matched.
FORGET = """
    WITH gone AS (
        SELECT job_id, last.id AS change_id
        FROM (SELECT DISTINCT job_id FROM jobs_formerdocument WHERE job_id = ANY(%(jobs)s::uuid[])) AS former
        LEFT JOIN LATERAL (
            SELECT id, at FROM jobs_change WHERE job_id = former.job_id ORDER BY id + 0 DESC LIMIT 1
        ) AS last ON true
        WHERE (last.id IS NULL OR last.at < %(cutoff)s)
            AND NOT EXISTS (SELECT FROM jobs_searchdocument WHERE job_id = former.job_id AND status = 'active')
    ), marked AS (
        UPDATE jobs_change SET to_every_search = true WHERE id = ANY(ARRAY(SELECT change_id FROM gone))
    )
    DELETE FROM jobs_formerdocument WHERE job_id = ANY(ARRAY(SELECT job_id FROM gone)) RETURNING 1
"""


def differs(old: Columns, new: Columns) -> bool:
    """`old` is as the database gives it, and `new` may have its dates as text."""
    new = new | {column: msgspec.convert(new[column], kind) for column, kind in DATES.items()}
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


@transaction.atomic
def forget(job_ids: Collection[UUID], cutoff: datetime) -> int:
    """Delete the former documents of those of these jobs that left the listing before this time. Gives how many."""
    lock_name("projector")  # It could list one of them again, and count on a former document that is about to go.
    return len(run(FORGET, {"jobs": array(job_ids), "cutoff": cutoff}, keep_plan=False))
