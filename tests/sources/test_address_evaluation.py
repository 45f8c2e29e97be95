from pathlib import Path

import pytest
from django.conf import settings

from ladder.evaluation.addresses import address_figures
from tests.sources.test_facts_evaluation import evaluate, write


def test_each_address_counts_by_the_way_that_leads_to_its_board(tmp_path):
    urls = [
        "jobs.lever.co/acme/1",
        "acme.example/open?gh_jid=1",
        "other.example/open?gh_jid=2",
        "boards.greenhouse.io/embed/job_app?token=3",
        "www.tesla.com/careers/search/job/4",
    ]
    (tmp_path / "list_urls.txt").write_text("\r\n".join([*urls, ""]), encoding="utf-8-sig")
    write(tmp_path / "board_urls.tsv", ("url", "vendor", "token", "labelled_by"), ("", "greenhouse", "Acme", "api"))

    assert evaluate(tmp_path) == {
        "addresses": {"rows": 5, "no_request": 0.2, "with_guesses": 0.4, "with_discovery": 0.6, "left_out": 0.2}
    }


@pytest.mark.skipif(not settings.LABELLED, reason="LADDER_LABELLED is not set")
def test_most_addresses_of_real_lists_lead_to_a_board():
    figures = address_figures(Path(settings.LABELLED), None)["addresses"]

    assert figures["no_request"] >= 0.87
    assert figures["with_discovery"] >= 0.92
