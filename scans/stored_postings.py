"""Occurrences as light values: a scan compares thousands of them and writes only those that differ."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct

from scans.likeness import Wording
from scans.models import Occurrence, Revision
from sources.adapters.types import Row
from sources.db.compiled import compiled


class StoredPosting(Struct):
    id: int
    external_id: str
    status: str
    ref: str = ""
    strikes: int = 0
    last_seen_at: datetime | None = None
    row_digest: int | None = None
    title_place_digest: int | None = None
    content_digest: int | None = None
    described: bool = False
    detail_digest: int | None = None
    detail_at: datetime | None = None
    unanswered_at: datetime | None = None
    dropped_at: datetime | None = None

    def take_digests(self, row: Row) -> None:
        """Its row is new or has changed, so its detail page is wanted again."""
        self.row_digest = row.digest
        self.title_place_digest = row.title_place_digest
        self.content_digest = row.content_digest
        self.detail_at = None


def was_read_in_vain(one: StoredPosting) -> bool:
    """Its page has been read since its last sighting, and did not show that it is open."""
    return bool(one.last_seen_at and one.detail_at and one.detail_at > one.last_seen_at)


def open_postings(source_id: int) -> dict[str, StoredPosting]:
    return {row[1]: StoredPosting(*row) for row in open_rows(source_id)}


@compiled
def open_rows(source_id: int) -> QuerySet[Occurrence, Any]:
    return Occurrence.objects.still_open().filter(source=source_id).values_list(*StoredPosting.__struct_fields__)


def last_revisions(occurrence_ids: Collection[int]) -> QuerySet[Revision]:
    revisions = Revision.objects.filter(occurrence__any=occurrence_ids)
    return revisions.order_by("occurrence", "-pk").distinct("occurrence")


def last_wording(occurrence_ids: Collection[int]) -> dict[int, Wording]:
    rows = last_revisions(occurrence_ids).values_list("occurrence", "fields__title", "description_digest")
    return {pk: Wording(str(title), description_digest) for pk, title, description_digest in rows}
