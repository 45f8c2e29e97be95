"""Finding a record, and ending up somewhere sensible."""

import re

import pytest

from ladder.admin.base import page_of
from sources.models import PolicyDecision
from tests.admin.conftest import logged_in
from tests.admin.test_actions import SOURCES, act
from tests.factories import ReviewTaskFactory, SourceFactory


def links_in(page, bar):
    """Each link's label, and whether it is marked as the current one."""
    html = re.search(f'<nav class="{bar}".*?</nav>', page.text, re.S)[0]
    return {label: "aria-current" in link for link, label in re.findall(r"<a ([^>]*)>([^<]*)</a>", html)}


@pytest.mark.parametrize(
    ("url", "section", "tab"),
    [
        (f"{SOURCES}vendors/", "Sources", "Vendors"),
        (f"{SOURCES}try/", "Sources", "All sources"),
        ("/admin/sources/policydecision/", "Log", "Policy"),
        ("/admin/api/clickcount/", "Site", "Apply clicks"),
    ],
)
def test_a_page_marks_its_section_and_its_tab(db, url, section, tab):
    page = logged_in("operator").get(url)

    assert [label for label, is_current in links_in(page, "places").items() if is_current] == [section]
    assert [label for label, is_current in links_in(page, "tabs").items() if is_current] == [tab]


def test_a_reviewer_is_offered_no_page_that_is_for_operators(db):
    page = logged_in("reviewer").get(SOURCES)

    assert list(links_in(page, "places")) == ["Desk", "Queue", "Jobs", "Sources", "Lists", "Site", "Log"]
    assert "Workers" not in links_in(page, "tabs")


def test_show_all_is_offered_only_when_a_list_is_narrowed(db):
    viewer = logged_in("viewer")

    assert "Show all" not in viewer.get(SOURCES).text
    assert "Show all" in viewer.get(SOURCES, {"trouble": "held"}).text


def test_a_button_on_a_sources_page_names_it_and_comes_back_to_it(db):
    source = SourceFactory()
    operator = logged_in("operator")
    url = f"{SOURCES}?id={source.pk}"

    question = act(operator, url, "pause", [source])

    assert f"<li>{source}</li>" in question.text
    assert question.context["back"] == page_of(source)
    assert act(operator, url, "pause", [source], confirmed=1).context["original"].status == "paused"


def test_a_retired_source_does_not_offer_to_retire(rig):
    source = rig.watch(jobs=1).source

    page = act(logged_in("operator"), f"{SOURCES}?id={source.pk}", "retire", [source], confirmed=1)

    assert "retire" not in dict(page.context["buttons"])
    assert page.context["main_button"] == "Resume scanning"


def test_a_source_is_found_by_the_name_that_every_page_shows(db):
    wanted = SourceFactory(vendor="lever", token="wanted")
    SourceFactory(vendor="lever")

    found = logged_in("viewer").get(SOURCES, {"q": wanted.name}).context["cl"].result_list

    assert list(found) == [wanted]


def test_the_next_task_follows_the_queue_and_wraps_round(db):
    low = ReviewTaskFactory(stake=1)
    high = ReviewTaskFactory(stake=9)
    also_low = ReviewTaskFactory(stake=1)
    viewer = logged_in("viewer")

    assert viewer.get(page_of(high)).context["next_task"] == low
    assert viewer.get(page_of(low)).context["next_task"] == also_low
    assert viewer.get(page_of(also_low)).context["next_task"] == high


def test_a_company_in_the_list_of_jobs_leads_to_a_search_of_its_titles(rig):
    company = rig.watch(jobs=2).source.company
    rig.watch(jobs=2)
    viewer = logged_in("viewer")
    url = f"/admin/jobs/job/?company={company.pk}"

    assert f'href="{url}"' in viewer.get("/admin/jobs/job/").text
    assert viewer.get(f"{url}&q=2").context["cl"].result_count == 1


@pytest.mark.parametrize("url", [f"{SOURCES}?trouble=helld", "/admin/jobs/job/?changed_on=9999-12-31"])
def test_a_filter_with_a_wrong_value_is_dropped_from_the_address(db, url):
    assert logged_in("viewer").get(url)["Location"].endswith("/?e=1")


def test_a_page_that_a_role_may_not_see_says_so_inside_the_admin(db):
    page = logged_in("viewer").get(f"{SOURCES}import/")

    assert page.status_code == 403
    assert "Your role does not allow" in page.text
    assert "Queue" in page.text


def test_a_record_that_is_missing_or_has_no_page_leads_to_its_list(db):
    SourceFactory(approved=True)
    viewer = logged_in("viewer")

    assert viewer.get(f"{SOURCES}0/change/")["Location"] == SOURCES
    assert viewer.get(page_of(PolicyDecision.objects.first()))["Location"] == "/admin/sources/policydecision/"
