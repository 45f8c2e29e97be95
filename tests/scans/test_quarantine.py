"""A complete scan that is not believable as the same board applies nothing until a person says so."""

from dataclasses import replace

import pytest

from jobs.models import Change
from tests.rig import VENDORS


def rotate(watched, step=5000):
    watched.board.jobs = {(new := str(int(job.id) + step)): replace(job, id=new) for job in watched.board.live}


def change_employer(watched):
    watched.board.jobs.clear()
    watched.board.employer = "Someone Else"
    watched.board.fill(5, title="Another role")


def lose_descriptions(watched):
    for job in watched.board.live:
        job.description = ""
    watched.board.add("Arrived meanwhile")


CHANGES = {"ids_rotated": rotate, "employer_changed": change_employer, "fields_lost": lose_descriptions}


def listing(rig):
    return {job["id"]: (job["title"], job["first_seen_at"]) for job in rig.jobs()}


def decide(rig, action):
    task = rig.tasks()[0]
    rig.run("review", "resolve", task.pk, action)
    return task


@pytest.mark.parametrize("reason", CHANGES)
def test_it_applies_nothing_and_asks_once(rig, reason):
    watched = rig.watch(jobs=20, etags=True)
    before = listing(rig)
    CHANGES[reason](watched)

    scan = watched.scan(times=4)

    assert (scan.state, scan.reason, scan.new, watched.strikes()) == ("quarantined", reason, 0, {})
    assert ([task.kind for task in rig.tasks()], watched.source.status) == (["scan_quarantined"], "error")
    assert listing(rig) == before


@pytest.mark.parametrize("reason", CHANGES)
def test_a_board_of_three_is_believed(rig, reason):
    watched = rig.watch(jobs=3)
    CHANGES[reason](watched)

    assert watched.scan().state == "committed"


def test_a_new_name_over_the_same_ids_is_believed(rig):
    watched = rig.watch(jobs=5)
    watched.board.employer = "Renamed"

    assert (watched.scan().state, watched.source.employer) == ("committed", "Renamed")


def test_the_same_name_in_other_words_over_new_ids_is_believed(rig):
    watched = rig.watch(jobs=5, employer="Acme")
    watched.board.employer = "ACME, Inc."
    watched.board.fill(10)

    assert watched.scan().state == "committed"


def test_the_task_closes_itself_when_the_board_is_itself_again(rig):
    watched = rig.watch(jobs=5)
    rotate(watched)
    watched.scan()
    rotate(watched, -5000)

    assert (watched.scan().state, rig.tasks(), watched.source.status) == ("committed", [], "active")


@pytest.mark.parametrize("vendor", VENDORS)
def test_accepted_rotated_ids_keep_their_jobs(rig, vendor):
    watched = rig.watch(vendor, 25)
    before = listing(rig)
    rotate(watched)
    rig.wait(hours=1)
    watched.scan()
    rig.simulator.calls.clear()

    decide(rig, "accept")

    assert (listing(rig), watched.ids(), len(rig.simulator.calls)) == (before, watched.board.jobs.keys(), 0)
    assert not Change.objects.filter(kind__in=["closed", "reopened"])
    assert (watched.scan(times=3).state, listing(rig), rig.tasks()) == ("committed", before, [])
    assert rig.run("verify")["ok"]


def test_an_accepted_new_employer_replaces_the_old_postings_without_a_second_question(rig):
    watched = rig.watch(jobs=6)
    change_employer(watched)
    watched.scan()

    decide(rig, "accept")

    assert (watched.scan().state, rig.titles(), rig.tasks()) == ("committed", ["Another role"] * 5, [])


def test_lost_descriptions_are_kept_even_once_accepted(rig):
    watched = rig.watch(jobs=20)
    public_id = watched.public_id(watched.board.live[0])
    lose_descriptions(watched)
    watched.scan()

    decide(rig, "accept")

    assert (watched.scan().state, len(rig.jobs())) == ("committed", 21)
    assert "A synthetic posting" in rig.detail(public_id).json()["description_html"]


@pytest.mark.parametrize("reason", CHANGES)
def test_undoing_an_acceptance_restores_the_listing_and_the_question(rig, reason):
    watched = rig.watch(jobs=6)
    before = listing(rig)
    CHANGES[reason](watched)
    watched.scan()
    task = decide(rig, "accept")
    accepted = listing(rig)
    watched.scan()

    rig.run("review", "undo", task.pk)

    assert (listing(rig), rig.tasks(), watched.scan().reason) == (before, [task], reason)
    assert rig.run("verify")["ok"]
    decide(rig, "accept")
    assert listing(rig) == accepted


def test_a_rejection_sticks_until_it_is_undone(rig):
    watched = rig.watch(jobs=6)
    rotate(watched)
    watched.scan()
    task = decide(rig, "reject")
    rotate(watched)

    assert (watched.scan().reason, rig.tasks(), watched.source.status) == ("ids_rotated", [], "active")
    rig.run("review", "undo", task.pk)
    assert rig.tasks() == [task]


def test_the_backstop_counts_quarantined_ids_as_seen_and_takes_the_rest(rig):
    watched = rig.watch(jobs=6)
    lose_descriptions(watched)
    [gone] = watched.take_down(1)
    for _ in range(4):
        rig.wait(days=8)
        rig.run("scan")

    assert watched.ids("expired") == {gone.id}


def test_another_employers_board_stays_out_after_the_backstop_has_taken_the_old_postings(rig):
    watched = rig.watch(jobs=5)
    change_employer(watched)
    watched.scan()
    decide(rig, "reject")

    for _ in range(4):
        rig.wait(days=11)
        rig.run("scan")

    assert (rig.jobs(), watched.scan().reason) == ([], "employer_changed")


def test_undoing_the_acceptance_of_another_employer_closes_its_later_postings_too(rig):
    watched = rig.watch(jobs=5)
    before = listing(rig)
    change_employer(watched)
    watched.scan()
    task = decide(rig, "accept")
    watched.board.fill(6)
    watched.scan()

    rig.run("review", "undo", task.pk)

    assert (watched.scan().reason, listing(rig)) == ("employer_changed", before)


def test_rotated_postings_of_one_title_keep_their_own_jobs(rig):
    watched = rig.watch(jobs=4)
    payments, _ = (watched.board.add("Intern", description=f"<p>{team}</p>") for team in ("Payments", "Robotics"))
    watched.scan()
    watched.board.jobs = dict(reversed(watched.board.jobs.items()))
    rotate(watched)
    watched.scan()

    decide(rig, "accept")

    assert rig.detail(watched.public_id(payments)).json()["description_html"] == "<p>Payments</p>"


def unattended(rig, days):
    for _ in range(days):
        rig.run("scan")
        rig.wait(days=1)


def test_rotated_ids_are_accepted_once_the_vendor_has_called_the_old_ones_gone_and_no_job_closes(rig):
    watched = rig.watch(jobs=5)
    before = listing(rig)
    rotate(watched)

    unattended(rig, 3)
    [task] = rig.tasks()
    unattended(rig, 1)

    assert task.decisions.get().action == "accept"
    assert listing(rig) == before
    assert not Change.objects.filter(kind="closed").exists()
    rig.run("review", "undo", task.pk)
    unattended(rig, 5)
    assert rig.tasks() == [task]


def test_rotated_ids_are_not_soon_accepted_on_the_lists_word_alone(rig):
    rotate(rig.watch("ashby", 5))

    unattended(rig, 6)

    assert [task.kind for task in rig.tasks()] == ["scan_quarantined"]


def test_a_board_that_has_dropped_its_descriptions_publishes_again_after_two_days(rig):
    watched = rig.watch(jobs=5)
    lose_descriptions(watched)

    unattended(rig, 2)
    assert "Arrived meanwhile" not in rig.titles()
    unattended(rig, 1)
    assert "Arrived meanwhile" in rig.titles()
    assert rig.detail(watched.public_id(watched.board.live[0])).json()["description_html"]


def test_another_employers_jobs_wait_for_a_person_while_the_dead_ones_leave(rig):
    change_employer(rig.watch(jobs=5))

    unattended(rig, 6)

    assert rig.jobs() == []
    assert [task.kind for task in rig.tasks()] == ["scan_quarantined"]
    assert rig.run("verify")["ok"]


def test_rotated_ids_are_accepted_after_a_week_whatever_the_old_ones_answer(rig):
    watched = rig.watch("ashby", 5)
    before = listing(rig)
    rotate(watched)

    unattended(rig, 8)

    assert rig.tasks() == []
    assert listing(rig) == before
