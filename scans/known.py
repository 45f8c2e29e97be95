"""Occurrences as light values: a scan compares thousands of them and writes only those that differ."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct

from scans.models import Occurrence
from sources.statements import compiled


class Known(Struct):
    id: int
    external_id: str
    status: str
    ref: str = ""
    strikes: int = 0
    last_seen_at: datetime | None = None
    row_digest: int | None = None
    gist: int | None = None
    essence: int | None = None
    described: bool = False
    detail_digest: int | None = None
    detail_at: datetime | None = None
    unanswered_at: datetime | None = None


def open_postings(source_id: int) -> dict[str, Known]:
    return {row[1]: Known(*row) for row in open_rows(source_id)}


@compiled
def open_rows(source_id: int) -> QuerySet[Occurrence, Any]:
    return Occurrence.objects.still_open().filter(source=source_id).values_list(*Known.__struct_fields__)
