"""The change feed. An entry holds no facts: its job is looked up, under today's permissions, when it is read."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import BigIntegerField, Max, QuerySet, Value
from rest_framework.exceptions import ValidationError

from api import sql
from api.search.publication import Documents, Entry, listed
from jobs.models import Change

KINDS = Change.Kind.values
REORDERED = "SELECT job_id FROM jobs_change WHERE id > {1} AND listed_at IS NOT NULL"
# A restore moves the feed on by at least this much, so that no number is given out twice.
LEAP = 10**8


@dataclass(frozen=True)
class Stretch:
    cursor: int
    has_more: bool
    changes: list[Entry]


def newest() -> int:
    return sql.value("SELECT max(id) FROM jobs_change") or 0


def last_changed(job_ids: Collection[UUID]) -> dict[UUID, datetime]:
    return dict(Change.objects.filter(job__any=job_ids).values_list("job").annotate(Max("at")))


def reorderings_since(change_id: int) -> QuerySet[Change, Any]:
    """The later entries that moved a job in some order, each with where the job stood before."""
    return Change.objects.filter(pk__gt=change_id, listed_at__isnull=False)


def any_reordering_since(change_id: int) -> bool:
    # The order holds the planner to an index. For `EXISTS` it would read a feed that it has no statistics of.
    return bool(sql.value(f"SELECT ({REORDERED.format('', '%(since)s')} ORDER BY id LIMIT 1)", since=change_id))


def not_reordered_since(documents: Documents, change_id: int) -> Documents:
    return documents.filter(sql.Condition(f"{{0}} NOT IN ({REORDERED})", "job_id", Value(change_id, BigIntegerField())))


def is_lost(cursor: int) -> bool:
    """Whether it lies in the gap that a restore left. Its reader holds jobs that no entry will ever close."""
    return cursor > 0 and not Change.objects.filter(pk__gte=cursor, pk__lt=cursor + LEAP // 2).exists()


def read(cursor: str, size: int, now: datetime) -> Stretch:
    end = newest()
    if cursor == "latest":
        return Stretch(end, False, [])
    if not re.fullmatch(r"[0-9]{0,18}", cursor) or (start := int(cursor or 0)) > end or is_lost(start):
        raise ValidationError({"cursor": [f"{cursor!r} is no cursor of this feed. Give none to start again."]})
    later = Change.objects.filter(pk__gt=start).order_by("pk")
    rows: list[Any] = list(later.values("pk", "kind", "job_id", "at", "backfill", "merged_into_id")[: size + 1])
    # Jobs are read after their entries, so a job is never older than the entry that carries it.
    jobs = {entry["job_id"]: entry for entry in listed({row["job_id"] for row in rows[:size]}, now)}
    changes = [row | {"job": jobs.get(row["job_id"])} for row in rows[:size]]
    return Stretch(changes[-1]["pk"] if changes else start, len(rows) > size, changes)
