"""Outbox events, written in the transaction of the change that they announce."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from jobs.models import Job, OutboxEvent
from sources.db import bulk
from sources.listeners import Listeners
from sources.models import PolicyDecision


@dataclass
class Touched:
    """What one request or command has announced."""

    job_ids: set[UUID] = field(default_factory=set)
    source_ids: set[int] = field(default_factory=set)


TOUCHED: ContextVar[Touched | None] = ContextVar("touched", default=None)
# Each is told the jobs and the sources of an announcement, before it commits.
LISTENERS = Listeners[Callable[[Collection[UUID], Collection[int]], None]]("announcements")


@contextmanager
def recording() -> Iterator[Touched]:
    """Note what this thread announces."""
    touched = Touched()
    earlier = TOUCHED.set(touched)
    try:
        yield touched
    finally:
        TOUCHED.reset(earlier)


def announce_jobs(job_ids: Collection[UUID], now: datetime, *, let_in: Collection[UUID] = ()) -> None:
    """Those of the jobs that are only `let_in` are no news, and are published after any that are."""
    add_events(set(job_ids).difference(let_in), now)
    add_widening_events(let_in, now)
    if touched := TOUCHED.get():
        touched.job_ids.update(job_ids)
    for listener in LISTENERS:
        listener(job_ids, ())


def add_events(job_ids: Iterable[UUID], now: datetime) -> None:
    bulk.insert(OutboxEvent, [{"job_id": job_id, "created_at": now} for job_id in job_ids])


def mark_as_no_news(job_ids: Collection[UUID], now: datetime) -> None:
    """If a change that is not the employer's lets these stored jobs into the listing, they are not new.

    Call it before announcing that change. A job that was about to be published anyway is as new as it was.
    """
    waiting_jobs = OutboxEvent.objects.filter(job__any=job_ids).values("job")
    unpublished = Job.objects.filter(pk__any=job_ids, changes=None, document=None).exclude(pk__in=waiting_jobs)
    add_widening_events(unpublished.values_list("pk", flat=True), now)


def add_widening_events(job_ids: Iterable[UUID], now: datetime) -> None:
    bulk.insert(OutboxEvent, [{"job_id": job_id, "created_at": now, "is_widening": True} for job_id in job_ids])


def announce_decisions(decisions: Iterable[PolicyDecision], now: datetime) -> None:
    """One event for each change of a redistribution decision, and one that waits for its lapse."""
    announced = [decision for decision in decisions if decision.kind == PolicyDecision.Kind.REDISTRIBUTION]
    bulk.insert(
        OutboxEvent,
        [
            {"source_id": decision.source_id, "due_at": due_at, "created_at": now}
            for decision in announced
            for due_at in {None, decision.expires_at}
        ],
    )
    source_ids = {decision.source_id for decision in announced}
    if touched := TOUCHED.get():
        touched.source_ids.update(source_ids)
    for listener in LISTENERS:
        listener((), source_ids)


def waiting(now: datetime) -> QuerySet[OutboxEvent]:
    return OutboxEvent.objects.filter(Q(due_at=None) | Q(due_at__lte=now))


def waiting_for(touched: Touched, now: datetime) -> QuerySet[OutboxEvent]:
    return waiting(now).filter(Q(job__any=touched.job_ids) | Q(source__any=touched.source_ids))
