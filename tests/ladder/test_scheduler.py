"""The scheduler's own duties: when it prunes, and what a restart changes."""

import threading

import pytest
from django.db import OperationalError

from ladder.maintenance import retention
from ladder.workers.scheduler import Duty, Scheduler, repeat
from scans.models import Scan


@pytest.fixture
def watched(rig):
    return rig.watch(jobs=2)


def add_prunable_scan(rig, watched):
    """An unchanged scan that is past retention, and is not its source's latest."""
    old = watched.scan()
    rig.wait(days=31)
    watched.scan()
    return Scan.objects.filter(pk=old.pk)


def test_it_prunes_at_its_first_start(rig, watched):
    old = add_prunable_scan(rig, watched)

    Scheduler().prune()

    assert not old.exists()


def test_it_prunes_once_a_day_however_often_it_is_restarted(rig, watched):
    old = watched.scan()
    rig.wait(days=29, hours=23)
    watched.scan()
    Scheduler().prune()

    rig.wait(hours=23)
    Scheduler().prune()
    assert Scan.objects.filter(pk=old.pk).exists()

    rig.wait(hours=2)
    Scheduler().prune()
    assert not Scan.objects.filter(pk=old.pk).exists()


def test_a_prune_that_fails_is_tried_again_without_waiting_a_day(rig, watched, monkeypatch):
    old = add_prunable_scan(rig, watched)

    def lose_the_database(*arguments):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(retention, "prune_company", lose_the_database)
        with pytest.raises(OperationalError):
            Scheduler().prune()

    Scheduler().prune()

    assert not old.exists()


def test_after_a_long_stop_it_closes_nothing_until_the_workers_have_had_their_chance(rig, watched):
    rig.wait(days=60)
    restarted = Scheduler()

    restarted.run_upkeep()
    assert len(watched.ids()) == 2

    watched.scan()
    restarted.run_upkeep()
    assert len(watched.ids()) == 2


def test_workers_that_never_come_after_a_restart_cannot_keep_dead_jobs_open(rig, watched):
    rig.wait(days=60)
    restarted = Scheduler()
    rig.wait(days=30)

    restarted.run_upkeep()

    assert watched.ids() == set()


def test_a_duty_that_fails_is_logged_and_done_again(caplog):
    stop, calls = threading.Event(), []

    def fail_once():
        calls.append("called")
        if len(calls) == 1:
            raise RuntimeError("A fault")
        stop.set()

    thread = threading.Thread(target=repeat, args=[Duty("Sweeping", 0, fail_once), stop])
    thread.start()
    thread.join(10)

    assert len(calls) == 2
    assert "Sweeping failed, and will be tried again" in caplog.text
