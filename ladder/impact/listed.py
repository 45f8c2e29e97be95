"""Which of some jobs the public listing has now, and which it will have once the projector has caught up."""

from collections.abc import Collection, Set
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from jobs.models import Job, SearchDocument
from jobs.permits import Permits


class Listed(NamedTuple):
    level: str
    version: tuple[int, int]  # The digests of its content and of its permissions.


def listed_now(job_ids: Collection[UUID], forbidden: Set[int]) -> dict[UUID, Listed]:
    documents = SearchDocument.objects.filter(job__any=job_ids, status=Job.Status.ACTIVE)
    return {
        job_id: Listed(level, (digest, permit))
        for job_id, level, digest, permit, source_ids in documents.values_list(
            "job", "level", "digest", "permit", "source_ids"
        )
        if forbidden.isdisjoint(source_ids)
    }


def listed_next(job_ids: Collection[UUID], now: datetime) -> dict[UUID, Listed]:
    """It asks the projector's own rule, but writes nothing and does not take the projector's lock."""
    # Slow to import, and most commands change no job.
    from jobs.projector import publishable, within
    from jobs.scope import stored_scope

    scope = stored_scope()
    if scope.query:
        job_ids = within(scope, list(job_ids), now)
    columns = ("id", "title", "hidden", "merged_into_id", "source_ids", "status", "level", "digest")
    # Of a job's facts, which are most of its bytes, the rule reads only these two.
    rows = Job.objects.filter(pk__any=job_ids).values(*columns, "facts__vacancy")
    jobs = [{**job, "facts": {"title": job["title"], "vacancy": job["facts__vacancy"]}} for job in rows]
    permits = Permits({source_id for job in jobs for source_id in job["source_ids"]}, now)
    return {
        job_id: Listed(job["level"], (job["digest"], permits.digest(job["source_ids"])))
        for job_id, job in publishable(jobs, permits.sources).items()
        if job["status"] == Job.Status.ACTIVE
    }
