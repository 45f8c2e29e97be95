"""A sitemap and its pages disagree: dead jobs must leave, and live ones must stay."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from ladder.simulator import faults, own_sites
from ladder.simulator.board import Answer
from ladder.simulator.catalog import VENDORS


@pytest.fixture
def large(rig, settings):
    """Six times the check budget, as a site of 600 is by default."""
    settings.LADDER_CHECK_BUDGET = 25
    settings.LADDER_DETAIL_BUDGET = 50
    watched = rig.watch("jsonld", 150)
    watched.scan(times=2)
    assert len(watched.ids()) == 150
    return watched


def run_every(rig, times, **span):
    for _ in range(times):
        rig.wait(**span)
        result = rig.run("scan")
    return result["scans"][0]


@pytest.mark.parametrize("fault", [own_sites.most_pages_missing, faults.on_details(faults.always(Answer(404)))])
def test_pages_that_go_missing_together_are_held_and_recover_at_once(rig, large, fault):
    large.break_with(fault)
    rig.wait(days=1)

    run_every(rig, 6, hours=1)

    assert [task.kind for task in rig.tasks()] == ["mass_expiry_suspected"]
    assert large.strikes() == {}
    assert len(large.ids()) == 150
    large.mend()
    assert run_every(rig, 3, hours=1)["state"] == "committed"
    assert rig.tasks() == []
    assert len(large.ids()) == 150


def test_the_few_pages_that_are_due_are_not_taken_for_the_whole_site(rig):
    watched = rig.watch("jsonld", 5)
    watched.break_with(own_sites.sitemap_lags)
    first = watched.board.live
    rig.wait(hours=12)
    watched.board.fill(20)
    watched.scan()
    for job in first:
        job.listed = False
    rig.wait(hours=12)

    assert run_every(rig, 3, hours=1)["expired"] == 5


def test_closed_pages_that_come_back_all_reopen_at_the_next_scan(rig):
    watched = rig.watch("jsonld", 40)
    watched.break_with(own_sites.sitemap_lags)
    jobs = watched.board.live[:18]
    for job in jobs:
        job.listed = False
    assert run_every(rig, 3, hours=25)["expired"] == 18
    for job in jobs:
        job.listed = True

    assert watched.scan().reopened == 18


def test_weekly_scans_close_nothing_that_the_sitemap_lists(rig, large):
    run_every(rig, 7, days=7)

    assert len(large.ids()) == 150


def test_pages_that_fail_for_weeks_close_nothing_that_the_sitemap_lists(rig):
    watched = rig.watch("jsonld", 5)
    watched.break_with("details_fail")

    run_every(rig, 7, days=7)

    assert len(watched.ids()) == 5


@pytest.fixture
def keeps_pages(rig):
    watched = rig.watch("jsonld", 6)
    watched.break_with(own_sites.pages_stay_up)
    return watched


def three_days_pass(rig):
    run_every(rig, 1, hours=1)
    run_every(rig, 2, hours=24)
    run_every(rig, 3, hours=1)


def test_a_page_that_left_the_sitemap_and_stays_up_gets_its_strikes_after_two_days(rig, keeps_pages):
    job = keeps_pages.board.live[0]
    job.listed = False

    run_every(rig, 1, hours=1)
    run_every(rig, 1, hours=47)
    assert keeps_pages.strikes() == {}
    run_every(rig, 3, hours=1)
    assert keeps_pages.ids("expired") == {job.id}
    job.listed = True
    assert keeps_pages.scan().reopened == 1


def test_a_link_that_came_back_has_its_two_days_anew(rig, keeps_pages):
    job = keeps_pages.board.live[0]
    for is_listed in (False, True, False):
        job.listed = is_listed
        run_every(rig, 2, hours=20)

    assert keeps_pages.strikes() == {}


def test_time_switched_off_does_not_count_against_a_page_that_stays_up(rig, keeps_pages):
    keeps_pages.board.live[0].listed = False
    rig.wait(days=10)

    run_every(rig, 4, hours=1)

    assert len(keeps_pages.ids()) == 6


def test_a_job_that_a_newer_one_pushes_off_a_full_index_stays(rig, keeps_pages):
    keeps_pages.board.live[0].listed = False
    keeps_pages.board.add()

    three_days_pass(rig)

    assert len(keeps_pages.ids()) == 7


def test_a_sitemap_that_loses_most_of_its_links_closes_no_page_that_is_up(rig, keeps_pages):
    for job in keeps_pages.board.live[:4]:
        job.listed = False

    three_days_pass(rig)
    three_days_pass(rig)

    assert len(keeps_pages.ids()) == 6


def test_a_large_loss_of_links_does_not_shelter_a_later_small_one(rig, keeps_pages):
    *many, later, _ = keeps_pages.board.live
    for job in many:
        job.listed = False
    run_every(rig, 2, hours=1)
    later.listed = False

    three_days_pass(rig)

    assert keeps_pages.ids("expired") == {later.id}


def test_new_jobs_do_not_dilute_a_large_loss_of_links(rig, keeps_pages):
    for job in keeps_pages.board.live[:4]:
        job.listed = False
    run_every(rig, 2, hours=1)
    keeps_pages.board.fill(10)

    three_days_pass(rig)

    assert len(keeps_pages.ids()) == 16


def test_links_that_drain_away_trip_the_breaker_and_stay_held(rig, keeps_pages):
    for job in keeps_pages.board.live[:4]:
        job.listed = False
        run_every(rig, 1, minutes=10)

    three_days_pass(rig)
    three_days_pass(rig)

    assert [task.kind for task in rig.tasks()] == ["mass_expiry_suspected"]
    assert len(keeps_pages.ids()) == 6


def test_pages_unlinked_earlier_do_not_prolong_the_hold_of_a_passing_fault(rig, keeps_pages):
    for job in keeps_pages.board.live[:4]:
        job.listed = False
    run_every(rig, 2, hours=1)
    keeps_pages.break_with("says_empty")
    assert run_every(rig, 1, hours=1)["state"] == "quarantined"
    keeps_pages.break_with(own_sites.pages_stay_up)

    assert run_every(rig, 2, hours=1)["state"] == "committed"


def test_links_that_went_with_a_sitemap_are_not_taken_for_dropped(rig, keeps_pages):
    source = keeps_pages.source
    assert source.most_sitemaps == 1
    source.most_sitemaps = 2
    source.save()
    keeps_pages.board.live[0].listed = False

    three_days_pass(rig)

    assert len(keeps_pages.ids()) == 6


def test_an_unlinked_page_that_gives_a_date_to_come_is_left_to_the_backstop(rig, keeps_pages):
    job = keeps_pages.board.add(extra={"validThrough": f"{timezone.now() + timedelta(days=90):%Y-%m-%d}"})
    keeps_pages.scan()
    job.listed = False

    three_days_pass(rig)
    assert keeps_pages.ids("expired") == set()
    run_every(rig, 10, days=3)
    assert keeps_pages.ids("expired") == {job.id}


def test_a_page_that_proves_nothing_is_not_asked_for_every_hour(rig):
    watched = rig.watch("jsonld", 5)
    watched.break_with(own_sites.pages_stay_up)
    watched.board.live[0].listed = False
    rig.simulator.calls.clear()

    run_every(rig, 8, hours=1)

    assert len(rig.calls("detail")) == 2


def take_over(job, title):
    job.title = title
    job.description = f"<p>All about being a {title}.</p>"


def test_a_page_that_now_shows_another_job_closes_the_first_and_lists_the_second(rig):
    watched = rig.watch("jsonld", 3)
    job = watched.board.add("Robotics Intern")
    watched.scan()
    public_id = watched.public_id(job)
    take_over(job, "Forklift Driver")

    run_every(rig, 4, hours=25)

    closed = rig.detail(public_id).json()
    assert closed["title"] == "Robotics Intern"
    assert closed["status"] == "expired"
    assert rig.titles() == ["Engineer 1", "Engineer 2", "Engineer 3", "Forklift Driver"]
    watched.board.remove(job)
    assert run_every(rig, 3, hours=1)["expired"] == 1
    assert rig.run("verify")["ok"]


def test_a_page_that_now_shows_a_job_from_elsewhere_on_the_site_adds_no_twin(rig):
    watched = rig.watch("jsonld", 3)
    job = watched.board.add("Robotics Intern")
    watched.scan()
    take_over(job, "Engineer 1")

    run_every(rig, 4, hours=25)

    assert rig.titles() == ["Engineer 1", "Engineer 2", "Engineer 3"]


@pytest.mark.parametrize(
    "edit", [{"title": "Summer 2027 Robotics Intern", "description": "<p>New.</p>"}, {"title": "Stagiaire"}], ids=str
)
def test_an_edit_is_no_other_job(rig, edit):
    watched = rig.watch("jsonld", 3)
    job = watched.board.add("Robotics Intern")
    watched.scan()
    vars(job).update(edit)

    run_every(rig, 4, hours=25)

    assert rig.detail(watched.public_id(job)).json()["title"] == edit["title"]
    assert watched.ids("expired") == set()


@pytest.mark.parametrize(("days_past", "open_jobs"), [(10, 3), (180, 2)])
def test_a_linked_page_long_past_its_date_leaves_until_the_date_is_mended(rig, days_past, open_jobs):
    watched = rig.watch("jsonld", 2)
    job = watched.board.add(extra={"validThrough": f"{timezone.now() - timedelta(days=days_past):%Y-%m-%d}"})
    watched.scan()

    run_every(rig, 18, days=2)

    assert len(watched.ids()) == open_jobs
    job.extra = {}
    watched.scan()
    assert len(watched.ids()) == 3


def test_a_large_share_of_missing_pages_is_held_although_no_one_scan_reads_fifty(rig, large):
    large.break_with(
        faults.on_details(lambda board, call, answer: Answer(404) if int(call.posting) % 5 < 2 else answer)
    )
    rig.wait(days=1)

    run_every(rig, 4, hours=1)

    assert len(large.ids()) == 150
    assert len(rig.tasks()) == 1


@pytest.mark.parametrize("size", [3, 8])
def test_one_fallback_page_at_every_address_closes_nothing_and_is_listed_once(rig, size):
    watched = rig.watch("jsonld", size)
    fallback = replace(watched.board.live[0], title="Office Assistant", description="<p>Write to us.</p>")
    watched.break_with(faults.on_details(faults.always(VENDORS["jsonld"].write_one(watched.board, fallback))))

    run_every(rig, 6, hours=25)

    assert watched.ids("expired") == set()
    assert rig.titles().count("Office Assistant") == 1
    watched.board.add()  # Its address shows the fallback too, and is no sign of life.
    run_every(rig, 6, hours=25)
    assert watched.ids("expired") == set()


def test_a_page_that_shows_its_first_job_again_lists_it_once(rig):
    watched = rig.watch("jsonld", 3)
    job = watched.board.add("Robotics Intern")
    watched.scan()
    first = replace(job)
    take_over(job, "Forklift Driver")
    run_every(rig, 4, hours=25)
    watched.put_back([first])

    run_every(rig, 4, hours=25)

    assert rig.titles() == ["Engineer 1", "Engineer 2", "Engineer 3", "Robotics Intern"]


def test_pages_that_stay_up_leave_although_the_whole_sitemap_has_emptied(rig):
    watched = rig.watch("jsonld", 5)
    watched.break_with(own_sites.pages_stay_up)
    for job in watched.board.live:
        job.listed = False

    run_every(rig, 17, days=2)

    assert rig.jobs() == []
    assert rig.tasks() == []


def test_unlinked_pages_that_stay_up_do_not_use_up_the_checks(rig, settings):
    settings.LADDER_CHECK_BUDGET = 4
    watched = rig.watch("jsonld", 20)
    watched.break_with(own_sites.pages_stay_up)
    for job in watched.board.live[:11]:
        job.listed = False
    run_every(rig, 3, days=1)
    [gone] = watched.take_down(1)

    run_every(rig, 3, days=1)

    assert watched.ids("expired") == {gone.id}
