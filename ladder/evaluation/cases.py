"""Small cases, each sent through its vendor's adapter and the rules, and compared with the API's fields."""

import html
import json
from collections import Counter
from datetime import UTC, date, datetime, time
from enum import Enum, auto
from itertools import permutations
from typing import Any

import msgspec

from ladder.evaluation.data import Figures, share
from sources.adapters import ADAPTERS
from sources.adapters.types import Board, BrokenResponse, Posting
from sources.errors import Refusal
from sources.facts.summary import Facts, facts_of

MOST_LOCATIONS = 6  # Every order of a case's locations is tried.


class Case(msgspec.Struct):
    title: str
    expect: dict[str, Any]
    kind: str = ""
    vendor: str = "greenhouse"
    place: str = ""
    text: str = ""
    extra: dict[str, Any] = {}  # The vendor's own fields.
    posted: date = date(2026, 12, 1)


class Outcome(Enum):
    RIGHT = auto()
    MISSING = auto()  # The rules say nothing, or only a part of what is expected.
    WRONG = auto()


def case_figures(cases: list[Case]) -> Figures:
    counts = Counter(map(outcome_of, cases))
    return {
        "rows": len(cases),
        "right": share(counts[Outcome.RIGHT], len(cases)),
        "missing": share(counts[Outcome.MISSING], len(cases)),
        "wrong": share(counts[Outcome.WRONG], len(cases)),
    }


def outcome_of(case: Case) -> Outcome:
    """That of the case's worst field."""
    if unknown := sorted(case.expect.keys() - set(Facts.__struct_fields__)):
        raise Refusal(f"The case {case.title!r} expects {unknown[0]!r}, which is no fact.")
    found = facts_in(case)
    outcomes = (compared(expected, found[field]) for field, expected in case.expect.items())
    return max(outcomes, key=lambda outcome: outcome.value, default=Outcome.RIGHT)


def facts_in(case: Case) -> dict[str, Any]:
    facts: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(facts_of(posting_of(case))))
    return facts


def compared(expected: Any, found: Any) -> Outcome:
    if isinstance(expected, dict) and isinstance(found, dict):
        outcomes = (compared(value, found.get(key)) for key, value in expected.items())
        return max(outcomes, key=lambda outcome: outcome.value, default=Outcome.RIGHT)
    if isinstance(expected, list) and isinstance(found, list) and 0 < len(expected) == len(found) <= MOST_LOCATIONS:
        by_index = dict(enumerate(expected))
        outcomes = (compared(by_index, dict(enumerate(order))) for order in permutations(found))
        return min(outcomes, key=lambda outcome: outcome.value)
    if expected == found:
        return Outcome.RIGHT
    return Outcome.MISSING if found in (None, [], "unknown") else Outcome.WRONG


def posting_of(case: Case) -> Posting:
    if case.vendor not in ANSWERS:
        raise Refusal(f"A case cannot be for {case.vendor!r}. It can be for {', '.join(ANSWERS)}.")
    body = json.dumps(ANSWERS[case.vendor](case, datetime.combine(case.posted, time(12), UTC))).encode()
    adapter, board = ADAPTERS[case.vendor], Board(case.vendor, "example/wd1/careers")
    try:
        if case.vendor == "ashby":  # It has no request for one posting.
            return next((row.posting for row in adapter.read_page(board, body).rows if row.posting), Posting())
        return adapter.read_detail(board, body)
    except BrokenResponse as error:
        raise Refusal(f"The {case.vendor} adapter cannot read the case {case.title!r}: {error}") from None


def greenhouse_answer(case: Case, posted: datetime) -> object:
    job = {"id": 1, "title": case.title, "location": {"name": case.place}, "content": html.escape(case.text)}
    return job | {"first_published": posted.isoformat()} | case.extra


def lever_answer(case: Case, posted: datetime) -> object:
    job = {"id": "1", "text": case.title, "categories": {"location": case.place}, "description": case.text}
    return job | {"createdAt": int(posted.timestamp() * 1000)} | case.extra


def ashby_answer(case: Case, posted: datetime) -> object:
    job = {"id": "1", "title": case.title, "location": case.place, "descriptionHtml": case.text}
    return {"jobs": [job | {"publishedAt": posted.isoformat()} | case.extra]}


def workday_answer(case: Case, posted: datetime) -> object:
    job = {"title": case.title, "location": case.place, "jobDescription": case.text}
    return {"jobPostingInfo": job | {"startDate": posted.date().isoformat()} | case.extra}


ANSWERS = {"greenhouse": greenhouse_answer, "lever": lever_answer, "ashby": ashby_answer, "workday": workday_answer}
