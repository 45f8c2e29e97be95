"""Giving one answer to many tasks, or undoing theirs. Each task is decided by itself, and may be refused alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from ladder.answers.decide import Decided
from ladder.impact import measuring
from ladder.impact.measuring import Impact
from ladder.reviews.models import ReviewTask
from sources.errors import Refusal

Decide = Callable[[ReviewTask], Decided]


@dataclass
class Results:
    decided: dict[ReviewTask, Decided] = field(default_factory=dict)
    refused: dict[ReviewTask, Refusal] = field(default_factory=dict)
    impact: Impact = field(default_factory=Impact)


def carry_out(tasks: Sequence[ReviewTask], decide: Decide) -> Results:
    return by_company(tasks, decide, measuring.measure)


def preview(tasks: Sequence[ReviewTask], decide: Decide) -> Results:
    return by_company(tasks, decide, measuring.preview)


def by_company(
    tasks: Sequence[ReviewTask], decide: Decide, run: Callable[[Callable[[], Results]], tuple[Results, Impact]]
) -> Results:
    """One company's answers can bear on each other, so they are measured together. A preview locks no more than that.

    The newest task goes first, because an undo waits for the decisions that came after it.
    """
    total = Results()
    ordered = sorted(tasks, key=lambda task: (company_of(task), -task.pk))
    for _, of_company in groupby(ordered, company_of):
        group = list(of_company)
        try:
            results, impact = run(partial(decide_each, group, decide))
        except Refusal as busy:
            total.refused |= dict.fromkeys(group, busy)
            continue
        total.decided |= results.decided
        total.refused |= results.refused
        total.impact |= impact.apart_from(results.decided)
    return total


def company_of(task: ReviewTask) -> int:
    return task.source.company_id if task.source else 0


def decide_each(tasks: list[ReviewTask], decide: Decide) -> Results:
    results = Results()
    for task in tasks:
        try:
            results.decided[task] = decide(task)
        except Refusal as refusal:
            results.refused[task] = refusal
    return results
