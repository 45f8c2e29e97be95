"""Changing the scope. No job is changed by it: only documents are withdrawn and written."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from jobs import outbox, projector
from jobs.models import Job, OutboxEvent, Scope, SearchDocument
from jobs.scope import deferred_within, matching, stored_scope
from scans.models import Occurrence
from sources.db import bulk
from sources.locks import lock_name

# Whether an unpublished job matches is known only once its document is made, so a preview tries no more than these.
MOST_TRIED = 3000


@dataclass(frozen=True)
class Forecast:
    """What a scope would do to the open jobs."""

    staying: int
    leaving: int
    appearing: int
    untried: int  # Unpublished jobs beyond `MOST_TRIED`, and deferred postings. Any of them may appear too.


def forecast(scope: Scope) -> Forecast:
    listed = SearchDocument.objects.filter(status=Job.Status.ACTIVE)
    total = listed.count()
    staying = matching(scope.query).filter(status=Job.Status.ACTIVE).count()
    candidates = unpublished(scope).filter(status=Job.Status.ACTIVE).order_by("pk")
    tried = list(candidates[:MOST_TRIED])
    appearing = projector.within(scope, tried, timezone.now())
    deferred = deferred_within(scope).filter(occurrence__status=Occurrence.Status.ACTIVE).count()
    return Forecast(staying, total - staying, len(appearing), candidates.count() - len(tried) + deferred)


@transaction.atomic
def set_scope(scope: Scope) -> int:
    """Withdraw the jobs that it leaves out, and queue those that it may let in. Gives how many open jobs left."""
    lock_name("projector")
    now = timezone.now()
    queue_for_publishing(set(unpublished(scope)) - awaited_news(now), now)
    bulk.insert(Scope, [bulk.row_of(scope)], on_conflict="replace")
    stored = SearchDocument.objects.values_list("job", flat=True)
    return projector.withdraw(list(stored.difference(matching(scope.query))), now)


def unpublished(scope: Scope) -> QuerySet[Job, UUID]:
    """The jobs without a document that this scope may let in."""
    jobs = Job.objects.filter(
        ~Exists(SearchDocument.objects.filter(job=OuterRef("pk"))), hidden=False, merged_into=None
    )
    # A job of several sources can have another level once the forbidden ones are taken from it.
    may_match = ~Q(level__in=scope.levels_left_out) | Q(source_ids__len__gt=1)
    return jobs.filter(may_match).values_list("pk", flat=True)


def awaited_news(now: datetime) -> set[UUID]:
    """The jobs that were about to be published under the present scope. Those are as new as they were."""
    waiting = OutboxEvent.objects.filter(is_widening=False, job__isnull=False, job__document=None)
    return projector.within(stored_scope(), list(waiting.values_list("job", flat=True).distinct()), now)


def queue_for_publishing(job_ids: set[UUID], now: datetime) -> None:
    for batch in projector.batches(sorted(job_ids), projector.WRITTEN_AT_ONCE):
        outbox.add_widening_events(batch, now)


def still_to_try() -> int:
    """How many jobs the projector has yet to try against a new scope."""
    return OutboxEvent.objects.filter(is_widening=True).count()
