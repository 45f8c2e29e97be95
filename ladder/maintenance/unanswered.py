"""What happens to holds and quarantines as time passes with no answer from a person."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from ladder.answers import decide
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.records import LADDER
from ladder.reviews.sync import sync_tasks
from scans import held_checks, holds, source_status
from scans.models import Hold, Occurrence, Quarantine
from sources.errors import Refusal
from sources.locks import lock_source

# Accepting closes no job that has a successor, and until then the board's new jobs are not published.
ROTATION_ACCEPTED_AFTER = timedelta(days=7)


def ask_about_kept_holds() -> None:
    """A reviewer who kept missing postings open is asked again when that decision runs out."""
    now = timezone.now()
    for kept in Hold.objects.filter(ended_at=None, needs_review=False, kept_until__lte=now).select_related("source"):
        with lock_source(kept.source) as source:
            hold = holds.current_hold(source)
            if hold and hold.kept_until and hold.kept_until <= now:
                source_status.set_needs_review(source, hold, needs_review=True)
                sync_tasks(source, now)


def confirm_agreed_holds() -> None:
    """For an operator with no reviewers: confirm holds on which complete scans have agreed for long enough."""
    hours = settings.LADDER_HOLD_CONFIRM_HOURS
    if hours is None:
        return
    # Time counts up to the last complete scan, so a board that has stopped answering confirms nothing.
    agreed = Hold.objects.filter(
        ended_at=None, kept_until=None, source__sighted_at__gt=F("changed_at") + timedelta(hours=hours)
    )
    tasks = ReviewTask.objects.open().filter(kind=ReviewTask.Kind.MASS_EXPIRY_SUSPECTED)
    for task in tasks.filter(source__in=agreed.values("source")):
        answer(task, "confirm", f"Complete scans agreed for {hours:g} {'hour' if hours == 1 else 'hours'}.")


def accept_harmless_quarantines() -> None:
    """Accept a quarantined scan once that can harm no live job. Another employer's name always needs a person."""
    tasks = ReviewTask.objects.open().filter(kind=ReviewTask.Kind.SCAN_QUARANTINED)
    for task in tasks.exclude(decisions__action=ReviewDecision.UNDO).select_related("source"):
        quarantine = Quarantine.objects.filter(source=task.source, ended_at=None).select_related("scan").first()
        if quarantine and (note := why_harmless(quarantine)):
            answer(task, "accept", note)


def why_harmless(quarantine: Quarantine) -> str:
    """Empty if it is not."""
    span = held_checks.SPAN_TO_EXPIRE
    if quarantine.reason == "fields_lost" and quarantine.scan.started_at - quarantine.opened_at >= span:
        return f"The descriptions have been gone for {span.days} days. The earlier ones are kept."
    if quarantine.reason == "ids_rotated":
        active = quarantine.source.occurrences.filter(status=Occurrence.Status.ACTIVE).count()
        if held_checks.proven_gone(quarantine.source).count() * 2 > active:
            return f"For {span.days} days the vendor has called most of the old ids gone, beside a live new one."
        if quarantine.scan.started_at - quarantine.opened_at >= ROTATION_ACCEPTED_AFTER:
            return f"The board has listed the new ids for {ROTATION_ACCEPTED_AFTER.days} days."
    return ""


def answer(task: ReviewTask, action: str, note: str) -> None:
    with suppress(Refusal):  # A person or a newer scan came first.
        decide.resolve(task.pk, action, by=LADDER, note=note, shown=decide.fingerprint(task))
