"""The shape of an answer that a reviewer can give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision, ReviewTask
from sources.models import Source

UNDONE = "The decision that closed it was undone."
FOLDED = "It is part of a vendor incident, which has its own task."


@dataclass
class Case:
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
class Action:
    label: str
    explanation: str
    apply: Callable[[Case], Outcome]
    undo: Callable[[Case, ReviewDecision], Outcome]
    needs_address: bool = False
