"""A walk that cannot be shown whole closes a posting only on the vendor's direct word."""

import pytest

from ladder.simulator import faults
from ladder.simulator.board import Answer

DROP_FIRST_ROW = faults.with_rows(lambda rows: rows[1:])


def both(*chain):
    def fault(board, call, answer):
        for one in chain:
            answer = one(board, call, answer)
        return answer

    return fault


def test_a_dropped_row_is_asked_for_and_counts_as_a_sighting(rig):
    watched = rig.watch(jobs=100)
    watched.break_with(DROP_FIRST_ROW)
    rig.wait(days=1)

    scan = watched.scan(times=4)

    assert (scan.state, scan.reason, watched.strikes()) == ("committed", "unproven", {})
    assert {call.posting for call in rig.calls("detail")} == {watched.board.live[0].id}
    assert {job["last_seen_at"][:10] for job in rig.jobs()} == {"2027-01-05"}


def test_a_definite_gone_is_an_absence(rig):
    watched = rig.watch(jobs=100)
    [gone] = watched.take_down(1)
    watched.break_with(DROP_FIRST_ROW)

    assert [watched.scan().expired for _ in range(3)] == [0, 0, 1]
    assert watched.ids("expired") == {gone.id}


@pytest.mark.parametrize(
    "answer", [Answer.html("Not found", 404), Answer.html("Welcome"), Answer(503), Answer.json({})], ids=str
)
def test_any_other_answer_proves_nothing(rig, answer):
    watched = rig.watch(jobs=100)
    watched.take_down(1)
    watched.break_with(both(DROP_FIRST_ROW, faults.on_details(faults.always(answer))))

    assert watched.scan(times=4).state == "committed"
    assert (watched.strikes(), len(rig.jobs())) == ({}, 100)


def test_a_detail_service_that_calls_everything_gone_is_not_believed(rig):
    watched = rig.watch(jobs=100)
    watched.break_with(both(DROP_FIRST_ROW, faults.on_details(faults.FAULTS["not_found"])))

    watched.scan(times=4)

    assert (watched.strikes(), len(rig.jobs())) == ({}, 100)


def test_gone_is_not_believed_while_no_live_posting_can_be_read(rig):
    watched = rig.watch(jobs=100)
    first = watched.board.live[0].id
    answers = faults.on_details(
        lambda board, call, answer: Answer.json({"error": "x"}, 404 if call.posting == first else 500)
    )
    watched.break_with(both(DROP_FIRST_ROW, answers))

    assert (watched.scan(times=4).reason, watched.strikes()) == ("unproven", {})


@pytest.mark.parametrize(("dropped", "state"), [(50, "committed"), (51, "partial")])
def test_a_walk_that_lost_more_than_half_of_its_rows_is_partial(rig, dropped, state):
    watched = rig.watch(jobs=100)
    watched.break_with(faults.with_rows(lambda rows: rows[dropped:]))

    assert watched.scan().state == state


def test_checks_go_oldest_first_within_the_budget_and_take_turns(rig, settings):
    settings.LADDER_CHECK_BUDGET = 1
    watched = rig.watch(jobs=200)
    first, second, third = watched.board.live[:3]
    watched.break_with(both(faults.with_rows(lambda rows: rows[3:]), fail_only(first)))

    for _ in range(6):
        rig.wait(hours=1)
        watched.scan()

    assert [call.posting for call in rig.calls("detail")] == [first.id, second.id, third.id] * 2


def fail_only(job):
    return lambda board, call, answer: Answer(503) if call.posting == job.id else answer


@pytest.mark.parametrize(("vendor", "size"), [("smartrecruiters", 150), ("workday", 45)])
def test_a_row_that_slides_across_a_page_boundary_is_not_struck(rig, settings, vendor, size):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch(vendor, size)

    def remove_after_the_first_page(board, call, answer):
        watched.mend()
        watched.take_down(1)
        return answer

    watched.break_with(remove_after_the_first_page)
    scan = watched.scan()

    assert (scan.state, scan.reason, scan.struck) == ("committed", "unproven", 0)
    assert "total moved" in scan.message
    assert len(rig.calls("detail")) == 1


def test_a_lever_list_that_ends_exactly_at_its_cap_proves_no_absence(rig):
    watched = rig.watch("lever", 100)
    watched.break_with(both(faults.with_rows(lambda rows: rows[-100:]), faults.FAULTS["later_page_empty"]))

    for _ in range(4):
        watched.board.add()
        assert watched.scan().reason == "unproven"

    assert (watched.strikes(), len(rig.jobs())) == ({}, 104)


def test_lever_is_paged_when_it_stops_at_a_hundred(rig):
    watched = rig.watch("lever", 250, cap=100)

    assert (watched.scan().reason, len(rig.jobs())) == ("", 250)


def test_an_unknown_ashby_version_closes_nothing(rig):
    watched = rig.watch("ashby", 3)
    watched.break_with(faults.always(Answer.json({"apiVersion": "2", "jobs": []})))

    assert (watched.scan(times=4).reason, len(rig.jobs())) == ("unproven", 3)


def test_a_smartrecruiters_posting_marked_inactive_is_gone(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("smartrecruiters", 90)
    watched.board.live[-1].listed = False
    watched.break_with(faults.with_rows(lambda rows: [*rows[:-1], {}]))

    assert (watched.scan().reason, watched.strikes()) == ("unproven", {1: 1})
