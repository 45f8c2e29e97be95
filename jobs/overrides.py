"""A reviewer's correction of a field, or hiding of a job. The caller holds the company's lock."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import msgspec

from jobs.canonical import refresh_jobs
from jobs.merger import HIDDEN
from jobs.models import Job, Override
from sources.errors import Refusal
from sources.facts.addresses import label_without_addresses
from sources.facts.summary import WORK_MODES, Degree, Facts, Level, Program, Sponsorship
from sources.text import text

FIELDS = Facts.__struct_fields__
CHOICES: dict[str, Iterable[str]] = {
    "level": Level,
    "program": Program,
    "degrees": Degree,
    "sponsorship": Sponsorship,
    "work_mode": WORK_MODES,
}


def override(job: Job, field: str, value: Any, by: str, note: str, now: datetime) -> None:
    """Override a field. That is stored with the job's oldest occurrence, so it outlasts rescans, merges and splits."""
    value = True if field == HIDDEN else checked(field, value)
    occurrence_id = min(job.members.values_list("occurrence", flat=True))
    earlier = Override.objects.not_superseded().filter(occurrence=occurrence_id, field=field).first()
    Override.objects.create(
        occurrence_id=occurrence_id, field=field, value=value, by=by, note=note, at=now, supersedes=earlier
    )
    refresh_jobs([occurrence_id], now)


def withdraw(job: Job, field: str, by: str, note: str, now: datetime) -> None:
    in_force = list(Override.objects.in_force().filter(occurrence__member__job=job, field=field))
    if not in_force:
        raise Refusal("This job is not hidden." if field == HIDDEN else f"This job has no override of {field!r}.")
    Override.objects.bulk_create(
        Override(occurrence_id=one.occurrence_id, field=field, withdrawn=True, by=by, note=note, at=now, supersedes=one)
        for one in in_force
    )
    refresh_jobs([one.occurrence_id for one in in_force], now)


def read_value(field: str, typed: str) -> Any:
    """A value as a person types it: `null`, plain words, a list with commas, or JSON for places and pay."""
    if typed == "null":
        return [] if field in ("terms", "degrees", "locations") else None
    if field in ("terms", "degrees"):
        return [part.strip() for part in typed.split(",")]
    try:
        return msgspec.json.decode(typed) if field in ("locations", "pay") else typed
    except msgspec.DecodeError:
        raise Refusal(f"Write {field} in JSON, as the API shows it.") from None


def checked(field: str, value: Any) -> Any:
    """The value as it will be stored. Raises `Refusal` if the field cannot have it."""
    if field not in FIELDS:
        raise Refusal(f"{field!r} cannot be overridden. These can: {', '.join(FIELDS)}.")
    value = public(value)
    if field in CHOICES:
        check_choices(field, value if isinstance(value, list) else [value])
    try:
        value = msgspec.to_builtins(getattr(msgspec.convert({field: value}, Facts), field))
    except msgspec.ValidationError as error:
        raise Refusal(f"That is no value for {field}. {error}.") from None
    if field == "title" and not value:
        raise Refusal("A title cannot be empty.")
    if field == "posted_at" and value and datetime.fromisoformat(value).tzinfo is None:
        raise Refusal("posted_at needs a zone, as in 2027-01-04T09:00:00Z.")
    return value


def check_choices(field: str, values: list[Any]) -> None:
    if any(value not in (None, *CHOICES[field]) for value in values):
        raise Refusal(f"That is no value for {field}. It takes {', '.join(CHOICES[field])}.")


def public(value: Any) -> Any:
    """The value with every string in it cleaned as a board's own would be."""
    if isinstance(value, dict):
        return {key: public(item) for key, item in value.items()}
    if isinstance(value, list):
        return [public(item) for item in value]
    return label_without_addresses(text(value)) if isinstance(value, str) else value
