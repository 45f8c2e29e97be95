"""Outbox events, written in the transaction of the change that they announce."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from jobs.models import OutboxEvent
from sources.db import bulk
from sources.models import PolicyDecision


def announce_jobs(job_ids: Iterable[UUID], now: datetime) -> None:
    bulk.insert(OutboxEvent, [{"job_id": job_id, "created_at": now} for job_id in job_ids])


def announce_decisions(decisions: Iterable[PolicyDecision], now: datetime) -> None:
    """One event for each change of a redistribution decision, and one that waits for its lapse."""
    bulk.insert(
        OutboxEvent,
        [
            {"source_id": decision.source_id, "due_at": due_at, "created_at": now}
            for decision in decisions
            if decision.kind == PolicyDecision.Kind.REDISTRIBUTION
            for due_at in {None, decision.expires_at}
        ],
    )


def waiting(now: datetime) -> QuerySet[OutboxEvent]:
    return OutboxEvent.objects.filter(Q(due_at=None) | Q(due_at__lte=now))
