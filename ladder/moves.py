"""An employer changes vendor or token, and its jobs keep their ids and ages. The caller holds the company's lock."""

from datetime import datetime
from uuid import uuid4

from django.db.models import Q

from identity import decisions as identity
from identity import signatures
from identity.clusters import Pair
from identity.ledger import Act
from identity.models import Move, Signature
from identity.rules import REPOST_WITHIN
from identity.succession import successors
from jobs.models import Member
from ladder.settling import take_in
from scans import decisions, holds
from scans.commit import Effects
from scans.models import Scan, Verification
from sources.errors import Refusal
from sources.models import Source
from sources.registry import Entry, Result, add_sources

UNDONE = "The move to another board was undone."


def begin(old: Source, url: str, by: str, now: datetime) -> tuple[Move, set[int]]:
    """Retire the old board, but leave its postings open for the new one to take over. Gives those that changed."""
    [addition] = add_sources([Entry(url)], now, old.company)
    new = addition.source
    if new is None:
        raise Refusal(f"{url!r} cannot be moved to. {addition.problem}")
    if new == old:
        raise Refusal(f"{new} is this very board.")
    if new.company_id != old.company_id:
        raise Refusal(f"{new} belongs to {new.company}. Run `ladder company assign {old.company.slug} {new.argument}`.")
    if old.moves_out.filter(undone_at=None).exists() and not old.is_enabled:
        raise Refusal(f"{old} has moved already.")
    hold, added = holds.standing_hold(old), addition.result == Result.ADDED or not new.is_enabled
    before = {"held": hold.held if hold else [], "added": added, "status": old.status}
    move = Move.objects.create(old=old, new=new, act=uuid4(), by=by, at=now, before=before)
    decisions.set_status(old, Source.Status.RETIRED, now)
    holds.lift_quarantine(old, now)
    if hold:
        holds.end(old, hold, now)
    new.awaited = True
    decisions.set_status(new, Source.Status.ACTIVE, now)
    latest = new.scans.filter(state=Scan.State.COMMITTED).order_by("started_at").last()
    return move, carry_over(move, now, final=not added and latest is not None and not latest.reason)


def after_scan(new: Source, scan: Scan, effects: Effects, now: datetime) -> None:
    """Carry jobs over to a board that some move waits for."""
    if scan.state == Scan.State.COMMITTED:
        take_in(effects.touched, now)
        for move in new.moves_in.filter(completed_at=None, undone_at=None):
            effects.touched |= carry_over(move, now, final=not scan.reason)


def carry_over(move: Move, now: datetime, *, final: bool) -> set[int]:
    """Link old postings to their successors. Once the new board has been read whole, close the old ones."""
    act = Act(move.by, now, f"The employer moved its board from {move.old} to {move.new}.", move.act)
    changed = identity.link(pairs_for(move), act)
    if final and move.new.occurrences.still_open().exists():
        left = list(move.old.occurrences.still_open().values_list("pk", flat=True))
        changed |= decisions.expire(move.old, left, act.evidence, move.by, now, Verification.Reason.SOURCE_RETIRED)
        move.completed_at = now
        move.save()
        update_awaited(move.new)
    return changed


def pairs_for(move: Move) -> list[Pair]:
    """Postings that already share a job across the two boards need no successor."""
    recent = Q(occurrence__status="active") | Q(occurrence__last_seen_at__gte=move.at - REPOST_WITHIN)
    sides = []
    for source, other, wanted in ((move.old, move.new, recent), (move.new, move.old, Q(occurrence__status="active"))):
        shared = Member.objects.filter(occurrence__source=other).values("job")
        alone = Signature.objects.filter(wanted, occurrence__source=source).exclude(occurrence__member__job__in=shared)
        sides.append(list(signatures.candidates(alone).values()))
    return successors(*sides)


def update_awaited(new: Source) -> None:
    waiting = new.moves_in.filter(completed_at=None, undone_at=None).exists()
    Source.objects.filter(pk=new.pk).update(awaited=waiting)


def undo(move: Move, old: Source, by: str, now: datetime) -> set[int]:
    """Put the old board back as it was. A new board that the move added is retired. Gives the postings that changed."""
    if move.undone_at or move.new.company_id != old.company_id:
        raise Refusal("This move has been undone already, or its boards no longer belong to one company.")
    changed = identity.undo(move.act, Act(by, now, UNDONE))
    if move.before["added"]:
        changed |= decisions.retire(move.new, by, now)
    paused = move.before["status"] == Source.Status.PAUSED
    decisions.set_status(old, Source.Status.PAUSED if paused else Source.Status.ACTIVE, now)
    if move.completed_at:
        changed |= decisions.reopen(
            list(old.occurrences.values_list("pk", flat=True)), [move.completed_at], UNDONE, by, now
        )
    if held := set(old.occurrences.still_open().filter(pk__any=move.before["held"]).values_list("pk", flat=True)):
        decisions.hold_again(old, held, now)
    move.undone_at = now
    move.save()
    update_awaited(move.new)
    return changed


def describe(move: Move, now: datetime) -> str:
    if move.completed_at:
        return f"Moved {move.old} to {move.new}. The jobs that it also lists kept their ids."
    words = f"{move.old} is retired, and its jobs stay open until {move.new} has been scanned."
    if move.new.may("fetch", now) and move.new.may("publish", now):
        return words
    return f"{words} That waits for `ladder policy approve {move.new.argument} --reason TEXT`."
