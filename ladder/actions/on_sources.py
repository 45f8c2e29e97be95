"""What an operator does to sources, with the events that must go with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Least
from django.utils import timezone

from jobs import outbox
from ladder.pipeline import completing, moves
from ladder.pipeline.propagation import after_commit
from ladder.reviews.sync import sync_tasks
from scans import decisions, schedule
from scans.claim import overtake
from scans.commit import Effects
from scans.models import Deferred
from sources import policy
from sources.errors import Refusal
from sources.locks import lock_source, lock_sources
from sources.models import PolicyDecision, Prompt, Source
from sources.private_boards import waiting_for_own_decision
from sources.registry import Addition, Entry, add_sources

FEWEST_MINUTES = 5
MOST_MINUTES = 24 * 60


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
def approve(grants: Mapping[policy.Grant, Sequence[int]], signing: policy.Signing) -> int:
    """Approve each group of sources, to be published within its grant. Returns how many sources that is."""
    locked = lock_sources([pk for source_ids in grants.values() for pk in source_ids])
    for grant, source_ids in grants.items():
        decide_policy(source_ids, policy.approve(grant), signing)
    return len(locked)


@transaction.atomic
def import_sources(
    entries: Sequence[Entry], approval: policy.Signing | None = None, *, dry_run: bool = False, alone: bool = False
) -> list[Addition]:
    """The approval leaves out boards that look private, unless a person gave it for one board `alone`."""
    additions = add_sources(entries, timezone.now())
    sources = {addition.source.pk: addition.source for addition in additions if addition.source}
    waiting = {} if alone else waiting_for_own_decision(sources.values())
    covered = list(sources.keys() - waiting.keys())
    recorded = decide_policy(covered, policy.approve_undecided, approval) if approval else []
    approved = {decision.source_id for decision in recorded}
    transaction.set_rollback(dry_run)
    return [
        replace(one, note=waiting.get(one.source.pk, ""), approved=one.source.pk in approved) if one.source else one
        for one in additions
    ]


@transaction.atomic
def make_due(sources: Sequence[Source], *, asked: bool = False) -> None:
    """Have the workers scan these in their usual order, without waiting for their time.

    Unless an operator `asked`, the scans count as scheduled ones, which keep their strikes apart.
    """
    now = timezone.now()
    locked = lock_sources([source.pk for source in sources])
    chosen = Source.objects.filter(pk__any=[source.pk for source in locked])
    chosen.filter(next_scan_at__gt=now).update(next_scan_at=now)
    if asked:
        chosen.update(prompt=Prompt.ASKED, prompt_evidence="")


def put_first(sources: Sequence[Source], *, take_over: bool) -> int:
    """Have the workers scan these before any other. Returns how many were put in line.

    One that is being scanned is left to that scan, or with `take_over` that scan goes stale.
    """
    now = timezone.now()
    for walking in [source for source in sources if source.lease_until and take_over]:
        with lock_source(walking) as source:
            overtake(source, now)
            source.save()
    with transaction.atomic():
        locked = lock_sources([source.pk for source in sources])
        idle = Source.objects.filter(pk__any=[source.pk for source in locked]).exclude(lease_until__gt=now)
        return idle.update(scan_requested_at=now, next_scan_at=Least("next_scan_at", now))


def set_interval(source: Source, written: str) -> str:
    """`written` is a number of minutes, or "auto". Returns what follows, in words."""
    interval = None if written == "auto" else read_interval(written)
    if source.is_list:
        raise Refusal(f"{source} has no board, so it is not scanned.")
    with lock_source(source) as source:
        schedule.fix_interval(source, interval, timezone.now())
        source.save()
    if interval is None:
        return f"Ladder decides when {source} is scanned."
    return f"{source} is scanned every {int(written)} minutes, and gets no looks."


def read_interval(written: str) -> timedelta:
    if not re.fullmatch(r"[0-9]{1,4}", written) or not FEWEST_MINUTES <= int(written) <= MOST_MINUTES:
        raise Refusal(f'An interval is a number of minutes from {FEWEST_MINUTES} to {MOST_MINUTES}, or "auto".')
    return timedelta(minutes=int(written))


def pause(source: Source) -> bool:
    """False if there was nothing to change."""
    with lock_source(source) as source:
        if changing := source.is_enabled:
            now = timezone.now()
            decisions.set_status(source, Source.Status.PAUSED, now)
            sync_tasks(source, now)
    return changing


def retire(source: Source, by: str) -> bool:
    """False if there was nothing to change."""
    with lock_source(source) as source:
        if source.status == Source.Status.RETIRED and not source.occurrences.still_open().exists():
            return False
        now = timezone.now()
        after_commit(source, Effects(touched=decisions.retire(source, by, now), concerns_review=True), now)
    return True


def resume(source: Source, by: str) -> bool:
    """Undo a pause or a retirement. False if there was nothing to change."""
    with lock_source(source) as source:
        if source.is_enabled:
            return False
        now = timezone.now()
        if move := moves.current_move(source):
            raise Refusal(
                f"{source} has moved to {move.new}. Undo that move instead.", command=f"move {source.argument} --undo"
            )
        after_commit(source, Effects(touched=decisions.resume(source, by, now), concerns_review=True), now)
    return True


def complete_postings(sources: Sequence[Source]) -> int:
    """Give their deferred postings jobs, which staff can then find and correct. Returns how many there were."""
    return completing.complete_all(Deferred.objects.filter(source__any=[source.pk for source in sources]))
