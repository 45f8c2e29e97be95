"""Deriving jobs from their occurrences. The caller holds the company's lock."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from jobs import outbox
from jobs.merger import HIDDEN, JobMerger
from jobs.models import Job, Member, Override
from jobs.observations import Observation, observe
from sources.db import bulk


def refresh_jobs(occurrence_ids: Collection[int], now: datetime, observed: Mapping[int, Observation] = {}) -> None:
    """Bring the jobs of these occurrences up to date, with an outbox event for each that a reader could tell."""
    if not occurrence_ids:
        return
    links = list(Member.objects.filter(occurrence__any=occurrence_ids).values_list("job", "home"))
    found = Job.objects.filter(pk__any={pk for link in links for pk in link})
    stored = {pk: (digest, merged_into) for pk, digest, merged_into in found.values_list("pk", "digest", "merged_into")}
    derived = derive({job for job, _ in links}, observed)
    changed = [job for job in derived if (job["digest"], None) != stored.get(job["id"])]
    bulk.insert(Job, changed, on_conflict="replace")
    # An occurrence that joined a job at birth never had a row under its home id, and needs none.
    absorbed = {home: job for job, home in links if home != job and home in stored and stored[home][1] != job}
    status = Job.Status.MERGED.value
    bulk.update(Job, [{"id": home, "merged_into_id": job, "status": status} for home, job in absorbed.items()])
    # A job of several sources may be shown from some of them alone, and its digest says nothing of that portrait.
    shared = [job for job in derived if len(job["source_ids"]) > 1]
    outbox.announce_jobs({*(job["id"] for job in (*changed, *shared)), *absorbed}, now)


def derive(job_ids: Collection[UUID], observed: Mapping[int, Observation] = {}) -> list[dict[str, Any]]:
    return [
        {"id": pk, "title": merger.facts.title, "hidden": HIDDEN in merger.overrides, "merged_into_id": None}
        | merger.columns()
        for pk, merger in mergers_for(job_ids, observed).items()
    ]


def mergers_for(
    job_ids: Collection[UUID], observed: Mapping[int, Observation] = {}, sources: Container[int] | None = None
) -> dict[UUID, JobMerger]:
    """For each job that has something to show, if need be from some sources alone."""
    job_of = dict(Member.objects.filter(job__any=job_ids).values_list("occurrence", "job"))
    observed = {**observed, **observe(job_of.keys() - observed.keys())}
    oldest = {job_id: pk for pk, job_id in sorted(job_of.items(), reverse=True)}
    members, overrides = defaultdict(list), defaultdict[UUID, dict[str, Any]](dict)
    for pk, job_id in job_of.items():
        if sources is None or observed[pk].source_id in sources:
            members[job_id].append(observed[pk])
    for override in Override.objects.in_force().filter(occurrence__any=job_of).order_by("pk"):
        job_id = job_of[override.occurrence_id]
        # Hiding a duplicate must not hide the job that it later merges into.
        if override.field != HIDDEN or override.occurrence_id == oldest[job_id]:
            overrides[job_id][override.field] = override.value
    found = {job_id: JobMerger(group, overrides.get(job_id, {})) for job_id, group in members.items()}
    return {job_id: merger for job_id, merger in found.items() if merger.contributors}
