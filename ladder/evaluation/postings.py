"""Whole postings against their labels."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time

import msgspec

from ladder.evaluation.data import Figures, share
from sources.adapters.types import Place, Posting
from sources.facts.summary import Facts, Level, Pay, facts_of

NONE, UNCLEAR = "none", "unclear"


class Labelled(msgspec.Struct):
    title: str
    description: str
    employer: str = ""
    location: str = ""
    posted: date | None = None
    cohort: str = ""
    cohort_basis: str = ""
    model_labels: dict[str, str] | None = None


def pay_as_a_label(pay: Pay | None) -> str:
    return " ".join(str(part or "-") for part in msgspec.structs.astuple(pay)) if pay else ""


# Each fact as the labels write it.
AS_A_LABEL: dict[str, Callable[[Facts], str]] = {
    "sponsorship": lambda facts: facts.sponsorship or "",
    "terms": lambda facts: ";".join(facts.terms),
    "pay": lambda facts: pay_as_a_label(facts.pay),
    "deadline": lambda facts: str(facts.deadline or ""),
    "graduation_years": lambda facts: ";".join(map(str, facts.graduation_years)),
}


def posting_figures(rows: list[Labelled]) -> dict[str, Figures]:
    labelled = [(row.model_labels, facts_of(posting_of(row))) for row in rows if row.model_labels]
    report = {
        f"postings_{fact}": against_labels([(labels.get(fact, UNCLEAR), written(facts)) for labels, facts in labelled])
        for fact, written in AS_A_LABEL.items()
    }
    # Only a list says that these are for graduates: their titles had no plain cue.
    listed = [row for row in rows if row.cohort == Level.NEW_GRAD and row.cohort_basis == "source"]
    found = sum(facts_of(posting_of(row)).level is Level.NEW_GRAD for row in listed)
    return report | {"postings_new_grad": {"rows": len(listed), "found": found, "recall": share(found, len(listed))}}


def against_labels(pairs: list[tuple[str, str]]) -> Figures:
    """An answer is right only if the whole of it is."""
    scored = [(label, answer) for label, answer in pairs if label != UNCLEAR]
    stated = sum(label != NONE for label, _ in scored)
    answered = sum(bool(answer) for _, answer in scored)
    right = sum(set(label.split(";")) == set(answer.split(";")) for label, answer in scored if answer)
    return {
        "rows": len(scored),
        "stated": stated,
        "answers": answered,
        "precision": share(right, answered),
        "recall": share(right, stated),
    }


def posting_of(row: Labelled) -> Posting:
    places = tuple(Place(part.strip()) for part in row.location.split(";") if part.strip())
    posted_at = datetime.combine(row.posted, time(), UTC) if row.posted else None
    return Posting(title=row.title, places=places, posted_at=posted_at, description=row.description)
