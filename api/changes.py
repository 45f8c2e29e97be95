"""The change feed. An entry holds no facts: its job is looked up, under today's permissions, when it is read."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError

from api.publication import Entry, entries, listing
from jobs.models import Change

KINDS = Change.Kind.values


@dataclass(frozen=True)
class Stretch:
    cursor: int
    has_more: bool
    changes: list[Entry]


def newest() -> QuerySet[Change, Any]:
    return Change.objects.order_by("-pk").values_list("pk", flat=True)


def moves_since(change_id: int) -> QuerySet[Change, Any]:
    """The later entries that moved a job in some order, each with where the job stood before."""
    return Change.objects.filter(pk__gt=change_id, listed_at__isnull=False)


def read(cursor: str, size: int, now: datetime) -> Stretch:
    end = newest().first() or 0
    if cursor == "latest":
        return Stretch(end, False, [])
    if not re.fullmatch(r"[0-9]{0,18}", cursor) or (start := int(cursor or 0)) > end:
        raise ValidationError({"cursor": [f"{cursor!r} is no cursor of this feed. Give none to start again."]})
    later = Change.objects.filter(pk__gt=start).order_by("pk")
    rows: list[Any] = list(later.values("pk", "kind", "job_id", "at", "backfill", "merged_into_id")[: size + 1])
    # Jobs are read after their entries, so a job is never older than the entry that carries it.
    documents = listing(now).filter(job__any={row["job_id"] for row in rows[:size]})
    jobs = {entry["job_id"]: entry for entry in entries(documents, now)}
    changes = [row | {"job": jobs.get(row["job_id"])} for row in rows[:size]]
    return Stretch(changes[-1]["pk"] if changes else start, len(rows) > size, changes)
