"""Many boards of one vendor turning bad together are one event."""

import pytest

from jobs.models import Change
from ladder.reviews.models import ReviewTask
from ladder.simulator.board import Answer
from scans.models import Incident


def fleet(rig, count, sizes=(1, 3, 6)):
    boards = [rig.watch(jobs=sizes[number % len(sizes)]) for number in range(count)]
    rig.wait(hours=1, minutes=1)
    return boards


def sweep(rig, boards, fault, rounds=1):
    for watched in boards:
        watched.break_with(fault)
    for _ in range(rounds):
        result = rig.run("scan")
        rig.wait(hours=1, minutes=1)
    return result["scans"]


def kinds(rig):
    return [task.kind for task in rig.tasks()]


@pytest.mark.parametrize(
    ("fault", "count"),
    [
        ("not_found", 20),
        ("says_empty", 20),
        pytest.param("not_found", 200, marks=pytest.mark.exhaustive),
        pytest.param("says_empty", 200, marks=pytest.mark.exhaustive),
    ],
)
def test_trouble_across_many_boards_is_one_task_closes_nothing_and_clears_by_itself(rig, fault, count):
    boards = fleet(rig, count)
    jobs = sum(len(watched.board.live) for watched in boards)

    sweep(rig, boards, fault, rounds=3)

    assert kinds(rig) == ["vendor_incident"]
    assert not any(watched.strikes() for watched in boards)
    assert {scan["state"] for scan in sweep(rig, boards, None)} == {"committed"}
    assert (kinds(rig), Incident.objects.count(), len(rig.jobs())) == ([], 1, jobs)
    assert set(Change.objects.values_list("kind", flat=True)) == {"opened"}
    assert rig.run("verify")["ok"]


def test_a_vendor_that_asks_for_a_pause_fails_one_board_and_opens_no_task(rig):
    boards = fleet(rig, 8)

    sweep(rig, boards, lambda board, call, answer: Answer(429, headers={"Retry-After": "600"}))

    assert sum(watched.source.is_unreadable for watched in boards) == 1
    assert kinds(rig) == []


def test_long_dead_tokens_raise_no_incident(rig):
    boards = fleet(rig, 34)
    for _ in range(6):  # 15% of the fleet.
        rig.watch().break_with("not_found")

    for _ in range(4):
        sweep(rig, boards, None)
        rig.wait(days=1)
        rig.run("scan", *[watched.name for watched in boards[:1]])

    assert (Incident.objects.count(), kinds(rig)) == (0, ["source_unreachable"] * 6)


def test_tokens_that_died_one_by_one_raise_no_incident(rig):
    boards = fleet(rig, 20)

    for watched in boards[:8]:
        sweep(rig, [watched], "not_found")

    assert Incident.objects.count() == 0


@pytest.mark.parametrize(("size", "bad", "incidents"), [(10, 4, 0), (10, 5, 1), (25, 5, 0), (25, 6, 1)])
def test_it_takes_five_boards_and_over_a_fifth_of_those_scanned(rig, size, bad, incidents):
    boards = fleet(rig, size)

    sweep(rig, boards[-bad:], "server_error")

    assert Incident.objects.count() == incidents


def test_tasks_fold_in_and_strikes_are_withdrawn_while_healthy_boards_carry_on(rig):
    small, large, *others, healthy = boards = fleet(rig, 7, sizes=(3, 6))
    healthy.board.fill(7)
    healthy.scan()
    healthy.take_down(1)
    small.break_with("says_empty")
    large.break_with("says_empty")
    assert (small.scan(times=3).expired, large.scan().reason) == (3, "empty_board")

    scans = sweep(rig, others, "server_error")

    assert (len(small.ids()), small.strikes(), healthy.strikes(), scans[-1]["state"]) == (3, {}, {1: 1}, "committed")
    assert (kinds(rig), large.source.status) == (["vendor_incident"], "active")
    assert "vendor incident" in ReviewTask.objects.get(source=large.source).decisions.get().outcome
    assert [scan["reason"] for scan in sweep(rig, [], None)][:2] == ["vendor_incident"] * 2
    assert len(rig.jobs()) == sum(len(watched.board.live) for watched in boards) + 1


def test_a_strike_from_before_that_hour_stays(rig):
    watched, *others = fleet(rig, 6, sizes=(10,))
    watched.take_down(1)
    sweep(rig, [], None)
    watched.scan()

    sweep(rig, [watched, *others], "server_error")

    assert watched.strikes() == {1: 1}


def test_boards_that_stay_bad_after_half_recover_follow_the_ordinary_rules(rig):
    boards = fleet(rig, 10, sizes=(3, 6))
    sweep(rig, boards, "says_empty")
    sweep(rig, boards[:4], None)
    assert kinds(rig) == ["vendor_incident"]

    sweep(rig, boards[:5], None, rounds=4)

    assert kinds(rig) == ["mass_expiry_suspected"] * 3
    assert [len(watched.ids()) for watched in boards[5:]] == [6, 0, 6, 0, 6]


def test_a_release_ends_it_for_good_and_can_be_undone(rig):
    boards = fleet(rig, 6, sizes=(3, 6))
    for watched in boards:
        watched.break_with("says_empty")
    rig.run("scan")
    [task] = rig.tasks()

    rig.run("review", "resolve", task.pk, "release")
    for _ in range(3):
        rig.run("scan")
    assert (kinds(rig), len(rig.jobs())) == (["mass_expiry_suspected"] * 3, 18)

    rig.run("review", "undo", task.pk)
    assert (rig.tasks(), len(rig.jobs()), rig.run("verify")["ok"]) == ([task], 27, True)


def test_an_incident_keeps_its_boards_hourly_and_opens_no_task_for_them(rig):
    boards = fleet(rig, 5)
    sweep(rig, boards, "server_error", rounds=5)
    rig.wait(days=4)

    rig.run("scan")

    source = boards[0].source
    assert (source.next_scan_at - source.last_error_at).total_seconds() <= 3600
    assert kinds(rig) == ["vendor_incident"]


def test_another_vendor_is_untouched(rig):
    boards = fleet(rig, 5)
    lever = rig.watch("lever", 3)

    sweep(rig, [*boards, lever], "says_empty", rounds=3)

    assert (lever.ids(), len(boards[1].ids())) == (set(), 3)


def test_a_hold_outlasts_an_incident_and_new_postings_have_not_diluted_it(rig):
    watched, *others = fleet(rig, 6, sizes=(10,))
    watched.take_down(6)
    sweep(rig, others, "server_error")
    watched.board.fill(3)
    sweep(rig, others, "server_error")
    assert (kinds(rig), rig.run("verify")["ok"]) == (["vendor_incident"], True)

    sweep(rig, others, None, rounds=4)

    assert (kinds(rig), watched.strikes(), len(watched.ids())) == (["mass_expiry_suspected"], {}, 13)


def test_a_small_board_that_stumbled_before_the_incident_is_sheltered_too(rig):
    boards = fleet(rig, 8, sizes=(3,))
    sweep(rig, boards[:1], "server_error")

    sweep(rig, boards, "says_empty", rounds=3)

    assert len(rig.jobs()) == 24


@pytest.mark.parametrize("filled", [4, 6])
def test_churn_that_built_up_while_nobody_scanned_is_no_incident(rig, filled):
    boards = fleet(rig, 10, sizes=(10,))
    for watched in boards[:5]:
        watched.take_down(filled)
    rig.wait(days=14)

    sweep(rig, [], None, rounds=3)

    assert Incident.objects.count() == 0
    assert len(boards[0].ids()) == (6 if filled == 4 else 10)  # The breaker still holds a loss of over half.


def test_the_same_loss_between_daily_scans_is_an_incident_that_direct_checks_end(rig):
    boards = fleet(rig, 6, sizes=(10,))
    for watched in boards[:5]:
        watched.take_down(4)
    rig.wait(days=1)
    sweep(rig, [], None, rounds=3)
    assert kinds(rig) == ["vendor_incident"]

    for _ in range(2):
        rig.wait(days=1)
        sweep(rig, [], None, rounds=2)

    assert len(rig.jobs()) == 40
    assert kinds(rig) == []


def test_an_incident_ends_after_three_days_and_says_so(rig):
    boards = fleet(rig, 11, sizes=(3,))
    sweep(rig, boards[:5], "not_found")
    rig.wait(days=2, hours=22)
    sweep(rig, [], None)
    assert kinds(rig) == ["vendor_incident"]

    sweep(rig, [], None)

    assert "vendor_incident" not in kinds(rig)
    assert "It has lasted 3 days" in ReviewTask.objects.get(kind="vendor_incident").decisions.get().outcome


def test_dead_boards_that_are_most_of_a_vendor_hold_no_later_loss_and_end_with_their_jobs(rig):
    healthy, *dead = fleet(rig, 6, sizes=(3,))
    sweep(rig, dead, "not_found")
    rig.wait(days=3)
    sweep(rig, [], None)
    healthy.take_down(2)

    sweep(rig, [], None, rounds=3)

    assert len(healthy.ids()) == 1
    assert kinds(rig) == ["vendor_incident"]
    rig.wait(days=31)
    sweep(rig, [], None)
    rig.wait(days=3)
    sweep(rig, [], None)
    assert "vendor_incident" not in kinds(rig)


def test_a_second_wave_as_the_first_incident_runs_out_is_an_incident_of_its_own(rig):
    boards = fleet(rig, 10, sizes=(3,))
    sweep(rig, boards[:5], "not_found")
    rig.wait(days=3)

    sweep(rig, boards[5:], "says_empty", rounds=3)

    assert Incident.objects.count() == 2
    assert len(rig.jobs()) == 30


def test_a_board_that_lost_jobs_as_its_neighbours_died_is_let_go_after_three_days(rig):
    healthy, *dead = [rig.watch("ashby", 10) for _ in range(6)]
    sweep(rig, dead, "not_found")
    healthy.take_down(4)
    sweep(rig, [healthy], "server_error")
    sweep(rig, [healthy], None, rounds=2)
    assert len(healthy.ids()) == 10

    rig.wait(days=3)
    sweep(rig, [], None, rounds=4)

    assert len(healthy.ids()) == 6
    assert kinds(rig) == ["vendor_incident"]
