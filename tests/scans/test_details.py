"""Detail pages add facts, and never decide presence."""

import pytest

from ladder.simulator import faults

pytestmark = pytest.mark.parametrize("vendor", ["workday", "smartrecruiters"])


def description(rig, watched, job):
    return rig.detail(watched.public_id(job)).json()["description_html"]


def asked(rig):
    found = [call.posting for call in rig.calls("detail")]
    rig.simulator.calls.clear()
    return found


def test_early_career_titles_come_first_within_the_budget_and_senior_ones_never(rig, settings, vendor):
    settings.LADDER_DETAIL_BUDGET = 2
    watched = rig.watch(vendor)
    titles = ["Senior Engineer", "Accountant", "Data Intern", "New Grad Engineer"]
    senior, plain, intern, graduate = map(watched.board.add, titles)

    watched.scan()
    assert (asked(rig), len(rig.jobs())) == ([intern.id, graduate.id], 4)
    assert watched.scan().changed == 1
    assert asked(rig) == [plain.id]
    watched.scan()
    assert asked(rig) == []
    assert "A synthetic posting for Accountant." in description(rig, watched, plain)
    assert description(rig, watched, senior) is None


def test_senior_details_can_be_asked_for(rig, settings, vendor):
    settings.LADDER_SENIOR_DETAILS = True
    watched = rig.watch(vendor)
    senior = watched.board.add("Senior Engineer")

    watched.scan()

    assert asked(rig) == [senior.id]


def test_a_detail_is_fetched_again_when_its_row_changes_or_it_is_old(rig, vendor):
    watched = rig.watch(vendor, 2)
    first, second = watched.board.live
    asked(rig)
    rig.wait(days=10)
    first.title, first.description = "Renamed", "<p>New words</p>"

    watched.scan()
    assert asked(rig) == [first.id]
    assert "New words" in description(rig, watched, first)
    rig.wait(days=5)
    assert watched.scan().changed == 0
    assert asked(rig) == [second.id]


@pytest.mark.parametrize("fault", ["server_error", "not_found", "html"])
def test_a_failed_detail_changes_no_presence_and_erases_no_fact(rig, vendor, fault):
    watched = rig.watch(vendor, 1)
    [job] = watched.board.live
    before = rig.detail(watched.public_id(job)).json()
    job.title = "Renamed"
    watched.break_with(faults.on_details(faults.FAULTS[fault]))

    scan = watched.scan(times=4)

    after = rig.detail(watched.public_id(job)).json()
    assert (scan.state, scan.reason, after["title"]) == ("committed", "", "Renamed")
    assert (after["description_html"], after["posted_at"]) == (before["description_html"], before["posted_at"])


def test_details_that_keep_failing_are_given_up_and_do_not_starve_the_rest(rig, vendor):
    watched = rig.watch(vendor)
    jobs = watched.board.fill(8)
    watched.break_with("details_fail")
    watched.scan()
    assert asked(rig) == [job.id for job in jobs[:5]]
    watched.mend()

    watched.scan()

    assert asked(rig) == [job.id for job in jobs[5:] + jobs[:5]]
