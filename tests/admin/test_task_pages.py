"""A task's page shows enough to be sure, and the log says who decided what."""

from dataclasses import replace

import pytest

from ladder.admin.base import page_of
from ladder.admin.comparison import mark_differences
from sources.models import Company
from tests.admin.conftest import logged_in
from tests.admin.test_actions import QUEUE, answer, hold

LOG = "/admin/reviews/reviewdecision/"


def test_duplicates_show_every_fact_that_differs(rig):
    watched = rig.watch("lever")
    first = watched.board.add("Risk Intern", workplace="onsite", hourly_pay=(20, 20))
    watched.board.jobs["9"] = replace(first, id="9", workplace="remote", hourly_pay=(55, 55))
    watched.scan()

    page = logged_in("viewer").get(page_of(rig.tasks()[0]))

    assert page.context["differing"] == ["work mode", "pay"]
    assert "<mark>$55</mark>" in page.text
    assert "<mark>Remote</mark>" in page.text


@pytest.mark.parametrize("opening", ["Welcome.", "Hello."])
def test_a_difference_at_the_end_of_a_long_description_is_marked(opening):
    text = " ".join(f"Sentence number {number}." for number in range(2000))

    runs = mark_differences(f"{opening} {text} Unpaid.".split(), f"Welcome. {text} Paid.".split())

    assert runs[-1] == (True, "Unpaid.")
    assert sum(len(words) for _, words in runs) < 300


def test_an_unreachable_source_links_to_its_board_and_shows_the_answer_that_failed(rig):
    watched = rig.watch("lever", 1, token="acme")
    watched.break_with("html")
    rig.wait(days=4)
    rig.run("scan")

    page = logged_in("viewer").get(page_of(rig.tasks()[0]))

    assert 'href="https://jobs.lever.co/acme"' in page.text
    assert "Checking your browser" in page.context["excerpt"]


def test_a_dropped_connection_is_told_in_words(rig):
    watched = rig.watch(jobs=1)
    watched.break_with("reset")

    assert "The host closed the connection without answering." in watched.scan().message


@pytest.mark.parametrize("action", ["preview", "scan", "check", "move"])
def test_the_typed_note_outlives_whatever_does_not_answer(rig, action):
    task = hold(rig).task

    page = answer(logged_in("reviewer"), task, action, note="Rang them")

    assert 'value="Rang them"' in page.text


@pytest.mark.parametrize("others", [0, 1])
def test_the_page_after_an_answer_offers_once_to_undo_it(rig, others):
    task, *_ = [hold(rig).task for _ in range(1 + others)]
    reviewer = logged_in("reviewer")

    page = answer(reviewer, task, "confirm", next="on")

    assert "Undo that" in page.text
    assert "Undo that" not in reviewer.get(page.request["PATH_INFO"]).text
    answer(reviewer, task, "undo", shown=page.context["last_fingerprint"])
    assert task in rig.tasks()


def test_closed_tasks_show_their_answer(rig):
    rig.run("review", "resolve", hold(rig).task.pk, "keep", "--by", "ann")

    assert "keep</span> by ann" in logged_in("viewer").get(f"{QUEUE}?show=closed").text


def test_the_log_names_the_employer_and_the_time_zone_and_can_be_searched_and_filtered(rig):
    employer = "Zenith"
    first = hold(rig)
    Company.objects.update(name=employer)
    rig.run("review", "resolve", first.task.pk, "keep", "--by", "ann")
    rig.run("review", "resolve", hold(rig).task.pk, "confirm", "--by", "bob")
    viewer = logged_in("viewer")

    found = viewer.get(LOG, {"q": employer})

    assert [decision.by for decision in found.context["cl"].result_list] == ["ann"]
    assert f">{employer}</a>" in found.text
    assert "09:00 UTC" in found.text
    assert [decision.by for decision in viewer.get(LOG, {"person": "bob"}).context["cl"].result_list] == ["bob"]


@pytest.mark.parametrize("log", ["sources/policydecision", "identity/identitydecision", "jobs/override"])
def test_each_log_is_searched_by_employer(rig, log):
    rig.watch(jobs=2, company="Zenith")
    one, other = (job["id"] for job in rig.jobs())
    rig.run("job", "merge", one, other)
    rig.run("job", "hide", one)
    viewer = logged_in("viewer")

    assert viewer.get(f"/admin/{log}/", {"q": "zenith"}).context["cl"].result_count > 0
    assert viewer.get(f"/admin/{log}/", {"q": "nadir"}).context["cl"].result_count == 0


def test_the_charts_are_current_with_no_scheduler(rig):
    rig.watch(jobs=1)

    assert logged_in("viewer").get("/admin/").context["scan_chart"]["bars"][-1]["words"] == "1 committed"
