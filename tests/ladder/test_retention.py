"""Retention bounds storage without breaking provenance, and `verify` notices when something is broken."""

import threading

import pytest
from django.db import connection, transaction
from django.utils import timezone

from api.changes import LEAP
from jobs.models import Change
from jobs.projector import project
from ladder.actions import on_sources
from ladder.maintenance import retention
from ladder.models import HourlyCount
from ladder.monitoring import hourly_counts
from ladder.pipeline import scanning
from scans.claim import claim
from scans.models import Body, Revision, Scan, Snapshot
from tests.rig import eventually


def stored():
    return [model.objects.count() for model in (Body, Snapshot, Revision, Change)]


def test_storage_stops_growing_under_steady_edits(rig):
    watched = rig.watch(jobs=5)
    sizes = []
    for week in range(16):
        watched.board.live[0].description = f"<p>Week {week}</p>"
        rig.wait(days=7)
        watched.scan(times=2)
        rig.run("prune")
        sizes.append([*stored(), Scan.objects.count()])

    assert sizes[7][1:] == sizes[15][1:]
    # A month's versions begin at 12. The others are those that it is stored against.
    assert sorted(Body.objects.filter(size__gt=1000).values_list("version", flat=True)) == [0, *range(7, 17)]
    assert rig.run("verify")["ok"]
    assert "Week 15" in rig.detail(watched.public_id(watched.board.live[0])).json()["description_html"]


def test_every_open_posting_keeps_the_bytes_it_was_read_from(rig):
    watched = rig.watch("workday", 3)
    rig.wait(days=100)
    watched.break_with("details_fail")
    watched.board.live[0].title = "Renamed"
    watched.scan()
    before = [rig.detail(job["id"]).json() for job in rig.jobs()]

    rig.run("prune")

    assert [rig.detail(job["id"]).json() for job in rig.jobs()] == before
    assert Revision.objects.count() == 6
    assert all(one.fields["title"].encode() in one.snapshot.body.content for one in Revision.objects.all())


def test_a_job_that_closed_long_ago_loses_its_evidence_but_not_its_page_or_its_id(rig):
    watched = rig.watch(jobs=1, etags=True)
    [job] = watched.take_down(1)
    public_id = watched.public_id(job)
    watched.scan(times=3)
    rig.wait(days=61)
    watched.scan()

    rig.run("prune")

    assert (Revision.objects.get().description_digest, Body.objects.count()) == (None, 1)
    assert (rig.detail(public_id).json()["title"], "pruned" in rig.text("explain", public_id)) == (job.title, True)
    assert rig.run("verify")["ok"]
    watched.put_back([job])
    assert (watched.scan().reopened, rig.detail(public_id).json()["description_html"]) == (1, job.description)
    assert rig.run("verify")["ok"]


@pytest.mark.parametrize("then", ["nothing", "the first returns", "the second returns and is split off"])
def test_a_merged_job_that_has_been_pruned_can_still_change(shared_rig, then):
    rig, watched = shared_rig, shared_rig.watch(jobs=5)
    first, second = watched.board.fill(2, title="Intern", description="<p>The same text</p>")
    watched.scan()
    rig.run("review", "resolve", rig.tasks()[0].pk, "merge")
    watched.board.remove(first, second)
    watched.scan(times=3)
    rig.wait(days=61)
    watched.scan()
    assert rig.run("prune")["deleted"]["revisions"] == 2

    watched.put_back({"nothing": [], "the first returns": [first]}.get(then, [second]))
    assert watched.scan().state == "committed"
    if "split" in then:
        rig.run("job", "split", watched.public_id(first))

    assert (rig.titles().count("Intern"), rig.run("verify")["ok"]) == (int(then != "nothing"), True)


@pytest.mark.parametrize("closer", ["a confirmation", "a retirement"])
def test_postings_that_are_reopened_after_a_prune_are_listed(rig, closer):
    watched = rig.watch(jobs=5)
    titles = rig.titles()
    if closer == "a confirmation":
        watched.take_down(4)
        watched.scan()
        [task] = rig.tasks()
        rig.run("review", "resolve", task.pk, "confirm")
    else:
        on_sources.retire(watched.source, "tests")
    rig.wait(days=61)
    assert rig.run("prune")["deleted"]["revisions"] >= 4

    if closer == "a confirmation":
        assert "Reopened and held 4" in rig.text("review", "undo", task.pk)
    else:
        on_sources.resume(watched.source, "tests")
        project()

    assert rig.titles() == titles
    assert rig.run("verify")["ok"]


def test_a_cursor_from_before_a_restore_outlives_the_pruning_of_its_entry(rig):
    watched = rig.watch(jobs=1)
    cursor = Change.objects.get().pk
    with connection.cursor() as database:  # As a restore does.
        database.execute("SELECT setval(pg_get_serial_sequence('jobs_change', 'id'), %s)", [cursor + LEAP])
    for title in ("Renamed", "Renamed again"):
        watched.board.live[0].title = title
        watched.scan()
    rig.wait(days=31)

    assert rig.run("prune")["deleted"]["changes"] == 1

    valid = rig.client.get("/api/v1/changes/", {"cursor": cursor})
    assert valid.status_code == 200
    assert [change["job"]["title"] for change in valid.json()["results"]] == ["Renamed again"]
    assert rig.client.get("/api/v1/changes/", {"cursor": cursor + 1}).status_code == 400
    assert rig.run("verify")["ok"]


def test_what_an_open_task_or_the_backstop_needs_stays(rig, settings):
    settings.LADDER_JOB_MAX_AGE *= 10
    watched = rig.watch(jobs=5)
    for job in watched.board.live:
        job.description = ""
    watched.scan()
    watched.break_with("server_error")
    watched.scan()
    rig.wait(days=100)

    rig.run("prune")

    assert "Applied the scan" in rig.text("review", "resolve", rig.tasks()[0].pk, "accept")


def test_a_body_that_a_scan_is_reusing_is_not_taken(shared_rig):
    watched = shared_rig.watch(jobs=1, scan=False)
    watched.break_with("html")
    watched.scan()
    Snapshot.objects.all().delete()
    stored_again, go_on = threading.Event(), threading.Event()

    def scan_slowly():
        with transaction.atomic():
            scanning.walk(claim(watched.source_id, timezone.now(), only_if_due=False))
            stored_again.set()
            go_on.wait(30)
        connection.close()

    thread = threading.Thread(target=scan_slowly)
    thread.start()
    eventually(stored_again.is_set)
    deleted = retention.prune_bodies()
    go_on.set()
    thread.join()

    assert (deleted, Snapshot.objects.get().body.content.startswith(b"<!doctype")) == (0, True)


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        ("UPDATE scans_body SET compressed = 'x'", "A stored body has the hash"),
        ("UPDATE scans_occurrence SET strikes = 3", "fewer than three strikes"),
        ("DELETE FROM scans_verification", "latest verification record"),
        ("DELETE FROM jobs_member", "has a job and a revision"),
        ("UPDATE scans_scan SET state = 'failed'", "Only a scan that read every page closes"),
        ("UPDATE scans_scan SET state = 'partial'", "not applied changed nothing"),
        ("UPDATE scans_scan SET state = 'running'", "newest generation"),
        ("UPDATE scans_scan SET generation = 9 - generation", "order of their generations"),
        ("UPDATE scans_snapshot SET body_id = NULL", "cites stored bytes"),
        ("UPDATE scans_hold SET held = ARRAY(SELECT id FROM scans_occurrence)", "open postings only"),
        ("UPDATE reviews_reviewtask SET closed_at = now()", "has an open task"),
        ("UPDATE sources_source SET status = 'active'", "in error exactly when"),
        ("UPDATE sources_source SET ignore_robots_until = now()", "current decisions say"),
        ("UPDATE jobs_job SET status = 'active'", "A job is active exactly"),
        ("UPDATE jobs_job SET digest = 1", "what its postings give"),
        ("DELETE FROM jobs_searchdocument", "matching document"),
        ("DELETE FROM jobs_change WHERE kind = 'closed'", "ends as the listing does"),
        ("UPDATE jobs_change SET kind = 'opened'", "opens a job only when"),
    ],
)
def test_verify_names_each_kind_of_damage(rig, damage, rule):
    watched = rig.watch(jobs=6)
    watched.take_down(1)
    watched.scan(times=3)
    watched.take_down(4)
    watched.scan()
    assert rig.text("verify").startswith("All ")
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # Past the database's own guards.
        cursor.execute(damage)

    assert rule in rig.text("verify")
    assert rig.exit_code == 1


def test_old_hourly_counts_go_and_nothing_is_counted_twice(rig):
    watched = rig.watch(jobs=1)
    watched.board.add()
    watched.scan()
    hourly_counts.update_counts()
    rig.wait(days=31)
    watched.scan()
    hourly_counts.update_counts()

    rig.run("prune")
    hourly_counts.update_counts()

    old = HourlyCount.objects.filter(hour__lt=timezone.now() - hourly_counts.KEPT)
    assert list(old.values_list("name", "count")) == [("opened", 1)]
