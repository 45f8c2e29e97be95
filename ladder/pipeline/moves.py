"""An employer changes vendor or token, and its jobs keep their ids and ages. The caller holds the company's lock."""

from contextlib import suppress
from datetime import datetime, timedelta
from itertools import takewhile
from uuid import uuid4

import msgspec
from django.db.models import Q, QuerySet
from django.utils import timezone

from identity import decisions as identity
from identity import signatures
from identity.clusters import Pair
from identity.ledger import Act
from identity.models import BeforeMove, Move, Signature
from identity.rules import REPOST_WITHIN
from identity.succession import successors
from jobs.models import Member
from ladder.pipeline import deferral
from ladder.pipeline.propagation import propagate_changes, register_occurrences
from scans import absences, decisions, holds, quarantines
from scans.commit import Effects
from scans.models import Occurrence, Scan, Verification
from scans.verdict import STRIKES_TO_EXPIRE
from sources.adapters import ADAPTERS, recognise
from sources.errors import Refusal
from sources.models import Source
from sources.plurals import counted
from sources.registry import Entry, Result, add_sources, identity_of, known_sources

LATECOMERS_WITHIN = timedelta(days=7)
SCANS_CONSIDERED = 100
UNPROVEN_WAIT = timedelta(hours=48)
UNDONE = "The move to another board was undone."


def current_move(source: Source) -> Move | None:
    """The move that took the employer away from this board, unless a later one has brought it back."""
    latest = Move.objects.filter(Q(old=source) | Q(new=source), undone_at=None).order_by("pk").last()
    return latest if latest and latest.old_id == source.pk else None


def begin(old: Source, url: str, by: str, now: datetime) -> tuple[Move, set[int]]:
    """Retire the old board, but leave its postings open for the new one to take over. Returns those that changed."""
    if old.is_list:
        raise Refusal(f"{old} is no board. Add the employer's board as a source, and the jobs on both will merge.")
    [addition] = add_sources([Entry(url, vendor=vendor_at(url))], now, old.company)
    new = addition.source
    if new is None:
        own_site = "A board on the employer's own domain must be added as a source first."
        raise Refusal(f"Ladder cannot move to “{url}”. {addition.problem} {own_site}")
    if new == old:
        raise Refusal(f"{new} is this very board.")
    if new.company_id != old.company_id:
        owner = f"another company named {new.company}" if new.company.name == old.company.name else new.company
        raise Refusal(
            f"{new} belongs to {owner}. An operator must first put it under the company of {old}.",
            command=f"company assign {old.company.slug} {new.argument}",
        )
    if current_move(old):
        raise Refusal(f"{old} has moved already.")
    hold = holds.current_hold(old)
    pending = old.moves_in.filter(completed_at=None, undone_at=None)
    before = BeforeMove(
        held=hold.held if hold else [],
        status=old.status,
        new_status=Source.Status.RETIRED if addition.result == Result.ADDED else new.status,
        redirected=list(pending.exclude(old=new).values_list("pk", flat=True)),
    )
    move = Move.objects.create(old=old, new=new, act=uuid4(), by=by, at=now, before=msgspec.to_builtins(before))
    Move.objects.filter(pk__any=before.redirected).update(new=new)  # Those that waited for this board follow it.
    decisions.set_status(old, Source.Status.RETIRED, now)
    quarantines.end_quarantine(old, now)
    if hold:
        holds.end_hold(old, hold, now)
    was_scanned = new.is_enabled and new.healthy
    new.awaited_by_move = True
    decisions.set_status(new, Source.Status.ACTIVE, now)
    changed = hand_over_jobs(new, now) if was_scanned else set()
    move.refresh_from_db()
    return move, changed


def vendor_at(url: str) -> str:
    """An employer's own domain shows no vendor. If that address is a source already, this is its vendor."""
    with suppress(ValueError):
        return recognise(url).vendor
    boards = []
    for vendor in ADAPTERS:
        with suppress(ValueError):
            boards.append(recognise(url, vendor))
    known = known_sources(boards)
    return next((board.vendor for board in boards if identity_of(board) in known), "")


def after_scan(new: Source, scan: Scan, effects: Effects, now: datetime) -> None:
    if scan.state == Scan.State.COMMITTED:
        old_postings = deferral.of_company(new.company_id).values_list("occurrence", flat=True)
        propagate_changes(new.company_id, (), now, to_complete=set(old_postings))
        register_occurrences(effects.touched, now)
        effects.touched |= hand_over_jobs(new, now)


def hand_over_jobs(new: Source, now: datetime) -> set[int]:
    """Link old postings to their successors on this board, and close the old ones once it has been read whole."""
    changed: set[int] = set()
    # A posting that the first scans missed can still claim its job for a while.
    recent = Q(completed_at=None) | Q(completed_at__gt=now - LATECOMERS_WITHIN)
    moves = list(new.moves_in.filter(recent, undone_at=None, old__company=new.company_id).order_by("pk"))
    for move in moves:
        act = Act(move.by, now, f"The employer moved its board from {move.old} to {new}.", move.act)
        changed |= identity.link(pairs_for(move.old, new, move.at), act)
        if not move.completed_at and is_complete(move, now):
            left = list(move.old.occurrences.still_open().values_list("pk", flat=True))
            changed |= decisions.expire(move.old, left, act.evidence, move.by, now, Verification.Reason.SOURCE_RETIRED)
            move.completed_at = now
            move.save()
    if not moves:
        Source.objects.filter(pk=new.pk).update(awaited_by_move=False)
    return changed


def without_successor(move: Move) -> QuerySet[Occurrence]:
    on_new_board = Member.objects.filter(occurrence__source=move.new).values("job")
    return move.old.occurrences.still_open().exclude(member__job__in=on_new_board)


def is_complete(move: Move, now: datetime) -> bool:
    """Whether the old postings that have no successor can be closed."""
    old = move.old.occurrences.still_open()
    left_over = without_successor(move).count()
    if not left_over:
        return True
    committed = move.new.scans.filter(state=Scan.State.COMMITTED).order_by("-started_at", "-pk")
    not_empty = takewhile(lambda scan: scan.seen, committed[:SCANS_CONSIDERED])
    latest = list(absences.far_enough_apart(not_empty))[:STRIKES_TO_EXPIRE]
    # One proven scan is enough if it shows most of the old jobs. Otherwise it may be short, and it takes three.
    needed = 1 if left_over * 2 <= old.count() else STRIKES_TO_EXPIRE
    if len(latest) >= needed and not any(scan.reason for scan in latest[:needed]):
        return True
    # A board that no scan can prove gets time to show them, and its pages must all have been tried.
    unread = move.new.occurrences.filter(status=Occurrence.Status.UNKNOWN, unanswered_at=None)
    return len(latest) == STRIKES_TO_EXPIRE and now - move.at >= UNPROVEN_WAIT and not unread.exists()


def pairs_for(old: Source, new: Source, since: datetime) -> list[Pair]:
    """Postings that already share a job across the two boards need no successor."""
    recent = Q(occurrence__status="active") | Q(occurrence__last_seen_at__gte=since - REPOST_WITHIN)
    sides = []
    for source, other, wanted in ((old, new, recent), (new, old, Q(occurrence__status="active"))):
        shared = Member.objects.filter(occurrence__source=other).values("job")
        alone = Signature.objects.filter(wanted, occurrence__source=source).exclude(occurrence__member__job__in=shared)
        sides.append(list(signatures.candidates(alone).values()))
    return successors(*sides)


def preview(old: Source, url: str) -> tuple[str, list[Pair] | None]:
    """The new board's name, and the postings that would carry over if it has been scanned already."""
    try:
        board = recognise(url, vendor_at(url))
    except ValueError as error:
        raise Refusal(str(error)) from None
    new = known_sources([board]).get(identity_of(board))
    return board.name, pairs_for(old, new, timezone.now()) if new and new.has_sightings else None


def undo(move: Move, old: Source, by: str, now: datetime) -> set[int]:
    """Put the old board back as it was, and retire a new one that the move added. Returns the changed postings."""
    if move.undone_at or move.new.company_id != old.company_id:
        raise Refusal("This move has been undone already, or its boards no longer belong to one company.")
    if (onward := current_move(move.new)) and onward.pk > move.pk:
        raise Refusal(
            f"{move.new} has since moved to {onward.new}. Undo that move first.",
            command=f"move {move.new.argument} --undo",
        )
    before = move.read_before()
    changed = identity.undo(move.act, Act(by, now, UNDONE))
    if before.new_status == Source.Status.RETIRED:
        changed |= decisions.retire(move.new, by, now)
    elif before.new_status == Source.Status.PAUSED:
        decisions.set_status(move.new, Source.Status.PAUSED, now)
    Move.objects.filter(pk__any=before.redirected, completed_at=None).update(new=old)
    paused = before.status == Source.Status.PAUSED
    decisions.set_status(old, Source.Status.PAUSED if paused else Source.Status.ACTIVE, now)
    if move.completed_at:
        changed |= decisions.reopen(
            list(old.occurrences.values_list("pk", flat=True)), [move.completed_at], UNDONE, by, now
        )
    if held := set(old.occurrences.still_open().filter(pk__any=before.held).values_list("pk", flat=True)):
        decisions.hold_again(old, held, now)
    move.undone_at = now
    move.save()
    return changed


def move_in_words(move: Move, now: datetime) -> str:
    return f"{what_was_done(move)} {what_follows(move, now)}"


def what_was_done(move: Move) -> str:
    return f"Moved {move.old} to {move.new}, and retired the old board."


def what_follows(move: Move, now: datetime) -> str:
    if move.completed_at:
        return f"The jobs that {move.new} also lists keep their ids, and any others close."
    waiting = counted(without_successor(move).count(), "posting stays", "postings stay")
    words = f"{waiting} open until scans of {move.new} have shown what it lists. Whatever it lacks then closes."
    if move.new.may("fetch", now) and move.new.may("publish", now):
        return words
    return f"{words} That waits until an operator approves {move.new}."
