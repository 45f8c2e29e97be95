"""The shape of an answer that a reviewer can give."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from ladder.reviews.ledger import Outcome
from ladder.reviews.models import ReviewDecision, ReviewTask
from sources.models import Source


@dataclass(frozen=True)
class Case:
    """A task and its source, as they are under the lock, and who is deciding."""

    task: ReviewTask
    source: Source
    by: str
    now: datetime


@dataclass(frozen=True)
class Action:
    label: str
    explanation: str
    apply: Callable[[Case], Outcome]
    undo: Callable[[Case, ReviewDecision], Outcome]
