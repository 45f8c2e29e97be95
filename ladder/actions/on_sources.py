"""What an operator does to sources, with the events that must go with it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from jobs import outbox
from ladder.monitoring import health
from ladder.pipeline import moves
from ladder.pipeline.propagation import after_commit
from ladder.pipeline.scanning import scan_source
from ladder.reviews.sync import sync_tasks
from scans import decisions
from scans.claim import overtake
from scans.commit import Effects
from sources import policy
from sources.errors import Refusal
from sources.locks import lock_source, lock_sources
from sources.models import PolicyDecision, Source
from sources.registry import Addition, Entry, add_sources

MOST_SCANNED_HERE = 5


@transaction.atomic
def decide_policy(source_ids: Sequence[int], rule: policy.Rule, signing: policy.Signing) -> list[PolicyDecision]:
    recorded = policy.record(source_ids, rule, signing)
    outbox.announce_decisions(recorded, signing.at)
    # A source that was being refused need not sit out its wait.
    allowed = {decision.source_id for decision in recorded if decision.allowed}
    waiting = Source.objects.failing_without_errors().filter(pk__any=allowed)
    waiting.update(next_scan_at=signing.at)
    return recorded


@transaction.atomic
def import_sources(
    entries: Sequence[Entry], approval: policy.Signing | None = None, *, dry_run: bool = False
) -> list[Addition]:
    additions = add_sources(entries, timezone.now())
    if approval:
        source_ids = {addition.source.pk for addition in additions if addition.source}
        decide_policy(list(source_ids), policy.approve_undecided, approval)
    transaction.set_rollback(dry_run)
    return additions


def make_due(sources: Sequence[Source], *, take_over: bool) -> None:
    """Have the workers scan these next. With `take_over`, a walk under way goes stale instead of being waited for."""
    now = timezone.now()
    for walking in [source for source in sources if source.lease_until and take_over]:
        with lock_source(walking) as source:
            overtake(source, now)
            source.save()
    with transaction.atomic():
        locked = lock_sources([source.pk for source in sources])
        Source.objects.filter(pk__any=[source.pk for source in locked], next_scan_at__gt=now).update(next_scan_at=now)


def scan_now(sources: Sequence[Source]) -> str:
    """Have the workers scan these next. With no scheduler running, a few are scanned right here."""
    enabled = [source for source in sources if source.is_enabled]
    if not enabled:
        raise Refusal("A paused or retired source is not scanned. Resume it first.")
    if health.vitals(timezone.now()).scheduler == "running" or len(enabled) > MOST_SCANNED_HERE:
        make_due(enabled, take_over=False)
        return f"{len(enabled)} source(s) are first in line for the workers of `ladder up`."
    scans = filter(None, map(scan_source, enabled))
    return " ".join(f"Scanned {scan.source}: {scan.state}, {scan.seen} seen. {scan.message}".strip() for scan in scans)


def pause(source: Source) -> bool:
    """False if there was nothing to change."""
    with lock_source(source) as source:
        if changing := source.is_enabled:
            now = timezone.now()
            decisions.set_status(source, Source.Status.PAUSED, now)
            sync_tasks(source, now)
    return changing


def retire(source: Source, by: str) -> int:
    """Gives how many postings expired."""
    with lock_source(source) as source:
        now = timezone.now()
        expired = decisions.retire(source, by, now)
        after_commit(source, Effects(touched=expired, concerns_review=True), now)
    return len(expired)


def resume(source: Source, by: str) -> bool:
    """Undo a pause or a retirement. False if there was nothing to change."""
    with lock_source(source) as source:
        if source.is_enabled:
            return False
        now = timezone.now()
        if move := moves.current_move(source):
            raise Refusal(f"{source} has moved to {move.new}. Undo that with `ladder move {source.argument} --undo`.")
        after_commit(source, Effects(touched=decisions.resume(source, by, now), concerns_review=True), now)
    return True
