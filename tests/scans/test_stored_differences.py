"""A changing board stores little, and every body still comes back byte for byte."""

import hashlib
import random

import pytest
from django.db import connection, transaction
from django.urls import reverse

from ladder.admin.task_context import excerpt_of
from scans import body_check, compression, packing
from scans.applied_pages import read_outline
from scans.models import AppliedPage, Body, Snapshot
from scans.models.body import DamagedBody, chain_of
from scans.rereading import parsed


def noise(seed, size=1500):
    return random.Random(seed).randbytes(size).hex()


def store(content, previous=None):
    packed = packing.after(previous, content) if previous else packing.whole(content)
    sha256 = hashlib.sha256(content).hexdigest()
    columns = {"compressed": packed.compressed, "base_id": packed.base, "version": packed.version}
    return Body.objects.create(sha256=sha256, size=len(content), **columns).sha256


def test_a_long_history_keeps_short_chains_and_every_byte(db):
    parts = [noise(number, 100) for number in range(400)]
    written = {}
    previous = None
    for version in range(400):
        parts[version] = noise(f"new {version}", 100)
        content = " ".join(parts).encode()
        previous = store(content, previous)
        written[previous] = content

    assert Body.objects.filter(base=None).count() == 2
    assert max(len(chain_of(sha256)) for sha256 in written) == 20
    assert {body.sha256: body.content for body in Body.objects.all()} == written
    assert list(body_check.damaged_bodies()) == []


def test_a_chain_that_other_steps_began_stays_as_short(db, monkeypatch):
    text = noise(0)
    previous = None
    monkeypatch.setattr(packing, "STEPS", (1,))
    for version in range(25):
        previous = store(f"{text} {version}".encode(), previous)

    assert max(len(chain_of(body.sha256)) for body in Body.objects.all()) == 20
    monkeypatch.setattr(body_check, "LONGEST_CHAIN", 19)
    assert list(body_check.damaged_bodies()) == [Body.objects.get(version=19).sha256]


def test_bytes_that_unpack_but_are_not_those_of_their_hash_are_never_given_out(rig, admin_client):
    watched = rig.watch(jobs=1)
    snapshot = Snapshot.objects.get(purpose="list")
    altered = compression.compress(snapshot.content + b" ")
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute("UPDATE scans_body SET compressed = %s WHERE sha256 = %s", [altered, snapshot.body_id])

    with pytest.raises(DamagedBody):
        _ = Body.objects.get(pk=snapshot.body_id).content
    assert list(body_check.damaged_bodies()) == [snapshot.body_id]
    assert list(parsed(watched.source, [snapshot.pk], watched.source.adapter.read_page)) == []
    response = admin_client.get(reverse("admin:body", args=[snapshot.body_id]))
    assert (response.status_code, "is damaged" in response.text) == (410, True)
    assert admin_client.get(reverse("admin:row_of_job", args=[snapshot.pk, 0])).status_code == 200
    assert "is damaged" in excerpt_of(Snapshot.objects.get(pk=snapshot.pk))["excerpt"]


def test_a_page_with_nothing_in_common_starts_a_new_chain(db):
    assert packing.after(store(noise(1).encode()), noise(2).encode()).base is None


@pytest.fixture
def large(rig):
    watched = rig.watch()
    for number in range(120):
        watched.board.add(description=noise(number))
    watched.scan()
    return watched


def edit(watched, number):
    watched.board.live[number].title = f"Renamed {number}"
    return watched.scan()


def test_one_edit_stores_a_hundredth_of_the_page_and_keeps_its_outline(rig, large):
    first = AppliedPage.objects.get()

    scans = [edit(large, number) for number in range(3)]

    assert [scan.changed for scan in scans] == [1, 1, 1]
    assert max(len(scan.snapshots.get(purpose="list").body.compressed) for scan in scans) * 100 < len(
        first.body.compressed
    )
    assert bytes(AppliedPage.objects.get().outline) == bytes(first.outline)
    assert large.scan().changed == 0
    large.board.live[0].title = "Engineer 1"  # As the stored outline still has it.
    assert large.scan().changed == 1
    assert "Engineer 1" in rig.titles()
    assert rig.run("verify")["ok"]


def test_pruning_keeps_the_bases_that_are_needed_and_then_takes_the_whole_chain(rig, large):
    job = large.board.live[0]
    for version in range(1, 17):
        job.title = f"Version {version}"
        large.scan()
    rig.wait(days=31)
    large.scan()

    rig.run("prune")

    assert sorted(Body.objects.filter(size__gt=1000).values_list("version", flat=True)) == [0, 7, 14, 15, 16]
    assert rig.run("verify")["ok"]
    for number, job in enumerate(large.board.live):
        job.description = noise(f"rewritten {number}")
    large.scan()
    rig.wait(days=31)
    large.scan()
    rig.run("prune")
    assert Body.objects.filter(size__gt=1000).count() == 1


def test_an_outline_keeps_each_rows_place_and_a_new_first_row_changes_little_of_it(rig, large):
    large.board.add("Newcomer")
    large.board.live.insert(0, large.board.live.pop())

    large.scan()

    applied = AppliedPage.objects.get()
    rows = read_outline(applied).rows
    assert [(row.index, row.id) for row in rows] == list(enumerate(job.id for job in large.board.live))
    assert len(applied.outline_changes) < 200


@pytest.mark.parametrize(
    ("damage", "unreadable"),
    [
        ("UPDATE scans_body SET compressed = 'x' WHERE version = 0", [0, 1, 2]),
        ("UPDATE scans_body SET compressed = 'x' WHERE version = 1", [1, 2]),
        ("DELETE FROM scans_body WHERE version = 0", [1, 2]),
        ("DELETE FROM scans_body WHERE version = 1", [2]),
        ("UPDATE scans_body SET base_id = sha256 WHERE version = 1", [1, 2]),
    ],
)
def test_a_broken_chain_is_reported_from_the_break_on_and_stops_no_scan(rig, damage, unreadable):
    watched = rig.watch()
    for number in range(3):
        watched.board.add(description=noise(number))
    watched.scan()
    edit(watched, 0)
    edit(watched, 1)
    pages = dict(Body.objects.filter(size__gt=1000).values_list("version", "sha256"))
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(f"{damage} AND size > 1000")

    report = rig.run("verify")
    scan = edit(watched, 2)

    [bodies] = [check for check in report["checks"] if check["rule"] == "A stored body has the hash that names it"]
    assert (report["ok"], set(bodies["examples"])) == (False, {pages[version] for version in unreadable})
    assert scan.state == "committed"
    assert scan.snapshots.get(purpose="list").body.base is None
    transaction.set_rollback(True)  # Or the foreign keys would be checked after the test.


def test_a_new_adapter_asks_again_for_an_unchanged_page_whose_stored_bytes_are_damaged(rig, monkeypatch):
    watched = rig.watch(jobs=2)
    watched.board.etags = True
    watched.scan()
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute("UPDATE scans_body SET compressed = 'x' WHERE sha256 IN (SELECT body_id FROM scans_appliedpage)")
    monkeypatch.setattr(type(watched.source.adapter), "version", 99)

    scan = watched.scan()

    assert (scan.state, scan.seen) == ("committed", 2)
    assert list(scan.snapshots.filter(purpose="list").order_by("pk").values_list("status", flat=True)) == [304, 200]


def test_detail_pages_store_what_they_share_once(rig):
    watched = rig.watch("workday")
    for number in range(4):
        watched.board.add(f"Intern {number}", description=f"<p>{noise('about us')} Team {number}.</p>")
    watched.scan()

    first, *others = (one.body for one in Snapshot.objects.filter(purpose="detail").order_by("pk"))

    assert [body.base for body in others] == [first] * 3
    assert max(len(body.compressed) for body in others) * 5 < len(first.compressed)
    assert rig.run("verify")["ok"]
