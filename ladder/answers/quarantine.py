"""Answers to the task about a scan that looks like another board."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from msgspec import Struct

from identity import decisions as identity
from identity.ledger import Act
from ladder.answers.answer import Answer, Kind, LockedTask
from ladder.pipeline.propagation import register_occurrences
from ladder.reviews.evidence import QuarantineEvidence
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from scans import acceptance, quarantines, source_status
from scans.models import Quarantine, Scan, Verification
from sources.adapters.types import BrokenResponse
from sources.errors import Refusal
from sources.models import Source
from sources.plurals import counted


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
    remark = " ".join(remarks_on(accepted, locked.source))
    return Outcome(f"Applied the scan of {locked.source}.", AcceptEffect(accepted, act.id), remark)


def remarks_on(accepted: acceptance.Acceptance, source: Source) -> Iterator[str]:
    scan = Scan.objects.get(pk=accepted.scan)
    if Scan.objects.get(pk=accepted.quarantined_scan).reason == "employer_changed":
        yield f"The jobs of “{source.employer}” are published under the name {source.company}."
    if kept := len(accepted.successors):
        yield f"{counted(kept, 'posting keeps its job under a new id', 'postings keep their jobs under new ids')}."
    if scan.struck:
        yield f"{counted(scan.struck, 'missing posting gets', 'missing postings get')} a strike."
    closures = Counter(Verification.objects.filter(scan=scan).values_list("reason", flat=True))
    if scan.struck and (struck_out := closures[Verification.Reason.ABSENT]):
        yield f"That is the third strike for {counted(struck_out, 'posting, which closes', 'postings, which close')}."
    if unlisted := closures[Verification.Reason.UNLISTED]:
        yield f"{counted(unlisted, 'posting closes', 'postings close')} as unlisted."
    if scan.held:
        yield f"{counted(scan.held, 'missing posting is', 'missing postings are')} held, as too many to believe."


def undo_accept(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    effect = decision.effect_as(AcceptEffect)
    locked.changed |= acceptance.take_back(locked.source, effect.scan, decision.at, locked.by, locked.now)
    locked.changed |= identity.undo(effect.act, Act(locked.by, locked.now, acceptance.UNDONE))
    return Outcome(f"Took back the accepted scan of {locked.source}.")


def reject(locked: LockedTask) -> Outcome:
    source_status.set_needs_review(locked.source, quarantine_of(locked), needs_review=False)
    return Outcome(f"Scans of {locked.source} that look like this one stay unapplied.")


def undo_reject(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    current = quarantines.current_quarantine(locked.source)
    rejected = decision.evidence_as(QuarantineEvidence)
    if current is None or current.opened_at > decision.at or current.reason != rejected.reason:
        raise Refusal("The quarantine that was rejected is over, so there is nothing to undo.")
    source_status.set_needs_review(locked.source, current, needs_review=True)
    return Outcome(f"Withdrew the rejection of the scan of {locked.source}.")


ANSWERS = {
    "accept": Answer(
        "Accept the scan",
        "Applies it now, as a scan of the same board.",
        accept,
        undo_accept,
        undo_waits_for=(Kind.SCAN_QUARANTINED, Kind.MASS_EXPIRY_SUSPECTED),
    ),
    "reject": Answer(
        "Reject it",
        "Applies nothing, and does not ask again for this reason. The age backstop still applies.",
        reject,
        undo_reject,
        undo_waits_for=(Kind.SCAN_QUARANTINED,),
    ),
}
