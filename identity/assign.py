"""Giving occurrences their jobs. The caller holds the company's lock."""

import secrets
from collections.abc import Collection, Iterable
from datetime import datetime
from uuid import UUID

from jobs.models import Member
from scans import bulk


def new_job_id(now: datetime) -> UUID:
    """Unguessable, and led by the time so that new rows land together in each index."""
    return UUID(int=int(now.timestamp()) << 88 | secrets.randbits(88))


def assign_jobs(occurrence_ids: Collection[int], now: datetime) -> None:
    """Each posting that has no job becomes one of its own. The job's row is written when it is next refreshed."""
    if occurrence_ids:
        assigned = Member.objects.filter(occurrence__any=occurrence_ids).values_list("occurrence", flat=True)
        fresh = sorted(set(occurrence_ids).difference(assigned))
        bulk.insert(Member, [{"occurrence_id": pk, "job_id": new_job_id(now)} for pk in fresh])


def pass_on(successors: Iterable[tuple[int, int]]) -> None:
    """Give each successor that has no job yet the job of the posting that it replaces."""
    pairs = dict(successors)
    jobs = dict(Member.objects.filter(occurrence__any=[*pairs, *pairs.values()]).values_list("occurrence", "job"))
    bulk.insert(Member, [{"occurrence_id": new, "job_id": jobs[old]} for old, new in pairs.items() if new not in jobs])
