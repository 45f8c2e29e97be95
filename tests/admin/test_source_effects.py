"""Each action's preview and message are compared with the change in the public listing."""

import html
import re
from dataclasses import replace

import pytest
from django.contrib.messages import INFO, SUCCESS, WARNING
from django.core.files.uploadedfile import SimpleUploadedFile

from jobs.models import Job
from ladder.monitoring import heartbeat
from sources.models import PolicyDecision, Source
from tests.admin.conftest import logged_in
from tests.factories import SourceFactory

SOURCES = "/admin/sources/source/"
PHRASES = {
    "appear": "(?:will appear|appeared) on",
    "go": "(?:will leave|left) the public|(?:will merge|merged) into another",
}


def stated(words):
    """How many jobs the words say appear and go."""
    job_count = r"(\d+) (?:early-career )?jobs?(?: \([^)]*\))?"
    return {kind: sum(map(int, re.findall(rf"{job_count} (?:{phrase})", words))) for kind, phrase in PHRASES.items()}


def listed(rig):
    return {job["id"] for job in rig.jobs()}


def said(page):
    [message] = page.context["messages"]
    return message


def carry_out(rig, url, form, *, appear=0, go=0):
    """Preview and confirm. Both must state what then happens. Gives the message."""
    operator = logged_in("operator")
    before = listed(rig)
    asking = operator.post(url, form)
    assert stated(" ".join(asking.context["effects"])) == {"appear": appear, "go": go}
    assert listed(rig) == before

    message = said(operator.post(url, form | {"confirmed": 1}, follow=True))

    assert len(listed(rig) - before) == appear
    assert len(before - listed(rig)) == go
    assert stated(message.message) == {"appear": appear, "go": go}
    return message


def choosing(action, *boards, **more):
    return {
        "action": action,
        "_selected_action": [one.source_id for one in boards],
        "reason": "Why",
        "days": 30,
        **more,
    }


def mirror(rig, watched, company="Acme"):
    """Another board with the same jobs."""
    other = rig.watch("greenhouse", company=company)
    other.board.jobs = {f"7{job.id}": replace(job, id=f"7{job.id}") for job in watched.board.live}
    other.scan()
    return other


@pytest.mark.parametrize("count", [1, 2])
def test_actions_on_sources_state_what_happens_to_the_listing(rig, count):
    boards = [rig.watch(jobs=3) for _ in range(count)]
    jobs = 3 * count
    everything = {"publish": "on", "descriptions": "on", "apply": "on"}

    carry_out(rig, SOURCES, choosing("pause", *boards))
    carry_out(rig, SOURCES, choosing("retire", *boards), go=jobs)
    carry_out(rig, SOURCES, choosing("resume", *boards), appear=jobs)
    carry_out(rig, SOURCES, choosing("exempt", *boards))
    carry_out(rig, SOURCES, choosing("revoke", *boards), go=jobs)
    carry_out(rig, SOURCES, choosing("approve", *boards, **everything), appear=jobs)
    rig.wait(days=31)
    carry_out(rig, SOURCES, choosing("renew", *boards), appear=jobs)


def test_revoking_does_not_count_jobs_that_stay_through_another_board(rig):
    first = rig.watch(jobs=4, company="Acme")
    second = mirror(rig, first)
    assert len(listed(rig)) == 4

    carry_out(rig, SOURCES, choosing("revoke", first))
    carry_out(rig, SOURCES, choosing("revoke", first, second), go=4)


def test_revoking_very_many_postings_asks_without_a_preview_and_counts_afterwards(rig, monkeypatch):
    monkeypatch.setattr("ladder.admin.source_actions.MOST_PREVIEWED", 3)
    form = choosing("revoke", rig.watch(jobs=4))
    operator = logged_in("operator")

    question = operator.post(SOURCES, form).text
    assert "Over 3 open postings" in question
    assert "4 jobs" not in question
    assert len(listed(rig)) == 4

    done = operator.post(SOURCES, form | {"confirmed": 1, "reason": "They asked"}, follow=True).text
    assert "4 jobs" in done
    assert not listed(rig)


def test_an_action_that_changes_nothing_is_not_called_a_success(rig):
    unapproved = rig.watch(approve=False)

    message = carry_out(rig, SOURCES, choosing("renew", unapproved))

    assert message.level == INFO
    assert message.message == "Left 1 source unchanged: unapproved or revoked."


def test_approving_starts_from_the_present_limits_even_after_a_revocation(rig):
    watched = rig.watch(jobs=1)
    rig.run("policy", "approve", watched.name, "--no-descriptions", "--reason", "Titles only")
    rig.run("policy", "revoke", watched.name, "--reason", "They asked")

    form = logged_in("operator").post(SOURCES, choosing("approve", watched)).context["form"]

    assert form["publish"].value() is True
    assert form["descriptions"].value() is False


def test_sources_whose_limits_differ_keep_them_and_a_private_one_is_left_out(rig):
    narrow = rig.watch()
    full = rig.watch()
    private = rig.watch(token="acmeprivate", approve=False)
    rig.run("policy", "approve", narrow.name, "--no-apply", "--reason", "No links")

    message = carry_out(rig, SOURCES, choosing("approve", narrow, full, private))

    assert narrow.source.restriction == "narrowed"
    assert full.source.restriction == ""
    assert private.source.restriction == "unapproved"
    assert private.name in message.message


def test_changing_the_boxes_shows_the_new_effect_before_anything_is_approved(rig):
    watched = rig.watch(jobs=2)
    operator = logged_in("operator")
    first = operator.post(SOURCES, choosing("approve", watched)).context["form"]

    second = operator.post(SOURCES, choosing("approve", watched, confirmed=1, previewed=first["previewed"].value()))

    assert stated(second.text)["go"] > 0
    assert len(listed(rig)) == 2
    operator.post(
        SOURCES, choosing("approve", watched, confirmed=1, previewed=second.context["form"]["previewed"].value())
    )
    assert listed(rig) == set()


def test_an_import_says_which_known_sources_it_approves(rig):
    known = rig.watch(approve=False)
    operator = logged_in("operator")
    file = SimpleUploadedFile("list.txt", f"{rig.simulator.url(known.board)}\njobs.lever.co/new".encode())

    preview = operator.post(f"{SOURCES}import/", {"file": file, "url_column": "url", "approval": "Public"})
    assert "2 sources will be approved, including 1 already known." in preview.text
    assert not PolicyDecision.objects.exists()

    done = operator.post(f"{SOURCES}import/", {"previewed": preview.context["previewed"]}, follow=True)
    assert said(done).message == "1 already known, 1 added. Approved 2 sources, including 1 already known."


def test_a_move_and_its_undo_state_what_happens(rig):
    old = rig.watch(jobs=4, company="Acme")
    new = mirror(rig, old)
    old.board.add("Only on the old board")
    old.scan()
    url = f"{SOURCES}{old.source_id}/decide/"

    carry_out(rig, url, {"action": "move", "value": rig.simulator.url(new.board)}, go=1)
    carry_out(rig, url, {"action": "undo"}, appear=1)
    assert logged_in("reviewer").post(url, {"action": "move", "value": "jobs.lever.co/x"}).status_code == 403


def test_companies_are_renamed_merged_and_parted_again(rig):
    first = rig.watch(jobs=2, company="Acme")
    second = mirror(rig, first, company="Acme Labs")
    url = f"/admin/sources/company/{second.source.company_id}/decide/"

    carry_out(rig, url, {"action": "rename", "value": "Acme Research"})
    assert {job["company"]["name"] for job in rig.jobs()} == {"Acme", "Acme Research"}
    carry_out(rig, url, {"action": "merge", "value": "acme"}, go=2)
    carry_out(rig, url, {"action": "assign", "value": second.name}, appear=2)
    assert logged_in("reviewer").post(url, {"action": "rename", "value": "Mine"}).status_code == 403


def test_merging_with_a_hidden_job_is_announced_and_splitting_one_publishes_nothing(rig):
    rig.watch(jobs=2)
    older, newer = Job.objects.order_by("members__occurrence")
    url = f"/admin/jobs/job/{older.pk}/decide/"
    rig.run("job", "hide", older.pk)

    merged = carry_out(rig, url, {"action": "merge", "other": f"http://testserver/jobs/{newer.pk}/"}, go=1)
    assert "which is hidden" in merged.message

    split = carry_out(rig, url, {"action": "split"})
    assert "Each part stays hidden" in split.message


def test_undoing_the_merge_of_a_job_that_was_hidden_since_publishes_nothing(rig):
    rig.watch(jobs=2)
    older, newer = Job.objects.order_by("members__occurrence")
    url = f"/admin/jobs/job/{older.pk}/decide/"
    carry_out(rig, url, {"action": "merge", "other": newer.pk}, go=1)
    hidden = logged_in("reviewer").post(url, {"action": "hide"}, follow=True)
    assert stated(said(hidden).message)["go"] == 1
    [decision] = {event.get("undoable_decision") for event in hidden.context["story"]["history"]} - {None}

    carry_out(rig, url, {"action": f"undo {decision}"})


def test_correcting_levels_in_bulk_states_how_many_listed_jobs_change(rig):
    watched = rig.watch()
    for title in ("Risk Intern", "Audit Intern", "Hidden Intern"):
        watched.board.add(title)
    watched.scan()
    rig.run("job", "hide", Job.objects.get(title="Hidden Intern").pk)
    reviewer = logged_in("reviewer")
    form = {"action": "make_new_grad", "_selected_action": Job.objects.first().pk, "select_across": 1}

    asking = reviewer.post("/admin/jobs/job/", form)
    assert "2 early-career jobs will stay" in asking.text
    assert rig.jobs(level="new_grad") == []

    done = reviewer.post("/admin/jobs/job/", form | {"confirmed": 1, "shown": asking.context["shown"]}, follow=True)
    assert "2 early-career jobs stayed" in said(done).message
    assert len(rig.jobs(level="new_grad")) == 2


def scan_now(*source_ids):
    form = {"action": "scan", "_selected_action": source_ids}
    return said(logged_in("reviewer").post(SOURCES, form, follow=True))


def test_only_a_scan_that_commits_is_called_a_success(rig):
    healthy = rig.watch(jobs=2, scan=False)
    broken = rig.watch(jobs=1)
    broken.break_with("html")
    unapproved = rig.watch(approve=False)

    committed = scan_now(healthy.source_id)

    assert committed.level == SUCCESS
    assert stated(committed.message)["appear"] == 2
    assert scan_now(broken.source_id).level == WARNING
    assert "was refused" in scan_now(unapproved.source_id).message


def test_with_no_worker_a_few_sources_are_scanned_at_once_and_more_get_a_warning(rig):
    watched = rig.watch(jobs=1, scan=False)
    heartbeat.beat("scheduler")
    assert "and saw 1 posting." in scan_now(watched.source_id).message

    SourceFactory.create_batch(5, approved=True)
    message = scan_now(*Source.objects.values_list("pk", flat=True))

    assert message.level == WARNING
    assert "No worker is running" in html.unescape(message.message)
