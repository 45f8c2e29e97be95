"""What every adapter must do, through the real gateway."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest
from django.conf import settings

from ladder.simulator import faults
from ladder.simulator.catalog import VENDORS
from sources.adapters import ADAPTERS, recognise

BROKEN = ["not_found", "server_error", "maintenance", "html", "no_body", "cut_off"]
# A board of this many postings, with this many on a page, takes three pages.
PAGED = dict.fromkeys(["smartrecruiters", "oracle", "icims", "eightfold", "jobvite", "apple"], (7, 3))
PAGED |= {"workday": (45, None), "lever": (205, 100), "teamtailor": (205, None)}


def stop_short(board, call, answer):
    return replace(answer, body=answer.body[: len(answer.body) * 2 // 3])


@pytest.mark.parametrize("vendor", ADAPTERS)
def test_it_lists_a_board_survives_broken_answers_and_closes_what_is_gone(rig, vendor):
    watched = rig.watch(vendor, 3)
    job = rig.detail(rig.jobs()[0]["id"]).json()
    assert (rig.titles(), job["locations"][0]["city"]) == (["Engineer 1", "Engineer 2", "Engineer 3"], "Toronto")
    assert ("A synthetic posting" in job["description_html"], bool(job["apply_url"])) == (True, True)
    assert recognise(watched.source.adapter.careers_url(watched.source.board), vendor) == watched.source.board

    for fault in [*BROKEN, stop_short]:
        watched.break_with(fault)
        assert watched.scan().state != "committed", fault
    watched.break_with("no_body")
    assert watched.scan().state == "failed"
    watched.mend()
    unknown = rig.simulator.boards.popitem()
    assert watched.scan().state != "committed"
    rig.simulator.boards.update([unknown])
    assert (watched.scan().changed, watched.strikes(), len(rig.jobs())) == (0, {}, 3)

    watched.take_down(1)
    assert watched.scan(times=3).expired == 1
    watched.take_down(2)
    empty = ("quarantined", "empty_board") if watched.source.adapter.empty_is_ambiguous else ("committed", "")
    assert ((scan := watched.scan()).state, scan.reason) == empty


@pytest.mark.parametrize("vendor", PAGED)
def test_it_reads_every_page_and_believes_none_that_fails_or_repeats(rig, settings, vendor):
    settings.LADDER_DETAIL_BUDGET = 0
    size, cap = PAGED[vendor]
    watched = rig.watch(vendor, size, cap=cap)

    for fault in ("later_page_fails", "later_page_repeats", faults.on_later_pages(faults.LIES["says_empty"])):
        watched.break_with(fault)
        assert watched.scan().reason, fault

    assert (len(watched.ids()), watched.strikes()) == (size, {})


def test_a_list_that_stops_at_the_vendors_last_offset_is_unproven(rig, monkeypatch, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    monkeypatch.setattr("sources.adapters.eightfold.SOMETIMES_LAST_OFFSET", 20)
    watched = rig.watch("eightfold", 35, scan=False)
    nothing = faults.Answer.json({"data": {"count": 35, "positions": []}})
    watched.break_with(lambda board, call, answer: nothing if call.offset >= 20 else answer)

    assert (watched.scan().reason, len(watched.ids())) == ("unproven", 20)


@pytest.mark.parametrize(
    ("size", "honours_order", "reason", "read"),
    [(10, True, "", 9), (14, True, "unproven", 12), (10, False, "unproven", 6)],
)
def test_an_oracle_board_past_the_last_offset_is_read_from_both_ends(
    rig, monkeypatch, settings, size, honours_order, reason, read
):
    settings.LADDER_DETAIL_BUDGET = 0
    monkeypatch.setattr("sources.adapters.oracle.LAST_OFFSET", 6)
    monkeypatch.setattr(VENDORS["oracle"], "last_offset", 6)
    watched = rig.watch("oracle", size, cap=3, scan=False)
    if not honours_order:
        watched.break_with(faults.as_if(lambda board, call: (board, replace(call, query={}))))  # No order is asked for.
    watched.scan()
    [gone] = watched.take_down(1)

    scan = watched.scan(times=3)

    assert (scan.state, scan.reason, scan.seen) == ("committed", reason, read)
    assert watched.ids("expired") == {gone.id}


@pytest.mark.parametrize(("vendor", "status"), [("teamtailor", 400), ("oracle", 302)])
def test_a_status_that_passes_at_this_vendor_is_tried_three_times(rig, vendor, status):
    watched, bad_answers = rig.watch(vendor, 2), [faults.Answer(status)] * 5
    watched.break_with(faults.on_list(lambda board, call, answer: bad_answers.pop() if bad_answers else answer))

    assert (watched.scan().state, len(bad_answers)) == ("failed", 2)
    assert ((scan := watched.scan()).state, scan.seen) == ("committed", 2)


def rewording(old, new):
    return faults.on_list(lambda board, call, answer: replace(answer, body=re.sub(old, new, answer.body)))


def test_an_icims_portal_in_another_language_is_read_by_its_links_and_closes_by_direct_check(rig, settings):
    settings.LADDER_DETAIL_BUDGET = 0
    watched = rig.watch("icims", 8, cap=3, scan=False)
    watched.break_with(rewording(rb"Page (\d) of 3", rb'Seite \1 von 3 <a href="?in_iframe=1&amp;pr=2">Ende</a>'))

    assert (watched.scan().reason, len(watched.ids())) == ("unproven", 8)
    [gone] = watched.take_down(1)
    watched.scan(times=3)
    assert watched.ids("expired") == {gone.id}


def test_a_closed_jobvite_posting_is_known_by_the_page_that_it_leads_to(rig):
    watched = rig.watch("jobvite", 3)
    watched.break_with(rewording(rb"jv-pagination-text", b""))
    [gone] = watched.take_down(1)

    assert (watched.scan(times=3).reason, watched.ids("expired")) == ("unproven", {gone.id})


def test_an_unknown_workable_account_that_answers_html_is_never_verified(rig):
    watched = rig.watch("workable")
    rig.simulator.boards.clear()

    assert (watched.scan().state, rig.simulator.calls[-1].status, watched.source.verified) == ("failed", 200, False)


def test_words_in_a_script_do_not_make_a_jobvite_board_empty(rig):
    watched = rig.watch("jobvite", 1)
    shell = b'<html><body class="jv-page"><script>"No results found"</script>Search is unavailable</body></html>'
    watched.break_with(faults.always(faults.Answer(200, shell)))

    assert (watched.scan().state, watched.strikes()) == ("failed", {})


def test_an_eightfold_tenant_without_the_newer_api_is_read_through_the_older(rig):
    watched = rig.watch("eightfold")
    watched.break_with(faults.always(faults.Answer.json({"message": "PCSX is not enabled"}, 403)))
    api, position = f"{watched.source.host}/api/apply/v2/jobs", {"id": 7, "name": "Intern"}
    rig.simulator.pages[api] = faults.Answer.json({"count": 1, "positions": [position]})
    rig.simulator.pages[f"{api}/7"] = faults.Answer.json(position | {"job_description": "<p>Older</p>"})

    watched.scan()

    assert rig.detail(rig.jobs()[0]["id"]).json()["description_html"] == "<p>Older</p>"


@pytest.mark.skipif(not settings.LABELLED, reason="LADDER_LABELLED is not set")
def test_real_addresses_on_a_vendors_own_host_give_their_board():
    own_host = re.compile(rf"//[^/]*(?:{'|'.join(ADAPTERS)}|jobs2web|cloud\.sap|myworkdaysite)[^/]*(?:/|$)")
    with (Path(settings.LABELLED) / "board_urls.tsv").open(encoding="utf-8") as file:
        rows = [
            row
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["labelled_by"] != "model-labelled"
        ]
    rows = [row for row in rows if row["vendor"].removesuffix("_hcm") in ADAPTERS and own_host.search(row["url"])]

    def is_right(row):
        try:
            board = recognise(row["url"])
        except ValueError:
            return False
        return row["vendor"].startswith(board.vendor) and row["token"].lower() in (
            "",
            board.token.lower().removeprefix("eu/"),
            ADAPTERS[board.vendor].employer_hint(board).lower(),
        )

    right = sum(map(is_right, rows))
    print(right, "of", len(rows), [row["url"] for row in rows if not is_right(row)])
    assert right >= 0.99 * len(rows) > 1000
