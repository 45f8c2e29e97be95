"""The pages say how things stand, and what to do next."""

import re

import pytest

from jobs.models import Job
from ladder.admin.base import page_of
from ladder.answers import decide
from sources.models import Source
from tests.admin.conftest import logged_in
from tests.sources.test_discovery import HOST, serve

SOURCES = "/admin/sources/source/"
SILENT = "/admin/ladder/silentsource/"
JOBS = "/admin/jobs/job/"


def next_on_the_desk(client):
    [step] = [row["step"] for row in client.get("/admin/").context["first_steps"] if row["is_next"]]
    return step


def press_main_button(client, url, **form):
    page = client.get(url)
    source = page.context["original"]
    chosen = {"action": page.context["step"].action, "_selected_action": source.pk, "confirmed": 1}
    return client.post(f"{SOURCES}?id={source.pk}", chosen | form, follow=True)


def found(url, **query):
    return list(logged_in("viewer").get(url, query).context["cl"].result_list)


def test_an_empty_installation_leads_to_its_first_published_job(rig, settings):
    operator = logged_in("operator")
    rig.simulator.add("lever", "acme").fill(2)

    operator.post(next_on_the_desk(operator).url, {"url": "jobs.lever.co/acme"})
    press_main_button(operator, next_on_the_desk(operator).url, reason="Public", days=30, publish="on")
    settings.LADDER_FETCH_ORIGIN = ""
    assert "whoever runs this server must start it with LADDER_LIVE=1" in next_on_the_desk(operator).words
    settings.LADDER_FETCH_ORIGIN = rig.simulator.origin
    scanned = press_main_button(operator, next_on_the_desk(operator).url)

    assert operator.get(scanned.context["step"].url).status_code == 200
    assert len(rig.jobs()) == 2
    assert operator.get("/admin/").context["first_steps"] == []


def test_the_pages_say_when_the_scope_keeps_every_job_off_the_site(rig):
    watched = rig.watch(jobs=1)
    rig.run("site", "set", "scope", "country=NO")
    viewer = logged_in("viewer")

    assert rig.jobs() == []
    assert "scope is country=NO" in next_on_the_desk(viewer).words
    assert "scope is country=NO" in viewer.get(page_of(watched.source)).context["step"].words
    assert 'class="badge not_published"' in viewer.get(JOBS).text


def test_a_list_source_is_not_spoken_of_as_a_board(rig):
    rig.run("job", "add", "--company", "Acme", "--title", "Data Intern", "--url", "acme.example/1", "--approve", "Ok")
    source = Source.objects.get()
    operator = logged_in("operator")

    question = operator.post(SOURCES, {"action": "pause", "_selected_action": source.pk})
    assert "No posting is open" not in question.text
    assert "still leave after their last day" in question.text

    operator.post(SOURCES, {"action": "pause", "_selected_action": source.pk, "confirmed": 1})
    assert "Each after its last day" in operator.get(SILENT).text


def test_the_desk_names_what_waits_for_an_approval(rig):
    rig.watch(scan=False)
    board = rig.watch(approve=False, scan=False).source
    rig.run("job", "add", "--company", "Beta", "--title", "Data Intern", "--url", "other.example/1")

    assert logged_in("viewer").get("/admin/").context["waiting"] == 2
    assert set(found(SOURCES, trouble="waiting")) == {board, Source.objects.get(vendor="list")}


def test_newly_published_leaves_out_what_may_no_longer_be_published(rig):
    rig.watch(jobs=1)
    assert len(found("/admin/ladder/newjob/")) == 1

    rig.run("policy", "approve", "--all", "--reason", "For a day", "--days", "1")
    rig.wait(days=2)

    assert found("/admin/ladder/newjob/") == []


def test_no_scan_is_promised_while_the_scheduler_is_off(rig):
    source = rig.watch(jobs=1).source

    assert "When someone asks, because the scheduler is off." in logged_in("viewer").get(page_of(source)).text


def test_showing_a_job_again_says_when_the_scope_still_keeps_it_off_the_site(rig):
    rig.watch(jobs=1)
    job = Job.objects.get()
    rig.run("site", "set", "scope", "country=NO")
    rig.run("job", "hide", job.pk)

    page = logged_in("reviewer").post(f"{JOBS}{job.pk}/decide/", {"action": "unhide"}, follow=True)

    assert "The job is no longer hidden. The public site did not change." in page.text


def test_an_answer_during_a_move_can_be_undone_and_an_earlier_one_names_the_move(rig):
    watched = rig.watch(jobs=2)
    for job in rig.jobs():
        rig.client.post(f"/jobs/{job['id']}/report/", {"claim": "closed"})
    before, during = rig.tasks()
    rig.run("review", "resolve", before.pk, "close")
    rig.wait(hours=1)
    rig.run("move", watched.source.name, "--to", "https://jobs.lever.co/elsewhere")
    assert "next scan" not in rig.text("review", "resolve", during.pk, "close")
    assert rig.jobs() == []

    rig.run("review", "undo", during.pk)

    assert len(rig.jobs()) == 1
    assert "has moved to lever:elsewhere. Undo the move first." in logged_in("reviewer").get(page_of(before)).text


def test_the_vendor_filter_offers_only_the_vendors_in_use(rig):
    rig.watch("lever", scan=False)

    page = logged_in("viewer").get(SOURCES).text

    assert "?vendor=lever" in page
    assert "?vendor=workday" not in page


@pytest.mark.parametrize(
    ("word", "decision"),
    [("revoked", ["revoke"]), ("narrowed", ["approve", "--no-apply"]), ("lapsed", ["renew", "--days", "1"])],
)
def test_a_restricted_source_says_so_wherever_it_is_listed(rig, word, decision):
    watched = rig.watch(jobs=1)
    rig.run("policy", *decision, "--all", "--reason", "They asked")
    rig.wait(days=2)
    viewer = logged_in("viewer")

    for url in (SOURCES, SILENT, page_of(watched.source), page_of(watched.source.company), page_of(Job.objects.get())):
        assert f'class="badge {word}"' in viewer.get(url).text, url
    assert word in rig.text("status").lower()
    assert found(SOURCES, trouble="narrowed") == ([watched.source] if word == "narrowed" else [])


def test_a_refusal_names_no_command_and_ends_with_the_approval(rig):
    watched = rig.watch(jobs=1, approve=False, scan=False)
    watched.scan()
    viewer = logged_in("viewer")
    before = viewer.get(SOURCES).text
    assert 'class="badge unapproved"' in before
    assert "no current acquisition decision" in before
    assert "ladder policy" not in before

    rig.run("policy", "approve", "--all", "--reason", "Public")

    assert "no current acquisition decision" not in viewer.get(SOURCES).text
    assert "no current acquisition decision" not in rig.text("status")


def test_an_error_ends_with_the_answer_or_the_scan_that_removes_its_cause(rig):
    held = rig.watch(jobs=4)
    held.take_down(4)
    held.scan()
    broken = rig.watch(jobs=1)
    broken.break_with("html")
    broken.scan()
    viewer = logged_in("viewer")
    assert viewer.get(page_of(held.source)).context["error"]
    assert viewer.get(page_of(broken.source)).context["error"]

    decide.resolve(rig.tasks()[0].pk, "confirm", by="tests")
    broken.mend()
    broken.scan()

    assert viewer.get(page_of(held.source)).context["error"] == ""
    assert viewer.get(page_of(broken.source)).context["error"] == ""


def test_a_paused_source_can_be_resumed_from_the_silent_page(rig):
    watched = rig.watch(jobs=1)
    rig.wait(hours=4)
    operator = logged_in("operator")
    chosen = {"_selected_action": watched.source_id, "confirmed": 1}

    paused = operator.post(SILENT, chosen | {"action": "pause"}, follow=True)
    assert 'class="badge paused"' in paused.text
    assert found(SILENT, show="silent") == []

    operator.post(SILENT, chosen | {"action": "resume"})
    assert watched.source.is_enabled


@pytest.mark.parametrize("vendor", ["lever", "greenhouse", "workday"])
def test_a_search_takes_the_address_of_a_board_a_posting_or_a_public_page(rig, vendor):
    watched = rig.watch(vendor, jobs=2)
    job = Job.objects.first()
    rig.watch(vendor, jobs=1)
    board_url = rig.simulator.url(watched.board)

    for address in (job.apply_to, f"https://jobs.example/jobs/{job.pk}/"):
        assert found(JOBS, q=address) == [job]
        assert found(SOURCES, q=address) == [watched.source]
    assert found(SOURCES, q=board_url) == [watched.source]
    assert len(found(JOBS, q=board_url)) == 2
    assert found(JOBS, q="https://[nonsense") == []


def test_jobs_can_be_filtered_to_the_hidden(rig):
    rig.watch(jobs=3)
    hidden, shown_again, _ = Job.objects.order_by("pk")
    rig.run("job", "hide", hidden.pk)
    rig.run("job", "hide", shown_again.pk)
    rig.run("job", "unhide", shown_again.pk)

    assert found(JOBS, visibility="hidden") == [hidden]


@pytest.mark.parametrize("vendor", ["greenhouse", "lever", "workday"])
def test_a_rows_link_shows_that_row_alone(rig, vendor):
    watched = rig.watch(vendor, jobs=3)
    first, second, _ = watched.board.live
    viewer = logged_in("viewer")
    page = viewer.get(page_of(watched.posting(second).member.job))
    url = re.search(r'href="([^"]*/row/[^"]*)"', page.text)[1]

    row = viewer.get(url)

    assert second.title in row.context["entry"]
    assert first.title not in row.text


def test_the_form_for_adding_a_source_discovers_the_board_behind_a_page(rig):
    serve(rig, "/", '<a href="https://jobs.lever.co/acme">Jobs</a>')
    operator = logged_in("operator")
    form = {"url": HOST, "company": "Acme"}
    assert "tick the box" in operator.post(f"{SOURCES}add/", form).text
    assert "needs a reason" in operator.post(f"{SOURCES}add/", form | {"discover": "on"}).text

    page = operator.post(f"{SOURCES}add/", form | {"discover": "on", "approval": "Terms read"}, follow=True)

    assert "Added and approved lever:acme." in page.text
    assert Source.objects.get().restriction == ""
