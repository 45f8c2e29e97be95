"""What is known of an occurrence, folded from its revisions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec

from sources.adapters.types import Posting
from sources.db.statements import array, run
from sources.facts.summary import Facts, facts_of

# Of each occurrence's revisions, only the latest row, the latest detail and the latest description count.
LOAD = """
    SELECT posting.id, posting.source_id, company.id, company.slug, company.name, posting.status = 'active',
        posting.first_seen_at, posting.backfill, listed.id, listed.fields, detail.id, detail.fields,
        described.id, described.description_digest,
        CASE WHEN described.description_digest <> ALL(%s::bigint[]) THEN described.description END, posting.ref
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
        SELECT id, description_digest, description FROM scans_revision
        WHERE occurrence_id = posting.id AND description_digest IS NOT NULL ORDER BY id + 0 DESC LIMIT 1
    ) AS described ON true
    WHERE posting.id = ANY(%s::bigint[])
"""  # `id + 0` keeps the planner on the occurrence's index, and off a backward walk of every revision.


@dataclass
class Observation:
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

    @cached_property
    def layers(self) -> list[tuple[int, dict[str, Any]]]:
        """Revisions and their fields. A later one is laid over an earlier one, and erases nothing that it lacks."""
        row, detail = self.row or {}, self.detail or {}
        if detail and self.ref.startswith("http"):  # A page that does not give its own address is at the one fetched.
            detail.setdefault("url", self.ref)
        if row:
            detail.pop("title", None)  # The list is read at every scan, so its title is the fresher.
        layers = sorted([(self.row_id or 0, row), (self.detail_id or 0, detail)], key=lambda layer: layer[0])
        return [*layers, (self.description_id or 0, {"description": self.description} if self.description else {})]

    @cached_property
    def posting(self) -> Posting:
        return msgspec.convert({name: value for _, fields in self.layers for name, value in fields.items()}, Posting)

    @cached_property
    def facts(self) -> Facts:
        return facts_of(self.posting)

    def revision_behind(self, field: str) -> int | None:
        return next((pk for pk, fields in reversed(self.layers) if field in fields), self.row_id or self.detail_id)


def observe(occurrence_ids: Collection[int], descriptions: Mapping[int, str] = {}) -> dict[int, Observation]:
    """`descriptions` are any that the caller has at hand, by digest, and so need not be read back."""
    rows = run(LOAD, [array(descriptions), array(occurrence_ids)], keep_plan=False) if occurrence_ids else []
    observed = {row[0]: Observation(*row) for row in rows}
    for one in observed.values():
        one.description = descriptions.get(one.description_digest or 0, one.description)
    return observed
