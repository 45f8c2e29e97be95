"""With nobody at the desk, a hold ends on the vendor's own word about each posting."""

from dataclasses import replace
from datetime import timedelta

import pytest

from ladder.reviews.models import ReviewDecision
from ladder.simulator import faults
from ladder.simulator.board import Answer
from ladder.simulator.catalog import LIST_ONLY, VENDORS
from scans.models import HeldCheck


def scan_daily(rig, watched, days):
    for _ in range(days):
        rig.wait(days=1)
        scan = watched.scan()
    return scan


def lose_five_of_eight(rig, vendor="greenhouse"):
    watched = rig.watch(vendor, 8)
    watched.gone = watched.take_down(5)
    assert watched.scan().reason == "mass_expiry"
    return watched


@pytest.mark.parametrize("vendor", sorted(VENDORS.keys() - LIST_ONLY))
def test_postings_called_gone_at_three_checks_over_two_days_leave(rig, vendor):
    watched = lose_five_of_eight(rig, vendor)
    watched.scan()

    assert scan_daily(rig, watched, 1).expired == 0
    assert len(rig.tasks()) == 1
    assert scan_daily(rig, watched, 1).expired == 5
    assert len(rig.jobs()) == 3
    assert rig.tasks() == []
    assert watched.scan().state == "committed"
    assert not HeldCheck.objects.exists()


def test_the_closure_and_the_task_say_what_happened(rig):
    watched = lose_five_of_eight(rig)

    scan_daily(rig, watched, 3)

    record = watched.posting(watched.gone[0]).verifications.get()
    assert record.reason == "absent"
    assert "called it gone at 3 or more checks over at least 2 days" in record.evidence
    assert ReviewDecision.objects.get().outcome == "The hold is over. Postings: 5 found gone."
    assert rig.run("verify")["ok"]


def test_hourly_scans_ask_three_times_and_close_nothing_before_48_hours(rig):
    watched = lose_five_of_eight(rig)

    for hours in (1, 1, 1, 21, 1, 1, 22):
        rig.wait(hours=hours)
        assert watched.scan().expired == 0
    rig.wait(hours=1)

    assert watched.scan().expired == 5
    assert sum(call.posting == watched.gone[0].id for call in rig.calls("detail")) == 3


def test_two_checks_are_not_enough_however_far_apart(rig):
    watched = lose_five_of_eight(rig)
    watched.scan()
    rig.wait(days=9)

    assert watched.scan().expired == 0
    assert watched.scan().expired == 5


def test_postings_that_ashby_marks_unlisted_leave_the_same_way(rig):
    watched = rig.watch("ashby", 8)
    for job in watched.board.live[:5]:
        job.listed = False
    assert watched.scan(times=5).reason == "mass_expiry"

    assert scan_daily(rig, watched, 2).expired == 5
    assert watched.posting(job).verifications.get().reason == "unlisted"


def test_the_lists_word_alone_never_ends_a_hold(rig):
    watched = lose_five_of_eight(rig, "ashby")

    scan_daily(rig, watched, 5)

    assert len(rig.jobs()) == 8


def test_still_there_keeps_a_posting_from_the_backstop_and_does_not_end_the_hold(rig):
    watched = rig.watch(jobs=8)
    watched.break_with("says_less_than_half")

    for _ in range(5):
        rig.wait(days=10)
        result = rig.run("scan")

    assert result["scans"][0]["held"] == 5
    assert len(rig.jobs()) == 8
    assert len(rig.tasks()) == 1


def test_still_there_on_an_unproven_scan_does_not_end_a_hold_that_the_list_began(rig):
    watched = rig.watch(jobs=100)
    gone = watched.take_down(50)
    assert watched.scan().held == 50
    watched.put_back(gone)
    watched.break_with(faults.with_rows(lambda rows: rows[:50]))

    assert watched.scan().held == 50


def test_still_there_starts_the_count_again(rig):
    watched = lose_five_of_eight(rig)
    scan_daily(rig, watched, 2)
    live = VENDORS["greenhouse"].detail(watched.board, watched.board.live[0].id)
    watched.break_with(faults.on_details(faults.always(live)))
    scan_daily(rig, watched, 1)
    watched.mend()

    assert scan_daily(rig, watched, 2).expired == 0
    assert scan_daily(rig, watched, 1).expired == 5


def test_a_posting_that_came_back_starts_afresh_when_it_goes_again(rig):
    watched = lose_five_of_eight(rig)
    scan_daily(rig, watched, 2)
    watched.put_back(watched.gone[:1])
    watched.scan()
    watched.board.remove(watched.gone[0])
    watched.scan()

    scan_daily(rig, watched, 1)

    assert watched.ids("expired") == {job.id for job in watched.gone[1:]}


@pytest.mark.parametrize("answer", [Answer.json({"error": "Not found"}, 404), Answer(503)], ids=["404", "503"])
def test_a_vendor_that_shows_no_live_posting_closes_nothing(rig, answer):
    watched = lose_five_of_eight(rig)
    watched.break_with(faults.on_details(faults.always(answer)))

    scan_daily(rig, watched, 5)

    assert len(rig.jobs()) == 8


@pytest.mark.parametrize("vendor", ["greenhouse", "ashby"])
def test_a_board_that_fell_to_zero_waits_for_a_person_or_the_backstop(rig, vendor):
    watched = rig.watch(vendor, 5)
    for job in watched.board.live:
        job.listed = False

    scan_daily(rig, watched, 5)

    assert len(rig.jobs()) == 5


def test_keep_stops_such_expiries_but_not_those_of_postings_that_go_later(rig):
    watched = lose_five_of_eight(rig)
    rig.run("review", "resolve", rig.tasks()[0].pk, "keep")
    [later] = watched.take_down(1)

    scan_daily(rig, watched, 10)

    assert watched.ids("expired") == {later.id}


def test_undoing_keep_lets_the_checks_count_again(rig):
    watched = lose_five_of_eight(rig)
    [task] = rig.tasks()
    rig.run("review", "resolve", task.pk, "keep")
    scan_daily(rig, watched, 3)

    rig.run("review", "undo", task.pk)

    assert watched.scan().expired == 5


def test_a_posting_closed_by_checks_reopens_under_its_id(rig):
    watched = lose_five_of_eight(rig)
    public_id = watched.public_id(watched.gone[0])
    scan_daily(rig, watched, 3)
    watched.put_back(watched.gone[:1])

    assert watched.scan().reopened == 1
    assert public_id in {job["id"] for job in rig.jobs()}


def test_a_few_removals_on_a_short_board_get_strikes_and_no_hold(rig):
    watched = rig.watch(jobs=30)
    watched.break_with(faults.with_rows(lambda rows: rows[:-1]))
    watched.take_down(6)

    assert watched.scan(times=3).expired == 6


def test_on_an_unproven_scan_the_breaker_counts_among_the_postings_that_were_checked(rig, settings):
    settings.LADDER_CHECK_BUDGET = 10
    watched = rig.watch(jobs=40)
    watched.break_with(faults.with_rows(lambda rows: rows[:-1]))
    watched.take_down(34)

    scan = watched.scan()

    assert scan.reason == "mass_expiry"
    assert scan.held == 10


def test_checks_that_the_vendor_cuts_short_still_count(rig):
    watched = lose_five_of_eight(rig)
    stop = Answer(429, headers={"Retry-After": "600"})
    watched.break_with(lambda board, call, answer: stop if call.posting == watched.gone[-1].id else answer)

    watched.scan()

    assert list(HeldCheck.objects.values_list("answer", flat=True)) == ["gone"] * 4


def test_passing_403s_among_many_gone_postings_do_not_add_up_to_a_pause(rig, real_pace):
    watched = rig.watch("eightfold", 50)
    rig.simulator.give(watched.board, "passing_403s")
    watched.take_down(35)

    scan_daily(rig, watched, 5)

    assert len(watched.ids()) == 15


@pytest.mark.parametrize(("days_down", "hours"), [(2, 3), (4, 24)])
def test_a_board_that_worked_lately_is_not_left_for_a_day(rig, days_down, hours):
    watched = rig.watch(jobs=1)
    watched.break_with("server_error")
    rig.wait(days=days_down)

    scan = watched.scan(times=8)

    assert hours * 0.85 <= (watched.source.next_scan_at - scan.finished_at) / timedelta(hours=1) <= hours


def test_the_end_of_a_hold_counts_only_the_postings_that_it_held(rig):
    watched = rig.watch(jobs=11)
    watched.take_down(5)
    watched.board.jobs = {f"7{job.id}": replace(job, id=f"7{job.id}") for job in watched.board.live}
    watched.scan()
    [quarantine] = rig.tasks()
    rig.run("review", "resolve", quarantine.pk, "accept")
    [hold] = rig.tasks()
    rig.wait(minutes=1)

    rig.run("review", "undo", quarantine.pk)

    outcome = ReviewDecision.objects.get(task=hold).outcome
    assert outcome == "The hold is over. Postings: 5 still missing, and no longer held."
