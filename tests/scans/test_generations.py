"""Only the newest walk commits, and a commit is all or nothing."""

import pytest
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from jobs.models import Job, OutboxEvent
from ladder.actions.on_sources import pause
from ladder.pipeline import scanning
from scans.claim import claim
from scans.models import AppliedPage, Occurrence, Revision


def walked(watched):
    scan = claim(watched.source_id, timezone.now(), only_if_due=False)
    return scan, scanning.walk(scan)


def test_a_worker_that_was_overtaken_writes_nothing(rig):
    watched = rig.watch(jobs=3)
    gone = watched.take_down(1)
    watched.board.add("Seen only by the slow walk", id="9")
    slow, reading = walked(watched)
    watched.put_back(gone)
    del watched.board.jobs["9"]
    fast = watched.scan()

    scanning.commit(slow, reading)

    assert (slow.state, slow.generation, fast.state, fast.generation) == ("stale", 2, "committed", 3)
    assert (watched.strikes(), Occurrence.objects.count(), OutboxEvent.objects.filter(due_at=None).count()) == (
        {},
        3,
        0,
    )


def test_an_overtaken_walk_stops_asking(rig):
    watched = rig.watch(jobs=3)
    slow = claim(watched.source_id, timezone.now(), only_if_due=False)
    watched.scan()
    rig.simulator.calls.clear()

    assert (scanning.run_scan(slow).state, len(rig.simulator.calls)) == ("stale", 0)
    assert watched.source.consecutive_failures == 0


def test_a_scheduled_scan_respects_a_live_lease_and_takes_over_a_dead_one(rig):
    watched = rig.watch(jobs=3, scan=False)
    dead = claim(watched.source_id, timezone.now(), only_if_due=True)
    assert rig.run("scan", "--due")["scans"] == []
    rig.wait(minutes=11)

    assert [scan["state"] for scan in rig.run("scan", "--due")["scans"]] == ["committed"]
    dead.refresh_from_db()
    assert dead.state == "stale"


def test_a_long_walk_keeps_its_lease(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("workday", 100, scan=False)
    watched.break_with(lambda board, call, answer: rig.wait(minutes=4) or answer)

    scan, _ = walked(watched)

    assert (timezone.now() - scan.started_at).total_seconds() > 20 * 60
    assert claim(watched.source_id, timezone.now(), only_if_due=True) is None


def test_pausing_a_source_stops_the_walk_under_way_from_committing(rig):
    watched = rig.watch(jobs=3, scan=False)
    scan, reading = walked(watched)
    pause(watched.source)

    scanning.commit(scan, reading)

    assert (scan.state, watched.ids(), watched.source.status) == ("stale", set(), "paused")


def test_an_error_late_in_a_commit_leaves_none_of_it(rig, monkeypatch):
    watched = rig.watch(jobs=3, scan=False, etags=True)
    with monkeypatch.context() as patch:
        patch.setattr("jobs.outbox.announce_jobs", lambda *args: 1 / 0)
        scan = scanning.scan_source(watched.source)

    assert (scan.state, scan.reason, scan.new) == ("failed", "internal_error", 0)
    assert [model.objects.count() for model in (Occurrence, Revision, Job, AppliedPage)] == [0, 0, 0, 0]
    assert watched.scan().new == 3


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE scans_snapshot SET status = 201",
        "UPDATE scans_body SET size = 1",
        "UPDATE scans_revision SET description = ''",
        "UPDATE scans_verification SET confidence = 1",
        "UPDATE sources_policydecision SET reason = ''",
        "DELETE FROM sources_policydecision",
        "UPDATE identity_identitydecision SET verdict = 'distinct'",
        "DELETE FROM identity_identitydecision",
        "UPDATE jobs_override SET note = ''",
        "DELETE FROM jobs_override",
        "UPDATE reviews_reviewdecision SET note = ''",
        "DELETE FROM reviews_reviewdecision",
    ],
)
def test_the_database_refuses_to_rewrite_evidence_or_decisions(rig, statement):
    watched = rig.watch(jobs=4)
    ids = [job["id"] for job in rig.jobs()]
    rig.run("job", "merge", *ids[:2])
    rig.run("job", "hide", ids[0])
    watched.take_down(4)
    watched.scan()
    rig.run("review", "resolve", rig.tasks()[0].pk, "confirm")

    with pytest.raises(IntegrityError, match="is immutable"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)
