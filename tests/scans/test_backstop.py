"""Whatever else happens, a dead job leaves."""

from datetime import timedelta

import pytest

from ladder.actions.on_sources import pause
from ladder.config.environment import Environment
from ladder.maintenance import upkeep
from ladder.simulator import faults
from scans.models import Occurrence, Scan
from sources.models import Source


def test_it_expires_a_posting_last_seen_31_days_ago_and_keeps_one_seen_5_days_ago(rig):
    old = rig.watch(jobs=1)
    rig.wait(days=26)
    recent = rig.watch(jobs=1)
    rig.wait(days=5)

    assert rig.run("expire_stale")["expired"] == 1
    assert (old.ids(), len(recent.ids()), len(rig.jobs())) == (set(), 1, 1)
    record = old.posting(old.board.live[0]).verifications.get()
    assert (record.reason, record.confidence) == ("age_backstop", 80)
    assert record.evidence == "Nothing has shown it for more than 30 days."
    assert rig.run("expire_stale")["expired"] == 0


def test_it_counts_from_the_last_sighting_not_from_discovery(rig):
    watched = rig.watch(jobs=5)
    rig.wait(days=29)
    watched.scan()
    rig.wait(days=29)

    assert rig.run("expire_stale")["expired"] == 0


@pytest.mark.parametrize(("days", "expired"), [(29, 0), (31, 1)])
def test_it_falls_back_to_discovery(rig, days, expired):
    rig.watch(jobs=1)
    Source.objects.update(sighted_at=None)
    Occurrence.objects.update(last_seen_at=None)
    rig.wait(days=days)

    assert rig.run("expire_stale")["expired"] == expired


def test_it_has_no_breaker_and_ignores_the_state_of_the_source(rig):
    watched = rig.watch(jobs=60)
    pause(watched.source)
    rig.wait(days=31)

    assert rig.run("scan") == {"scans": [], "aged_out": 60, "errors": []}
    assert (rig.jobs(), rig.tasks()) == ([], [])


def test_a_held_board_that_nobody_reviews_closes_after_the_window(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(5)
    aged_out = []
    for _ in range(4):
        rig.wait(days=10, minutes=-1)
        aged_out.append(rig.run("scan")["aged_out"])

    assert aged_out == [0, 0, 0, 5]
    assert (rig.jobs(), rig.tasks(), watched.source.status) == ([], [], "active")
    assert watched.scan().state == "committed"


def test_keeping_a_hold_does_not_count_as_a_sighting(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(5)
    watched.scan()
    rig.wait(days=29)
    rig.run("review", "resolve", rig.tasks()[0].pk, "keep")
    rig.wait(days=2)

    assert rig.run("scan")["aged_out"] == 5


def test_a_board_that_fails_for_sixty_days_is_flagged_and_then_loses_its_jobs(rig):
    watched = rig.watch(jobs=3)
    watched.break_with("server_error")
    open_jobs = {}
    for day in range(1, 61):
        rig.wait(days=1, minutes=1)
        rig.run("scan", "--due")
        open_jobs[day] = len(watched.ids())
        if day == 1:
            assert rig.run("status", "--check")["sources"][0]["silent"]
            assert rig.exit_code == 1

    assert (open_jobs[29], open_jobs[30], open_jobs[60]) == (3, 0, 0)
    assert watched.posting(watched.board.live[0]).verifications.get().reason == "age_backstop"


@pytest.mark.parametrize("days_off", [29.5, 31, 400])
def test_failures_before_the_time_off_do_not_use_up_the_grace(rig, days_off):
    watched = rig.watch(jobs=5, approve=False, scan=False)
    rig.run("policy", "approve", "--all", "--reason", "Simulated.", "--days", 1000)
    watched.scan()
    watched.break_with("server_error")
    for _ in range(3):
        rig.wait(hours=6)
        watched.scan()
    rig.wait(days=days_off)

    assert rig.run("scan")["aged_out"] == 0
    rig.wait(days=2)
    assert rig.run("scan")["aged_out"] == 0
    rig.wait(days=1, minutes=1)
    assert rig.run("scan")["aged_out"] == 5


@pytest.mark.parametrize(("days_apart", "aged_out"), [(31, [0, 5]), (8, [0, 0, 0, 5])])
def test_a_board_that_is_seldom_scanned_and_always_fails_still_empties(rig, days_apart, aged_out):
    watched = rig.watch(jobs=5)
    watched.break_with("not_found")

    for expected in aged_out:
        rig.wait(days=days_apart)
        assert rig.run("scan")["aged_out"] == expected


@pytest.mark.parametrize("fault", ["server_error", "says_empty", None])
def test_after_a_month_switched_off_one_bad_scan_closes_nothing(rig, fault):
    watched = rig.watch("ashby", 5)  # It has no direct check, which could find them still there.
    rig.wait(days=31)
    watched.break_with(fault)

    assert (rig.run("scan")["aged_out"], rig.run("expire_stale")["expired"], len(rig.jobs())) == (0, 0, 5)
    rig.wait(days=3, minutes=1)
    assert rig.run("scan")["aged_out"] == (5 if fault else 0)


@pytest.mark.parametrize("last_fault", ["server_error", "says_less_than_half"])
def test_a_stumble_before_the_month_off_does_not_use_up_the_grace(rig, last_fault):
    watched = rig.watch(jobs=5)
    watched.break_with(last_fault)
    watched.scan()
    rig.wait(days=31)
    watched.break_with("server_error")

    assert rig.run("scan")["aged_out"] == 0
    rig.wait(days=4)
    assert rig.run("scan")["aged_out"] == 5


def test_after_a_month_switched_off_an_unproven_scan_closes_nothing(rig):
    watched = rig.watch("ashby", 100)
    rig.wait(days=31)
    watched.board.live[0].extra = {"id": None}

    result = rig.run("scan")

    assert (result["scans"][0]["reason"], result["aged_out"]) == ("unproven", 0)


def test_after_a_month_switched_off_a_refused_scan_closes_nothing(rig, settings):
    rig.watch(jobs=5)
    rig.wait(days=31)
    settings.LADDER_FETCH_ORIGIN = ""

    assert (rig.run("scan")["aged_out"], len(rig.jobs())) == (0, 5)


def test_scanning_one_source_does_not_sweep_another_that_has_not_been_tried(rig):
    first, _ = rig.watch(jobs=2), rig.watch(jobs=2)
    rig.wait(days=31)

    assert (rig.run("scan", first.name)["aged_out"], len(rig.jobs())) == (0, 4)


def test_ids_staged_by_a_partial_scan_count_as_seen(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("workday", 30)
    watched.break_with("later_page_fails")
    rig.wait(days=20)
    watched.scan()
    rig.wait(days=11)

    assert rig.run("expire_stale")["expired"] == 10
    assert watched.ids() == {job.id for job in watched.board.live[:20]}
    rig.wait(days=20)
    assert rig.run("expire_stale")["expired"] == 20


@pytest.mark.parametrize("failing", ["companies_to_sweep", "expire_unseen"])
def test_if_it_throws_the_run_says_so_and_keeps_its_scans(rig, monkeypatch, failing):
    pause(rig.watch(jobs=1).source)
    rig.wait(days=31)
    rig.watch(jobs=2, scan=False)
    monkeypatch.setattr(upkeep.backstop, failing, lambda *args, **kwargs: 1 / 0)

    result = rig.run("scan")

    assert [scan["state"] for scan in result["scans"]] == ["committed"]
    assert result["errors"] == ["The age backstop failed: ZeroDivisionError: division by zero"]
    assert (rig.exit_code, len(rig.jobs()), Scan.objects.count()) == (1, 3, 2)


@pytest.mark.parametrize("value", ["0", "abc", "-5", "nan", "inf"])
def test_a_window_that_is_not_a_positive_number_gives_the_default(monkeypatch, tmp_path, capsys, value):
    monkeypatch.setenv("LADDER_JOB_MAX_AGE_MS", value)

    assert Environment(tmp_path).max_age("LADDER_JOB_MAX_AGE_MS") == timedelta(milliseconds=2592000000)
    assert f"LADDER_JOB_MAX_AGE_MS={value} is not a positive number" in capsys.readouterr().err


@pytest.mark.parametrize("vendor", ["greenhouse", "ashby"])
def test_a_failure_then_a_month_off_then_a_held_scan_closes_nothing(rig, vendor):
    watched = rig.watch(vendor, 5)
    watched.break_with("server_error")
    watched.scan()
    rig.wait(days=31)
    watched.break_with("says_empty")

    assert rig.run("scan")["aged_out"] == 0
    assert len(rig.tasks()) == 1


@pytest.mark.parametrize(
    "fault", [faults.with_rows(lambda rows: rows[:11]), "says_less_than_half"], ids=["short", "held"]
)
def test_live_postings_that_wait_their_turn_for_a_check_are_not_aged_out(rig, settings, fault):
    settings.LADDER_CHECK_BUDGET = 1
    watched = rig.watch(jobs=20)
    watched.break_with(fault)

    for _ in range(14):
        rig.wait(days=7)
        assert rig.run("scan")["aged_out"] == 0


@pytest.mark.parametrize("fault", [None, "details_fail"])
def test_dead_postings_that_wait_their_turn_for_a_check_are_aged_out(rig, settings, fault):
    settings.LADDER_CHECK_BUDGET = 1
    watched = rig.watch(jobs=20)
    watched.take_down(15)
    watched.break_with(fault)

    for _ in range(5):
        rig.wait(days=7)
        rig.run("scan")

    assert len(watched.ids()) == 5


def test_live_postings_behind_dead_ones_in_the_line_for_a_check_are_not_aged_out(rig, settings):
    settings.LADDER_CHECK_BUDGET = 2
    watched = rig.watch(jobs=30)
    watched.take_down(6)
    watched.break_with(faults.with_rows(lambda rows: rows[:-6]))

    for _ in range(7):
        rig.wait(days=7)
        rig.run("scan")

    assert {job.id for job in watched.board.live} <= watched.ids()
