"""The only writer of search documents and of the change feed."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db import transaction
from django.utils import timezone

from jobs import outbox
from jobs.canonical import sittings
from jobs.models import Change, Job, Member, OutboxEvent, SearchDocument
from scans import bulk
from sources.locks import lock_name
from sources.models import Source

BATCH = 2000
COPIED = (
    *("company_id", "status", "level", "facts", "source_ids"),
    *("description_id", "apply_to", "first_seen_at", "backfill", "digest"),
)
# A job from a source's first scan, with no posting date, is not news. It sorts last.
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)

Columns = dict[str, Any]


def project(*, wait: bool = True) -> int:
    """Work off the outbox, or without `wait` leave it to a projector that is running. Gives the events taken."""
    total = 0
    while taken := project_batch(timezone.now(), wait):
        total += taken
    return total


@transaction.atomic
def project_batch(now: datetime, wait: bool) -> int:
    if not lock_name("projector", wait=wait):
        return 0
    # Whatever is still there, never "ids above the last": an event with a lower id can commit later.
    events = list(outbox.waiting(now).order_by("pk").values_list("pk", "job", "source")[:BATCH])
    if not events:
        return 0
    if source_ids := {source_id for _, _, source_id in events if source_id}:
        affected = Member.objects.filter(occurrence__source__any=source_ids)
        outbox.announce_jobs(affected.values_list("job", flat=True).distinct(), now)
    project_jobs(list({job_id for _, job_id, _ in events if job_id}), now)
    OutboxEvent.objects.filter(pk__any=[pk for pk, _, _ in events]).delete()
    return len(events)


def project_jobs(job_ids: list[UUID], now: datetime) -> None:
    jobs = list(Job.objects.filter(pk__any=job_ids).order_by("pk").values("id", "hidden", "merged_into_id", *COPIED))
    published = SearchDocument.objects.filter(job__any=job_ids).values_list("job", "status", "digest")
    before = {job_id: (status, digest) for job_id, status, digest in published}
    portraits = publishable(jobs, now)
    documents, withdrawn, changes = [], [], []
    for job in jobs:
        (was, digest), portrait = before.get(job["id"], (None, None)), portraits.get(job["id"])
        if portrait and portrait["digest"] != digest:
            documents.append(document_of(job["id"], portrait))
        elif was and not portrait:
            withdrawn.append(job["id"])
        else:
            continue
        if kind := change_kind(was, portrait and portrait["status"], merged=bool(job["merged_into_id"])):
            backfill = bool(portrait and portrait["backfill"] and kind == Change.Kind.OPENED)
            entry = {"kind": kind.value, "at": now, "backfill": backfill, "merged_into_id": job["merged_into_id"]}
            changes.append({"job_id": job["id"], **entry})
    bulk.insert(SearchDocument, documents, on_conflict="replace")
    if withdrawn:
        SearchDocument.objects.filter(job__any=withdrawn).delete()
    bulk.insert(Change, changes)


def publishable(jobs: list[Any], now: datetime) -> dict[UUID, Columns]:
    """Each job as it may be shown. One that some of its sources forbid is portrayed again from the others."""
    permitted = set(Source.objects.allowed_to("publish", now).values_list("pk", flat=True))
    shown = [job for job in jobs if not job["hidden"] and not job["merged_into_id"]]
    whole = {job["id"]: job for job in shown if permitted.issuperset(job["source_ids"])}
    partly = [job["id"] for job in shown if job["id"] not in whole and not permitted.isdisjoint(job["source_ids"])]
    for job_id, sitting in (sittings(partly, sources=permitted) if partly else {}).items():
        whole[job_id] = msgspec.to_builtins(sitting.portray())
    return whole


def document_of(job_id: UUID, portrait: Columns) -> Columns:
    facts = portrait["facts"]
    return {
        "job_id": job_id,
        **{column: portrait[column] for column in COPIED},
        "listed_at": facts["posted_at"] or (UNDATED if portrait["backfill"] else portrait["first_seen_at"]),
        "work_mode": facts["work_mode"] or "",
        "posted_at": facts["posted_at"],
        "deadline": facts["deadline"],
    }


def change_kind(was: str | None, status: object, *, merged: bool) -> Change.Kind | None:
    """What a reader of the listing sees when a document goes from one status to another. None is no document."""
    if status == Job.Status.ACTIVE:
        if was is None:
            return Change.Kind.OPENED
        return Change.Kind.UPDATED if was == status else Change.Kind.REOPENED
    if was == Job.Status.ACTIVE:
        return Change.Kind.MERGED if merged else Change.Kind.CLOSED if status else Change.Kind.REMOVED
    return None
