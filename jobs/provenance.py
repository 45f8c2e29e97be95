"""Where each of a job's published fields came from.

Nothing is stored for this. A revision names its snapshot and row, and the rules are pure, so the trail is
worked out when someone asks and costs a scan nothing.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from jobs.canonical import mergers_for
from jobs.merger import JobMerger
from jobs.models import Job, Override
from jobs.observations import Observation
from scans.models import Revision
from sources.facts.summary import Facts, findings_of

EXCERPT = 200


def fields_of(job: Job) -> list[dict[str, Any]]:
    """One entry for each known field and each posting or override that gave it."""
    merger = mergers_for([job.pk]).get(job.pk)
    if merger is None:
        return []
    overrides = Override.objects.in_force().filter(occurrence__member__job=job).order_by("pk")
    by_field = {override.field: override for override in overrides}
    read = [entry for entry in readings(merger) if entry["field"] not in by_field]
    revisions = Revision.objects.select_related("snapshot", "occurrence__source").defer("description", "fields")
    found = revisions.in_bulk({entry["origin"] for entry in read})
    return [
        *(entry | {"origin": origin_of(found[entry["origin"]])} for entry in read),
        *(
            {"field": field, "value": one.value, "rule": "override", "by": one.by, "at": one.at, "note": one.note}
            for field, one in by_field.items()
        ),
    ]


def readings(merger: JobMerger) -> Iterator[dict[str, Any]]:
    findings = {member.occurrence_id: findings_of(member.posting) for member in merger.known}
    for field in Facts.__struct_fields__:
        for member in merger.contributors_to(field):
            found = findings[member.occurrence_id][field]
            yield entry(field, found.value, f"{found.rule}/{found.version}", member, found.field, found.evidence)
    if text := merger.description_from.posting.description:
        yield entry(
            "description_html", f"{len(text)} characters", "sanitise", merger.description_from, "description", text
        )
    if url := merger.apply_link_from.posting.url:
        yield entry("apply_url", url, "redirect", merger.apply_link_from, "url", url)


def entry(field: str, value: object, rule: str, member: Observation, read: str, raw: str) -> dict[str, Any]:
    return {
        "field": field,
        "value": msgspec.to_builtins(value),
        "rule": rule,
        "read_from": read,
        "raw": raw[:EXCERPT],
        "origin": member.revision_behind(read),
    }


def origin_of(revision: Revision) -> dict[str, Any] | None:
    """None for a posting that closed so long ago that its bytes have been pruned."""
    snapshot, source = revision.snapshot, revision.occurrence.source
    if snapshot is None:
        return None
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
