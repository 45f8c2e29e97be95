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
    """A task and the sources that it is about, as they are under the lock, and who is deciding."""

    task: ReviewTask
    sources: list[Source]
    by: str
    now: datetime
    to: str = ""  # The address that a move takes.
    changed: set[int] = field(default_factory=set)  # The occurrences that an action leaves to be settled.

    @property
    def source(self) -> Source:
        return self.sources[0]


@dataclass(frozen=True)
class Answer:
    label: str
    explanation: str
    apply: Callable[[LockedTask], Outcome]
    undo: Callable[[LockedTask, ReviewDecision], Outcome]
    needs_address: bool = False
