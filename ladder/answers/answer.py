"""The shape of an answer that a reviewer can give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.records import Outcome
from sources.models import Source

Kind = ReviewTask.Kind
UNDONE = "The decision that closed it was undone."


@dataclass
class LockedTask:
    """What an answer works with: the task and its sources, read under their locks, and who is deciding."""

    task: ReviewTask
    sources: list[Source]
    by: str
    now: datetime
    to: str = ""  # The address of the new board, if the answer is a move.
    groups: Sequence[str] = ()  # A label for each job, oldest first, if the answer groups duplicates.
    # An answer adds the occurrences that it changes. Their jobs are brought up to date before the locks are released.
    changed: set[int] = field(default_factory=set)

    @property
    def source(self) -> Source:
        return self.sources[0]


@dataclass(frozen=True)
class Answer:
    """One button on a task's page. `undo` is given the decision in which `apply` recorded its effect."""

    label: str
    explanation: str
    apply: Callable[[LockedTask], Outcome]
    undo: Callable[[LockedTask, ReviewDecision], Outcome]
    needs_address: bool = False
    needs_groups: bool = False
    suits: Callable[[ReviewTask], bool] = lambda task: True
    # The kinds of task whose later answers about the source must be undone first, as a retirement or a move must.
    # None if this answer does not depend on the source's state.
    undo_waits_for: tuple[str, ...] | None = ()

    @property
    def needs_input(self) -> bool:
        return self.needs_address or self.needs_groups
