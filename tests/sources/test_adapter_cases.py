"""Each folder under fixtures/adapters is a synthetic answer and the fields that it must give."""

import json

import msgspec
import pytest
from django.conf import settings

from sources.adapters import ADAPTERS
from sources.adapters.types import Board

CASES = sorted((settings.LADDER_ASSETS / "fixtures/adapters").glob("*/*"))


@pytest.mark.parametrize("case", CASES, ids=[f"{case.parent.name}/{case.name}" for case in CASES])
def test_a_case_gives_its_expected_fields(case):
    check_case(case)


def board_of(case):
    if (case / "exchange.json").exists():  # `try_source --save` wrote it.
        return Board(**json.loads((case / "exchange.json").read_bytes())["board"])
    vendor = case.parent.name
    token = "acme/wd5/Careers" if vendor == "workday" or "older" in case.name else "acme"
    return Board(vendor, token, "acme.wd5.myworkdayjobs.com")


def check_case(case):
    board = board_of(case)
    adapter = ADAPTERS[board.vendor]
    expected = json.loads((case / "expected.json").read_bytes())

    if page := next(case.glob("page.*"), None):
        rows = adapter.read_page(board, page.read_bytes()).rows
        found = [{"id": row.id, **as_json(row.posting)} for row in rows]
    else:
        found = [as_json(adapter.read_detail(board, next(case.glob("detail.*")).read_bytes()))]

    assert [{key: one.get(key) for key in wanted} for one, wanted in zip(found, expected, strict=True)] == expected


def as_json(posting):
    return json.loads(msgspec.json.encode(posting))
