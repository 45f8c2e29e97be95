"""The only writer of search documents and of the change feed."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db import transaction
from django.utils import timezone

from jobs import outbox
from jobs.canonical import mergers_for
from jobs.documents import COPIED, Columns, documents_of
from jobs.models import Change, Job, Member, OutboxEvent, SearchDocument
from jobs.permits import Permits
from sources.db import bulk
from sources.locks import lock_name

BATCH = 2000
READ = ("id", "hidden", "merged_into_id", *COPIED)
NOTICED = ("digest", "permit", "redacted")
ORDER = ("listed_at", "due_on", "heading")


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


def rebuild() -> Iterator[int]:
    """Write every document again, a batch in each transaction, so that readers and the projector carry on."""
    jobs = Job.objects.order_by("pk").values_list("pk", flat=True)
    job_ids = list(jobs[:BATCH])
    while job_ids:
        with transaction.atomic():
            lock_name("projector")
            project_jobs(job_ids, timezone.now(), afresh=True)
        yield len(job_ids)
        job_ids = list(jobs.filter(pk__gt=job_ids[-1])[:BATCH])


def project_jobs(job_ids: list[UUID], now: datetime, *, afresh: bool = False) -> None:
    jobs = list(Job.objects.filter(pk__any=job_ids).order_by("pk").values(*READ))
    published = SearchDocument.objects.filter(job__any=job_ids).values(
        "job", "status", "order_digest", *NOTICED, *ORDER
    )
    before: dict[UUID, Columns] = {document["job"]: document for document in published}
    permits = Permits({source_id for job in jobs for source_id in job["source_ids"]}, now)
    job_columns = publishable(jobs, permits.sources)
    stale = {
        job_id: columns
        for job_id, columns in job_columns.items()
        if afresh
        or not (old := before.get(job_id))
        or (old["digest"], old["permit"]) != (columns["digest"], permits.digest(columns["source_ids"]))
    }
    documents, withdrawn = documents_of(stale, permits), before.keys() - job_columns.keys()
    # One that was withdrawn or merged, and is back, is no news.
    returning = set(Change.objects.filter(job__any=documents.keys() - before.keys()).values_list("job", flat=True))
    changes = [
        change_of(job, before.get(job["id"]), documents.get(job["id"]), now, returning=job["id"] in returning)
        for job in jobs
        if job["id"] in documents or job["id"] in withdrawn
    ]
    bulk.insert(SearchDocument, list(documents.values()), on_conflict="replace")
    if withdrawn:
        SearchDocument.objects.filter(job__any=withdrawn).delete()
    bulk.insert(Change, [change for change in changes if change])


def publishable(jobs: list[Any], permitted: set[int]) -> dict[UUID, Columns]:
    """Each job as it may be shown. One that some of its sources forbid is made again from the others.

    A title such as "&nbsp;" is found to be empty only by the fact rules. Such a job waits for a real one.
    """
    shown = [job for job in jobs if not job["hidden"] and not job["merged_into_id"]]
    whole = {job["id"]: job for job in shown if permitted.issuperset(job["source_ids"])}
    partly = [job["id"] for job in shown if job["id"] not in whole and not permitted.isdisjoint(job["source_ids"])]
    for job_id, merger in (mergers_for(partly, sources=permitted) if partly else {}).items():
        whole[job_id] = msgspec.to_builtins(merger.columns())
    return {job_id: columns for job_id, columns in whole.items() if columns["facts"]["title"]}


def change_of(job: Any, old: Columns | None, new: Columns | None, now: datetime, *, returning: bool) -> Columns | None:
    kind = change_kind(old["status"] if old else None, new and new["status"], merged=bool(job["merged_into_id"]))
    if not kind or (old and new and all(old[column] == new[column] for column in NOTICED)):
        return None
    kind = Change.Kind.REOPENED if returning and kind == Change.Kind.OPENED else kind
    left = old if old and (not new or old["order_digest"] != new["order_digest"]) else {}
    return {
        "job_id": job["id"],
        "kind": kind.value,
        "at": now,
        "backfill": bool(new and new["backfill"] and kind == Change.Kind.OPENED),
        "merged_into_id": job["merged_into_id"],
        **{column: left.get(column) for column in ORDER},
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
