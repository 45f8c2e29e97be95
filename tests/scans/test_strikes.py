"""A dead job leaves on the third scan without it."""

import pytest

from jobs.models import Change
from tests.rig import VENDORS


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_posting_expires_on_its_third_absence(rig, vendor):
    watched = rig.watch(vendor, 5)
    [gone] = watched.take_down(1)

    counts = [(scan.struck, scan.expired, len(rig.jobs())) for scan in (watched.scan() for _ in range(4))]

    assert counts == [(1, 0, 5), (1, 0, 5), (1, 1, 4), (0, 0, 4)]
    assert rig.detail(watched.public_id(gone)).status_code == 410
    record = watched.posting(gone).verifications.get()
    assert (record.reason, record.confidence, record.scan.generation) == ("absent", 90, 4)


def test_a_sighting_clears_the_strikes(rig):
    watched = rig.watch(jobs=5)
    gone = watched.take_down(1)
    watched.scan(times=2)
    watched.put_back(gone)
    watched.scan()
    watched.board.remove(*gone)

    assert watched.scan(times=2).expired == 0
    assert watched.strikes() == {2: 1}


def test_a_failed_scan_neither_adds_nor_clears_strikes(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(1)
    watched.scan(times=2)
    watched.break_with("server_error")
    watched.scan()
    assert watched.strikes() == {2: 1}
    watched.mend()

    assert watched.scan().expired == 1


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_posting_that_returns_reopens_under_its_old_id(rig, vendor):
    watched = rig.watch(vendor, 5)
    [job] = watched.take_down(1)
    public_id = watched.public_id(job)
    watched.scan(times=3)
    watched.put_back([job])

    scan = watched.scan()

    assert (scan.reopened, scan.new) == (1, 0)
    assert rig.detail(public_id).json()["status"] == "active"
    assert [change.kind for change in Change.objects.filter(job=public_id).order_by("pk")] == [
        "opened",
        "closed",
        "reopened",
    ]
    assert [record.reason for record in watched.posting(job).verifications.order_by("pk")] == ["absent", "reopened"]
    assert watched.posting(job).strikes == 0


def test_the_only_internship_closes_among_senior_roles(rig):
    watched = rig.watch()
    watched.board.fill(20, title="Senior Engineer")
    internship = watched.board.add("Design Intern")
    watched.scan()
    watched.board.remove(internship)

    watched.scan(times=3)

    assert rig.jobs(level="internship") == []
    assert len(rig.jobs()) == 20


def test_an_unlisted_posting_leaves_at_once_and_a_new_one_never_appears(rig):
    watched = rig.watch("ashby", 5)
    hidden = watched.board.live[0]
    hidden.listed = False
    watched.board.add("Direct link only", listed=False)

    scan = watched.scan()

    assert (scan.seen, scan.new, scan.struck, scan.expired) == (4, 0, 0, 1)
    assert watched.posting(hidden).verifications.get().reason == "unlisted"
    assert len(rig.jobs()) == 4


def test_a_posting_with_no_title_is_present_but_not_published(rig):
    watched = rig.watch(jobs=2)
    untitled = watched.board.add("Late title", extra={"title": None})
    assert watched.scan().new == 0
    assert (watched.ids("unknown"), len(rig.jobs())) == ({untitled.id}, 2)
    untitled.extra = {}

    assert watched.scan().new == 1
    assert "Late title" in rig.titles()


def test_a_row_that_loses_its_title_keeps_what_was_known(rig):
    watched = rig.watch(jobs=2)
    watched.board.live[0].extra = {"title": 7}

    scan = watched.scan(times=4)

    assert (scan.state, scan.changed, rig.titles()) == ("committed", 0, ["Engineer 1", "Engineer 2"])


def test_a_missing_posting_keeps_the_time_it_was_last_seen(rig):
    watched = rig.watch(jobs=5)
    rig.wait(hours=1)
    watched.scan()
    [gone] = watched.take_down(1)
    rig.wait(hours=1)

    watched.scan(times=2)

    hours = {job["title"]: job["last_seen_at"][11:13] for job in rig.jobs()}
    assert hours.pop(gone.title) == "10"
    assert set(hours.values()) == {"11"}
