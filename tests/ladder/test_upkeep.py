"""Cadence, unreachable sources and holds that confirm themselves."""

from datetime import timedelta

import pytest
from django.utils import timezone


def hours_to_next(watched):
    return (watched.source.next_scan_at - timezone.now()) / timedelta(hours=1)


@pytest.fixture(autouse=True)
def no_details(settings):
    settings.LADDER_DETAIL_BUDGET = 0


def test_a_cheap_board_is_scanned_hourly_with_jitter(rig):
    watched = rig.watch(jobs=3)

    waits = [watched.scan() and hours_to_next(watched) for _ in range(6)]

    assert all(0.84 < wait <= 1 for wait in waits)
    assert len({round(wait, 3) for wait in waits}) > 1


def test_a_quiet_costly_board_stretches_to_twelve_hours_and_is_hourly_while_a_posting_has_strikes(rig):
    watched = rig.watch("workday", 90)

    def intervals(count):
        return [watched.scan() and watched.source.interval / timedelta(hours=1) for _ in range(count)]

    assert intervals(5) == [2, 4, 8, 12, 12]
    watched.take_down(1)
    assert intervals(4) == [1, 1, 1, 2]


def test_a_dead_board_backs_off_to_a_day_asks_once_and_recovers_by_itself(rig):
    watched = rig.watch(jobs=3)
    watched.break_with("not_found")
    waits = []
    for _ in range(36):
        rig.wait(hours=hours_to_next(watched))
        assert len(rig.run("scan", "--due")["scans"]) == 1
        waits.append(hours_to_next(watched))

    assert [wait <= most for wait, most in zip(waits, [0.5, 1, 2, 3, 3, 3], strict=False)] == [True] * 6
    assert 71 < sum(wait for wait in waits if wait <= 3) < 76  # For three days.
    assert all(20 < wait <= 24 for wait in waits[-4:])
    assert [task.kind for task in watched.source.tasks.all()] == ["source_unreachable"]
    watched.mend()
    watched.scan()
    assert (rig.tasks(), hours_to_next(watched) <= 1) == ([], True)


@pytest.fixture
def unreachable(rig):
    watched = rig.watch(jobs=3)
    watched.break_with("not_found")
    rig.wait(days=2, hours=23)
    rig.run("scan")
    assert rig.tasks() == []
    rig.wait(hours=2)
    rig.run("scan")
    [watched.task] = rig.tasks()
    return watched


def test_retiring_expires_its_postings_and_can_be_undone(rig, unreachable):
    before = rig.jobs()
    rig.run("review", "resolve", unreachable.task.pk, "retire")
    assert (rig.jobs(), unreachable.source.status, rig.run("scan")["scans"]) == ([], "retired", [])
    assert unreachable.posting(unreachable.board.live[0]).verifications.get().reason == "source_retired"

    rig.run("review", "undo", unreachable.task.pk)

    assert (rig.jobs(), unreachable.source.status, rig.tasks()) == (before, "active", [unreachable.task])


def test_keeping_asks_again_only_after_it_has_worked_and_stopped(rig, unreachable):
    rig.run("review", "resolve", unreachable.task.pk, "keep")
    rig.wait(days=10)
    rig.run("scan")
    assert rig.tasks() == []
    unreachable.mend()
    unreachable.scan()
    unreachable.break_with("not_found")
    rig.wait(days=4)

    rig.run("scan")

    assert len(rig.tasks()) == 1


def test_an_imports_urls_that_never_worked_share_one_task(rig, tmp_path):
    rig.simulator.add("lever", "a")
    (tmp_path / "boards.txt").write_text("\n".join(f"jobs.lever.co/{token}" for token in "abcd"))
    rig.run("import_sources", tmp_path / "boards.txt", "--approve", "Listed")
    rig.wait(days=4)
    rig.run("scan")
    assert [task.summary[:9] for task in rig.tasks()] == ["3 sources"]
    rig.simulator.add("lever", "b")
    rig.run("scan")
    [task] = rig.tasks()

    rig.run("review", "resolve", task.pk, "retire")
    assert [row["status"] for row in rig.run("status")["sources"]] == ["active", "active", "retired", "retired"]
    rig.run("review", "undo", task.pk)
    assert ({row["status"] for row in rig.run("status")["sources"]}, rig.tasks()) == ({"active"}, [task])


@pytest.fixture
def held(rig, settings):
    settings.LADDER_HOLD_CONFIRM_HOURS = 6
    watched = rig.watch(jobs=10)
    watched.take_down(6)
    rig.run("scan")
    return watched


def jobs_after(rig, hours):
    rig.wait(hours=hours, minutes=1)
    rig.run("scan")
    return len(rig.jobs())


def test_a_hold_is_confirmed_once_scans_have_agreed_for_long_enough(rig, held):
    [task] = rig.tasks()

    assert [jobs_after(rig, 5), jobs_after(rig, 1)] == [10, 4]
    assert task.decisions.get().by == "Ladder"
    rig.run("review", "undo", task.pk)
    assert jobs_after(rig, 12) == 10


def test_the_agreement_starts_again_when_what_is_missing_changes(rig, held):
    held.take_down(1)

    assert [jobs_after(rig, 5), jobs_after(rig, 5), jobs_after(rig, 1)] == [10, 10, 3]


def test_failed_scans_agree_on_nothing(rig, held):
    held.break_with("server_error")

    assert jobs_after(rig, 12) == 10


def test_a_hold_that_a_person_kept_is_never_confirmed_for_them(rig, held):
    rig.run("review", "resolve", rig.tasks()[0].pk, "keep")

    assert [jobs_after(rig, 8 * 24), jobs_after(rig, 24), len(rig.tasks())] == [10, 10, 1]
