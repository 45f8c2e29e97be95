"""What has happened to a job's postings, gathered from the records that each kind of event leaves."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NotRequired, TypedDict

from django_stubs_ext import WithAnnotations

from identity.models import IdentityDecision
from jobs.models import Override
from scans.models import Occurrence, Revision, Scan, Verification


class LastSeen(TypedDict):
    seen: datetime


SeenPosting = WithAnnotations[Occurrence, LastSeen]
Postings = Mapping[int, SeenPosting]


class Event(TypedDict):
    at: datetime
    event: str
    posting: str
    detail: str
    by: str | None
    scan: int | None
    undoable_decision: NotRequired[int | None]  # Only identity decisions have it.


def history(postings: list[SeenPosting]) -> list[Event]:
    """Oldest first. Events of the same moment keep the order in which they are gathered here."""
    by_id = {posting.pk: posting for posting in postings}
    events = [
        *first_sightings(by_id),
        *revisions(by_id),
        *strikes(by_id),
        *closures_and_reopenings(by_id),
        *identity_decisions(by_id),
        *overrides(by_id),
        *(event(posting.seen, "last seen", posting) for posting in postings),
    ]
    return sorted(events, key=lambda event: event["at"])


def event(
    at: datetime, kind: str, posting: Occurrence, detail: str = "", *, by: str = "", scan: int | None = None
) -> Event:
    return {"at": at, "event": kind, "posting": name_of(posting), "detail": detail, "by": by or None, "scan": scan}


def name_of(posting: Occurrence) -> str:
    return f"{posting.source} {posting.external_id}"


def first_sightings(postings: Postings) -> Iterator[Event]:
    for posting in postings.values():
        detail = "In its source's first scan." if posting.backfill else ""
        yield event(posting.first_seen_at, "first seen", posting, detail)


def revisions(postings: Postings) -> Iterator[Event]:
    found = Revision.objects.filter(occurrence__any=postings, snapshot__isnull=False).order_by("pk")
    rows = found.values_list("occurrence", "row", "fields__title", "snapshot__fetched_at", "snapshot__scan")
    for posting_id, row, title, fetched_at, scan_id in rows:
        page = "detail page" if row is None else "list row"
        yield event(fetched_at, "revision", postings[posting_id], f"Its {page} read {title!r}.", scan=scan_id)


def strikes(postings: Postings) -> Iterator[Event]:
    source_ids = {posting.source_id for posting in postings.values()}
    for scan in Scan.objects.filter(source__any=source_ids, struck_ids__overlap=list(postings)):
        assert scan.finished_at  # Only a committed scan strikes.
        for posting_id in postings.keys() & set(scan.struck_ids or ()):
            yield event(scan.finished_at, "strike", postings[posting_id], "Absent from a committed scan.", scan=scan.pk)


def closures_and_reopenings(postings: Postings) -> Iterator[Event]:
    for record in Verification.objects.filter(occurrence__any=postings).order_by("pk"):
        kind = "reopened" if record.reason == Verification.Reason.REOPENED else "closed"
        detail = f"{record.evidence} ({record.reason}, confidence {record.confidence})"
        yield event(record.at, kind, postings[record.occurrence_id], detail, by=record.by, scan=record.scan_id)


def identity_decisions(postings: Postings) -> Iterator[Event]:
    found = IdentityDecision.objects.about(postings).select_related("left__source", "right__source", "superseded_by")
    for decision in found.order_by("pk"):
        own, other = decision.left, decision.right
        if own.pk not in postings:
            own, other = other, own
        detail = f"With {name_of(other)}, decision {decision.pk}. {decision.evidence}"
        entry = event(decision.at, decision.verdict, own, detail, by=decision.rule or decision.by)
        undoable = not decision.rule and not hasattr(decision, "superseded_by")
        entry["undoable_decision"] = decision.pk if undoable else None
        yield entry


def overrides(postings: Postings) -> Iterator[Event]:
    for override in Override.objects.filter(occurrence__any=postings).order_by("pk"):
        value = "withdrawn" if override.withdrawn else override.value
        detail = f"{override.field}: {value}. {override.note}".strip()
        yield event(override.at, "override", postings[override.occurrence_id], detail, by=override.by)
