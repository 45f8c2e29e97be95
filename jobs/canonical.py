"""Deriving jobs from their occurrences. The caller holds the company's lock."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from jobs import outbox
from jobs.merger import HIDDEN, JobMerger
from jobs.models import Job, Member, Override
from jobs.observations import Observation, observe
from jobs.rows import JobRow
from sources.db import bulk
from sources.db.compiled import compiled


class JobState(NamedTuple):
    digest: int
    merged_into: UUID | None


def refresh_jobs(
    occurrence_ids: Collection[int],
    now: datetime,
    observed: Mapping[int, Observation] = {},
    *,
    by_employer: bool = False,
    no_news: Container[int] = (),
) -> None:
    """Bring the jobs of these occurrences up to date, with an outbox event for each change that a reader could see.

    `observed` has any occurrences that the caller has loaded already. Only a change `by_employer` can make news of a
    job that was stored before. The jobs of the occurrences in `no_news` are no news in any case.
    """
    if not occurrence_ids:
        return
    members = members_of_their_jobs(occurrence_ids)
    wanted = set(occurrence_ids)
    job_by_home = {home: job_id for pk, home, job_id in members if pk in wanted}
    stored = stored_states({*job_by_home.keys(), *job_by_home.values()})
    mergers = mergers_of({pk: job_id for pk, _, job_id in members}, observed)
    derived = [job_row(job_id, merger) for job_id, merger in mergers.items()]
    changed = [job for job in derived if stored.get(job["id"]) != JobState(job["digest"], merged_into=None)]
    bulk.insert(Job, changed, on_conflict="replace")
    merged_ids = mark_merged(job_by_home, stored)
    # A job with several sources may be published from only some of them. Its digest cannot show whether that
    # version has changed, so it always gets an event.
    multi_source = [job for job in derived if len(job["source_ids"]) > 1]
    announced = {job["id"] for job in changed + multi_source}
    if not by_employer and (known := announced & stored.keys()):
        outbox.mark_as_no_news(known, now)
    let_in = {job_id for pk, _, job_id in members if pk in no_news}
    outbox.add_widening_events(let_in & stored.keys(), now)  # Their own events may be closings, which cannot wait.
    outbox.announce_jobs(announced | merged_ids, now, let_in=(let_in & announced) - stored.keys())


@compiled
def members_of_their_jobs(occurrence_ids: Collection[int]) -> QuerySet[Member, Any]:
    jobs = Member.objects.filter(occurrence__any=occurrence_ids).values("job")
    return Member.objects.filter(job__in=jobs).values_list("occurrence", "home", "job")


def stored_states(job_ids: Collection[UUID]) -> dict[UUID, JobState]:
    return {pk: JobState(digest, merged_into) for pk, digest, merged_into in state_rows(job_ids)}


@compiled
def state_rows(job_ids: Collection[UUID]) -> QuerySet[Job, Any]:
    return Job.objects.filter(pk__any=job_ids).values_list("pk", "digest", "merged_into")


def mark_merged(job_by_home: Mapping[UUID, UUID], stored: Mapping[UUID, JobState]) -> set[UUID]:
    """Point each job that has become part of another at that other job. Returns the ids of those that changed."""
    rows = {}
    for home, job_id in job_by_home.items():
        # An occurrence that joined a job when it was first seen never had a job of its own, and needs none.
        if home == job_id or home not in stored:
            continue
        if stored[home].merged_into != job_id:
            rows[home] = {"id": home, "merged_into_id": job_id, "status": Job.Status.MERGED.value}
    bulk.update(Job, list(rows.values()))
    return set(rows)


def derive(job_ids: Collection[UUID]) -> list[JobRow]:
    """The rows that these jobs should have. Nothing is written."""
    return [job_row(job_id, merger) for job_id, merger in mergers_for(job_ids).items()]


def job_row(job_id: UUID, merger: JobMerger) -> JobRow:
    return {
        "id": job_id,
        "title": merger.facts.title,
        "hidden": HIDDEN in merger.overrides,
        "merged_into_id": None,
        **merger.columns(),
    }


def mergers_for(job_ids: Collection[UUID], sources: Container[int] | None = None) -> dict[UUID, JobMerger]:
    """A merger for each job that has something to show. With `sources`, only their occurrences are used."""
    job_of = dict(Member.objects.filter(job__any=job_ids).values_list("occurrence", "job"))
    return mergers_of(job_of, observed={}, sources=sources)


def mergers_of(
    job_of: Mapping[int, UUID], observed: Mapping[int, Observation], sources: Container[int] | None = None
) -> dict[UUID, JobMerger]:
    """`job_of` maps all the jobs' occurrences to their jobs."""
    observed = {**observed, **observe(job_of.keys() - observed.keys())}
    members = defaultdict(list)
    for occurrence_id, job_id in job_of.items():
        if sources is None or observed[occurrence_id].source_id in sources:
            members[job_id].append(observed[occurrence_id])
    overrides = overrides_by_job(job_of)
    mergers = {job_id: JobMerger(group, overrides.get(job_id, {})) for job_id, group in members.items()}
    return {job_id: merger for job_id, merger in mergers.items() if merger.contributors}


@compiled
def overrides_in_force(occurrence_ids: Collection[int]) -> QuerySet[Override]:
    return Override.objects.in_force().filter(occurrence__any=occurrence_ids).order_by("pk")


def overrides_by_job(job_of: Mapping[int, UUID]) -> dict[UUID, dict[str, Any]]:
    """Each job's overridden fields and their values. `job_of` maps all the jobs' occurrences to their jobs."""
    oldest: dict[UUID, int] = {}
    for occurrence_id in sorted(job_of):
        oldest.setdefault(job_of[occurrence_id], occurrence_id)
    overrides: dict[UUID, dict[str, Any]] = defaultdict(dict)
    for override in overrides_in_force(job_of):
        job_id = job_of[override.occurrence_id]
        # Hiding a duplicate must not hide the job that it later merges into.
        if override.field != HIDDEN or override.occurrence_id == oldest[job_id]:
            overrides[job_id][override.field] = override.value
    return overrides
