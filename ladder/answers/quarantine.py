"""Answers to the task about a scan that looks like another board."""

from uuid import UUID

from msgspec import Struct

from identity import decisions as identity
from identity.ledger import Act
from ladder.answers.answer import Answer, LockedTask
from ladder.pipeline.propagation import register_occurrences
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from scans import acceptance, quarantines, source_status
from scans.models import Quarantine
from sources.adapters.types import BrokenResponse
from sources.errors import Refusal


class AcceptEffect(Struct):
    scan: acceptance.Acceptance
    act: UUID  # Shared by the identity decisions that linked each rotated id to its successor.


def quarantine_of(locked: LockedTask) -> Quarantine:
    quarantine = quarantines.current_quarantine(locked.source)
    if quarantine is None:
        raise Refusal(f"{locked.source} has no quarantined scan any more.")
    return quarantine


def accept(locked: LockedTask) -> Outcome:
    try:
        accepted, effects = acceptance.accept(locked.source, quarantine_of(locked), locked.by, locked.now)
    except BrokenResponse as error:
        raise Refusal(f"The stored scan cannot be read again, so scan {locked.source} first. {error}") from None
    act = Act(locked.by, locked.now, "Its id rotated, and that scan was accepted.")
    register_occurrences(effects.touched, locked.now)
    locked.changed |= effects.touched | identity.link(accepted.successors, act)
    kept = len(accepted.successors)
    opened = len(accepted.opened) - kept
    closed = len(accepted.closed) - kept
    counts = f"{kept} kept their jobs, {opened} opened and {closed} closed"
    return Outcome(f"Applied the scan of {locked.source}. Of its postings, {counts}.", AcceptEffect(accepted, act.id))


def undo_accept(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    effect = decision.effect_as(AcceptEffect)
    locked.changed |= acceptance.take_back(locked.source, effect.scan, decision.at, locked.by, locked.now)
    locked.changed |= identity.undo(effect.act, Act(locked.by, locked.now, acceptance.UNDONE))
    return Outcome(f"The scan of {locked.source} is quarantined again, and its earlier postings are back.")


def reject(locked: LockedTask) -> Outcome:
    source_status.set_needs_review(locked.source, quarantine_of(locked), needs_review=False)
    return Outcome(f"Scans of {locked.source} that look like this one stay unapplied.")


def undo_reject(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    source_status.set_needs_review(locked.source, quarantine_of(locked), needs_review=True)
    return Outcome(f"The quarantined scan of {locked.source} waits for a decision again.")


ANSWERS = {
    "accept": Answer(
        "Accept the scan",
        "Applies it now. Postings whose ids rotated keep their jobs, and another employer's replace the old ones.",
        accept,
        undo_accept,
    ),
    "reject": Answer(
        "Reject it",
        "Applies nothing, and does not ask again for this reason. The age backstop still applies.",
        reject,
        undo_reject,
    ),
}
