"""Vendors that ask for fewer requests, at the default rates and pauses, on a simulated clock."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from ladder.simulator import Limit, faults
from ladder.simulator.board import Answer
from scans.gateway import throttle, waiting
from scans.models import Snapshot
from scans.replay import reading_of
from sources.models import Source

pytestmark = pytest.mark.usefixtures("real_pace")
BLOCKED = Answer.html("Access denied", 403)


def duration(scan):
    return scan.finished_at - scan.started_at


def refuse_once(status, offset):
    refusals = [Answer.html("Slow down", status)]
    return lambda board, call, answer: refusals.pop() if refusals and call.offset == offset else answer


def refuse_for(minutes, offset):
    """Answer 429 for some minutes, from the first request for that row."""
    ends = []

    def fault(board, call, answer):
        if call.offset == offset and not ends:
            ends.append(timezone.now() + timedelta(minutes=minutes))
        return Answer(429) if ends and timezone.now() < ends[0] else answer

    return fault


def on_each_wait(rig, monkeypatch, action):
    def sleep(seconds):
        rig.clock.shift(seconds)
        action()

    monkeypatch.setattr(waiting, "sleep", sleep)


def pause(group, seconds):
    throttle.note_refusal(group, most_pauses=7, retry_after=seconds, is_certain=True)


@pytest.mark.parametrize(
    ("vendor", "status"),
    [("oracle", 403), ("eightfold", 403), ("eightfold", 405), ("workday", 403), ("smartrecruiters", 429)],
)
def test_one_refusal_in_mid_walk_is_repeated_and_spoils_nothing(rig, settings, vendor, status):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch(vendor, 45, cap=None if vendor == "workday" else 20, scan=False)
    watched.break_with(refuse_once(status, offset=20))

    scan = watched.scan()

    assert scan.state == "committed"
    assert scan.reason == ""
    assert [call.offset for call in rig.calls("list")][:4] == [0, 20, 20, 40]


@pytest.mark.parametrize("vendor", ["oracle", "eightfold", "workday"])
def test_passing_403s_lose_no_detail_and_slow_nothing(rig, vendor):
    watched = rig.watch(vendor, 15, scan=False)
    rig.simulator.give(watched.board, "passing_403s")

    watched.scan()

    assert 403 in [call.status for call in rig.calls("detail")]
    assert not watched.source.occurrences.filter(detail_at=None).exists()
    assert throttle.slowdown(throttle.current(watched.source.adapter.limit_group(watched.source.host))) == 1


def test_a_403_is_final_at_a_vendor_that_does_not_throttle_with_it(rig):
    watched = rig.watch("greenhouse", 1, scan=False)
    watched.break_with("forbidden")

    assert watched.scan().reason == "http_error"
    assert len(rig.calls("list")) == 1


def test_a_large_eightfold_board_completes_behind_the_limit_and_leaves_room_for_its_neighbour(rig):
    large = rig.watch("eightfold", 1600, scan=False)
    neighbour = rig.watch("eightfold", 300, scan=False)
    rig.simulator.give(large.board, "shared_limit")

    assert large.scan().new == 1600
    assert neighbour.scan().new == 300
    assert len(rig.calls("detail")) == 58
    assert 403 not in [call.status for call in rig.simulator.calls]

    rig.wait(minutes=15)
    neighbour.scan()
    assert len(rig.calls("detail")) == 116


def test_direct_checks_keep_to_their_own_share_and_are_still_believed(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("eightfold", 250)
    watched.take_down(60)
    rig.simulator.give(watched.board, "repeated_row")

    scan = watched.scan()

    assert scan.struck == 58
    assert len(rig.calls("detail")) == 59  # With one for a live posting.


def test_a_walk_that_meets_the_limit_waits_it_out_and_goes_on_where_it_stopped(rig, settings, monkeypatch):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("eightfold", 120, scan=False)
    rig.simulator.limits["eightfold"] = Limit(requests=5, seconds=900, status=403)
    ever_due = []
    on_each_wait(rig, monkeypatch, lambda: timezone.now().second or ever_due.extend(Source.objects.due(timezone.now())))

    scan = watched.scan()

    assert scan.new == 120
    assert duration(scan) > timedelta(minutes=30)
    assert Counter(call.offset for call in rig.calls("list") if call.status == 200) == Counter(range(0, 120, 10))
    assert ever_due == [], "its lease ran out"


def test_pages_read_far_apart_prove_no_absence_even_when_they_add_up(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("eightfold", 25)
    first, slides_back = watched.board.live[0], watched.board.live[10]
    refuse = refuse_for(minutes=15, offset=10)

    def swap_a_job_meanwhile(board, call, answer):
        answer = refuse(board, call, answer)
        if answer.status == 429 and first.id in board.jobs:
            board.remove(first)
            board.add()
        return answer

    watched.break_with(swap_a_job_meanwhile)
    scan = watched.scan()

    assert scan.seen == 25
    assert slides_back.id not in reading_of(scan).listed
    assert scan.reason == "unproven"
    assert watched.strikes() == {}
    assert reading_of(scan).board_list.doubt == scan.message


def test_a_workday_429_pauses_its_data_centre_and_no_other(rig):
    refused = rig.watch("workday", 1, token="first/wd5/Careers")
    neighbour = rig.watch("workday", 1, token="second/wd5/Careers")
    elsewhere = rig.watch("workday", 1, token="third/wd1/Careers")
    refused.break_with(faults.always(Answer(429)))

    assert refused.scan().reason == "throttled"
    assert duration(elsewhere.scan()) < timedelta(seconds=30)
    scan = neighbour.scan()
    assert duration(scan) > timedelta(minutes=9)
    assert scan.state == "committed"


def test_requests_go_slower_after_throttling_and_speed_up_again(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("eightfold", 300, scan=False)
    usual = duration(watched.scan())
    watched.break_with(refuse_for(minutes=15, offset=10))
    assert watched.scan().state == "committed"

    assert duration(watched.scan()) > usual * 3
    rig.wait(hours=7)
    assert duration(watched.scan()) < usual * 1.3


def test_a_lasting_403_fails_in_bounded_time_and_then_costs_its_neighbours_nothing(rig):
    blocked = rig.watch("eightfold", 1)
    neighbour = rig.watch("eightfold", 50)
    blocked.break_with(faults.always(BLOCKED))

    first = blocked.scan()
    second = blocked.scan()

    assert first.state == "failed"
    assert first.message == "The vendor is blocking or throttling requests (HTTP 403)."
    assert duration(first) < timedelta(minutes=30)
    assert second.state == "failed"
    assert duration(second) < timedelta(seconds=30)
    assert duration(neighbour.scan()) < timedelta(seconds=15)


def test_a_block_is_told_from_throttling_at_once_when_neighbours_are_served(rig, monkeypatch):
    blocked = rig.watch("workday", 1)
    blocked.break_with(faults.always(BLOCKED))
    on_each_wait(rig, monkeypatch, lambda: throttle.note_answer("Workday wd5"))

    scan = blocked.scan()

    assert scan.state == "failed"
    assert duration(scan) < timedelta(seconds=30)


def test_workdays_403_with_the_code_s22_is_no_throttling(rig):
    watched = rig.watch("workday", 1, scan=False)
    watched.break_with(faults.always(Answer.json({"errorCode": "S22"}, 403)))

    assert watched.scan().reason == "login_required"
    assert len(rig.calls("list")) == 1
    assert throttle.current("Workday wd5").paused_until is None


def test_throttled_details_do_not_keep_a_list_waiting(rig):
    watched = rig.watch("workday", 10, scan=False)
    watched.break_with(faults.on_details(faults.always(Answer(429))))

    scan = watched.scan()

    assert scan.new == 10
    assert duration(scan) < timedelta(minutes=1)


def test_a_403_on_robots_txt_amid_throttling_is_not_taken_for_no_rules(rig, monkeypatch):
    watched = rig.watch("workday", 1, scan=False)
    rig.simulator.robots[watched.source.host] = BLOCKED
    pause("Workday wd5", 0)
    rules = {watched.source.host: Answer(200, b"User-agent: *\nDisallow: /")}
    on_each_wait(rig, monkeypatch, lambda: rig.calls("robots") and rig.simulator.robots.update(rules))

    assert watched.scan().reason == "robots"


def test_a_board_that_its_neighbours_keep_waiting_has_not_failed(rig):
    watched = rig.watch("workday", 3)
    pause("Workday wd5", 3 * 3600)

    scan = watched.scan()

    assert scan.state == "refused"
    assert scan.reason == "postponed"
    assert not Snapshot.objects.filter(scan=scan).exists()
    assert not watched.source.is_unreadable
    assert watched.source.turned_bad_at is None
    rig.wait(hours=3)
    assert watched.scan().state == "committed"


def test_a_process_that_is_stopping_gives_up_a_waiting_scan_at_once(rig, monkeypatch):
    watched = rig.watch("workday", 3)
    pause("Workday wd5", 600)
    on_each_wait(rig, monkeypatch, lambda: monkeypatch.setattr(waiting, "stopping", True))

    scan = watched.scan()

    assert scan.state == "stale"
    assert duration(scan) < timedelta(seconds=10)
    assert watched.source.lease_until is None
    assert not watched.source.is_failing
