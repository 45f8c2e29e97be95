"""Empty boards, the breaker and its holds."""

import pytest

from tests.rig import VENDORS

UNAMBIGUOUS = [vendor for vendor in VENDORS if vendor != "smartrecruiters"]


@pytest.mark.parametrize("vendor", UNAMBIGUOUS)
def test_an_empty_board_is_a_success(rig, vendor):
    watched = rig.watch(vendor)
    watched.break_with("server_error")
    watched.scan(times=4)
    watched.mend()

    scan = watched.scan()

    source = watched.source
    assert (scan.state, scan.reason, scan.seen) == ("committed", "", 0)
    assert (source.consecutive_failures, source.failing_since, source.verified) == (0, None, True)
    assert source.last_success_at == scan.finished_at
    assert source.next_scan_at - scan.finished_at <= source.interval


def test_a_smartrecruiters_company_that_never_shows_a_posting_is_unverified(rig):
    watched = rig.watch("smartrecruiters")
    del rig.simulator.boards["smartrecruiters", watched.board.token]

    scan = watched.scan()

    [row] = rig.run("status")["sources"]
    assert (scan.reason, row["verified"], row["last_success_at"]) == ("unverified", False, None)


def test_any_fall_to_zero_on_smartrecruiters_is_held(rig):
    watched = rig.watch("smartrecruiters", 1)
    watched.take_down(1)

    scan = watched.scan(times=4)

    assert (scan.state, scan.reason, len(rig.jobs()), len(rig.tasks())) == ("quarantined", "empty_board", 1, 1)
    rig.run("review", "resolve", rig.tasks()[0].pk, "confirm")
    assert (watched.scan().state, watched.scan().reason, rig.jobs()) == ("committed", "", [])


@pytest.mark.parametrize("vendor", UNAMBIGUOUS)
def test_three_postings_with_two_strikes_expire_on_an_empty_board(rig, vendor):
    watched = rig.watch(vendor, 3)
    watched.take_down(3)
    watched.scan(times=2)
    assert watched.strikes() == {2: 3}

    scan = watched.scan()

    assert (scan.state, scan.expired, rig.jobs(), rig.tasks()) == ("committed", 3, [], [])


@pytest.mark.parametrize("vendor", UNAMBIGUOUS)
def test_three_postings_with_two_strikes_are_untouched_by_a_failed_fetch(rig, vendor):
    watched = rig.watch(vendor, 3)
    watched.take_down(3)
    watched.scan(times=2)
    watched.break_with("server_error")

    assert watched.scan().state == "failed"
    assert (watched.strikes(), len(rig.jobs())) == ({2: 3}, 3)


@pytest.mark.parametrize("vendor", VENDORS)
def test_four_postings_and_an_empty_board_ask_a_reviewer_once(rig, vendor):
    watched = rig.watch(vendor, 4)
    watched.take_down(4)

    scan = watched.scan(times=5)

    assert (scan.state, scan.reason, scan.held, scan.struck) == ("quarantined", "empty_board", 4, 0)
    assert [task.kind for task in rig.tasks()] == ["mass_expiry_suspected"]
    assert (watched.source.status, watched.strikes(), len(rig.jobs())) == ("error", {}, 4)


@pytest.mark.parametrize(
    ("size", "missing", "trips"),
    [(4, 2, False), (4, 3, True), (10, 5, False), (10, 6, True), (160, 49, False), (160, 50, True), (170, 51, False)],
)
def test_the_breaker_trips_past_half_or_on_a_large_sudden_loss(rig, size, missing, trips):
    watched = rig.watch(jobs=size)
    watched.take_down(missing)

    scan = watched.scan()

    expected = ("quarantined", "mass_expiry", 0, 1) if trips else ("committed", "", missing, 0)
    assert (scan.state, scan.reason, scan.struck, len(rig.tasks())) == expected


def test_earlier_strikes_count_towards_half_but_not_towards_a_sudden_loss(rig):
    watched = rig.watch(jobs=160)
    watched.take_down(40)
    watched.scan()
    watched.take_down(30)
    assert watched.scan().struck == 70
    watched.take_down(11)

    assert watched.scan().state == "quarantined"
    assert watched.strikes() == {2: 40, 1: 30}


def test_unlisting_most_of_a_board_is_held_too(rig):
    watched = rig.watch("ashby", 4)
    for job in watched.board.live[:3]:
        job.listed = False

    assert (watched.scan().state, len(rig.jobs())) == ("quarantined", 4)


def test_new_postings_are_published_but_never_dilute_a_hold(rig):
    watched = rig.watch(jobs=10)
    watched.take_down(6)
    watched.scan()
    watched.board.fill(2)
    assert watched.scan().new == 2
    watched.board.fill(30)

    scan = watched.scan(times=4)

    assert (scan.state, scan.held, watched.strikes(), len(rig.jobs())) == ("quarantined", 6, {}, 42)
    assert [task.summary for task in rig.tasks()] == ["6 of 42 open postings are missing from the board."]


def test_a_hold_ends_by_itself_when_half_of_its_postings_return(rig):
    watched = rig.watch(jobs=10)
    gone = watched.take_down(6)
    watched.scan()
    [task] = rig.tasks()
    watched.put_back(gone[:2])
    assert (watched.scan().state, watched.scan().held) == ("quarantined", 4)
    watched.put_back(gone[2:3])

    scan = watched.scan()

    assert (scan.state, scan.struck, rig.tasks(), watched.source.status) == ("committed", 3, [], "active")
    assert task.decisions.get().action == "cleared"


def test_a_posting_that_goes_missing_during_a_hold_joins_it(rig):
    watched = rig.watch(jobs=10)
    watched.take_down(6)
    watched.scan()
    watched.take_down(1)

    assert (watched.scan().held, watched.strikes()) == (7, {})


def test_postings_that_joined_a_hold_cannot_end_it_by_returning(rig):
    watched = rig.watch(jobs=10)
    watched.take_down(6)
    watched.board.fill(2)
    watched.scan()
    watched.break_with("says_empty")
    assert watched.scan().held == 12
    watched.mend()

    assert (watched.scan(times=4).held, watched.strikes(), len(rig.tasks())) == (6, {}, 1)


def test_a_failed_scan_leaves_a_hold_standing(rig):
    watched = rig.watch(jobs=4)
    watched.take_down(4)
    watched.scan()
    watched.break_with("html")

    watched.scan()

    assert (len(rig.tasks()), watched.source.status) == (1, "error")
