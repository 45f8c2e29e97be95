"""The answer "the employer has moved", which two kinds of task take."""

from msgspec import Struct

from identity.models import Move
from ladder.answers.answer import Answer, LockedTask
from ladder.pipeline import moves
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import Outcome
from sources.errors import Refusal


class MoveEffect(Struct):
    move: int


def move(locked: LockedTask) -> Outcome:
    if len(locked.sources) != 1:
        raise Refusal(
            "This task is about several sources. Move each one from its own page.", command="move SOURCE --to URL"
        )
    if not locked.to:
        raise Refusal(
            "A move needs the address of the employer's new board.",
            command=f"review resolve {locked.task.pk} move --to URL",
        )
    begun, changed = moves.begin(locked.source, locked.to, locked.by, locked.now)
    locked.changed |= changed
    return Outcome(moves.what_was_done(begun), MoveEffect(begun.pk), moves.what_follows(begun, locked.now))


def undo_move(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    begun = Move.objects.get(pk=decision.effect_as(MoveEffect).move)
    locked.changed |= moves.undo(begun, locked.source, locked.by, locked.now)
    return Outcome(f"Undid the move from {locked.source} to {begun.new}.")


MOVE = Answer(
    "Move to a new board",
    "Retires this board. As the new one is scanned, jobs that it also lists keep their ids, and the rest close.",
    move,
    undo_move,
    needs_address=True,
    suits=lambda task: task.source_id is not None,
)
