"""Answers to the task about postings that went missing together."""

from msgspec import Struct

from ladder.answers.answer import UNDONE, Answer, Kind, LockedTask
from ladder.answers.moving import MOVE
from ladder.answers.remarks import still_listed_elsewhere
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from scans import decisions, holds
from scans.models import Hold
from sources.errors import Refusal
from sources.plurals import counted

STAY_KEPT = "Direct checks no longer close what an undo reopened: only a person or the age backstop does."


class ConfirmEffect(Struct):
    expired: list[int]  # Occurrence ids.


class KeepEffect(Struct):
    hold: int
    kept_before: list[int] = []  # The occurrences that an earlier decision had kept.


def hold_of(locked: LockedTask) -> Hold:
    hold = holds.current_hold(locked.source)
    if hold is None:
        raise Refusal(f"{locked.source} has no held postings any more.")
    return hold


def confirm(locked: LockedTask) -> Outcome:
    expired = decisions.confirm_hold(locked.source, hold_of(locked), locked.by, locked.now)
    locked.changed |= expired
    summary = f"Expired {counted(len(expired), 'posting')} of {locked.source}."
    return Outcome(summary, ConfirmEffect(sorted(expired)), still_listed_elsewhere(expired))


def undo_confirm(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    expired = decision.effect_as(ConfirmEffect).expired
    reopened = decisions.reopen(expired, [decision.at], UNDONE, locked.by, locked.now)
    if not reopened:
        raise Refusal("There is nothing to undo. Every posting that this closed has been listed again since.")
    decisions.hold_again(locked.source, reopened, locked.now)
    locked.changed |= reopened
    done = f"Reopened and held {counted(len(reopened), 'posting')} of {locked.source}."
    return Outcome(f"{done} {STAY_KEPT}")


def keep(locked: LockedTask) -> Outcome:
    hold = hold_of(locked)
    effect = KeepEffect(hold.pk, hold.kept)
    decisions.keep_hold(locked.source, hold, locked.now)
    return Outcome(f"Kept {counted(len(hold.held), 'posting')} of {locked.source} open.", effect)


def undo_keep(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    hold = hold_of(locked)
    effect = decision.effect_as(KeepEffect)
    if hold.pk != effect.hold:
        raise Refusal("The postings that were kept are no longer held, so there is nothing to undo.")
    decisions.withdraw_keep(locked.source, hold, effect.kept_before, locked.now)
    done = f"Withdrew the decision to keep the missing postings of {locked.source} open."
    if still_kept := set(hold.kept).intersection(hold.held):
        return Outcome(f"{done} An earlier answer or undo still keeps {counted(len(still_kept), 'posting')}.")
    return Outcome(done)


ANSWERS = {
    "confirm": Answer(
        "Confirm: they are gone",
        "Expires the missing postings now. Any that the board lists again reopen under the same id.",
        confirm,
        undo_confirm,
    ),
    "keep": Answer(
        "Keep them open",
        f"No direct check closes them. Asks again in {decisions.KEEP_FOR.days} days, or when more go missing."
        " The age backstop still applies.",
        keep,
        undo_keep,
        undo_waits_for=(Kind.MASS_EXPIRY_SUSPECTED,),
    ),
    "move": MOVE,
}
