"""Where each of a job's published fields came from.

Nothing is stored for this. A revision names its snapshot and row, and the rules are pure, so the trail is
worked out when someone asks and costs a scan nothing.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple, NotRequired, TypedDict

import msgspec

from jobs.canonical import mergers_for
from jobs.merger import HIDDEN, UNKNOWN, JobMerger
from jobs.models import Job, Override
from jobs.observations import Observation
from scans.models import Revision
from sources.facts.finding import Rule
from sources.facts.summary import Facts, findings_of

EXCERPT = 200
FIRST_SEEN = Rule("posted_at.first_seen", 1)


class Origin(TypedDict):
    """The stored response that a value was read from. `row` is None for a detail page."""

    source: str
    posting: str
    adapter: str
    row: int | None
    scan: int
    snapshot: int
    url: str
    fetched_at: datetime
    sha256: str | None


class ReadField(TypedDict):
    """A value that a rule read from a posting. `raw` is what the board wrote in the posting's field `read_from`."""

    field: str
    value: Any
    rule: str
    read_from: str
    raw: str
    origin: Origin | None


class OverriddenField(TypedDict):
    field: str
    value: Any
    rule: str
    by: str
    at: datetime
    note: str
    follows: NotRequired[str]  # The field that was corrected, if this one only changed with it.


class FieldReading(NamedTuple):
    field: str
    value: object
    rule: str
    member: Observation
    read_from: str
    raw: str

    @property
    def revision_id(self) -> int | None:
        return self.member.revision_behind(self.read_from)


def fields_of(job: Job) -> list[ReadField | OverriddenField]:
    """One entry for each known field and each posting or override that gave it."""
    merger = mergers_for([job.pk]).get(job.pk)
    if merger is None:
        return []
    in_force = Override.objects.in_force().filter(occurrence__member__job=job).order_by("pk")
    overrides = {override.field: override for override in in_force}
    if HIDDEN not in merger.overrides:  # A hidden duplicate does not hide the job that it has merged into.
        overrides.pop(HIDDEN, None)
    corrected = {field: overridden_field(override) for field, override in overrides.items()}
    readings = list(readings_of(merger))
    corrected |= implied_fields(merger, overrides, readings)
    readings = [reading for reading in readings if reading.field not in corrected]
    revisions = Revision.objects.select_related("snapshot", "occurrence__source").defer(
        "description", "packed_description", "fields"
    )
    found = revisions.in_bulk({reading.revision_id for reading in readings})
    read_fields = [read_field(reading, found[reading.revision_id]) for reading in readings]
    return [*read_fields, *corrected.values()]


def implied_fields(
    merger: JobMerger, overrides: dict[str, Override], readings: list[FieldReading]
) -> dict[str, OverriddenField]:
    """The level or the programme, if it has given way to a correction of the other."""
    stated = {reading.field: reading.value for reading in readings} | dict(merger.overrides)
    implied = {}
    for field, other in (("level", "program"), ("program", "level")):
        value = getattr(merger.facts, field)
        if other in overrides and value != stated.get(field, getattr(UNKNOWN, field)):
            entry = overridden_field(overrides[other])
            entry.update({"field": field, "value": value, "follows": other})
            implied[field] = entry
    return implied


def readings_of(merger: JobMerger) -> Iterator[FieldReading]:
    findings = {member.occurrence_id: findings_of(member.posting) for member in merger.known}
    for field in Facts.__struct_fields__:
        if field == "program" and merger.facts.program is None and "level" not in merger.overrides:
            continue  # One posting may name a programme that the level of an older one rules out.
        for member in merger.contributors_to(field):
            found = findings[member.occurrence_id][field]
            if field == "posted_at" and merger.is_dated_late:
                found = FIRST_SEEN.found(merger.first_seen_at, found.field, found.evidence)
            yield FieldReading(field, found.value, f"{found.rule}/{found.version}", member, found.field, found.evidence)
    described = merger.description_from
    if text := described.posting.description:
        yield FieldReading("description_html", f"{len(text)} characters", "sanitise", described, "description", text)
    if url := merger.apply_link_from.posting.url:
        yield FieldReading("apply_url", url, "redirect", merger.apply_link_from, "url", url)


def read_field(reading: FieldReading, revision: Revision) -> ReadField:
    return {
        "field": reading.field,
        "value": msgspec.to_builtins(reading.value),
        "rule": reading.rule,
        "read_from": reading.read_from,
        "raw": reading.raw[:EXCERPT],
        "origin": origin_of(revision),
    }


def overridden_field(override: Override) -> OverriddenField:
    return {
        "field": override.field,
        "value": override.value,
        "rule": "override",
        "by": override.by,
        "at": override.at,
        "note": override.note,
    }


def origin_of(revision: Revision) -> Origin | None:
    """None for a posting that closed so long ago that its bytes have been pruned."""
    snapshot = revision.snapshot
    if snapshot is None:
        return None
    source = revision.occurrence.source
    return {
        "source": source.name,
        "posting": revision.occurrence.external_id,
        "adapter": f"{source.vendor}/{revision.adapter_version}",
        "row": revision.row,
        "scan": snapshot.scan_id,
        "snapshot": snapshot.pk,
        "url": snapshot.url,
        "fetched_at": snapshot.fetched_at,
        "sha256": snapshot.body_id,
    }
