"""Ways in which a board's answers go wrong. Set one as a board's `fault`."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ladder.simulator.board import Answer, Call, Fault, SimulatedBoard
from ladder.simulator.catalog import LIST_ONLY, PAGED, VENDORS


def on_list(fault: Fault) -> Fault:
    return lambda board, call, answer: fault(board, call, answer) if call.kind == "list" else answer


def on_later_pages(fault: Fault) -> Fault:
    return lambda board, call, answer: fault(board, call, answer) if call.offset else answer


def on_details(fault: Fault) -> Fault:
    return lambda board, call, answer: fault(board, call, answer) if call.kind == "detail" else answer


def always(answer: Answer) -> Fault:
    return lambda board, call, true_answer: answer


def delivered(how: Any) -> Fault:
    return lambda board, call, answer: replace(answer, delivery=how)


def with_rows(change: Callable[[list[Any]], list[Any]]) -> Fault:
    """Change a list page's rows, and leave its count as it was. The page is a JSON array, or has a `rows_key`."""

    def fault(board: SimulatedBoard, call: Call, answer: Answer) -> Answer:
        document = json.loads(answer.body)
        key = VENDORS[board.vendor].rows_key
        return Answer.json(document | {key: change(document[key])} if key else change(document))

    return on_list(fault)


def without_list(board: SimulatedBoard, call: Call, answer: Answer) -> Answer:
    marker = VENDORS[board.vendor].list_marker.encode()
    return replace(answer, body=answer.body.replace(marker, b"other") if marker else b"{}")


def as_if(change: Callable[[SimulatedBoard, Call], tuple[SimulatedBoard, Call]]) -> Fault:
    """Answer truthfully, but about another board or another page."""
    return on_list(lambda board, call, answer: VENDORS[board.vendor].page(*change(board, call)))


def on_every_row(quirk: str) -> Fault:
    def spoiled(board: SimulatedBoard, call: Call) -> tuple[SimulatedBoard, Call]:
        return replace(board, jobs={key: replace(job, quirk=quirk) for key, job in board.jobs.items()}), call

    return as_if(spoiled)


def first_half(board: SimulatedBoard, call: Call) -> tuple[SimulatedBoard, Call]:
    return replace(board, jobs={job.id: job for job in board.live[: (len(board.live) - 1) // 2]}), call


MAINTENANCE = "https://community.workday.com/maintenance-page"

# Each of these shows itself, on a board that it touches, to a careful reader.
BROKEN: dict[str, Fault] = {
    "not_found": always(Answer.json({"error": "Not found"}, 404)),
    "server_error": always(Answer.html("Internal error", 500)),
    "forbidden": always(Answer.html("Access denied", 403)),
    "throttled": always(Answer(429, headers={"Retry-After": "0"})),
    "maintenance": always(Answer(303, headers={"Location": MAINTENANCE})),
    "timeout": delivered("silence"),
    "reset": delivered("reset"),
    "cut_off": delivered("cut"),
    "drip": delivered("drip"),
    "truncated_json": lambda board, call, answer: replace(answer, body=answer.body[:-1]),
    "html": always(Answer.html("Checking your browser")),
    "no_body": always(Answer(200)),
    "unasked_304": on_list(lambda board, call, answer: answer if "if-none-match" in call.headers else Answer(304)),
    "missing_list": on_list(without_list),
    "missing_ids": on_every_row("row_without_id"),
    "later_page_fails": on_later_pages(always(Answer.html("Unavailable", 503))),
    "later_page_empty": on_later_pages(on_every_row("drops_rows")),
    "later_page_repeats": on_later_pages(as_if(lambda board, call: (board, replace(call, offset=0)))),
    "details_fail": on_details(always(Answer.html("Unavailable", 503))),
}
# These are well-formed. Only their size gives them away.
LIES: dict[str, Fault] = {
    "says_empty": as_if(lambda board, call: (replace(board, jobs={}), call)),
    "says_less_than_half": as_if(first_half),
}
FAULTS = BROKEN | LIES


def faults_for(vendor: str) -> list[str]:
    """The faults that can show at this vendor. Any other is harmless there."""
    idle = set()
    if vendor not in PAGED:
        idle |= {"later_page_fails", "later_page_empty", "later_page_repeats"}
    if vendor in LIST_ONLY:
        idle.add("details_fail")
    return [name for name in FAULTS if name not in idle]
