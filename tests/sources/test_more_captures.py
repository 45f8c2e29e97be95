"""Real pages of iCIMS, SuccessFactors and Oracle. They belong to others, and are read in place."""

from pathlib import Path

import pytest
from django.conf import settings

from sources.adapters import ADAPTERS, recognise
from sources.adapters.types import BrokenResponse

FOLDER = Path(settings.CAPTURES) / "more"
pytestmark = pytest.mark.skipif(not settings.CAPTURES, reason="LADDER_CAPTURES is not set")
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
