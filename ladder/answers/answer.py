"""The shape of an answer that a reviewer can give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.records import Outcome
from sources.models import Source

UNDONE = "The decision that closed it was undone."


@dataclass
class LockedTask:
    """What an answer works with: the task and its sources, read under their locks, and who is deciding."""

    task: ReviewTask
    sources: list[Source]
    by: str
    now: datetime
    to: str = ""  # The address of the new board, if the answer is a move.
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
