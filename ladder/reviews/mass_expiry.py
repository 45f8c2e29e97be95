"""The task that asks whether postings that went missing together have really gone."""

from datetime import datetime

from ladder.reviews import ledger
from ladder.reviews.actions import FOLDED, UNDONE, Action, Case
from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.moving import MOVE
from scans import decisions, holds, incidents
from scans.models import Hold, Occurrence
from sources.errors import Refusal
from sources.models import Source


def sync(source: Source, now: datetime) -> None:
    cause = f"hold:{source.pk}"
    hold = holds.standing_hold(source)
    if not hold or not hold.asking:
        why = FOLDED if incidents.is_affected(source) else "The held postings came back, or have left by another way."
        ledger.clear(cause, why, now)
        return
    active = source.occurrences.filter(status=Occurrence.Status.ACTIVE).count()
    summary = f"{len(hold.held)} of {active} open postings are missing from the board."
    ledger.ask(ReviewTask.Kind.MASS_EXPIRY_SUSPECTED, cause, source, summary, {"held": hold.held}, now)


def hold_of(case: Case) -> Hold:
    hold = holds.standing_hold(case.source)
    if hold is None:
        raise Refusal(f"{case.source} has no held postings any more.")
    return hold


def confirm(case: Case) -> Outcome:
    expired = decisions.confirm_hold(case.source, hold_of(case), case.by, case.now)
    case.changed |= expired
    return Outcome(f"Expired {len(expired)} posting(s) of {case.source}.", {"expired": sorted(expired)})


def undo_confirm(case: Case, decision: ReviewDecision) -> Outcome:
    reopened = decisions.reopen(decision.effect["expired"], [decision.at], UNDONE, case.by, case.now)
    if reopened:
        decisions.hold_again(case.source, reopened, case.now)
        case.changed |= reopened
    return Outcome(f"Reopened {len(reopened)} posting(s) of {case.source}, and held them again.")


def keep(case: Case) -> Outcome:
    hold = hold_of(case)
    decisions.keep_hold(case.source, hold, case.now)
    return Outcome(f"Kept {len(hold.held)} posting(s) of {case.source} open.", {"hold": hold.pk})


def undo_keep(case: Case, decision: ReviewDecision) -> Outcome:
    hold = hold_of(case)
    if hold.pk != decision.effect["hold"]:
        raise Refusal("The postings that were kept are no longer held, so there is nothing to undo.")
    holds.set_asking(case.source, hold, asking=True)
    return Outcome(f"The {len(hold.held)} held posting(s) of {case.source} wait for a decision again.")


ACTIONS = {
    "confirm": Action(
        "Confirm: they are gone",
        "Expires the missing postings now. Any that the board lists again reopen under the same id.",
        confirm,
        undo_confirm,
    ),
    "keep": Action(
        "Keep them open",
        f"Asks again in {decisions.KEEP_FOR.days} days, or when more go missing. The age backstop still applies.",
        keep,
        undo_keep,
    ),
    "move": MOVE,
}
