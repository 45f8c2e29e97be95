"""What the walks of the vendors prove, and what they only doubt."""

import json
import re
from dataclasses import replace

import pytest

from ladder.simulator import QUIRKS, faults, faults_for
from ladder.simulator.board import ROW_QUIRKS, Answer
from ladder.simulator.catalog import COUNTED, VENDORS
from scans.replay import reading_of
from sources.adapters import ADAPTERS, documents, recognise, schema_org
from sources.adapters.types import BrokenResponse
from tests.sources.walking import walk_without_sockets

VENDORS_TRIED = sorted(COUNTED | {"jazzhr", "paylocity", "pinpoint"})
# The transport refuses these before any adapter sees them.
NOT_IN_THE_BODY = {"timeout", "reset", "cut_off", "drip", "details_fail"}


def board_at(simulator, vendor, jobs=7, **details):
    board = simulator.add(vendor, "acme", cap=3 if vendor in COUNTED else None)
    board.fill(jobs, **details)
    return board


def is_proven(simulator, board):
    try:
        return not walk_without_sockets(simulator, board).doubt
    except BrokenResponse:
        return False


def rewording(old, new):
    return faults.on_list(lambda board, call, answer: replace(answer, body=re.sub(old, new, answer.body)))


@pytest.mark.parametrize("vendor", VENDORS_TRIED)
def test_no_broken_answer_passes_for_a_whole_board(simulator, vendor):
    board = board_at(simulator, vendor)
    assert is_proven(simulator, board)

    for name in sorted((faults.BROKEN.keys() & faults_for(vendor)) - NOT_IN_THE_BODY):
        board.fault = faults.BROKEN[name]
        if not (vendor == "paylocity" and name == "truncated_json"):  # Only the end of its page is cut, after the list.
            assert not is_proven(simulator, board), name


@pytest.mark.parametrize("vendor", VENDORS_TRIED)
def test_a_spoiled_row_leaves_the_others_and_proves_no_absence(simulator, vendor):
    for quirk in (quirk for quirk in ROW_QUIRKS if vendor in QUIRKS[quirk]):
        board = board_at(simulator, vendor)
        simulator.give(board, quirk)

        found = walk_without_sockets(simulator, board)

        assert found.rows.keys() == {job.id for job in board.findable}, quirk
        assert found.doubt, quirk


@pytest.mark.parametrize("vendor", sorted(COUNTED))
def test_a_board_that_loses_its_last_page_is_unproven(simulator, vendor):
    board = board_at(simulator, vendor, 4)

    for fault in ("later_page_empty", "says_empty"):
        board.fault = faults.on_later_pages(faults.FAULTS[fault])
        found = walk_without_sockets(simulator, board)
        assert len(found.rows) == 3
        assert found.doubt


def test_bytedance_is_asked_with_its_own_header(simulator):
    board = simulator.add("tiktok", "bytedance")
    board.fill(1)

    assert walk_without_sockets(simulator, board).rows["1001"].posting.url == "https://joinbytedance.com/search/1001"


def test_a_token_and_its_cookie_last_one_scan_and_ladder_gives_its_own_name(rig):
    watched = rig.watch("dayforce", 1)

    scan = watched.scan()

    cookies = [call.headers.get("cookie") for call in rig.simulator.calls if call.path.endswith(("csrf", "search"))]
    assert cookies == [None, "csrf=a-cookie", None, "csrf=a-cookie"]
    assert all(call.headers["user-agent"].startswith("Ladder/") for call in rig.simulator.calls)
    assert reading_of(scan).listed.keys() == {"1001"}


def test_another_vendors_cookies_are_not_kept(rig):
    watched = rig.watch("jibe", 4, cap=2, scan=False)
    watched.break_with(lambda board, call, answer: replace(answer, headers={"Set-Cookie": "a=b; Path=/"}))

    assert watched.scan().seen == 4
    assert not any("cookie" in call.headers for call in rig.simulator.calls)


def test_a_dayforce_token_in_place_of_the_list_is_no_empty_board(simulator):
    board = board_at(simulator, "dayforce")
    board.fault = faults.always(VENDORS["dayforce"].token_page())

    with pytest.raises(BrokenResponse, match="not a list"):
        walk_without_sockets(simulator, board)


@pytest.fixture
def large_amazon(simulator, monkeypatch):
    """Three times its cap, and one category is too large by itself."""
    monkeypatch.setattr("sources.adapters.amazon.CAP", 6)
    monkeypatch.setattr(VENDORS["amazon"], "most_hits", 6)
    board = board_at(simulator, "amazon", 5, department="Retail")
    board.fill(5, department="Cloud", location="Canada")
    board.fill(4, department="Cloud", location="India")
    return board


def test_amazon_is_read_by_category_and_then_by_country(simulator, large_amazon):
    found = walk_without_sockets(simulator, large_amazon)

    assert len(found.rows) == 14
    assert found.doubt == ""


@pytest.mark.parametrize(
    "fault",
    [
        rewording(rb'\{"Retail": 5\}, ', b""),
        rewording(rb"business_category_facet", b"renamed"),
        rewording(rb"normalized_country_code_facet", b"renamed"),
        faults.as_if(lambda board, call: (board, replace(call, query={}))),
    ],
    ids=["a category is missing", "no categories", "no countries", "filters are ignored"],
)
def test_amazon_is_not_proven_unless_its_slices_add_up(simulator, large_amazon, fault):
    large_amazon.fault = fault

    assert not is_proven(simulator, large_amazon)


def test_an_amazon_posting_that_only_mentions_the_id_is_not_the_one_asked_for():
    asked = json.dumps({"jobPostingSearchRequest": {"query": "7"}})
    body = json.dumps({"hits": 1, "jobs": [{"id_icims": "8", "title": "Like 7"}], "job_posting_search_request": asked})

    assert not ADAPTERS["amazon"].is_gone(200, body.encode())
    with pytest.raises(BrokenResponse):
        ADAPTERS["amazon"].read_detail(recognise("amazon.jobs"), body.encode())


def test_apples_rows_for_one_posting_are_joined_across_pages_that_did_not_change(rig):
    watched = rig.watch("apple", cap=2, scan=False)
    for place in ("Oslo, Norway", "Lima, Peru", "Cork, Ireland"):
        last = watched.board.add("Camera Intern", location=place, extra={"positionId": "1001"})
    watched.scan()
    last.location = "Pune, India"

    assert watched.scan().reason == ""
    [job] = rig.jobs()
    assert {place["city"] for place in job["locations"]} == {"Oslo", "Lima", "Pune"}
    assert watched.scan().changed == 0


def test_an_avature_list_without_an_exact_total_is_read_to_its_end_and_unproven(simulator):
    board = board_at(simulator, "avature")
    board.fault = rewording(rb"of 7 results", b"of 999+ results")

    found = walk_without_sockets(simulator, board)

    assert len(found.rows) == 7
    assert found.doubt


def test_avatures_error_page_past_its_last_offset_is_not_the_end(simulator, monkeypatch):
    monkeypatch.setattr("sources.adapters.avature.LAST_OFFSET", 4)
    monkeypatch.setattr(VENDORS["avature"], "last_offset", 4)

    found = walk_without_sockets(simulator, board_at(simulator, "avature"))

    assert len(found.rows) == 6
    assert "stops at row 6" in found.doubt


@pytest.mark.parametrize(("path", "is_read"), [("SearchJobs/?jobOffset=0", True), ("Login", False)])
def test_an_avature_redirect_is_followed_only_to_the_list(simulator, path, is_read):
    board_at(simulator, "avature")
    moved = simulator.add("avature", "former")
    moved.fault = faults.always(Answer(302, headers={"Location": f"https://acme.avature.net/careers/{path}"}))

    assert is_proven(simulator, moved) == is_read


def test_jazzhr_rows_in_a_new_form_are_no_empty_board(simulator):
    board = board_at(simulator, "jazzhr")
    board.fault = rewording(rb"row_job_", b"job-")

    with pytest.raises(BrokenResponse, match="links postings"):
        walk_without_sockets(simulator, board)


def barred_radancy(rig):
    watched = rig.watch("radancy", 12, cap=5, scan=False)
    rig.simulator.robots[watched.source.host] = Answer(200, b"User-agent: *\nDisallow: /search-jobs/")
    return watched


def test_radancy_is_proven_by_its_sitemap_and_its_count_where_robots_txt_bars_the_results(rig):
    watched = barred_radancy(rig)

    scan = watched.scan()

    assert [call.path for call in rig.calls("list")] == ["/search-jobs", "/sitemap.xml"]
    assert scan.reason == ""
    assert len(rig.jobs()) == len(reading_of(scan).listed) == 12
    assert rig.client.get(rig.jobs()[0]["apply_url"])["Location"].startswith("https://radancy.acme0.example/job/")

    watched.break_with(rewording(rb"<url><loc>[^<]*/1012</loc></url>", b""))
    assert watched.scan().reason == "unproven"
    assert watched.strikes() == {}


def test_radancy_is_paged_where_its_sitemap_is_cut_short(rig, monkeypatch, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    monkeypatch.setattr(VENDORS["radancy"], "sitemap_stops_at", 6)

    scan = barred_radancy(rig).scan()

    assert scan.reason == ""
    assert scan.new == 12


@pytest.mark.parametrize(("unclosed", "titles"), [(2, ["Intern"]), (100_000, [])])
def test_markup_with_a_flood_of_open_brackets_is_not_repaired(unclosed, titles):
    block = '{"@type": "JobPosting", "title": "Intern", "name": ' + "{" * unclosed + ' "x"}'
    page = documents.links_and_scripts(f'<script type="application/ld+json">{block}</script>'.encode())

    assert [posting.title for posting in schema_org.postings_on(page)] == titles
