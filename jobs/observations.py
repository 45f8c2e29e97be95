"""What is known of an occurrence, put together from its revisions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec

from scans.descriptions import texts_of
from sources.adapters.types import Posting
from sources.db.statements import array, run
from sources.facts.summary import Facts, facts_of

# Of each occurrence's revisions, only the latest row, the latest detail and the latest description count.
LOAD = """
    SELECT posting.id, posting.source_id, company.id, company.slug, company.name, posting.status = 'active',
        posting.first_seen_at, posting.backfill, listed.id, listed.fields, detail.id, detail.fields,
        described.id, described.description_digest, NULL, posting.ref, source.vendor = 'list'
    FROM scans_occurrence AS posting
    JOIN sources_source AS source ON source.id = posting.source_id
    JOIN sources_company AS company ON company.id = source.company_id
    LEFT JOIN LATERAL (
        SELECT id, fields FROM scans_revision
        WHERE occurrence_id = posting.id AND row IS NOT NULL ORDER BY id + 0 DESC LIMIT 1
    ) AS listed ON true
    LEFT JOIN LATERAL (
        SELECT id, fields FROM scans_revision
        WHERE occurrence_id = posting.id AND row IS NULL
            AND (posting.detail_digest IS NOT NULL OR posting.row_digest IS NULL)
        ORDER BY id + 0 DESC LIMIT 1
    ) AS detail ON true
    LEFT JOIN LATERAL (
        SELECT id, description_digest FROM scans_revision
        WHERE occurrence_id = posting.id AND description_digest IS NOT NULL ORDER BY id + 0 DESC LIMIT 1
    ) AS described ON true
    WHERE posting.id = ANY(%s::bigint[])
"""  # `id + 0` keeps the planner on the occurrence's index, and off a backward walk of every revision.


@dataclass
class Observation:
    """An occurrence with its latest list row, detail page and description. The `_id` of each names its revision."""

    occurrence_id: int
    source_id: int
    company_id: int
    company_slug: str
    company_name: str
    active: bool
    first_seen_at: datetime
    backfill: bool
    row_id: int | None
    row: dict[str, Any] | None
    detail_id: int | None
    detail: dict[str, Any] | None
    description_id: int | None
    description_digest: int | None
    description: str | None
    ref: str
    is_from_list: bool = False  # Staff or a list gave it, and not the employer's own board.

    @cached_property
    def layers(self) -> list[tuple[int, dict[str, Any]]]:
        """Each revision's id and fields, oldest first. A later one overwrites only the fields that it has."""
        row = (self.row_id or 0, self.row or {})
        detail = (self.detail_id or 0, self.detail_fields())
        description = (self.description_id or 0, {"description": self.description} if self.description else {})
        return [*sorted([row, detail], key=lambda layer: layer[0]), description]

    def detail_fields(self) -> dict[str, Any]:
        if not self.detail:
            return {}
        fields = dict(self.detail)
        if self.ref.startswith("http"):  # A page that does not give its own address is at the one that was fetched.
            fields.setdefault("url", self.ref)
        if self.row:  # The list is read at every scan, so its title is the fresher.
            fields.pop("title", None)
        return fields

    @cached_property
    def posting(self) -> Posting:
        return msgspec.convert({name: value for _, fields in self.layers for name, value in fields.items()}, Posting)

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.posting)

    def revision_behind(self, field: str) -> int | None:
        return next((pk for pk, fields in reversed(self.layers) if field in fields), self.row_id or self.detail_id)


def observe(occurrence_ids: Collection[int], descriptions: Mapping[int, str] = {}) -> dict[int, Observation]:
    """Load these occurrences. `descriptions` has, by digest, any texts that need not be read from the database."""
    rows = run(LOAD, [array(occurrence_ids)], keep_plan=False) if occurrence_ids else []
    observed = {row[0]: Observation(*row) for row in rows}
    unread = [one.description_id for one in observed.values() if one.description_digest not in descriptions]
    stored = texts_of([revision_id for revision_id in unread if revision_id])
    for one in observed.values():
        one.description = descriptions.get(one.description_digest or 0) or stored.get(one.description_id or 0)
    return observed
