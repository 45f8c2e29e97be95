"""The task that asks whether a scan that looks like another board should be applied."""

from dataclasses import asdict
from datetime import datetime
from uuid import UUID

from identity import decisions as identity
from identity.ledger import Act
from ladder.reviews import ledger
from ladder.reviews.actions import FOLDED, Action, Case
from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.settling import take_in
from scans import acceptance, holds, incidents
from scans.models import Quarantine
from sources.adapters.types import BrokenResponse, digest
from sources.errors import Refusal
from sources.models import Source


def sync(source: Source, now: datetime) -> None:
    cause = f"quarantine:{source.pk}"
    standing = holds.standing_quarantine(source)
    if not standing or not standing.asking:
        ledger.clear(cause, "A later scan was believable, or the source was retired.", now)
    elif incidents.is_affected(source):
        ledger.clear(cause, FOLDED, now)
    else:
        # A newer scan of the same postings is the same evidence.
        evidence = {"reason": standing.reason, "postings": digest(standing.scan.staged_ids)}
        ledger.ask(ReviewTask.Kind.SCAN_QUARANTINED, cause, source, standing.scan.message, evidence, now)


def quarantine_of(case: Case) -> Quarantine:
    standing = holds.standing_quarantine(case.source)
    if standing is None:
        raise Refusal(f"{case.source} has no quarantined scan any more.")
    return standing


def accept(case: Case) -> Outcome:
    try:
        accepted, effects = acceptance.accept(case.source, quarantine_of(case), case.by, case.now)
    except BrokenResponse as error:
        raise Refusal(f"The stored scan cannot be read again, so scan {case.source} first. {error}") from None
    act = Act(case.by, case.now, "Its id rotated, and that scan was accepted.")
    take_in(effects.touched, case.now)
    case.changed |= effects.touched | identity.link(accepted.successors, act)
    kept = len(accepted.successors)
    counts = f"{kept} kept their jobs, {len(accepted.opened) - kept} opened and {len(accepted.closed) - kept} closed"
    return Outcome(
        f"Applied the scan of {case.source}. Of its postings, {counts}.", {"scan": asdict(accepted), "act": str(act.id)}
    )


def undo_accept(case: Case, decision: ReviewDecision) -> Outcome:
    accepted = acceptance.Acceptance(**decision.effect["scan"])
    case.changed |= acceptance.take_back(case.source, accepted, decision.at, case.by, case.now)
    case.changed |= identity.undo(UUID(decision.effect["act"]), Act(case.by, case.now, acceptance.UNDONE))
    return Outcome(f"The scan of {case.source} is quarantined again, and its earlier postings are back.")


def reject(case: Case) -> Outcome:
    holds.set_asking(case.source, quarantine_of(case), asking=False)
    return Outcome(f"Scans of {case.source} that look like this one stay unapplied.")


def undo_reject(case: Case, decision: ReviewDecision) -> Outcome:
    holds.set_asking(case.source, quarantine_of(case), asking=True)
    return Outcome(f"The quarantined scan of {case.source} waits for a decision again.")


ACTIONS = {
    "accept": Action(
        "Accept the scan",
        "Applies it now. Postings whose ids rotated keep their jobs, and another employer's replace the old ones.",
        accept,
        undo_accept,
    ),
    "reject": Action(
        "Reject it",
        "Applies nothing, and does not ask again for this reason. The age backstop still applies.",
        reject,
        undo_reject,
    ),
}
