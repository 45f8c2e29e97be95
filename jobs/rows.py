"""A job's columns as typed dicts. Jobs are written by the thousand, and model instances would cost too much."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from sources.facts.summary import Facts


class SharedColumns(TypedDict):
    """The columns of `JobColumns`, which a job and its search document both have, apart from `facts`."""

    company_id: int
    status: str
    level: str
    source_ids: list[int]
    description_id: int | None
    apply_to: str
    first_seen_at: datetime
    backfill: bool
    digest: int


class MergedColumns(SharedColumns):
    """A job as `JobMerger` has just derived it from its occurrences."""

    facts: Facts


class JobRow(MergedColumns):
    """A whole row of `Job`."""

    id: UUID
    title: str
    hidden: bool
    merged_into_id: UUID | None


class StoredColumns(SharedColumns):
    """A job as it is read back from the database, where its `Facts` are JSON."""

    facts: dict[str, Any]
