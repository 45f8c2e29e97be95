import pytest

from ladder.actions.report_checks import check_due_reports
from ladder.reviews import visitors
from sources.models import Source
from tests.admin.conftest import MARKUP, logged_in
from tests.lists.conftest import add

pytestmark = pytest.mark.usefixtures("sound")


def suggest(rig, client="192.0.2.1", **fields):
    return rig.client.post("/suggest/", fields, REMOTE_ADDR=client)


def report(rig, job_id, client="192.0.2.1", claim="closed", note=""):
    return rig.client.post(f"/jobs/{job_id}/report/", {"claim": claim, "note": note}, REMOTE_ADDR=client)


def page_of(task):
    return logged_in("operator").get(f"/admin/reviews/reviewtask/{task.pk}/change/").text


def test_suggestions_of_one_board_are_one_task_and_nothing_is_fetched_before_approval(rig):
    rig.simulator.add("lever", "acme").add("Data Intern")
    assert suggest(rig, url="jobs.lever.co/acme/1", company=MARKUP, note=MARKUP).status_code == 303
    suggest(rig, "192.0.2.2", url="https://jobs.lever.co/acme/2")
    suggest(rig, "192.0.2.2", url="https://jobs.lever.co/acme/2")
    [task] = rig.tasks()
    assert task.summary.startswith("2 suggestions")
    assert MARKUP not in page_of(task)
    assert not Source.objects.exists()

    rig.run("review", "resolve", task.pk, "add")
    rig.run("review", "undo", task.pk)
    rig.run("review", "resolve", task.pk, "add")
    rig.run("scan")
    assert not rig.simulator.calls

    rig.run("policy", "approve", "lever:acme", "--reason", "Public.")
    rig.run("scan")
    assert rig.titles() == ["Data Intern"]


def test_a_suggestion_closes_by_itself_once_it_is_taken_up(rig):
    suggest(rig, url="https://acme.example/jobs/1")
    suggest(rig, url="https://jobs.lever.co/beta")
    suggest(rig, company="Gamma")

    add(rig)
    rig.run("add_source", "https://jobs.lever.co/beta", "--approve", "Public.")
    rig.run("scan")

    assert [task.summary for task in rig.tasks()] == ["1 suggestion from visitors: Gamma."]


def test_a_dismissed_message_is_not_asked_again_and_a_new_one_is(rig):
    suggest(rig, company="Gamma")
    rig.run("review", "resolve", rig.tasks()[0].pk, "dismiss")

    suggest(rig, "192.0.2.2", company="Gamma")
    assert rig.tasks() == []
    suggest(rig, company="Gamma", note="They now take interns.")
    assert len(rig.tasks()) == 1


def test_messages_are_limited_for_each_client_and_in_all(rig, monkeypatch):
    statuses = [suggest(rig, company=f"Firm {number}").status_code for number in range(11)]
    assert statuses == [303] * 10 + [429]
    assert suggest(rig, "192.0.2.2", company="Delta").status_code == 303

    monkeypatch.setattr(visitors, "MOST_OPEN_TASKS", 11)
    refused = suggest(rig, "192.0.2.3", company="One More")
    assert refused.status_code == 503
    assert "One More" in refused.text


def test_bad_messages_open_no_task(rig):
    for fields in ({}, {"url": "javascript:alert(1)"}, {"company": "a\0b"}, {"company": "A", "note": "x" * 1001}):
        assert suggest(rig, **fields).status_code == 400
    suggest(rig, company="Spam", homepage="https://spam.example")
    rig.client.post("/suggest/", {"company": "Far"}, headers={"Sec-Fetch-Site": "cross-site"})

    assert report(rig, "0" * 32).status_code == 404
    assert rig.tasks() == []


def test_reports_prompt_one_direct_check_and_close_nothing(rig):
    watched = rig.watch("lever", jobs=3)
    [gone] = watched.take_down(1)
    job_id = watched.public_id(gone)
    report(rig, job_id)
    assert check_due_reports() == 1
    report(rig, job_id, "192.0.2.2", "wrong", MARKUP)

    assert check_due_reports() == 0
    [task] = rig.tasks()
    assert task.summary.startswith("2 reports")
    assert "The vendor says that it is gone, and shows a live posting" in page_of(task)
    assert MARKUP not in page_of(task)
    assert len(rig.jobs()) == 3
    assert not watched.strikes()

    for _ in range(3):
        rig.run("scan")
    assert rig.tasks() == []
    assert report(rig, job_id).status_code == 410


def test_reports_cannot_hurry_postings_through_their_strikes(rig):
    watched = rig.watch("ashby", jobs=3)
    job_ids = [watched.public_id(job) for job in watched.take_down(3)]

    for job_id in job_ids:
        report(rig, job_id)
        rig.run("scan", "--due")
        rig.run("scan", "--due")

    assert watched.strikes() == {1: 3}


@pytest.mark.parametrize("answer", ["close", "hide"])
def test_an_answer_takes_a_listed_job_off_the_site_until_it_is_undone(rig, answer):
    report(rig, add(rig)["id"])
    [task] = rig.tasks()

    rig.run("review", "resolve", task.pk, answer)
    rig.run("scan")
    assert rig.titles() == []

    rig.run("review", "undo", task.pk)
    rig.run("scan")
    assert rig.titles() == ["Robotics Intern"]
    assert rig.tasks() == [task]
    assert not rig.simulator.calls
