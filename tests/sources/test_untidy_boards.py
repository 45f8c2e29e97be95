"""Healthy boards with lasting quirks, and the oddities of single vendors, through the real gateway."""

import re
from dataclasses import replace

import pytest

from ladder.simulator import QUIRKS, faults
from ladder.simulator.board import ROW_QUIRKS, Answer
from ladder.simulator.catalog import COUNTED
from scans.replay import reading_of
from sources.adapters import ADAPTERS, recognise

# Rows on a page, where the vendor lets the simulator choose. The others have 20 or 100.
SMALL_PAGES = dict.fromkeys(["smartrecruiters", "oracle", "icims", "eightfold", "jobvite"], 5)
PAGE_SIZES = SMALL_PAGES | {"workday": 20, "lever": 100, "teamtailor": 100}
# The other vendors share their paging, and test_walks.py tries each of them without a database.
PAGED = PAGE_SIZES.keys()
WALKED_ELSEWHERE = {"jsonld"} | (COUNTED - PAGED) | {"jazzhr", "paylocity", "pinpoint"}


@pytest.fixture(autouse=True)
def no_details(settings):
    settings.LADDER_DETAIL_BUDGET = 0


def walk(rig, vendor, jobs, **details):
    cap = None if vendor == "workday" else PAGE_SIZES.get(vendor)
    return rig.watch(vendor, jobs, cap=cap, scan=False, **details)


@pytest.mark.parametrize(
    ("quirk", "vendor"),
    [
        # test_short_boards.py gives every vendor a row without an id.
        pytest.param(quirk, vendor, marks=pytest.mark.exhaustive if quirk == "row_without_id" else ())
        for quirk in ROW_QUIRKS
        for vendor in sorted(QUIRKS[quirk] - WALKED_ELSEWHERE)
    ],
)
def test_a_board_with_a_spoiled_row_publishes_all_the_others(rig, quirk, vendor):
    watched = walk(rig, vendor, 22 if vendor == "workday" else 7)
    rig.simulator.give(watched.board, quirk)

    assert watched.scan().state == "committed"
    assert watched.ids() == {job.id for job in watched.board.findable}


@pytest.mark.parametrize("vendor", sorted(PAGED))
def test_a_board_whose_last_page_only_repeats_a_row_is_unproven(rig, vendor):
    watched = walk(rig, vendor, PAGE_SIZES[vendor] + 1)
    rig.simulator.give(watched.board, "reorders")

    scan = watched.scan()

    assert scan.reason == "unproven"
    assert scan.new == PAGE_SIZES[vendor]


@pytest.mark.parametrize("fault", ["later_page_empty", "says_empty"])
@pytest.mark.parametrize("vendor", sorted(PAGED))
def test_a_board_whose_last_page_never_comes_is_unproven(rig, vendor, fault):
    watched = walk(rig, vendor, PAGE_SIZES[vendor] + 1)
    watched.break_with(faults.on_later_pages(faults.FAULTS[fault]))

    scan = watched.scan()

    assert scan.reason == "unproven"
    assert scan.new == PAGE_SIZES[vendor]


@pytest.mark.parametrize("vendor", sorted(PAGED - {"lever", "teamtailor"}))  # Those two announce no total.
def test_a_board_that_gives_under_half_of_its_pages_is_partial(rig, vendor):
    watched = walk(rig, vendor, PAGE_SIZES[vendor] * 3)
    watched.break_with(faults.on_later_pages(faults.FAULTS["says_empty"]))

    assert watched.scan().state == "partial"
    assert watched.ids() == set()


def test_an_oracle_site_name_is_turned_into_its_number(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 5
    watched = rig.watch("oracle", 2, site_name="Acme-US", scan=False)

    scan = watched.scan()

    assert watched.name.endswith("/Acme-US")
    assert rig.titles() == ["Engineer 1", "Engineer 2"]
    assert [call.query["finder"].rpartition("=")[2] for call in rig.calls("detail")] == ["CX_1001"] * 2
    assert reading_of(scan).listed.keys() == watched.ids()
    assert watched.scan().changed == 0


def on_careers_page(answer):
    return lambda board, call, true_answer: answer if "/hcmUI/" in call.path else true_answer


@pytest.mark.parametrize(
    "answer",
    [
        Answer(404),
        Answer.html("Sign in"),
        Answer(200, b'<base href="/hcmUI/CandidateExperience/en/sites/Other" data-sitenumber="CX_1">'),
        Answer(301, headers={"Location": "/hcmUI/CandidateExperience/en/sites/CX_1"}),
    ],
)
def test_an_oracle_site_whose_number_is_unknown_never_publishes_the_default_site(rig, answer):
    watched = rig.watch("oracle", 2, site_name="Acme-US", scan=False)
    watched.break_with(on_careers_page(answer))

    scan = watched.scan()

    assert scan.state == "failed"
    assert "The number of the site Acme-US is unknown" in scan.message


def test_an_oracle_careers_page_may_lead_to_the_employers_own_domain(rig):
    watched = rig.watch("oracle", 2, site_name="Acme-US", scan=False)
    watched.break_with(on_careers_page(Answer(302, headers={"Location": "https://jobs.acme.test/en/sites/Acme-US"})))
    page = b'<base href="/en/sites/Acme-US" data-sitenumber="CX_1001">'
    rig.simulator.pages["jobs.acme.test/en/sites/Acme-US"] = Answer(200, page)

    assert watched.scan().new == 2


def test_an_oracle_careers_page_in_place_of_the_list_is_no_empty_board(rig):
    watched = rig.watch("oracle", 2)
    watched.break_with(faults.always(Answer(200, b'<base href="/en/sites/CX_1" data-sitenumber="CX_1">')))

    assert watched.scan().state == "failed"


def test_a_named_oracle_site_that_was_scanned_without_its_careers_page_still_replays(rig):
    watched = rig.watch("oracle", 2, site_name="Acme-US", scan=False)
    watched.board.site_name = ""
    with pytest.MonkeyPatch.context() as version_1:
        version_1.setattr("sources.adapters.oracle.SITE_NUMBER", re.compile(".*"))
        scan = watched.scan()

    assert reading_of(scan).listed.keys() == {"1001", "1002"}


def test_an_icims_hubs_postings_are_read_on_their_own_portal(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 5
    portal = rig.simulator.add("icims", "stores-acme")
    hub = rig.watch("icims", 1, scan=False)
    portal.jobs = hub.board.jobs
    elsewhere = b'href="https://stores-acme.icims.com/jobs'
    hub.break_with(lambda board, call, answer: replace(answer, body=answer.body.replace(b'href="/jobs', elsewhere)))

    hub.scan()

    assert [call.host for call in rig.calls("detail")] == ["stores-acme.icims.com"]
    assert hub.source.occurrences.get().detail_at is not None


@pytest.mark.parametrize(
    ("host", "kept"),
    [("stores-acme.icims.com", True), ("icims.com.example", False), ("x.icims.com@other.example", False)],
)
def test_an_icims_link_keeps_its_host_only_under_icims_com(host, kept):
    card = f'<li class="iCIMS_JobCardItem"><a href="https://{host}/jobs/7/intern/job">Intern</a></li>'
    body = f'<html><ul class="iCIMS_ListingsPage">{card}</ul></html>'.encode()

    [row] = ADAPTERS["icims"].read_page(recognise("hub-acme.icims.com"), body).rows

    assert row.posting.url == f"https://{host if kept else 'hub-acme.icims.com'}/jobs/7/intern/job"
