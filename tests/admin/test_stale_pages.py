"""Pages that have been open for a while, and what a person does twice."""

from django.test import Client
from django.utils import timezone

from jobs.models import Job, Override
from ladder.admin.base import page_of
from sources.models import Source
from tests.admin.conftest import logged_in
from tests.admin.test_actions import QUEUE, SOURCES, act, answer, hold
from tests.factories import ReviewTaskFactory

SILENT = "/admin/ladder/silentsource/"


def test_an_undo_from_an_old_page_leaves_a_newer_answer_alone(rig):
    task = hold(rig).task
    reviewer = logged_in("reviewer")
    shown = answer(reviewer, task, "keep").context["fingerprint"]
    rig.run("review", "undo", task.pk)
    rig.run("review", "resolve", task.pk, "confirm", "--by", "colleague")

    page = answer(reviewer, task, "undo", shown=shown)

    assert b"newer answer (confirm, by colleague)" in page.content
    assert rig.jobs() == []


def test_select_all_asks_again_when_the_list_has_grown_since_the_question(rig):
    first = rig.watch(jobs=1).source
    operator = logged_in("operator")
    rig.wait(hours=4)
    rig.watch(jobs=1)
    everything = {"select_across": 1}
    shown = act(operator, SILENT, "retire", [first], **everything).context["shown"]
    rig.wait(hours=4)  # The second falls silent too.

    again = act(operator, SILENT, "retire", [first], confirmed=1, shown=shown, **everything)

    assert again.context["title"] == "Retire 2 silent sources?"
    assert len(rig.jobs()) == 2
    act(operator, SILENT, "retire", [first], confirmed=1, shown=again.context["shown"], **everything)
    assert rig.jobs() == []


def test_an_answer_after_the_session_ran_out_leads_back_to_its_task(rig):
    task = hold(rig).task
    after_login = answer(Client(), task, "confirm").context["next"]

    page = logged_in("reviewer").get(after_login, follow=True)

    assert page.context["original"] == task
    assert b"Nothing was changed" in page.content
    assert len(rig.jobs()) == 4


def test_a_bulk_answer_to_tasks_that_have_closed_asks_nothing(db):
    task = ReviewTaskFactory(closed_at=timezone.now())

    page = act(logged_in("reviewer"), QUEUE, "keep", [task])

    assert b"None of the selected tasks" in page.content
    assert b"Yes, do it" not in page.content


def test_a_rejected_scans_page_no_longer_says_what_accepting_does(rig):
    watched = rig.watch(jobs=4)
    reviewer = logged_in("reviewer")
    for job in watched.board.live:
        job.description = ""
    watched.scan()
    [task] = rig.tasks()
    assert b"The public site will not change" in reviewer.get(page_of(task)).content

    assert b"Accept the scan" not in answer(reviewer, task, "reject").content


def test_resuming_goes_on_past_a_source_that_has_moved(rig):
    moved = rig.watch(jobs=1)
    retired = rig.watch(jobs=2)
    operator = logged_in("operator")
    rig.run("move", moved.name, "--to", "jobs.lever.co/elsewhere")
    act(operator, SOURCES, "retire", [retired.source], confirmed=1)

    page = act(operator, SOURCES, "resume", [moved.source, retired.source], confirmed=1)

    assert b"has moved to" in page.content
    assert b"Resumed 1" in page.content
    assert len(rig.jobs()) == 3


def test_correcting_every_job_asks_first_and_takes_only_so_many(rig, monkeypatch):
    rig.watch(jobs=3)
    reviewer = logged_in("reviewer")
    job = Job.objects.first()
    shown = act(reviewer, "/admin/jobs/job/", "make_internship", [job], select_across=1).context["shown"]
    confirmed = {"select_across": 1, "confirmed": 1, "shown": shown}

    with monkeypatch.context() as patch:
        patch.setattr("ladder.admin.jobs.MOST_AT_ONCE", 2)
        assert b"at most 2 jobs" in act(reviewer, "/admin/jobs/job/", "make_internship", [job], **confirmed).content
    assert not Override.objects.exists()
    act(reviewer, "/admin/jobs/job/", "make_internship", [job], **confirmed)
    assert len(rig.jobs(level="internship")) == 3


def test_adding_a_source_twice_makes_one_and_leaves_the_projector_nothing(rig):
    operator = logged_in("operator")

    for _ in range(2):
        page = operator.post(f"{SOURCES}add/", {"url": "jobs.lever.co/acme", "approval": "Agreed"}, follow=True)

    rig.wait(minutes=5)
    assert b"lever:acme was already known" in page.content
    assert Source.objects.count() == 1
    assert operator.get("/admin/").context["problems"] == []
