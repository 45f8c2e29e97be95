"""The simulator's quirks and faults show on the wire of every vendor that they are said to suit."""

from contextlib import suppress
from datetime import timedelta

import pytest

from ladder.simulator import FAULTS, QUIRKS, Limit, faults_for
from ladder.simulator.catalog import PAGED, VENDORS
from sources.adapters.types import BrokenResponse
from tests.rig import default_token
from tests.sources.walking import walk_without_sockets


def add(simulator, vendor, jobs, quirk="", token=""):
    board = simulator.add(vendor, token or default_token(vendor, len(simulator.boards)))
    board.fill(jobs)
    if quirk:
        simulator.give(board, quirk)
    return board


def read_pages(simulator, board):
    """The list pages that the adapter's walk reads, however it ends."""
    pages = []
    with suppress(BrokenResponse):
        walk_without_sockets(simulator, board, pages)
    return [page for page in pages if not page.token]


def read_ids(simulator, board):
    return [row.id for page in read_pages(simulator, board) for row in page.rows]


@pytest.mark.parametrize("vendor", sorted(QUIRKS["drops_rows"]))
def test_a_board_that_drops_rows_announces_them_and_drops_the_same_on_every_walk(simulator, vendor):
    board = add(simulator, vendor, 60, "drops_rows")

    assert read_pages(simulator, board)[0].total == 60
    assert len(board.findable) == 58
    assert set(read_ids(simulator, board)) == {job.id for job in board.findable}
    assert set(read_ids(simulator, board)) == {job.id for job in board.findable}


@pytest.mark.parametrize("vendor", sorted(PAGED))
def test_a_board_that_reorders_misses_other_postings_on_each_walk(simulator, vendor):
    board = add(simulator, vendor, 290, "reorders")
    board.cap = 100 if vendor == "lever" else None

    first = set(read_ids(simulator, board))
    second = set(read_ids(simulator, board))

    assert 265 < len(first) < 290
    assert first != second


@pytest.mark.parametrize("vendor", sorted(VENDORS.keys() - {"jsonld"}))
def test_one_row_has_no_id(simulator, vendor):
    board = add(simulator, vendor, 10, "row_without_id")

    [page] = read_pages(simulator, board)

    assert page.received == 10
    assert len([row for row in page.rows if row.id]) == 9


@pytest.mark.parametrize("vendor", sorted(VENDORS.keys() - {"jsonld", "workable", "rippling"}))  # They merge rows.
def test_one_row_is_repeated(simulator, vendor):
    ids = read_ids(simulator, add(simulator, vendor, 5, "repeated_row"))

    assert len(ids) == 6
    assert len(set(ids)) == 5


def test_a_new_job_takes_over_the_quirk_of_one_that_has_left(simulator):
    board = add(simulator, "greenhouse", 3, "row_without_id")
    findable = board.findable
    board.remove(*[job for job in board.live if job.quirk])

    board.add()

    assert board.findable == findable


def test_a_quirk_that_does_not_suit_the_vendor_is_refused(simulator):
    with pytest.raises(ValueError, match="does not suit ashby"):
        add(simulator, "ashby", 3, "reorders")


def test_one_request_in_seven_gets_a_passing_403(simulator):
    board = add(simulator, "breezy", 1, "passing_403s")

    for _ in range(8):
        read_pages(simulator, board)

    assert [call.status for call in simulator.calls] == [200] * 6 + [403, 200]


def test_a_limit_covers_a_data_centre_until_its_window_has_passed(simulator, clock):
    simulator.limits["workday"] = Limit(requests=1, seconds=900, status=429)
    first = add(simulator, "workday", 1, token="first/wd5/Careers")
    neighbour = add(simulator, "workday", 1, token="second/wd5/Careers")
    elsewhere = add(simulator, "workday", 1, token="third/wd1/Careers")

    for board in (first, neighbour, elsewhere):
        read_pages(simulator, board)
    clock.shift(timedelta(minutes=14))
    read_pages(simulator, neighbour)
    clock.shift(timedelta(minutes=2))
    read_pages(simulator, neighbour)

    assert [call.status for call in simulator.calls] == [200, 429, 200, 429, 200]


@pytest.mark.parametrize("vendor", VENDORS)
def test_every_fault_that_suits_a_vendor_changes_an_answer(simulator, vendor):
    board = add(simulator, vendor, 205 if vendor in PAGED else 5)
    board.cap = 100 if vendor == "lever" else None
    read_pages(simulator, board)
    calls = [call for call in simulator.calls if call.kind == "list"]
    answers = [(call, VENDORS[vendor].page(board, call)) for call in calls]

    for name in set(faults_for(vendor)) - {"details_fail"}:
        assert any(FAULTS[name](board, call, answer) != answer for call, answer in answers), name
