"""Carrying changes of listed jobs through to their postings, and the changes that time makes due."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from jobs.models import Member
from ladder.pipeline.propagation import after_commit
from scans.listed import commit_rows
from scans.models import Occurrence, Verification
from sources.adapters.listed import LIST
from sources.locks import lock_source
from sources.models import JobList, ListedJob, Source
from sources.models.lists import ListedJobQuerySet

RENEW_EVERY = timedelta(hours=1)
# A retirement or the backstop says that we no longer read the board, and nothing about the job.
BOARDS_WORD = (Verification.Reason.ABSENT, Verification.Reason.UNLISTED, Verification.Reason.REVIEWER)


def update_postings(source_ids: Collection[int]) -> None:
    """One company to a transaction. If this is cut short, upkeep finds the sources that are left."""
    for source in Source.objects.filter(pk__any=source_ids).order_by("pk"):
        commit_source(source)


def update_source(source: Source) -> int:
    """Returns how many postings closed."""
    return Occurrence.objects.filter(pk__any=commit_source(source), status=Occurrence.Status.EXPIRED).count()


def commit_source(source: Source) -> set[int]:
    """Returns the postings that changed."""
    with lock_source(source) as source:
        now = timezone.now()
        effects = commit_rows(source, now)
        after_commit(source, effects, now)
        return effects.touched


def postings_of(jobs: QuerySet[ListedJob]) -> QuerySet[Occurrence]:
    own = jobs.filter(source=OuterRef("source"), key=OuterRef("external_id"))
    return Occurrence.objects.filter(Exists(own), source__in=jobs.values("source"))


def listed_jobs_of(job_id: UUID) -> ListedJobQuerySet:
    """The listed jobs that are part of a public job."""
    own = Occurrence.objects.filter(member__job=job_id, source=OuterRef("source"), external_id=OuterRef("key"))
    return ListedJob.objects.filter(Exists(own))


def with_public_ids(jobs: QuerySet[ListedJob]) -> QuerySet[Any]:
    """Each gains a `public_id`, which is None until it has a posting."""
    own = Member.objects.filter(occurrence__source=OuterRef("source"), occurrence__external_id=OuterRef("key"))
    return jobs.annotate(public_id=Subquery(own.values("job")))


def open_list_postings() -> QuerySet[Occurrence]:
    return Occurrence.objects.still_open().filter(source__vendor=LIST)


def sources_behind(now: datetime) -> list[Source]:
    """Those whose postings do not match their rows."""
    current = ListedJob.objects.current(now)
    row = current.filter(source=OuterRef("source"), key=OuterRef("external_id"))
    posting = Occurrence.objects.still_open().filter(source=OuterRef("source"), external_id=OuterRef("key"))
    to_close = Q(pk__in=open_list_postings().exclude(Exists(row)).values("source"))
    to_write = Q(pk__in=current.filter(Q(is_pending=True) | ~Exists(posting)).values("source"))
    behind = to_close | (Q(status__in=Source.ENABLED) & to_write)
    return list(Source.objects.filter(behind, vendor=LIST).order_by("pk"))


def remove_those_closed_on_boards(now: datetime) -> None:
    """The employer's own board knows best. A job that it has closed does not live on through a list."""
    on_boards = Member.objects.filter(job=OuterRef("member__job")).exclude(occurrence__source__vendor=LIST)
    still_open = on_boards.filter(occurrence__status=Occurrence.Status.ACTIVE)
    postings = open_list_postings().filter(Exists(on_boards)).exclude(Exists(still_open))
    for source_id, key, job_id in postings.values_list("source", "external_id", "member__job"):
        records = Verification.objects.filter(occurrence__member__job=job_id).exclude(occurrence__source__vendor=LIST)
        closure = records.order_by("pk").last()
        if closure and closure.reason in BOARDS_WORD:
            # A person who has edited or restored it since has the last word.
            jobs = ListedJob.objects.current(now).filter(source=source_id, key=key)
            jobs.exclude(is_edited=True, changed_at__gt=closure.at).update(
                state=ListedJob.State.REMOVED, is_held=False, changed_at=now, changed_by=""
            )


def renew_sightings(jobs: QuerySet[ListedJob], now: datetime) -> None:
    """Their lists still have these jobs, so the public is not told that they may have closed."""
    jobs = jobs.filter(state=ListedJob.State.LISTED, ends_at__gt=now, is_held=False)
    stale = Source.objects.filter(
        pk__in=jobs.values("source"), status__in=Source.ENABLED, sighted_at__lt=now - RENEW_EVERY
    )
    for source_id in stale.values_list("pk", flat=True):  # One by one, so that it waits while it holds no other lock.
        Source.objects.filter(pk=source_id).update(sighted_at=now, last_success_at=now)


def sources_due(now: datetime) -> list[Source]:
    """Upkeep's part. Returns the sources that it must then update."""
    if not JobList.objects.exists():
        return []
    remove_those_closed_on_boards(now)
    renew_sightings(ListedJob.objects.exclude(job_list__kind=JobList.Kind.FOLLOWED), now)
    return sources_behind(now)
