"""Lists, logs and questions name things as a reader knows them."""

from datetime import timedelta

from django.utils import timezone

from identity.models import IdentityDecision
from jobs.models import Job
from ladder.admin.base import list_of, page_of
from ladder.admin.durations import time_since
from ladder.admin.job_page import cautions
from ladder.reviews.models import ReviewTask
from scans.models import Scan
from sources.models import PolicyDecision, Source
from tests.admin.conftest import logged_in
from tests.admin.test_actions import SOURCES
from tests.factories import ReviewTaskFactory, SourceFactory

CORRECTIONS = "/admin/jobs/override/"


def test_a_moment_ago_is_not_0_minutes():
    assert time_since(timezone.now()) == "under a minute"
    assert time_since(timezone.now() - timedelta(hours=3, minutes=5)) == "3\N{NO-BREAK SPACE}hours"


def test_the_queue_and_the_scans_label_a_revoked_source(rig):
    source = rig.watch(jobs=1).source
    rig.run("policy", "revoke", source.name, "--reason", "Asked to")
    ReviewTaskFactory(source=source)
    viewer = logged_in("viewer")

    assert ">revoked<" in viewer.get(list_of(Scan)).text
    assert ">revoked<" in viewer.get(list_of(ReviewTask)).text


def test_the_log_shows_a_correction_in_words(rig):
    rig.watch(jobs=1)
    rig.run("job", "set", Job.objects.get().pk, "work_mode", "remote")

    log = logged_in("viewer").get(CORRECTIONS).text

    assert ">Work mode<" in log
    assert ">Remote<" in log


def test_a_merge_is_named_before_its_undo_and_the_log_does_not_call_its_public_job_hidden(rig):
    rig.watch(jobs=2)
    older, newer = Job.objects.order_by("members__occurrence")
    rig.run("job", "hide", newer.pk)
    rig.run("job", "merge", older.pk, newer.pk, "--by", "sam")
    decision = IdentityDecision.objects.get()
    reviewer = logged_in("reviewer")

    question = reviewer.post(f"/admin/jobs/job/{older.pk}/decide/", {"action": f"undo {decision.pk}"})

    assert "sam judged the postings" in question.text
    assert "to be one job" in question.text
    assert "its job is not hidden now" in reviewer.get(CORRECTIONS).text


def test_a_moves_preview_says_that_the_new_board_needs_approval(rig):
    source = rig.watch(jobs=2).source

    question = logged_in("operator").post(f"{SOURCES}{source.pk}/decide/", {"value": "jobs.lever.co/x"})

    assert "2 postings stay open until" in question.text
    assert "until an operator approves lever:x" in question.text


def test_a_company_merge_names_the_company_that_remains_or_refuses(db):
    company = SourceFactory().company
    other = SourceFactory().company
    operator = logged_in("operator")
    url = f"/admin/sources/company/{company.pk}/decide/"

    question = operator.post(url, {"action": "merge", "value": other.slug})
    refusal = operator.post(url, {"action": "merge", "value": "nobody"})

    assert question.context["title"] == f"Merge {company.name} into {other.name}?"
    assert refusal.url == page_of(company)


def test_commands_print_their_effect_on_the_public_site(rig):
    source = rig.watch(jobs=2, company="Acme").source

    assert "2 jobs (1 early-career) stayed on the public site" in rig.text("company", "rename", "acme", "Acme Labs")
    assert "The public site did not change." in rig.text("move", source.name, "--to", "jobs.lever.co/x")
    assert "The public site did not change." in rig.text("move", source.name, "--undo")
    assert "2 jobs (1 early-career) left the public site." in rig.text(
        "policy", "revoke", source.name, "--reason", "Asked to"
    )


def test_undoing_a_confirmation_says_that_checks_no_longer_close_the_postings(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(4)
    watched.scan()
    [task] = rig.tasks()
    rig.run("review", "resolve", task.pk, "confirm")

    assert "Direct checks no longer close" in rig.run("review", "undo", task.pk)["outcome"]
    rig.run("review", "resolve", task.pk, "keep")
    assert "still keeps 4 postings" in rig.run("review", "undo", task.pk)["outcome"]


def test_resuming_a_revoked_source_promises_no_scan(rig):
    watched = rig.watch(jobs=1)
    rig.run("policy", "revoke", "--all", "--reason", "They asked.")
    Source.objects.update(status=Source.Status.PAUSED)

    page = logged_in("operator").post(list_of(Source), {"action": "resume", "_selected_action": watched.source_id})

    assert f"Not scanned until approved: {watched.name}." in page.text


def test_the_log_does_not_call_an_approval_without_publishing_a_revocation(rig):
    rig.watch(approve=False)
    rig.run("policy", "approve", "--all", "--no-publish", "--reason", "Fetching only.")

    page = logged_in("viewer").get(list_of(PolicyDecision))

    assert ">withheld<" in page.text
    assert ">revoked<" not in page.text


def test_a_merge_warns_that_corrections_carry_over(rig):
    rig.watch(jobs=2)
    ids = [job["id"] for job in rig.jobs()]
    assert not any("correction" in line for line in cautions("merge", ids))

    rig.run("job", "set", ids[1], "level", "new_grad")

    assert any("correction" in line for line in cautions("merge", ids))
