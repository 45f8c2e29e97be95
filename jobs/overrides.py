"""A reviewer's correction of a field, or hiding of a job. The caller holds the company's lock."""

from datetime import datetime
from typing import Any

from jobs.canonical import refresh_jobs
from jobs.merger import HIDDEN, fits
from jobs.models import Job, Override
from jobs.override_values import checked
from sources.errors import Refusal
from sources.facts.level import Level


def override(job: Job, field: str, value: Any, by: str, note: str, now: datetime) -> None:
    """Override a field. That is stored with the job's oldest occurrence, so it outlasts rescans, merges and splits."""
    value = checked(field, value)
    oldest = min(job.members.values_list("occurrence", flat=True))
    record_withdrawals(contradicted(job, field, value), by, note, now)
    record([oldest], field, value, by, note, now)


def hide(job: Job, by: str, note: str, now: datetime) -> None:
    """Hiding is stored with every occurrence, so that no part of the job is published if it is later taken apart."""
    marked = {one.occurrence_id for one in in_force(job, HIDDEN)}
    members = job.members.values_list("occurrence", flat=True)
    record([pk for pk in members if pk not in marked], HIDDEN, True, by, note, now)


def withdraw(job: Job, field: str, by: str, note: str, now: datetime) -> None:
    overrides = in_force(job, field)
    if not overrides and field == HIDDEN and job.facts.get("vacancy") is False:
        raise Refusal("This job is not hidden, but it counts as no vacancy. To list it, set its field vacancy to yes.")
    if not overrides:
        raise Refusal("This job is not hidden." if field == HIDDEN else f"This job has no override of {field!r}.")
    record_withdrawals(overrides, by, note, now)
    refresh_jobs([one.occurrence_id for one in overrides], now)


def in_force(job: Job, field: str) -> list[Override]:
    return list(Override.objects.in_force().filter(occurrence__member__job=job, field=field))


def contradicted(job: Job, field: str, value: Any) -> list[Override]:
    """Earlier corrections of the programme that this level rules out, or the other way round."""
    if field == "level":
        return [one for one in in_force(job, "program") if not fits(one.value, value)]
    if field == "program":
        return [one for one in in_force(job, "level") if not fits(value, Level(str(one.value)))]
    return []


def record(occurrence_ids: list[int], field: str, value: Any, by: str, note: str, now: datetime) -> None:
    latest = Override.objects.not_superseded().filter(occurrence__any=occurrence_ids, field=field)
    earlier = {one.occurrence_id: one for one in latest}
    Override.objects.bulk_create(
        Override(occurrence_id=pk, field=field, value=value, by=by, note=note, at=now, supersedes=earlier.get(pk))
        for pk in occurrence_ids
    )
    refresh_jobs(occurrence_ids, now)


def record_withdrawals(overrides: list[Override], by: str, note: str, now: datetime) -> None:
    signed = {"by": by, "note": note, "at": now}
    Override.objects.bulk_create(
        Override(occurrence_id=one.occurrence_id, field=one.field, withdrawn=True, supersedes=one, **signed)
        for one in overrides
    )
