"""A broken scan never closes a live job."""

import pytest

from jobs.models import Change
from ladder.simulator import faults
from ladder.simulator.board import Answer
from scans.models import Snapshot
from tests.rig import VENDORS, combinations

WHOLE_BOARD_FAULTS = {
    "not_found": "not_found",
    "server_error": "http_error",
    "throttled": "throttled",
    "timeout": "timeout",
    "reset": "network",
    "cut_off": "cut_off",
    "truncated_json": "malformed",
    "html": "malformed",
    "no_body": "malformed",
    "unasked_304": "http_error",
    "missing_list": "malformed",
}
# The gateway deals with these, and an adapter sees each as it does a server error. Workday's requests are POSTs.
GATEWAY_FAULTS = {"throttled", "timeout", "reset", "cut_off", "unasked_304"}
VENDORS_AND_FAULTS = combinations(
    VENDORS,
    WHOLE_BOARD_FAULTS,
    usual=lambda vendor, fault: fault not in GATEWAY_FAULTS or vendor in ("greenhouse", "workday"),
)
PAGED = [("workday", 60, None), ("smartrecruiters", 250, None), ("lever", 250, 100)]


@pytest.fixture(autouse=True)
def no_details(settings):
    settings.LADDER_DETAIL_BUDGET = 0


def assert_untouched(rig, watched, count):
    assert len(rig.jobs()) == len(watched.ids()) == count
    assert not watched.strikes()
    assert not rig.tasks()
    assert set(Change.objects.values_list("kind", flat=True)) == {"opened"}


@pytest.mark.parametrize(("vendor", "fault"), VENDORS_AND_FAULTS)
def test_a_broken_answer_strikes_nothing_however_often_it_repeats(rig, settings, vendor, fault):
    watched = rig.watch(vendor, 3)  # Too small for the breaker, so nothing else would save these jobs.
    watched.break_with(fault)
    settings.LADDER_READ_SECONDS = 0.05 if fault == "timeout" else 60

    scans = [watched.scan() for _ in range(5)]

    assert {(scan.state, scan.reason) for scan in scans} == {("failed", WHOLE_BOARD_FAULTS[fault])}
    assert_untouched(rig, watched, 3)
    assert (watched.source.consecutive_failures, watched.source.status) == (5, "active")


@pytest.mark.parametrize(("vendor", "size", "cap"), PAGED)
@pytest.mark.parametrize("fault", ["later_page_fails", "later_page_repeats"])
def test_a_failed_or_repeated_middle_page_makes_the_scan_partial(rig, vendor, size, cap, fault):
    watched = rig.watch(vendor, size, cap=cap)
    watched.break_with(fault)

    scans = [watched.scan() for _ in range(4)]

    if vendor == "lever" and fault == "later_page_repeats":  # With no total, this looks like a vendor's cap.
        assert {scan.reason for scan in scans} == {"unproven"}
    else:
        assert {scan.state for scan in scans} == {"partial"}
    assert_untouched(rig, watched, size)


@pytest.mark.parametrize(("vendor", "size", "cap"), PAGED)
def test_a_middle_page_with_no_rows_strikes_nothing(rig, vendor, size, cap):
    watched = rig.watch(vendor, size, cap=cap)
    watched.break_with("later_page_empty")

    outcomes = {(scan.state, scan.reason) for scan in [watched.scan() for _ in range(4)]}

    # Lever gives no count, so its empty page could be the true end. It is still no proof.
    assert outcomes == {("committed", "unproven") if vendor == "lever" else ("partial", "rows_unaccounted")}
    assert_untouched(rig, watched, size)


def test_a_partial_scan_applies_none_of_what_it_saw(rig):
    watched = rig.watch("workday", 60)
    watched.board.live[0].title = "Renamed"
    watched.break_with("later_page_fails")

    scan = watched.scan()

    assert (scan.state, scan.seen, scan.changed) == ("partial", 20, 0)
    assert "Renamed" not in rig.titles()


@pytest.mark.parametrize("vendor", VENDORS)
def test_rows_without_ids_are_not_an_empty_board(rig, vendor):
    watched = rig.watch(vendor, 3)
    watched.break_with("missing_ids")

    assert watched.scan(times=4).state == "partial"
    assert_untouched(rig, watched, 3)


@pytest.mark.parametrize("vendor", ["greenhouse", "smartrecruiters", "workday"])
def test_no_rows_under_a_count_is_not_an_empty_board(rig, vendor):
    watched = rig.watch(vendor, 3)
    watched.break_with(faults.with_rows(lambda rows: []))

    assert watched.scan(times=4).state == "partial"
    assert_untouched(rig, watched, 3)


def test_an_empty_list_beside_an_error_is_not_an_empty_board(rig):
    watched = rig.watch(jobs=3)
    watched.break_with(faults.always(Answer.json({"jobs": [], "error": "Temporarily unavailable"})))

    assert watched.scan(times=4).state == "failed"


def test_a_board_that_serves_only_its_newest_postings_closes_none(rig):
    watched = rig.watch("greenhouse", 7)
    watched.break_with(faults.with_rows(lambda rows: rows[-5:]))

    for _ in range(4):
        watched.board.add()
        watched.scan()
    assert_untouched(rig, watched, 10)  # The last scan lost over half, so its new posting waits.


def test_smartrecruiters_forgetting_the_company_in_mid_walk_strikes_nothing(rig):
    watched = rig.watch("smartrecruiters", 150)
    watched.break_with(faults.on_later_pages(faults.LIES["says_empty"]))

    assert watched.scan(times=3).reason == "unproven"
    assert_untouched(rig, watched, 150)


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_redirect_is_never_followed(rig, vendor):
    watched = rig.watch(vendor, 3)
    watched.break_with(faults.always(Answer(302, headers={"Location": "https://vendor.example/welcome"})))

    scan = watched.scan()

    assert (scan.state, scan.reason) == ("failed", "redirect")
    assert not rig.calls("other")


def test_every_attempt_has_its_own_snapshot(rig):
    watched = rig.watch("greenhouse", 3)
    watched.break_with("server_error")

    scan = watched.scan()

    attempts = list(Snapshot.objects.filter(scan=scan))
    assert [attempt.status for attempt in attempts] == [500, 500, 500]
    assert len({attempt.body_id for attempt in attempts}) == 1
    assert b"Internal error" in attempts[0].body.content


def test_a_passing_error_is_retried(rig):
    watched = rig.watch("greenhouse", 3)
    answers = iter([Answer(502)])
    watched.break_with(lambda board, call, answer: next(answers, answer))

    assert watched.scan().state == "committed"
