"""The answer "the employer has moved", which two kinds of task take."""

from identity.models import Move
from ladder import moves
from ladder.reviews.actions import Action, Case
from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision
from sources.errors import Refusal


def move(case: Case) -> Outcome:
    if len(case.sources) != 1:
        raise Refusal("This task is about several sources. Move each with `ladder move SOURCE --to URL`.")
    if not case.to:
        raise Refusal("A move needs the address of the employer's new board. At the command line, that is `--to URL`.")
    begun, changed = moves.begin(case.source, case.to, case.by, case.now)
    case.changed |= changed
    return Outcome(moves.describe(begun, case.now), {"move": begun.pk})


def undo_move(case: Case, decision: ReviewDecision) -> Outcome:
    case.changed |= moves.undo(Move.objects.get(pk=decision.effect["move"]), case.source, case.by, case.now)
    return Outcome(f"{case.source} is scanned again, with the jobs that it had.")


MOVE = Action(
    "Move to a new board",
    "Retires this board. As the new one is scanned, jobs that it also lists keep their ids, and the rest close.",
    move,
    undo_move,
    needs_address=True,
)
