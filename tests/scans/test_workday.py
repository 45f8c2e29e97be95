"""Workday's totals, wrap-round, stubs, cap, facets and maintenance."""

import json

import pytest

from ladder.simulator import faults
from ladder.simulator.board import Answer
from sources.adapters import workday_paging
from sources.adapters.types import Facet, Page
from sources.adapters.workday_paging import PAGE_SIZE, true_size
from tests.rig import Watched


@pytest.fixture(autouse=True)
def no_details(settings):
    settings.LADDER_DETAIL_BUDGET = 0


@pytest.fixture(params=[200, pytest.param(2000, marks=pytest.mark.exhaustive)])
def cap(request, monkeypatch):
    """Workday's cap, or a tenth of it, which needs a tenth of the postings."""
    if request.param != 2000:
        monkeypatch.setattr(workday_paging, "CAP", request.param)
        monkeypatch.setattr(workday_paging, "ABOUT_THE_CAP", range(request.param, request.param + PAGE_SIZE))
    return request.param


def big_board(rig, departments, **details) -> Watched:
    watched = rig.watch("workday", **details)
    for department, size in departments.items():
        watched.board.fill(size, department=department)
    return watched


@pytest.mark.parametrize(("size", "offsets"), [(20, [0]), (40, [0, 20, 0]), (61, [0, 20, 40, 60, 0])])
def test_the_first_total_is_kept_and_no_offset_passes_it(rig, size, offsets):
    watched = rig.watch("workday", size)

    assert [call.offset for call in rig.calls("list")] == offsets
    assert len(watched.ids()) == size


def test_wrapping_round_ends_the_walk(rig):
    watched = rig.watch("workday", 60)

    def claims_more(board, call, answer):
        return Answer.json(json.loads(answer.body) | {"total": 0 if call.offset else 500})

    watched.break_with(claims_more)
    rig.simulator.calls.clear()

    assert watched.scan().state == "partial"
    assert max(call.offset for call in rig.calls("list")) == 60


def test_a_removal_hidden_by_an_addition_is_noticed_on_the_second_read(rig):
    watched = rig.watch("workday", 45)

    def swap_after_the_first_page(board, call, answer):
        watched.mend()
        watched.take_down(1)
        board.add()
        return answer

    watched.break_with(swap_after_the_first_page)
    scan = watched.scan()

    assert (scan.reason, scan.struck) == ("unproven", 0)


def test_a_capped_board_is_split_by_facet_and_proven(rig):
    watched = big_board(rig, {"Engineering": 1200, "Sales": 840}, cap=2000)
    scan = watched.scan()
    assert (scan.state, scan.reason, scan.new) == ("committed", "", 2040)
    watched.board.remove(watched.board.live[-1])

    assert (watched.scan().struck, rig.calls("detail")) == (1, [])


def test_a_facet_that_counts_a_posting_twice_still_proves_a_capped_board(rig, cap):
    watched = big_board(rig, {"Engineering": cap - 60, "Sales": 100}, cap=cap)
    watched.board.live[0].second_department = "Sales"

    scan = watched.scan()

    assert scan.reason == ""
    assert scan.new == cap + 40


def test_two_facets_that_agree_prove_nothing_against_a_larger_one_that_cannot_be_read():
    facets = [Facet("family", {"a": 1200, "b": 840}), Facet("type", {"c": 2040}), Facet("time", {"d": 2050})]

    assert true_size(Page([], 0, total=2000, facets=tuple(facets[:2])), {}) == 2040
    assert true_size(Page([], 0, total=2000, facets=tuple(facets)), {}) is None


def test_a_slice_at_the_cap_is_split_on_another_facet(rig, cap):
    watched = big_board(rig, {"Engineering": cap - 10, "Sales": 30}, cap=cap)
    watched.board.fill(60, title="Engineering Intern", department="Engineering")

    scan = watched.scan()

    assert (scan.reason, scan.new) == ("", cap + 80)
    assert max(len(call.body["appliedFacets"]) for call in rig.calls("list")) == 2


def test_a_capped_board_with_no_useful_facet_closes_only_by_direct_check(rig, cap):
    watched = big_board(rig, {"Engineering": cap + 40}, cap=cap)
    scan = watched.scan()
    assert (scan.state, scan.reason, scan.new) == ("committed", "unproven", cap)
    [gone] = watched.take_down(1)
    pushed_out = watched.board.live[0]
    watched.board.remove(pushed_out)
    watched.put_back([pushed_out])  # Now last, beyond the cap.

    watched.scan(times=3)

    assert watched.ids("expired") == {gone.id}
    assert (pushed_out.id in watched.ids(), watched.strikes()) == (True, {})


def test_facets_that_miss_some_postings_prove_nothing_but_lose_none(rig, cap):
    watched = big_board(rig, {"": 15, "Engineering": cap - 60, "Sales": 100}, cap=cap)

    scan = watched.scan()

    assert (scan.reason, scan.new) == ("unproven", cap + 55)


def test_one_facet_alone_is_no_proof_of_the_true_size(rig, cap):
    watched = big_board(rig, {"Engineering": cap - 60, "Sales": 100}, cap=cap, facets=("jobFamilyGroup",))

    assert (watched.scan().reason, len(watched.ids())) == ("unproven", cap + 40)


def test_overlapping_places_are_used_to_reach_postings_when_nothing_else_splits(rig, cap):
    watched = rig.watch("workday", cap=cap, facets=("timeType", "locations"))
    watched.board.fill(cap - 40, location="Leeds")
    watched.board.fill(140, location="York")

    assert (watched.scan().reason, len(watched.ids())) == ("unproven", cap + 100)


def test_a_failed_slice_makes_the_scan_partial(rig, cap):
    watched = big_board(rig, {"Engineering": cap - 60, "Sales": 100}, cap=cap)
    watched.break_with(lambda board, call, answer: Answer(500) if "Sales" in str(call.body) else answer)

    assert (watched.scan().state, watched.ids()) == ("partial", set())


def test_a_tenant_with_no_cap_is_read_to_its_end(rig):
    scan = big_board(rig, {"Engineering": 2100}).scan()

    assert (scan.state, scan.reason, scan.new) == ("committed", "", 2100)


def test_a_tenant_that_happens_to_have_the_size_of_the_cap_is_proven(rig, cap):
    scan = big_board(rig, {"Engineering": cap}).scan()

    assert (scan.state, scan.reason, scan.new) == ("committed", "", cap)


def test_a_true_total_over_a_capped_list_is_split_too(rig, cap):
    watched = big_board(rig, {"Engineering": cap - 40, "Sales": 140}, cap=cap)

    def true_total(board, call, answer):
        unfiltered_start = not call.offset and not call.body["appliedFacets"]
        return Answer.json(json.loads(answer.body) | {"total": cap + 100}) if unfiltered_start else answer

    watched.break_with(true_total)

    assert (watched.scan().reason, len(watched.ids())) == ("", cap + 100)


@pytest.mark.parametrize("posting_id", ["R-40937", "REQ_232113", "R100-1"])
def test_a_stub_keeps_the_posting_that_it_names(rig, posting_id):
    watched = rig.watch("workday", 5)
    job = watched.board.add("Risk Intern", id=posting_id)
    watched.scan()
    job.stub = True
    watched.take_down(1)

    scan = watched.scan(times=3)

    assert (scan.reason, scan.expired, watched.strikes()) == ("", 1, {})
    assert "Risk Intern" in rig.titles()


def test_an_unknown_stub_counts_towards_the_total_and_is_not_published(rig):
    watched = rig.watch("workday", 5)
    watched.board.add(stub=True)

    assert (watched.scan().reason, len(rig.jobs())) == ("", 5)


def test_a_page_of_stubs_proves_nothing(rig):
    watched = rig.watch("workday", 3)
    stubs = [{"bulletFields": [f"X{number}"]} for number in range(3)]
    watched.break_with(faults.with_rows(lambda rows: stubs))

    assert (watched.scan(times=3).reason, watched.strikes(), len(rig.jobs())) == ("unproven", {}, 3)


def test_an_edited_title_or_place_is_the_same_posting(rig):
    watched = rig.watch("workday", 3)
    job = watched.board.live[0]
    job.title, job.location = "Renamed", "Leeds"

    scan = watched.scan()

    assert (scan.new, scan.changed, scan.struck) == (0, 1, 0)


def test_copies_and_lookalike_requisitions_are_separate_postings(rig):
    watched = rig.watch("workday")
    for posting_id in ("R100", "R100-1", "R-101", "REQ_7", "JOB_7"):
        watched.board.add("Intern", id=posting_id, extra={"bulletFields": ["Leeds"]})

    assert (watched.scan().reason, watched.ids()) == ("", {"R100", "R100-1", "R-101", "REQ_7", "JOB_7"})


def test_posted_on_moving_is_no_change(rig):
    watched = rig.watch("workday", 3)
    for job in watched.board.live:
        job.extra = {"postedOn": "Posted Yesterday"}

    assert watched.scan().changed == 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Answer(303, headers={"Location": faults.MAINTENANCE}), "maintenance"),
        (Answer(302, headers={"Location": "https://wd5.myworkday.com/wday/drs/outage?t=acme"}), "maintenance"),
        (Answer.json({"errorCode": "HTTP_422"}, 422), "not_found"),
        (Answer.json({"errorCode": "S21"}, 404), "not_found"),
        (Answer.json({"errorCode": "S22"}, 403), "login_required"),
        (Answer.html("Blocked", 403), "throttled"),
        (Answer(410), "http_error"),
        (Answer.json({"jobPostings": []}), "malformed"),
    ],
)
def test_maintenance_and_site_errors_fail_the_scan_and_ask_about_no_posting(rig, answer, reason):
    watched = rig.watch("workday", 3)
    watched.break_with(faults.always(answer))

    scan = watched.scan(times=3)

    assert (scan.state, scan.reason, len(rig.jobs()), rig.calls("detail")) == ("failed", reason, 3, [])


def test_a_hyphen_in_the_host_may_be_an_underscore_in_the_tenant(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 10
    watched = rig.watch("workday", 2, token="osv_acme/wd5/Careers")

    assert watched.name == "workday:osv-acme/wd5/Careers"
    assert {call.host for call in rig.simulator.calls} == {"osv-acme.wd5.myworkdayjobs.com"}
    assert [call.status for call in rig.calls("detail")] == [200, 200]
