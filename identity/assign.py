"""Giving occurrences their jobs. The caller holds the company's lock."""

import secrets
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from jobs.models import Member
from scans import bulk


def new_job_id(now: datetime) -> UUID:
    """Unguessable, and led by the time so that new rows land together in each index."""
    return UUID(int=int(now.timestamp()) << 88 | secrets.randbits(88))


def assign_jobs(occurrence_ids: Collection[int], now: datetime) -> None:
    """Each posting is a job of its own. The job's row is written when it is next refreshed."""
    bulk.insert(Member, [{"occurrence_id": pk, "job_id": new_job_id(now)} for pk in sorted(occurrence_ids)])
