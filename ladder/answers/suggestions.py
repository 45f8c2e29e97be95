"""Answers to a visitor's suggestion. None of them fetches anything: that takes an operator's approval."""

from msgspec import Struct

from ladder.answers.answer import Answer, LockedTask
from ladder.reviews.evidence import SuggestionEvidence
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.reviews.records import Outcome
from ladder.reviews.visitors import DISMISS, DISMISSAL_LASTS, source_at
from scans import decisions
from sources.errors import Refusal
from sources.locks import lock_source
from sources.models import Source
from sources.registry import Addition, Entry, Result, add_sources, read_entry


class SourceEffect(Struct):
    source: int


def entry_of(task: ReviewTask) -> Entry:
    """A visitor's name for the employer is not taken: it could put the board under any company."""
    return Entry(task.evidence_as(SuggestionEvidence).messages[0].url)


def was_taken_back(source: Source) -> bool:
    return source.status == Source.Status.RETIRED and source.restriction == "unapproved"


def names_a_new_board(task: ReviewTask) -> bool:
    entry = entry_of(task)
    known = source_at(entry.url)
    return not isinstance(read_entry(entry), Addition) and (known is None or was_taken_back(known))


def add(locked: LockedTask) -> Outcome:
    [addition] = add_sources([entry_of(locked.task)], locked.now)
    if addition.source is None:
        raise Refusal("The suggestion names no board that Ladder can read. Add it as a source or as a job instead.")
    if addition.result != Result.ADDED:
        with lock_source(addition.source) as source:
            if not was_taken_back(source):
                raise Refusal(f"{source} is a source already.")
            decisions.set_status(source, Source.Status.ACTIVE, locked.now)
    remark = "Nothing is fetched until an operator approves it."
    return Outcome(f"Added {addition.source}.", SourceEffect(addition.source.pk), remark)


def undo_add(locked: LockedTask, decision: ReviewDecision) -> Outcome:
    with lock_source(Source.objects.get(pk=decision.effect_as(SourceEffect).source)) as source:
        if source.restriction != "unapproved":
            raise Refusal(
                f"Nothing was undone, because an operator has since decided about {source}. Retire it instead."
            )
        decisions.retire(source, locked.by, locked.now)
    return Outcome(f"Retired {source}, which had never been fetched.")


def closing(label: str, explanation: str, outcome: str) -> Answer:
    """An answer that only closes its task."""
    return Answer(
        label,
        explanation,
        lambda locked: Outcome(outcome),
        lambda locked, decision: Outcome("Took the answer back."),
        undo_waits_for=None,
    )


DISMISSAL = closing(
    "Dismiss", f"Changes nothing. The same messages open no task for {DISMISSAL_LASTS.days} days.", "Dismissed it."
)
ANSWERS = {
    "add": Answer("Add the board", "Adds it as a source.", add, undo_add, suits=names_a_new_board, undo_waits_for=None),
    "done": closing("Done", "You have added the job or the employer yourself.", "Marked it as done."),
    DISMISS: DISMISSAL,
}
