"""A first meeting with a board: `try_source`, its page, and the vendor page."""

import io
import json
import zipfile

import pytest
from django.apps import apps
from django.utils import timezone

from ladder.actions.trying import outcome_in_words, try_source
from ladder.monitoring.vendors import FIELDS, vendor_health
from sources.errors import Refusal
from tests.admin.conftest import MARKUP, logged_in
from tests.sources.test_adapter_cases import check_case

POLITENESS = ("Host", "HostPace")  # What robots.txt says, and when the next request may go.


def unadded(rig, vendor):
    board = rig.simulator.add(vendor, "acme/wd5/Careers" if vendor == "workday" else "acme")
    board.add("Senior Accountant", description="<p>You have 8 years of experience.</p>")
    board.add("Join our Talent Community")
    for field in ("Data Science", "Finance", "Marketing"):
        board.add(f"{field} Intern")
    return board, rig.simulator.url(board)


def stored_rows():
    models = [model for model in apps.get_models() if model._meta.managed and model.__name__ not in POLITENESS]
    return {model.__name__: count for model in models if (count := model.objects.count())}


@pytest.mark.parametrize("vendor", ["greenhouse", "workday", "jsonld"])
def test_a_trial_stores_nothing_and_shows_what_a_scan_then_publishes(rig, vendor, tmp_path):
    _, url = unadded(rig, vendor)
    before = stored_rows()

    trial = rig.run("try_source", url, "--approve", "A test.", "--vendor", vendor, "--save", tmp_path / "case")

    assert stored_rows() == before
    assert trial["state"] == "committed"
    assert len(trial["requests"]) == len(rig.simulator.calls)
    assert trial["jobs"][-1]["title"] == "Senior Accountant"
    check_case(tmp_path / "case")
    rig.run("add_source", url, "--approve", "A test.", "--vendor", vendor)
    rig.run("scan")
    published = {job["title"]: job for job in rig.jobs()}
    assert len(published) == len(trial["jobs"])
    for job in trial["jobs"]:
        for name in ("level", "categories", "department", "pay"):
            assert job[name] == published[job["title"]][name]


def test_a_broken_board_fails_and_its_answer_is_saved(rig, tmp_path):
    board, url = unadded(rig, "lever")
    board.fault = lambda board, call, answer: answer.html("<h1>Back soon</h1>") if call.kind == "list" else answer

    words = rig.text("try_source", url, "--approve", "A test.", "--save", tmp_path)

    assert rig.exit_code == 1
    assert "lever:acme: failed" in words
    assert "It would publish nothing." in words
    assert "Back soon" in (tmp_path / "page.html").read_text()
    assert json.loads((tmp_path / "exchange.json").read_bytes())["verdict"]["state"] == "failed"


def test_a_folder_in_use_is_refused_before_any_request(rig, tmp_path):
    _, url = unadded(rig, "lever")
    (tmp_path / "notes.txt").write_text("Mine.")

    with pytest.raises(Refusal, match="not empty"):
        rig.run("try_source", url, "--approve", "A test.", "--save", tmp_path)

    assert not rig.simulator.calls


def test_a_trial_does_not_get_round_a_revocation_or_the_live_switch(rig, settings):
    watched = rig.watch("lever")
    url = rig.simulator.url(watched.board)
    rig.run("policy", "revoke", watched.name, "--reason", "They asked.")

    with pytest.raises(Refusal, match="was revoked"):
        try_source(url)
    settings.LADDER_FETCH_ORIGIN = ""
    with pytest.raises(Refusal, match="Live fetching is off"):
        try_source(url)

    assert not rig.simulator.calls


def test_a_trial_that_runs_out_of_time_says_so(rig):
    _, url = unadded(rig, "lever")

    assert "The trial stopped after 0 seconds" in outcome_in_words(try_source(url, seconds=0))


def test_the_page_shows_a_trial_as_text_and_offers_its_files(rig):
    board, url = unadded(rig, "greenhouse")
    board.add("Intern", location=MARKUP.replace("<", "&lt;"))
    form = {"url": url, "reason": "A test."}
    operator = logged_in("operator")

    page = operator.post("/admin/sources/source/try/", form).text
    download = operator.post("/admin/sources/source/try/", form | {"download": "1"})

    assert "It would publish 5 jobs, 4 of them early-career." in page
    assert MARKUP not in page
    assert {"page.json", "expected.json", "exchange.json"} < set(
        zipfile.ZipFile(io.BytesIO(download.content)).namelist()
    )
    assert logged_in("reviewer").post("/admin/sources/source/try/", form).status_code == 403


def test_the_vendor_page_puts_a_field_that_emptied_and_failing_scans_first(rig):
    rig.watch("ashby", 12)
    changed = rig.watch("greenhouse")
    for _ in range(12):
        changed.board.add(department="Engineering")
    changed.scan()
    failing = rig.watch("lever", 1)
    rig.wait(days=3)
    for job in changed.board.live[:9]:
        job.department = ""
    failing.break_with("html")
    rig.run("scan")

    greenhouse, lever, ashby = vendor_health(timezone.now())

    department = dict(zip(FIELDS, greenhouse.fills, strict=True))["department"]
    assert department.percent == 25
    assert department.fell_from == 100
    assert [state for state, *_ in lever.endings] == ["failed"]
    assert lever.wants_a_look
    assert not ashby.wants_a_look
    viewer = logged_in("viewer")
    assert "100% two days ago" in viewer.get("/admin/sources/source/vendors/").text
    scans = viewer.get("/admin/scans/scan/?vendor=lever&state__exact=failed").context["cl"].result_list
    assert [scan.source for scan in scans] == [failing.source]
