"""Deriving jobs from their occurrences. The caller holds the company's lock."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from jobs import outbox
from jobs.models import Job, Member
from jobs.observations import Observation, load_observations
from scans import bulk
from sources.adapters.types import digest
from sources.facts.summary import facts_of


def refresh_jobs(occurrence_ids: Collection[int], now: datetime) -> None:
    """Bring the jobs of these occurrences up to date, with an outbox event for each that a reader could tell."""
    if not occurrence_ids:
        return
    job_ids = list(Member.objects.filter(occurrence__any=occurrence_ids).values_list("job", flat=True).distinct())
    stored = dict(Job.objects.filter(pk__any=job_ids).values_list("pk", "digest"))
    changed = [job for job in derive(job_ids) if job["digest"] != stored.get(job["id"])]
    bulk.insert(Job, changed, replace=True)
    outbox.announce_jobs([job["id"] for job in changed], now)


def derive(job_ids: list[UUID]) -> list[dict[str, Any]]:
    return [{"id": job_id, **portray(members)} for job_id, members in load_observations(job_ids).items()]


def portray(members: list[Observation]) -> dict[str, Any]:
    """A job's columns. Its oldest active occurrence speaks for it, or its newest once none is."""
    members = sorted(members, key=lambda member: (member.first_seen_at, member.occurrence_id))
    first = members[0]
    lead = next((member for member in members if member.active), members[-1])
    facts = facts_of(lead.posting)
    noticeable = {
        "company_id": lead.company_id,
        "status": Job.Status.ACTIVE.value if lead.active else Job.Status.EXPIRED.value,
        "title": facts.title,
        "level": facts.level,
        "facts": facts,
        "source_ids": [lead.source_id],
        "apply_to": lead.posting.url,
        "first_seen_at": first.first_seen_at,
        "backfill": first.backfill,
    }
    return noticeable | {
        "description_id": lead.description_id,
        "digest": digest(noticeable, lead.description_digest),
    }
