"""What is known of each occurrence of some jobs, folded from its revisions."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection

from sources.adapters.types import Posting

FIELDS = msgspec.json.Decoder(dict[str, Any])

# Of each occurrence's revisions, only the latest row, the latest detail and the latest description count.
LOAD = """
    SELECT member.job_id, posting.id, posting.source_id, source.company_id, posting.status = 'active',
        posting.first_seen_at, posting.backfill,
        listed.id, listed.fields::text, detail.id, detail.fields::text, described.id, described.description_digest
    FROM jobs_member AS member
    JOIN scans_occurrence AS posting ON posting.id = member.occurrence_id
    JOIN sources_source AS source ON source.id = posting.source_id
    LEFT JOIN LATERAL (
        SELECT id, fields FROM scans_revision
        WHERE occurrence_id = posting.id AND row IS NOT NULL ORDER BY id + 0 DESC LIMIT 1
    ) AS listed ON true
    LEFT JOIN LATERAL (
        SELECT id, fields FROM scans_revision
        WHERE occurrence_id = posting.id AND row IS NULL AND posting.detail_digest IS NOT NULL
        ORDER BY id + 0 DESC LIMIT 1
    ) AS detail ON true
    LEFT JOIN LATERAL (
        SELECT id, description_digest FROM scans_revision
        WHERE occurrence_id = posting.id AND description_digest IS NOT NULL ORDER BY id + 0 DESC LIMIT 1
    ) AS described ON true
    WHERE member.job_id = ANY(%s::uuid[])
"""  # `id + 0` keeps the planner on the occurrence's index, and off a backward walk of every revision.


@dataclass(frozen=True)
class Observation:
    occurrence_id: int
    source_id: int
    company_id: int
    active: bool
    first_seen_at: datetime
    backfill: bool
    posting: Posting  # Without its description, which can be long.
    description_id: int | None
    description_digest: int | None


def load_observations(job_ids: list[UUID]) -> dict[UUID, list[Observation]]:
    found = defaultdict(list)
    with connection.cursor() as cursor:
        cursor.execute(LOAD, [job_ids])
        for row in cursor.fetchall():
            found[row[0]].append(Observation(*row[1:7], fold(*row[7:11]), *row[11:]))  # type: ignore[call-arg]
    return found


def fold(row_id: int | None, row: str | None, detail_id: int | None, detail: str | None) -> Posting:
    """Lay the later of row and detail over the earlier. What the later one leaves out is not erased."""
    listed, detailed = FIELDS.decode(row or "{}"), FIELDS.decode(detail or "{}")
    fields = listed | detailed if (detail_id or 0) > (row_id or 0) else detailed | listed
    return msgspec.convert(fields | ({"title": listed["title"]} if listed else {}), Posting)
