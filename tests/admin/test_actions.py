"""What can be done in the admin, and by whom."""

import re

import pytest
from django.test import Client

from ladder.answers import decide
from ladder.monitoring import heartbeat
from ladder.reviews.models import ReviewDecision
from sources.models import Source
from tests.admin.conftest import logged_in

QUEUE, SOURCES = "/admin/reviews/reviewtask/", "/admin/sources/source/"


def answer(client, task, action, **more):
    form = {"action": action, "shown": decide.fingerprint(task), **more}
    return client.post(f"{QUEUE}{task.pk}/decide/", form, follow=True)


def act(client, url, action, records, **more):
    return client.post(url, {"action": action, "_selected_action": [one.pk for one in records], **more}, follow=True)


def hold(rig, vendor="greenhouse"):
    watched = rig.watch(vendor, 4)
    watched.gone = watched.take_down(4)
    watched.scan()
    watched.task = rig.tasks()[-1]
    return watched


def test_a_double_click_acts_once_and_the_second_reviewer_is_told_who_was_first(rig):
    task, reviewer = hold(rig).task, logged_in("reviewer")
    answer(reviewer, task, "confirm", note="Checked the site")

    again = answer(logged_in("reviewer"), task, "keep")

    assert re.search(r"already closed \(confirm, by staff\d+\)", again.content.decode())
    assert (rig.jobs(), ReviewDecision.objects.get().note) == ([], "Checked the site")


def test_a_decision_on_a_page_that_a_scan_has_outdated_does_nothing_and_says_what_changed(rig):
    watched = hold(rig)
    watched.put_back(watched.gone[:1])
    watched.scan()

    assert b"It now reads: 3 of 4" in answer(logged_in("reviewer"), watched.task, "confirm").content
    assert len(rig.jobs()) == 4


def test_only_a_reviewers_post_with_its_token_decides(rig):
    task = hold(rig).task

    assert answer(logged_in("viewer"), task, "confirm").status_code == 403
    assert answer(logged_in("reviewer", enforce_csrf_checks=True), task, "confirm").status_code == 403
    assert b"Log in" in answer(Client(), task, "confirm").content
    assert logged_in("reviewer").get(f"{QUEUE}{task.pk}/decide/?action=confirm").status_code == 302
    act(logged_in("viewer"), QUEUE, "confirm", [task], confirmed=1, shown=f"{task.pk} {decide.fingerprint(task)}")
    assert len(rig.jobs()) == 4


@pytest.mark.parametrize("vendor", ["greenhouse", "workday"])
def test_a_direct_check_shows_what_the_vendor_says_and_changes_no_job(rig, vendor):
    watched = hold(rig, vendor)
    watched.put_back(watched.gone[:1])

    page = answer(logged_in("reviewer"), watched.task, "check")

    assert [answer.get_answer_display() for _, answer in page.context["checks"]] == ["still there", "gone", "gone"]
    assert (len(rig.jobs()), rig.tasks(), watched.source.lease_until) == (4, [watched.task], None)


def test_a_direct_check_does_not_say_gone_when_the_whole_board_answers_404(rig):
    watched = hold(rig)
    watched.put_back(watched.gone)
    watched.break_with("not_found")

    page = answer(logged_in("reviewer"), watched.task, "check")

    assert [answer.get_answer_display() for _, answer in page.context["checks"]] == ["not believed"] * 3
    assert b"3 called gone, but the vendor showed no live posting either" in page.content


def test_a_direct_check_needs_permission_like_any_request(rig):
    watched = hold(rig)
    rig.run("policy", "revoke", "--all", "--reason", "They asked")

    assert b"no current acquisition decision" in answer(logged_in("reviewer"), watched.task, "check").content
    assert rig.calls("detail") == []


def test_scan_now_scans_here_or_hands_over_to_running_workers(rig):
    watched, reviewer = hold(rig), logged_in("reviewer")
    watched.put_back(watched.gone)
    heartbeat.beat("scheduler")
    heartbeat.beat("worker")
    assert b"first in line" in answer(reviewer, watched.task, "scan").content
    heartbeat.sign_off("scheduler")

    assert b"and saw 4 postings" in answer(reviewer, watched.task, "scan").content
    assert rig.tasks() == []


def test_a_move_is_previewed_and_its_new_board_waits_for_an_operator(rig):
    watched, reviewer = hold(rig), logged_in("reviewer")
    new = rig.watch("lever", company=watched.source.company.name)
    for job in watched.gone[:3]:
        new.board.add(job.title, description="")
    new.scan()

    assert answer(reviewer, watched.task, "preview", to=rig.simulator.url(new.board)).context["carried"]["total"] == 3
    assert "4 postings stay open until" in answer(reviewer, watched.task, "preview", to="jobs.lever.co/x").text
    assert "until an operator approves lever:x" in answer(reviewer, watched.task, "move", to="jobs.lever.co/x").text
    assert not Source.objects.get(token="x").decisions.exists()


def test_a_bulk_answer_counts_its_effect_first_and_skips_what_has_changed_since(rig):
    first, second, reviewer = hold(rig), hold(rig), logged_in("reviewer")
    tasks = [first.task, second.task]

    asking = act(reviewer, QUEUE, "confirm", tasks)
    assert asking.context["effects"][0].startswith("8 jobs")
    assert len(rig.jobs()) == 8
    second.put_back(second.gone[:1])
    second.scan()
    shown = [entry for _, entry, _ in asking.context["tasks"]]
    done = act(reviewer, QUEUE, "confirm", tasks, confirmed=1, shown=shown)
    assert "Answered 1 task with “confirm”." in done.text
    assert len(rig.jobs()) == 4

    [(_, shown, _)] = act(reviewer, f"{QUEUE}?show=closed", "undo", tasks[:1]).context["tasks"]
    act(reviewer, f"{QUEUE}?show=closed", "undo", tasks[:1], confirmed=1, shown=shown)
    assert len(rig.jobs()) == 8


@pytest.mark.parametrize("action", ["pause", "retire", "revoke"])
def test_a_reviewer_cannot_edit_sources_or_policy(rig, action):
    watched, reviewer = rig.watch(jobs=1), logged_in("reviewer")

    act(reviewer, SOURCES, action, [watched.source], confirmed=1, reason="Why not")

    assert (watched.source.status, len(rig.jobs())) == ("active", 1)
    assert reviewer.post(f"{SOURCES}add/", {"url": "jobs.lever.co/x"}).status_code == 403


def test_an_operator_retires_silent_sources_in_bulk_and_resuming_brings_their_jobs_back(rig):
    sources, operator = [rig.watch(jobs=2).source for _ in range(2)], logged_in("operator")
    rig.wait(hours=4)

    asking = act(operator, "/admin/ladder/silentsource/", "retire", sources)
    assert "4 jobs (2 early-career) will leave the public site." in asking.context["effects"]
    act(operator, "/admin/ladder/silentsource/", "retire", sources, confirmed=1)
    assert rig.jobs() == []
    act(operator, SOURCES, "resume", sources, confirmed=1)
    assert len(rig.jobs()) == 4


def test_an_operator_adds_a_source_and_approves_renews_and_revokes(rig):
    operator = logged_in("operator")
    rig.simulator.add("lever", "acme").fill(2)
    assert b"names no board" in operator.post(f"{SOURCES}add/", {"url": "careers.example"}).content
    operator.post(f"{SOURCES}add/", {"url": "https://jobs.lever.co/acme/123"})
    sources = list(Source.objects.all())

    assert b"required" in act(operator, SOURCES, "approve", sources, confirmed=1, days=30).content
    act(operator, SOURCES, "approve", sources, confirmed=1, days=30, reason="Agreed", publish="on", apply="on")
    act(operator, SOURCES, "scan", sources)
    assert rig.detail(rig.jobs()[0]["id"]).json()["description_html"] is None
    act(operator, SOURCES, "renew", sources, confirmed=1, days=90, reason="Again")
    assert Source.objects.get().publish_until.month == 4
    act(operator, SOURCES, "revoke", sources, confirmed=1, reason="They asked")
    assert rig.jobs() == []


def test_a_reviewer_corrects_a_new_jobs_level_and_withdraws_that_on_its_page(rig):
    watched, reviewer = rig.watch(jobs=1), logged_in("reviewer")
    job = watched.posting(watched.board.live[0]).member.job

    act(reviewer, "/admin/ladder/newjob/", "make_internship", [job])
    assert len(rig.jobs(level="internship")) == 1
    assert logged_in("viewer").post(f"/admin/jobs/job/{job.pk}/decide/", {"action": "hide"}).status_code == 403
    reviewer.post(f"/admin/jobs/job/{job.pk}/decide/", {"action": "unset level"})
    assert (rig.jobs(level="internship"), len(rig.jobs())) == ([], 1)
