"""Real answers, in the `more` folder of the captures. They belong to others, and are read in place."""

import csv
import re
from pathlib import Path

import pytest
from django.conf import settings

from sources.adapters import ADAPTERS, recognise
from sources.adapters.clues import boards_named, site_at
from sources.adapters.types import Board, BrokenResponse

FOLDER = Path(settings.CAPTURES) / "more"
pytestmark = pytest.mark.skipif(not settings.CAPTURES, reason="LADDER_CAPTURES is not set")
PAYLOCITY = "recruiting.paylocity.com/Recruiting/Jobs/All/00000000-0000-0000-0000-000000000000"
OLDER_SITE = "career4.successfactors.com/career?company=acme"


def read(url, file):
    board = recognise(url)
    return ADAPTERS[board.vendor].read_page(board, (FOLDER / board.vendor / file).read_bytes())


@pytest.mark.parametrize(
    ("portal", "file", "postings", "pages"),
    [
        ("clinical-emory", "emory.page1.html", 20, 46),
        ("careers-gdms", "gdms.page1.html", 20, 29),
        ("careers-wow", "matchretail.html", 19, 1),
        ("careers-petsuppliesplus", "petsuppliesplus.page1.html", 20, 32),
        ("careers-buspatrol", "buspatrol.html", 3, 1),
        ("careers-peraton", "peraton.lorton.html", 1, 1),
        ("careers-buspatrol", "buspatrol.no-results.html", 0, 0),
    ],
)
def test_an_icims_list_gives_every_posting_with_its_place(portal, file, postings, pages):
    page = read(f"{portal}.icims.com", file)

    assert len({row.id for row in page.rows}) == postings
    assert page.last_page == pages
    assert page.doubt == ""
    assert all(row.title for row in page.rows)
    assert all(row.posting.places for row in page.rows)


def test_the_page_of_an_unknown_icims_portal_is_no_list():
    with pytest.raises(BrokenResponse):
        read("unknown.icims.com", "unknown-board.404.html")


def test_a_successfactors_work_location_can_be_a_way_of_working():
    posting = read(OLDER_SITE, "colgate.xml").rows[0].posting

    assert posting.workplace == "Hybrid"
    assert posting.places[0].text == "Overland Park, Kansas, United States"


def test_a_successfactors_tenants_own_labels_and_escaped_titles_are_read():
    posting = read(OLDER_SITE, "zurich.xml").rows[1].posting

    assert posting.title.startswith("Accident & Health")
    assert posting.places[0].text == "Indonesia"
    assert posting.department == "Underwriting"


def test_an_oracle_careers_page_gives_the_sites_number():
    page = read("acme.fa.oraclecloud.com/hcmUI/CandidateExperience/en/sites/Mayo-US", "fa-euwp.careers-page.html")

    assert page.board_number == "CX_1"


def captures_of(kind):
    if not settings.CAPTURES:
        return []
    with (FOLDER / "INDEX.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["kind"] == kind]
    return [pytest.param(row, id=row["file"]) for row in rows]


def opened(capture):
    token = capture["board token"]
    board = Board(capture["vendor"], token, token.partition("/")[0])
    return ADAPTERS[board.vendor], board, (FOLDER / capture["file"]).read_bytes()


@pytest.mark.parametrize("capture", captures_of("list"))
def test_a_list_gives_its_postings_and_the_total_that_it_announces(capture):
    adapter, board, body = opened(capture)
    stated = re.search(r"(?:count|Count|Records|hits|total|-\d+ of) (?:capped at )?(\d+)", capture["note"])

    page = adapter.read_page(board, body)

    assert len({row.id for row in page.rows}) == page.received == int(capture["postings"])
    assert all(row.title and row.posting.url for row in page.rows)
    assert page.doubt == ""
    if stated:
        assert page.total == int(stated[1])


@pytest.mark.parametrize("capture", captures_of("detail"))
def test_a_detail_gives_its_text_and_is_not_gone(capture):
    adapter, board, body = opened(capture)

    posting = adapter.read_detail(board, body)

    assert posting.title
    assert len(posting.description) > 1000
    assert not adapter.is_gone(200, body)


@pytest.mark.parametrize("capture", captures_of("error"))
def test_an_error_is_no_posting_and_only_an_unknown_posting_is_gone(capture):
    adapter, board, body = opened(capture)
    status = int(re.search(r"\b(200|404|410)\b", capture["note"])[1])

    with pytest.raises(BrokenResponse):
        adapter.read_detail(board, body)
    if "unknown-posting" in capture["file"]:
        assert adapter.is_gone(status, body)
        return
    with pytest.raises(BrokenResponse):
        adapter.read_page(board, body)
    if "unknown-board" in capture["file"]:
        assert adapter.diagnose(status, body, "")[0] == "not_found"
    else:
        assert not adapter.is_gone(status, body)


def test_an_avature_row_has_the_place_under_its_own_heading():
    rows = read("bloomberg.avature.net/careers", "bloomberg.page1.html").rows

    assert rows[0].posting.places[0].text == "Singapore, Singapore"
    assert rows[-1].posting.places[0].text.startswith("New York")


def test_amazons_facets_give_the_size_that_its_capped_total_hides():
    page = read("amazon.jobs", "facets.json")

    assert [facet.size for facet in page.facets] == [22348, 22348]


def test_an_avature_page_past_the_end_leads_no_further_and_999_plus_is_no_total():
    assert read("ally.avature.net/careers", "ally.past-the-end.html").links == ()
    assert read("koch.avature.net/careers", "koch.page1.html").total is None


@pytest.mark.parametrize(
    ("url", "file"),
    [
        ("careers.acme.test/job/a/b/123/12345678", "synopsys.html"),
        ("careers.acme.test/careers/JobDetail/1", "tsmc.html"),
        (PAYLOCITY, "fermi.html"),
        (PAYLOCITY, "sendcutsend.html"),
    ],
)
def test_a_postings_page_gives_its_text(url, file):
    board = recognise(url)

    posting = ADAPTERS[board.vendor].read_detail(board, (FOLDER.parent / "jsonld" / file).read_bytes())

    assert len(posting.description) > 1000


def test_a_paylocity_page_links_its_board_and_is_read_without_its_markup_too():
    body = (FOLDER.parent / "jsonld/fermi.html").read_bytes()

    posting = ADAPTERS["paylocity"].read_detail(recognise(PAYLOCITY), body.replace(b"ld+json", b"other"))

    assert boards_named(body)[0].name == "paylocity:add565e9-4cee-4334-8182-9de221ffb9e4"
    assert posting.title == "Corporate Tax Director"
    assert "Requirements" in posting.description


@pytest.mark.parametrize(
    ("path", "file", "name"),
    [
        ("en/sites/Mayo-US", "more/oracle/fa-euwp.careers-page.html", "oracle:fa-euwp-saasfaprod1.fa.ocs/Mayo-US"),
        ("careers", "more/avature/ally.page1.html", "avature:jobs.acme.test/careers"),
        ("", "jsonld/synopsys.html", "radancy:jobs.acme.test"),
    ],
)
def test_a_page_on_the_employers_domain_shows_whose_site_it_is(path, file, name):
    assert site_at(f"https://jobs.acme.test/{path}", (FOLDER.parent / file).read_bytes()).name == name
