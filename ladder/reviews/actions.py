"""The shape of an answer that a reviewer can give."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision, ReviewTask
from sources.models import Source

UNDONE = "The decision that closed it was undone."
FOLDED = "It is part of a vendor incident, which has its own task."


@dataclass(frozen=True)
class Case:
    """A task and the sources that it is about, as they are under the lock, and who is deciding."""

    task: ReviewTask
    sources: list[Source]
    by: str
    now: datetime

    @property
    def source(self) -> Source:
        return self.sources[0]


@dataclass(frozen=True)
class Action:
    label: str
    explanation: str
    apply: Callable[[Case], Outcome]
    undo: Callable[[Case, ReviewDecision], Outcome]
