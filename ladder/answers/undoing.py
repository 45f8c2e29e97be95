"""Whether a decision can still be undone, or a later one stands in its way."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from ladder.answers.answer import Answer, LockedTask
from ladder.pipeline.moves import current_move
from ladder.reviews.models import ReviewDecision
from sources.errors import Refusal
from sources.models import Source

LEAVING_THE_BOARD = ("retire", "move")


class InTheWay(Refusal):
    """A later decision builds on the one that was to be undone. The admin links to its task."""

    def __init__(self, later: ReviewDecision) -> None:
        super().__init__(
            f"Nothing was undone, because {later.by} has since answered task {later.task_id} with “{later.action}”."
            " Undo that first."
        )
        self.task = later.task


def standing_answers() -> QuerySet[ReviewDecision]:
    """The answers that have not been undone."""
    followed = ReviewDecision.objects.filter(task=OuterRef("task"), pk__gt=OuterRef("pk"))
    answers = ReviewDecision.objects.exclude(action__in=[ReviewDecision.CLEARED, ReviewDecision.UNDO])
    return answers.exclude(Exists(followed))


def require_clear_way(locked: LockedTask, decision: ReviewDecision, answer: Answer) -> None:
    if locked.task.source is None or answer.undo_waits_for is None:
        return
    conflicts = Q(action__in=LEAVING_THE_BOARD) | Q(task__kind__in=answer.undo_waits_for)
    later = standing_answers().filter(conflicts, task__source=locked.source, pk__gt=decision.pk)
    if newest := later.order_by("pk").last():
        raise InTheWay(newest)
    if decision.action not in LEAVING_THE_BOARD and locked.source.status == locked.source.Status.RETIRED:
        require_unfinished_move(locked.source, decision)


def require_unfinished_move(retired: Source, decision: ReviewDecision) -> None:
    """A retired board keeps open postings only during a move. An answer that was given meanwhile can be undone."""
    move = current_move(retired)
    if move is None:
        raise Refusal(f"Nothing was undone, because {retired} is retired. Resume it first.")
    if move.completed_at or move.at > decision.at:
        raise Refusal(f"Nothing was undone, because {retired} has moved to {move.new}. Undo the move first.")
