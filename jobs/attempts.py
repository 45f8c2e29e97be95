"""Which outbox events the projector tries next, so that one that fails, or kills it, holds up no other.

An attempt is counted and committed before it is made. Events that have been tried before are tried one by one.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Max, QuerySet

from jobs.models import OutboxEvent
from sources.text import text

# One in a batch and two alone, so that an outage or a kill has to strike three times to set a sound event aside.
SET_ASIDE_AFTER = 3
FIRST_WAIT = timedelta(minutes=1)
MOST_DOUBLINGS = 8  # The longest wait is a little over four hours.


@dataclass(frozen=True)
class Attempt:
    event_ids: list[int]
    job_ids: list[UUID]
    source_ids: list[int]
    number: int = 1


def begin(waiting: QuerySet[OutboxEvent], most: int, now: datetime) -> Attempt | None:
    """The caller holds the projector's lock, and commits this before it makes the attempt."""
    # Whatever is still there, never "ids above the last": an event with a lower id can commit later.
    in_order = waiting.order_by("pk").values_list("pk", "job", "source", "attempts", "is_widening", named=True)
    events = list(in_order[:most])
    if any(event.is_widening for event in events):
        # A wider scope can queue every stored job. New jobs, closings and withdrawals go ahead of those.
        events = list(in_order.filter(is_widening=False)[:most]) or events
    if not events:
        return None
    tried = OutboxEvent.objects.filter(attempts__gt=0, job__any={event.job for event in events if event.job})
    suspects = set(tried.values_list("job", flat=True))
    first = events[0]
    if first.attempts or first.job in suspects:
        return begin_alone(first.pk, first.job, first.source, now)
    fresh = [event for event in events if not event.attempts and event.job not in suspects]
    attempt = Attempt(
        event_ids=[event.pk for event in fresh],
        job_ids=list({event.job for event in fresh if event.job}),
        source_ids=list({event.source for event in fresh if event.source}),
    )
    OutboxEvent.objects.filter(pk__any=attempt.event_ids).update(attempts=1)
    return attempt


def begin_alone(event_id: int, job_id: UUID | None, source_id: int | None, now: datetime) -> Attempt:
    """A job's events all say the same, so this one takes the place of the others."""
    event = OutboxEvent.objects.filter(pk=event_id)
    alike = OutboxEvent.objects.filter(job=job_id) if job_id else event
    number = alike.aggregate(most=Max("attempts"))["most"] + 1
    is_widening = alike.filter(is_widening=True).exists()
    alike.exclude(pk=event_id).delete()
    event.update(attempts=number, error="", is_widening=is_widening)
    if number >= SET_ASIDE_AFTER:
        event.update(due_at=now + FIRST_WAIT * 2 ** min(number - SET_ASIDE_AFTER, MOST_DOUBLINGS))
    return Attempt([event_id], [job_id] if job_id else [], [source_id] if source_id else [], number)


def record_failure(attempt: Attempt, error: Exception) -> None:
    OutboxEvent.objects.filter(pk__any=attempt.event_ids).update(error=text(f"{type(error).__name__}: {error}"))


def set_aside() -> QuerySet[OutboxEvent]:
    return OutboxEvent.objects.filter(attempts__gte=SET_ASIDE_AFTER)


def in_words(event: OutboxEvent) -> str:
    subject = f"job {event.job_id}" if event.job_id else f"the permission of {event.source}"
    cause = event.error[:200] or "the projector died, or lost the database"
    return (
        f"Publishing a change to {subject} has failed {event.attempts} times ({cause})."
        f" It is tried again at {event.due_at:%Y-%m-%d %H:%M} UTC, or when it next changes."
    )
