"""Cost follows change, and no shortcut changes a verdict."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from jobs.models import Change
from jobs.projector import project
from ladder.pipeline.scanning import scan_source
from scans.models import Body, Revision
from sources.adapters import ADAPTERS
from sources.adapters.types import Row
from sources.facts.level import INTERNSHIP
from sources.models import source as source_module
from tests.rig import combinations

VENDORS_AND_SIZES = combinations(
    ["greenhouse", "lever", "ashby"], [150, 1500], usual=lambda vendor, size: (vendor == "greenhouse") == (size == 1500)
)


def queries(action):
    with CaptureQueriesContext(connection) as captured:
        action()
    return len(captured)


def rows_written():
    with connection.cursor() as cursor:
        cursor.execute("SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_xact_user_tables")
        return cursor.fetchone()[0]


def churn(watched):
    share = len(watched.board.live) // 10
    watched.take_down(share)
    watched.board.fill(share)
    for job in watched.board.live[:share]:
        job.title += " II"


@pytest.mark.parametrize(("vendor", "many"), VENDORS_AND_SIZES)
def test_queries_do_not_grow_with_postings(rig, vendor, many, one_batch):
    rig.watch(vendor, 1)  # The first scan of all also reads robots.txt, and marks the database.
    counts = []
    for size in (10, many):
        watched = rig.watch(vendor, size, scan=False)
        first, unchanged = queries(watched.scan), queries(watched.scan)
        churn(watched)
        counts.append([first, unchanged, *(queries(watched.scan) for _ in range(3))])

    assert counts[0] == counts[1]
    assert len(rig.jobs()) == 1 + 10 + many


def test_each_kind_of_scan_keeps_to_its_count_of_queries_and_requests(rig):
    rig.watch(jobs=1)
    watched = rig.watch(jobs=50, scan=False)
    rig.simulator.calls.clear()

    def scan():
        scan_source(source)

    source = watched.source
    first, unchanged = queries(scan), queries(scan)
    churn(watched)

    counts = (first, unchanged, queries(scan), queries(project))
    assert all(0 < count <= most for count, most in zip(counts, (46, 17, 41, 43), strict=True)), counts
    assert [call.kind for call in rig.simulator.calls] == ["list"] * 3


@pytest.mark.parametrize("vendor", ["greenhouse", "lever", "ashby"])
def test_a_changed_page_has_only_its_changed_rows_read(rig, monkeypatch, vendor):
    watched = rig.watch(vendor, 20)
    read, row_of = [], Row.of
    monkeypatch.setattr(Row, "of", lambda *args, **more: read.append(args) or row_of(*args, **more))
    watched.take_down(1)  # Every other row moves up.
    watched.board.live[5].title = "Renamed"

    scan = watched.scan()

    assert (len(read), scan.seen, scan.changed, scan.struck) == (1, 19, 1, 1)
    assert (Revision.objects.latest("pk").row, "Renamed" in rig.titles()) == (5, True)


def test_an_unread_row_that_the_database_lacks_is_read_from_its_new_place_on_the_page(rig):
    watched = rig.watch(jobs=5)
    watched.source.occurrences.filter(external_id="1004").update(row_digest=1)
    watched.take_down(1)

    assert watched.scan().changed == 1
    assert Revision.objects.latest("pk").fields["title"] == "Engineer 4"


def test_queries_grow_by_a_fixed_number_for_each_page(rig, settings, one_batch):
    settings.LADDER_DETAIL_BUDGET = 0
    rig.watch("smartrecruiters", 1)

    two, also_two, five = (queries(rig.watch("smartrecruiters", n, scan=False).scan) for n in (101, 200, 500))

    assert two == also_two
    assert five - two == 3 * 3


@pytest.mark.parametrize("etags", [False, True])
def test_an_unchanged_rescan_writes_a_handful_of_rows_and_parses_nothing(rig, monkeypatch, etags):
    watched = rig.watch(jobs=500, etags=etags)
    monkeypatch.setattr(type(ADAPTERS["greenhouse"]), "read_changed_page", None)
    before = rows_written()

    scan = watched.scan()

    assert (scan.state, scan.seen, rows_written() - before) == ("committed", 500, 5)
    assert rig.calls("list")[-1].status == (304 if etags else 200)
    assert Body.objects.count() == 1
    assert scan.snapshots.get().body == Body.objects.get()


def test_only_the_posting_that_differs_is_touched(rig):
    watched = rig.watch(jobs=200)
    watched.board.live[7].description = "<p>Other words</p>"
    before = rows_written()

    assert watched.scan().changed == 1
    assert rows_written() - before < 20
    assert (Revision.objects.count(), Change.objects.filter(kind="updated").count()) == (201, 1)


def test_a_change_that_no_reader_could_notice_gives_no_job_event(rig):
    watched = rig.watch(jobs=2)
    watched.board.live[0].extra = {"updated_at": "2027-01-01T00:00:00Z"}
    watched.board.live[1].extra = {"requisition_id": "Another"}

    assert watched.scan().changed == 1
    assert not Change.objects.exclude(kind="opened")


def test_a_304_still_advances_strikes(rig):
    watched = rig.watch(jobs=5, etags=True)
    watched.take_down(1)

    assert watched.scan(times=3).expired == 1
    assert [call.status for call in rig.calls("list")] == [200, 200, 304, 304]


def test_a_304_keeps_a_hold(rig):
    watched = rig.watch(jobs=5, etags=True)
    watched.take_down(4)

    assert watched.scan(times=4).state == "quarantined"
    assert (rig.calls("list")[-1].status, len(rig.jobs())) == (304, 5)


@pytest.mark.parametrize("etags", [False, True])
def test_an_unchanged_board_reopens_what_the_backstop_expired(rig, etags):
    watched = rig.watch(jobs=5, etags=etags)
    rig.wait(days=31)
    assert rig.run("expire_stale")["expired"] == 5

    assert (watched.scan().reopened, len(rig.jobs())) == (5, 5)


def test_a_validator_counts_only_once_its_response_was_applied(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("smartrecruiters", 150, etags=True)
    watched.board.live[0].title = "Renamed"
    watched.break_with("later_page_fails")
    assert watched.scan().state == "partial"
    watched.mend()

    assert watched.scan().changed == 1
    assert [call.status for call in rig.calls("list")[-2:]] == [200, 304]


def test_a_posting_that_two_pages_disagreed_on_is_read_from_the_stored_body(rig):
    watched = rig.watch(jobs=3, etags=True)
    watched.source.occurrences.filter(external_id="1002").update(row_digest=1)

    scan = watched.scan()

    assert (rig.calls("list")[-1].status, scan.changed) == (304, 1)
    assert Revision.objects.latest("pk").fields["title"] == "Engineer 2"


def test_a_new_adapter_version_reads_the_stored_bytes_again(rig, monkeypatch):
    watched = rig.watch("smartrecruiters", 2, etags=True)
    rig.simulator.calls.clear()
    monkeypatch.setattr(type(ADAPTERS["smartrecruiters"]), "version", 2)
    monkeypatch.setattr("sources.adapters.smartrecruiters.read_description", lambda found: "v2" if found else "")

    assert watched.scan().changed == 2
    assert [call.status for call in rig.simulator.calls] == [304]
    assert {rig.detail(job["id"]).json()["description_html"] for job in rig.jobs()} == {"v2"}


def test_a_new_rule_version_derives_the_jobs_again(rig, monkeypatch):
    watched = rig.watch(jobs=2, etags=True)
    monkeypatch.setattr("sources.facts.level.classify_title", lambda title: INTERNSHIP)
    watched.scan()
    assert rig.jobs(level="internship") == []
    monkeypatch.setattr(source_module, "RULES_VERSION", 99)

    watched.scan()

    assert len(rig.jobs(level="internship")) == 2
