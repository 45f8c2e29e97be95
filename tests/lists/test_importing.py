import json

import pytest

from scans.models import Occurrence
from sources.models import Company
from tests.lists.conftest import listing

pytestmark = pytest.mark.usefixtures("sound")


@pytest.fixture
def load(rig, tmp_path):
    def load(rows, *options):
        (path := tmp_path / "fair.json").write_text(json.dumps(rows))
        return rig.run("import_jobs", path, "--approve", "Ours.", *options)

    return load


def test_a_later_file_adds_changes_and_drops_and_can_be_undone(rig, load):
    load([listing(1), listing(2), listing(3), listing(4), listing(6)])
    ids = {job["title"]: job["id"] for job in rig.jobs()}
    later = [listing(1), listing(2, title="Retyped Intern"), listing(4, active=False), listing(5), listing(6)]

    second = load(later)

    assert rig.titles() == ["Intern 1", "Intern 5", "Intern 6", "Retyped Intern"]
    assert rig.detail(ids["Intern 2"]).json()["title"] == "Retyped Intern"
    assert [one.member.job.title for one in Occurrence.objects.filter(backfill=False)] == ["Intern 5"]
    assert load(later)["change"] is None
    rig.run("job", "revert", second["change"])
    assert {job["title"]: job["id"] for job in rig.jobs()} == ids


def test_a_shrunken_file_removes_nothing_until_the_loss_is_accepted(rig, load):
    load([listing(1), listing(2), listing(3)])

    assert load([listing(1)])["held"] == 2
    assert load([listing(1)])["held"] == 2
    assert len(rig.jobs()) == 3
    assert load([listing(1)], "--accept-loss")["dropped"] == 2
    assert rig.titles() == ["Intern 1"]


def test_the_list_overrules_no_decision_of_staff_and_a_spoilt_row_drops_nothing(rig, load):
    rows = [listing(1), listing(2), listing(3)]
    load(rows)
    ids = {job["title"]: job["id"] for job in rig.jobs()}
    rig.run("job", "edit", ids["Intern 1"], "--title", "Corrected Intern", "--url", "https://firm1.example/right")
    rig.run("job", "remove", ids["Intern 2"])

    result = load([*rows[:2], listing(3, deadline="31/31/2027")])

    assert result["counts"] == {"kept_as_edited": 1, "removed_earlier": 1, "unreadable": 1}
    assert rig.titles() == ["Corrected Intern", "Intern 3"]


def test_importing_again_does_not_put_off_the_end(rig, load):
    load([listing(1)])
    rig.wait(days=61)

    assert load([listing(1)])["counts"] == {"ended": 1}
    rig.run("expire_stale")
    assert rig.titles() == []


def test_two_lists_give_one_job_and_a_dry_run_stores_nothing(rig, load):
    assert load([listing(1)], "--dry-run")["counts"] == {"added": 1}
    assert not Company.objects.exists()

    load([listing(1, title="Software Engineer 1")], "--level", "new_grad")
    load([listing(1, title="Software Engineer I", url="https://www.firm1.example/1/?ref=x")], "--list", "other")

    assert rig.titles(level="new_grad") == rig.titles() == ["Software Engineer 1"]
