"""Politeness and bounds. Every address here is a server of our own on loopback."""

import gzip
import time
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from ladder.simulator import faults
from ladder.simulator.board import Answer
from scans.gateway import transport
from scans.gateway.throttle import read_retry_after
from sources.adapters.types import Request

GREENHOUSE = "boards-api.greenhouse.io"


def robots(rig, text, host=GREENHOUSE):
    rig.simulator.robots[host] = Answer(200, text.encode())


def gaps(calls):
    return [later.at - earlier.at for earlier, later in pairwise(calls)]


def test_requests_say_who_sends_them_and_take_gzip(rig):
    rig.simulator.gzip = True
    watched = rig.watch(jobs=3)

    assert {call.headers["user-agent"] for call in rig.simulator.calls} == {"Ladder/0.1 (job board aggregator)"}
    assert watched.scan().snapshots.get().body.content.startswith(b'{"jobs"')


def test_robots_txt_refuses_until_an_operator_records_an_exemption(rig):
    robots(rig, "User-agent: LinkedInBot\nAllow: /\n\nUser-agent: *\nDisallow: /", "api.smartrecruiters.com")
    watched = rig.watch("smartrecruiters", 2, scan=False)

    [scan] = rig.run("scan")["scans"]
    assert (scan["state"], scan["reason"], rig.calls("list"), rig.exit_code) == ("refused", "robots", [], 1)
    assert f"ladder policy exempt {watched.name} --reason" in rig.stderr
    rig.run("policy", "exempt", "--vendor", "smartrecruiters", "--reason", "A documented public API")
    assert watched.scan().state == "committed"


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (Answer(200, b"User-agent: *\nDisallow: /\nAllow: /v1/*/jobs"), "committed"),
        (Answer(200, b"\xef\xbb\xbfUser-agent: ladder\nDisallow: /v1/"), "refused"),
        (Answer(401), "committed"),
        (Answer(503), "failed"),
        (Answer(301, headers={"Location": "https://rules.example/robots.txt"}), "refused"),
        (Answer(301, headers={"Location": "file:///robots.txt"}), "committed"),
    ],
)
def test_robots_txt_is_read_as_the_standard_says(rig, answer, state):
    rig.simulator.robots[GREENHOUSE] = answer
    robots(rig, "User-agent: *\nDisallow: /", "rules.example")

    assert rig.watch(jobs=1, scan=False).scan().state == state
    assert bool(rig.calls("list")) is (state == "committed")


def test_robots_txt_is_read_once_a_day_and_outlasts_an_outage(rig):
    watched = rig.watch(jobs=1)
    rig.watch(jobs=1)
    assert len(rig.calls("robots")) == 1
    rig.wait(days=1, minutes=1)
    rig.simulator.robots[GREENHOUSE] = Answer(503)
    assert watched.scan().state == "committed"
    robots(rig, "User-agent: *\nDisallow: /")

    assert watched.scan().state == "refused"


def test_boards_that_wait_on_one_robots_txt_share_its_failure(shared_rig, settings):
    settings.LADDER_CONCURRENCY, settings.LADDER_RETRY_SECONDS = 8, 0.3
    shared_rig.simulator.robots[GREENHOUSE] = Answer(503)
    for _ in range(8):
        shared_rig.watch()

    assert {scan["reason"] for scan in shared_rig.run("scan")["scans"]} == {"robots_unreachable"}
    assert len(shared_rig.calls("robots")) <= 6


def test_details_that_robots_txt_bars_are_left_out(rig):
    watched = rig.watch("workday", 2, scan=False)
    robots(rig, "User-agent: *\nDisallow: /*/job/", watched.source.host)

    assert (watched.scan().new, rig.calls("detail")) == (2, [])


def test_requests_to_a_host_are_paced_by_the_vendors_rate_or_a_slower_crawl_delay(rig, settings):
    settings.LADDER_HOST_RATE = None
    robots(rig, "User-agent: *\nCrawl-delay: 0.6")
    watched = rig.watch(jobs=1, scan=False)

    watched.scan(times=2)

    first, second = gaps(rig.simulator.calls)
    assert (first > 0.2, second > 0.5) == (True, True)


def test_employers_own_hosts_at_one_vendor_share_a_pace(rig, settings, monkeypatch):
    settings.LADDER_HOST_RATE = None
    monkeypatch.setattr("scans.gateway.turns.DOMAIN_RATE", 3)
    monkeypatch.setattr("sources.adapters.recruitee.Recruitee.rate", 100)
    for watched in [rig.watch("recruitee", 1, scan=False) for _ in range(2)]:
        watched.scan()

    assert len({call.host for call in rig.simulator.calls}) == 2
    assert min(gaps(rig.simulator.calls)) > 0.2


def test_retry_after_is_waited_for(rig):
    watched = rig.watch(jobs=1, scan=False)
    answers = iter([Answer(429, headers={"Retry-After": "1"})])
    watched.break_with(lambda board, call, answer: next(answers, answer))

    assert watched.scan().state == "committed"
    assert gaps(rig.calls("list"))[0] >= 1


def test_a_long_retry_after_keeps_every_board_off_that_host_without_waiting(rig):
    first, second, elsewhere = rig.watch(jobs=1), rig.watch(jobs=1), rig.watch("lever", 1)
    first.break_with(faults.always(Answer(429, headers={"Retry-After": "3600"})))
    rig.simulator.calls.clear()

    assert [watched.scan().reason for watched in (first, second, elsewhere)] == ["throttled", "postponed", ""]
    assert [call.host for call in rig.simulator.calls] == [GREENHOUSE, "api.lever.co"]


@pytest.mark.parametrize(
    ("value", "seconds"), [("7", 7), ("Mon, 04 Jan 2027 09:01:00 GMT", 60), ("soon", None), ("-1", None), ("", None)]
)
def test_retry_after_is_seconds_or_a_date(value, seconds):
    assert read_retry_after(value, datetime(2027, 1, 4, 9, tzinfo=UTC)) == seconds


def test_a_body_that_inflates_past_the_limit_is_refused_quickly(rig, settings):
    settings.LADDER_MAX_BODY_BYTES = 2**20
    watched = rig.watch(jobs=1)
    bomb = gzip.compress(b" " * 2**24) * 200  # 3 GB once inflated.
    watched.break_with(faults.always(Answer(200, bomb, {"Content-Encoding": "gzip"})))
    started = time.monotonic()

    scan = watched.scan()

    assert (scan.state, scan.message) == ("partial", "The answer is larger than 1 MB.")
    assert time.monotonic() - started < 3


def test_a_body_that_drips_is_cut_at_the_deadline(rig, settings):
    settings.LADDER_RESPONSE_SECONDS = 0.5
    watched = rig.watch(jobs=1, scan=False)
    watched.break_with("drip")

    scan = watched.scan()

    assert (scan.state, scan.reason, len(rig.calls("list"))) == ("partial", "too_slow", 1)
    assert (scan.finished_at - scan.started_at).total_seconds() < 5


def test_too_many_pages_or_too_long_a_walk_is_partial(rig, settings):
    watched = rig.watch("workday", 100, scan=False)
    settings.LADDER_MAX_PAGES = 3
    assert (watched.scan().reason, len(rig.calls("list"))) == ("too_many_pages", 3)
    settings.LADDER_MAX_PAGES, settings.LADDER_SCAN_SECONDS, rig.simulator.latency = 100, 0.3, 0.2

    scan = watched.scan()

    assert (scan.state, scan.reason, watched.ids()) == ("partial", "too_slow", set())


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_live_requests_never_dial_a_private_address(simulator, settings, scheme, host):
    settings.LADDER_FETCH_ORIGIN = ""
    transport.connections().close()  # Or a connection from a rehearsal would be there to reuse.

    reply = transport.send(Request(f"{scheme}://{host}:{simulator.server.server_port}/"), {}, max_bytes=100)

    assert (reply.reason, len(simulator.calls)) == ("private_address", 0)


@pytest.mark.parametrize(
    ("address", "public"),
    [("10.0.0.1", False), ("100.64.0.1", False), ("fe80::1", False), ("64:ff9b::a00:1", False), ("1.2.3.4", True)],
)
def test_which_addresses_are_public(address, public):
    assert transport.is_public(address) is public  # A rule on text: nothing is dialled.
