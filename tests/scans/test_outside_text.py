"""One odd posting costs only itself, and an answer past a limit changes nothing. Every input is synthetic."""

import json

import pytest

from jobs.models import SearchDocument
from scans.descriptions import text_of
from scans.models import Revision
from sources.adapters import ADAPTERS, recognise, schema_org
from sources.adapters.types import MAX_PLACES, Board, Incomplete, Place, Posting
from sources.facts.summary import facts_of

LONG_ENTITY = "&#" + "9" * 5000 + ";"
BOMB = "".join(f"<p><b x={number}>Word" for number in range(6000))


def greenhouse(**odd):
    """Three postings. The fields of the second are given as JSON."""
    jobs = [
        {"id": number, "title": f"Intern {number}", "absolute_url": f"https://acme.example/{number}"}
        for number in (1, 2, 3)
    ]
    jobs[1] |= {name: f"@{name}" for name in odd}
    document = json.dumps({"jobs": jobs, "meta": {"total": 3}})
    for name, value in odd.items():
        document = document.replace(f'"@{name}"', value)
    return document.encode()


def scanned(rig, **odd):
    watched = rig.watch(recording=greenhouse(**odd))
    assert watched.scan().state == "committed"
    return watched


def second_job(watched):
    return watched.source.occurrences.get(external_id="2").member.job_id


@pytest.mark.parametrize(
    "odd",
    [
        {"content": json.dumps(f"<p>Visa sponsorship {LONG_ENTITY}</p>")},
        {"metadata": "[" * 2000 + '"]"' + "]" * 2000},
        {"internal_job_id": "9" * 5000},
    ],
    ids=["entity", "depth", "number"],
)
def test_an_unreadable_field_costs_no_posting(rig, odd):
    scanned(rig, **odd)

    assert rig.titles() == ["Intern 1", "Intern 2", "Intern 3"]


def test_a_row_whose_id_cannot_be_read_is_no_absence(rig):
    watched = scanned(rig)
    watched.board.recording = greenhouse(id="9" * 5000)

    watched.scan(times=3)

    assert not watched.strikes()
    assert len(rig.jobs()) == 3


def test_json_ld_with_unreadable_fields_gives_the_rest():
    fields = f'"title": "Intern{LONG_ENTITY}", "a": {"9" * 5000}, "b": {"[" * 2000}{"]" * 2000}'
    page = f'<script type="application/ld+json">{{"@type": "JobPosting", {fields}}}</script>'

    assert schema_org.the_posting(page.encode()).title == "Intern"


def test_a_description_past_a_limit_is_published_as_text_and_explained(rig):
    job_id = second_job(scanned(rig, content=json.dumps(BOMB)))

    assert rig.detail(job_id).json()["description_html"].startswith("<p>Word</p><p>Word</p>")
    assert "Its description is shown as plain text" in rig.text("explain", job_id)


def test_no_more_of_a_description_is_stored_than_shows_that_it_is_too_long(rig):
    job_id = second_job(scanned(rig, content=json.dumps("word " * 100_000)))

    assert len(text_of(Revision.objects.get(occurrence__external_id="2").pk)) == 250_001
    assert "more than 250,000 characters" in rig.text("explain", job_id)


def test_a_long_apply_address_is_not_cut_and_served(rig):
    job_id = second_job(scanned(rig, absolute_url=json.dumps("https://acme.example/" + "a" * 1000)))

    assert rig.detail(job_id).json()["apply_url"] is None
    assert "It has no apply link" in rig.text("explain", job_id)


@pytest.mark.parametrize("title", ["\u200b\u2060", "\u3164", "\ufe0f", "&nbsp;", "<b>&#x2800;</b>"])
def test_a_title_that_shows_nothing_is_not_published(rig, title):
    scanned(rig, title=json.dumps(title))

    assert rig.titles() == ["Intern 1", "Intern 3"]
    assert rig.run("verify")["ok"]


def test_a_posting_has_a_limit_on_places():
    many = Posting(places=tuple(Place(f"Paris; Oslo; Site {number}") for number in range(5000)))

    assert len(many.places) == MAX_PLACES
    assert len(facts_of(many).locations) == MAX_PLACES


def test_long_places_are_cut_and_have_a_limit_on_their_total():
    long = Posting(places=tuple(Place(f"{number} " + "x" * 990) for number in range(MAX_PLACES)))

    locations = facts_of(long).locations

    assert {len(location.text) for location in locations} == {200}
    assert len(locations) == 100


@pytest.mark.parametrize(
    ("vendor", "start", "row", "end", "limit"),
    [
        ("greenhouse", b'{"jobs": [', b"0,", b"0]}", "50,000 rows"),
        ("lever", b"[", b"{},", b"{}]", "50,000 rows"),
        ("lever", b"[", b"[[[]]],", b"{}]", "3,000,000 values"),
        ("recruitee", b"<offers>", b"<offer/>", b"</offers>", "50,000 rows"),
        ("jsonld", b"", b"a\n", b"", "50,000 lines"),
        ("icims", b"<html>", b"<li>", b"</html>", "300,000 tags"),
    ],
)
def test_a_million_rows_are_refused(vendor, start, row, end, limit):
    with pytest.raises(Incomplete, match=f"more than {limit}"):
        ADAPTERS[vendor].read_page(Board(vendor, "acme", "acme.example"), start + row * 1_000_000 + end)


def test_a_board_has_a_limit_on_rows_across_its_pages(rig, monkeypatch):
    monkeypatch.setattr("scans.walk.MAX_BOARD_ROWS", 110)
    watched = rig.watch("smartrecruiters", 120, scan=False)

    scan = watched.scan()

    assert scan.state == "partial"
    assert scan.reason == "too_large"


def test_an_address_that_was_stored_cut_is_not_served(rig):
    job_id = second_job(scanned(rig))
    SearchDocument.objects.filter(job=job_id).update(apply_to="https://acme.example/".ljust(1000, "a"))

    assert rig.client.get(f"/jobs/{job_id}/apply/").status_code == 404


def test_a_slash_inside_a_part_of_a_sites_address_stays_encoded():
    assert recognise("acme.example/a%2Fb", "jsonld").token == "acme.example/a%2Fb"
