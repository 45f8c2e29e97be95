"""Writing the search documents and the change feed. Nothing else does, apart from retention's pruning."""

import logging
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from jobs import attempts, former, outbox
from jobs.attempts import SET_ASIDE_AFTER, Attempt
from jobs.canonical import mergers_for
from jobs.documents import COPIED, Columns, documents_of
from jobs.models import Change, Job, Member, OutboxEvent, Scope, SearchDocument
from jobs.outbox import Touched
from jobs.permits import Permits
from jobs.rows import StoredColumns
from jobs.scope import at_levels_of, needs_documents, outside, stored_scope
from sources.db import bulk
from sources.db.compiled import compiled
from sources.db.statements import array, run
from sources.locks import lock_across_transactions, lock_name

# Whoever waits for the projector's lock gets it after the batch in hand, so a batch must be short.
BATCH = 500
WRITTEN_AT_ONCE = 20_000
READ = ("id", "hidden", "merged_into_id", *COPIED)
NOTICED = ("digest", "permit", "redacted")
ORDER = ("listed_at", "due_on", "heading")
WITHDRAW = f"""
    WITH gone AS (
        DELETE FROM jobs_searchdocument WHERE job_id = ANY(%s::uuid[]) RETURNING job_id, status, {", ".join(ORDER)}
    ), entries AS (
        INSERT INTO jobs_change (job_id, kind, at, backfill, {", ".join(ORDER)})
        SELECT job_id, 'removed', %s, false, {", ".join(ORDER)} FROM gone WHERE status = 'active'
    )
    SELECT count(*) FROM gone WHERE status = 'active'
"""
log = logging.getLogger(__name__)


def project(*, wait: bool = True, only: Touched | None = None) -> int:
    """Work off the outbox, or without `wait` leave it to a projector that is running. Gives the events taken."""
    total = 0
    while taken := project_batch(timezone.now(), wait, only):
        total += taken
    return total


def project_batch(now: datetime, wait: bool, only: Touched | None = None) -> int:
    if only and not outbox.waiting_for(only, now).exists():  # Finding that out must not cost a wait for the lock.
        return 0
    with lock_across_transactions("projector", wait=wait) as granted:
        attempt = begin(now, only) if granted else None
        if attempt is None:
            return 0
        holder = connection.connection
        try:
            carry_out(attempt, now, only)
        except Exception as error:
            if holder.closed:
                raise
            log.exception("projecting %d event(s) failed, at attempt %d", len(attempt.event_ids), attempt.number)
            attempts.record_failure(attempt, error)
        return len(attempt.event_ids)


@transaction.atomic
def begin(now: datetime, only: Touched | None) -> Attempt | None:
    attempt = attempts.begin(outbox.waiting_for(only, now) if only else outbox.waiting(now), BATCH, now)
    if attempt and attempt.number >= SET_ASIDE_AFTER:
        for job_id in attempt.job_ids:
            take_down_if_gone(job_id, now)
    return attempt


@transaction.atomic
def carry_out(attempt: Attempt, now: datetime, only: Touched | None) -> None:
    if attempt.source_ids:
        affected = Member.objects.filter(occurrence__source__any=attempt.source_ids)
        job_ids = list(affected.values_list("job", flat=True).distinct())
        outbox.add_events(job_ids, now)
        if only:
            only.job_ids.update(job_ids)
    project_jobs(attempt.job_ids, now)
    OutboxEvent.objects.filter(pk__any=attempt.event_ids).delete()


def take_down_if_gone(job_id: UUID, now: datetime) -> None:
    """A job that cannot be projected must still leave when it closes or is withdrawn. This reads none of its text."""
    document = SearchDocument.objects.filter(job=job_id)
    old = document.values("status", "source_ids", *ORDER).first()
    if old is None:
        return
    job = Job.objects.values("id", "status", "hidden", "merged_into_id", "facts__vacancy").get(pk=job_id)
    is_permitted = Permits(old["source_ids"], now).sources.issuperset(old["source_ids"])
    if job["hidden"] or job["merged_into_id"] or job["facts__vacancy"] is False or not is_permitted:
        former.remember([job_id])
        document.delete()
        status = None
    elif job["status"] != Job.Status.ACTIVE:
        status = job["status"]
        document.update(status=status, digest=0)  # It matches no state of the job, so it will be written again.
    else:
        return
    if kind := change_kind(old["status"], status, merged=bool(job["merged_into_id"])):
        position = {column: value for column, value in old.items() if column in ORDER and status is None}
        entry = {"job_id": job_id, "kind": kind.value, "merged_into_id": job["merged_into_id"], "backfill": False}
        bulk.insert(Change, [{**entry, "at": now, **position}])


def rebuild() -> Iterator[int]:
    """Write every document again, a batch in each transaction, so that readers and the projector carry on."""
    failing = attempts.set_aside().exclude(job=None).values("job")
    jobs = Job.objects.exclude(pk__in=failing).order_by("pk").values_list("pk", flat=True)
    job_ids = list(jobs[:BATCH])
    while job_ids:
        rewrite(job_ids)
        yield len(job_ids)
        job_ids = list(jobs.filter(pk__gt=job_ids[-1])[:BATCH])


def rewrite(job_ids: list[UUID]) -> None:
    """Write these jobs' documents again, though the jobs have not changed."""
    failing = set(attempts.set_aside().values_list("job", flat=True))  # These have their own retries.
    for batch in batches([job_id for job_id in job_ids if job_id not in failing], BATCH):
        with transaction.atomic():
            lock_name("projector")
            project_jobs(batch, timezone.now(), afresh=True)


def project_jobs(job_ids: list[UUID], now: datetime, *, afresh: bool = False) -> None:
    jobs = stored_jobs(job_ids)
    published = SearchDocument.objects.filter(job__any=job_ids).values(
        "job", "status", "order_digest", "heading", *NOTICED, *former.FILTERED
    )
    before: dict[UUID, Columns] = {document["job"]: document for document in published}
    permits = Permits({source_id for job in jobs for source_id in job["source_ids"]}, now)
    scope = stored_scope()
    job_columns = at_levels_of(scope, publishable(jobs, permits.sources))
    stale = {
        job_id: columns
        for job_id, columns in job_columns.items()
        if afresh
        or not (old := before.get(job_id))
        or (old["digest"], old["permit"]) != (columns["digest"], permits.digest(columns["source_ids"]))
    }
    documents = documents_of(stale, permits)
    for job_id in outside(scope, documents, before):
        del documents[job_id], job_columns[job_id]
    withdrawn = before.keys() - job_columns.keys()
    arrivals = Arrivals(documents.keys() - before.keys(), afresh=afresh)
    changes = [
        change_of(job, before.get(job["id"]), documents.get(job["id"]), now, arrivals)
        for job in jobs
        if job["id"] in documents or job["id"] in withdrawn
    ]
    altered = {pk for pk in documents.keys() & before.keys() if former.differs(before[pk], documents[pk])}
    former.remember(altered | withdrawn)
    bulk.insert(SearchDocument, list(documents.values()), on_conflict="replace")
    if withdrawn:
        SearchDocument.objects.filter(job__any=withdrawn).delete()
    bulk.insert(Change, [change for change in changes if change])


def stored_jobs(job_ids: Collection[UUID]) -> list[Any]:
    return [dict(zip(READ, row, strict=True)) for row in job_rows(job_ids)]


@compiled
def job_rows(job_ids: Collection[UUID]) -> QuerySet[Job, Any]:
    return Job.objects.filter(pk__any=job_ids).order_by("pk").values_list(*READ)


class Arrivals:
    """Of the jobs that are getting a document, those that are no news."""

    def __init__(self, job_ids: Collection[UUID], *, afresh: bool) -> None:
        self.returning: set[UUID] = set()  # They were withdrawn or merged, and are back.
        self.let_in: set[UUID] = set()  # By a wider scope, a new rule or a correction.
        if job_ids:
            self.returning.update(Change.objects.filter(job__any=job_ids).values_list("job", flat=True))
            widening = OutboxEvent.objects.filter(job__any=job_ids, is_widening=True)
            self.let_in.update(widening.values_list("job", flat=True))
        if job_ids and afresh:  # With no event, the job is as it was, and only the way to make its document is new.
            changed = OutboxEvent.objects.filter(job__any=job_ids).values_list("job", flat=True)
            self.let_in.update(set(job_ids).difference(changed, self.returning))


def withdraw(job_ids: list[UUID], now: datetime) -> int:
    """Delete these documents, and tell the feed. The caller holds the projector's lock. Gives how many were open."""
    were_open = 0
    for batch in batches(job_ids, WRITTEN_AT_ONCE):
        former.remember(batch)
        were_open += run(WITHDRAW, [array(batch), now], keep_plan=False)[0][0]
    return were_open


def within(scope: Scope, job_ids: list[UUID], now: datetime) -> set[UUID]:
    """Those of these jobs that would get a document under this scope. It writes nothing."""
    found: set[UUID] = set()
    for batch in batches(job_ids, BATCH):
        jobs = stored_jobs(batch)
        permits = Permits({source_id for job in jobs for source_id in job["source_ids"]}, now)
        job_columns = at_levels_of(scope, publishable(jobs, permits.sources))
        left_out = outside(scope, documents_of(job_columns, permits)) if needs_documents(scope) else set()
        found |= job_columns.keys() - left_out
    return found


def batches(job_ids: list[UUID], size: int) -> Iterator[list[UUID]]:
    return (job_ids[start : start + size] for start in range(0, len(job_ids), size))


def publishable(jobs: list[Any], permitted: set[int]) -> dict[UUID, StoredColumns]:
    """Each job as it may be shown. One that some of its sources forbid is made again from the others.

    A title such as "&nbsp;" is found to be empty only by the fact rules. Such a job waits for a real one.
    """
    shown = [job for job in jobs if not job["hidden"] and not job["merged_into_id"]]
    whole = {job["id"]: job for job in shown if permitted.issuperset(job["source_ids"])}
    partly = [job["id"] for job in shown if job["id"] not in whole and not permitted.isdisjoint(job["source_ids"])]
    for job_id, merger in (mergers_for(partly, sources=permitted) if partly else {}).items():
        whole[job_id] = msgspec.to_builtins(merger.columns())
    return {job_id: columns for job_id, columns in whole.items() if is_a_titled_vacancy(columns["facts"])}


def is_a_titled_vacancy(facts: dict[str, Any]) -> bool:
    return bool(facts["title"]) and facts.get("vacancy") is not False


def change_of(job: Any, old: Columns | None, new: Columns | None, now: datetime, arrivals: Arrivals) -> Columns | None:
    kind = change_kind(old["status"] if old else None, new and new["status"], merged=bool(job["merged_into_id"]))
    if not kind or (old and new and all(old[column] == new[column] for column in NOTICED)):
        return None
    if kind == Change.Kind.OPENED and job["id"] in arrivals.returning:
        kind = Change.Kind.REOPENED
    is_from_first_scan = bool(new and new["backfill"] and kind == Change.Kind.OPENED)
    left = old if old and (not new or old["order_digest"] != new["order_digest"]) else {}
    return {
        "job_id": job["id"],
        "kind": kind.value,
        "at": now,
        "backfill": is_from_first_scan or job["id"] in arrivals.let_in,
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
