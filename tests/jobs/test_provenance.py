"""`explain` and `replay`."""

import pytest
from msgspec.structs import replace

from jobs.models import Change
from jobs.override_values import checked
from scans.models import Body, Occurrence, Revision, Scan, Verification
from sources.adapters import greenhouse, workday
from sources.errors import Refusal
from sources.facts.finding import Rule

MODE = Rule("mended", 1).found("remote", "title", "")


def test_each_field_names_its_rule_its_raw_value_and_the_page_it_came_from(rig):
    watched = rig.watch("workday")
    watched.board.add("Engineer")
    job = watched.board.add("Data Intern", description="<p>The pay is $30 - $40 per hour.</p>")
    watched.scan()

    fields = {entry["field"]: entry for entry in rig.run("explain", watched.public_id(job))["fields"]}

    level, pay = fields["level"], fields["pay"]
    assert (level["value"], level["read_from"], level["origin"]["row"]) == ("internship", "title", 1)
    assert (level["origin"]["adapter"], level["origin"]["url"].endswith("/Careers/jobs")) == ("workday/1", True)
    assert (pay["read_from"], "$30 - $40" in pay["raw"], pay["origin"]["row"]) == ("description", True, None)
    assert b"$30 - $40" in Body.objects.get(pk=pay["origin"]["sha256"]).content
    assert pay["origin"]["sha256"] in rig.text("explain", watched.public_id(job))


def test_it_says_why_a_job_is_open_or_closed_and_tells_its_history(rig):
    watched = rig.watch(jobs=5)
    [job] = watched.take_down(1)
    watched.scan(times=2)
    assert "2 of 3 strikes" in rig.run("explain", watched.public_id(job))["why"]
    watched.scan()

    story = rig.run("explain", watched.public_id(job))

    assert "absent from 3 committed scans" in story["why"]
    events = [event["event"] for event in story["history"]]
    assert events == ["revision", "first seen", "last seen", "strike", "strike", "strike", "closed"]


def test_an_unknown_id_is_refused(rig):
    with pytest.raises(Refusal, match="no job 'x'"):
        rig.run("explain", "x")


def mend(monkeypatch, module, name, change):
    original = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: change(original(*arguments)))


def presence():
    return list(
        Occurrence.objects.order_by("pk").values("status", "strikes", "last_seen_at")
    ), Verification.objects.count()


def test_replay_shows_the_differences_first_and_applies_them_on_request(rig, monkeypatch):
    watched = rig.watch(jobs=5)
    watched.take_down(1)
    watched.scan()
    assert rig.text("replay").strip() == "No open job differs."
    before, scans = presence(), Scan.objects.count()
    rig.simulator.calls.clear()
    mend(monkeypatch, greenhouse, "read_posting", lambda posting: replace(posting, department="Mended"))

    differences = rig.run("replay")["differences"]
    # The title alone names no category, so those follow the department.
    assert [one["after"] for one in differences if one["field"] == "categories"] == [[]] * 5
    assert [(one["field"], one["before"], one["after"]) for one in differences if one["field"] != "categories"] == [
        ("department", "Engineering", "Mended")
    ] * 5
    assert ({job["department"] for job in rig.jobs()}, Revision.objects.count()) == ({"Engineering"}, 5)

    assert rig.run("replay", watched.name, "--apply")["differences"] == differences
    assert ({job["department"] for job in rig.jobs()}, Change.objects.filter(kind="updated").count()) == ({"Mended"}, 5)
    assert (presence(), Scan.objects.count(), len(rig.simulator.calls)) == (before, scans, 0)
    assert (rig.run("replay")["differences"], watched.scan().changed, rig.run("verify")["ok"]) == ([], 0, True)


def test_replay_keeps_what_detail_pages_gave_and_runs_todays_rules(rig, monkeypatch):
    watched = rig.watch("workday", 2)
    mend(monkeypatch, workday, "site_url", lambda url: f"{url}/mended")
    monkeypatch.setattr("sources.facts.summary.work_mode_of", lambda posting, text: MODE)

    differences = rig.run("replay", "--apply")["differences"]

    assert sorted(one["field"] for one in differences) == ["apply_to", "apply_to", "work_mode", "work_mode"]
    rig.simulator.calls.clear()
    assert (watched.scan().changed, rig.calls("detail")) == (0, [])


def test_an_override_is_trimmed_before_its_choices_are_checked():
    assert checked("level", " internship ") == "internship"
    with pytest.raises(Refusal, match="It takes internship, new_grad"):
        checked("level", "intern")
