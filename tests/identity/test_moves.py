"""Boards move, and companies are renamed and merged, under the same public ids."""

import pytest

from identity.models import IdentityDecision
from jobs.models import Change
from ladder.actions.on_sources import pause, resume
from ladder.simulator import FAULTS
from sources.errors import Refusal
from tests.identity.test_matching import post, scan

NEW = "https://jobs.ashbyhq.com/acme-new"


def listing(rig):
    return {job["title"]: (job["id"], job["first_seen_at"]) for job in rig.jobs()}


@pytest.fixture
def emptied(rig):
    """A Lever board of five that has emptied, and an Ashby board with four of its roles and a new one."""
    old = rig.watch("lever", 5, company="Acme")
    new = rig.simulator.add("ashby", "acme-new", issued=500)
    for job in old.take_down(5)[:4]:
        new.add(job.title, location="Toronto", description="<p>Rewritten.</p>")
    new.add("Only on the new board")
    rig.wait(days=1)
    old.scan()
    return old


def move(rig):
    [task] = rig.tasks()
    outcome = rig.run("review", "resolve", task.pk, "move", "--to", NEW)["outcome"]
    return task, outcome


def approve_and_scan(rig):
    rig.run("policy", "approve", "ashby:acme-new", "--reason", "Their new board")
    rig.run("scan")


def test_jobs_keep_their_ids_and_ages_and_never_close_on_the_way(rig, emptied):
    before = listing(rig)

    _, outcome = move(rig)
    assert "until an operator approves ashby:acme-new" in outcome
    assert listing(rig) == before
    assert [scan["state"] for scan in rig.run("scan")["scans"]] == ["refused"]
    approve_and_scan(rig)

    after = listing(rig)
    assert after.pop("Only on the new board")
    closed = before.pop("Engineer 5")[0]
    assert (after, emptied.source.status, emptied.ids(), rig.tasks()) == (before, "retired", set(), [])
    assert [str(change.job_id) for change in Change.objects.filter(kind="closed")] == [closed]
    assert all("acme-new" in rig.client.get(job["apply_url"])["Location"] for job in rig.jobs())
    assert rig.run("verify")["ok"]


def test_one_jobs_undo_cannot_unlink_all_that_a_move_linked(rig, emptied):
    move(rig)
    approve_and_scan(rig)
    before = listing(rig)

    with pytest.raises(Refusal, match="Undo that move instead"):
        rig.run("job", "undo", IdentityDecision.objects.first().pk)
    assert listing(rig) == before


def test_a_board_that_the_employer_came_back_to_can_be_paused_and_resumed(rig, emptied):
    move(rig)
    rig.run("move", "ashby:acme-new", "--to", rig.simulator.url(emptied.board))
    pause(emptied.source)

    assert (resume(emptied.source, "operator"), emptied.source.status) == (True, "active")


def test_a_move_to_a_board_that_is_already_scanned_completes_at_once(rig, emptied):
    before = listing(rig)
    rig.run("add_source", NEW, "--company", "Acme", "--approve", "Their new board")
    rig.run("scan")

    move(rig)

    assert (len(rig.jobs()), listing(rig)["Engineer 1"]) == (5, before["Engineer 1"])


@pytest.mark.parametrize("fault", ["says_empty", "says_less_than_half", "server_error"])
def test_a_broken_first_scan_of_the_new_board_closes_nothing(rig, emptied, fault):
    before = listing(rig)
    move(rig)
    rig.simulator.boards["ashby", "acme-new"].fault = FAULTS[fault]

    approve_and_scan(rig)

    assert listing(rig) == before
    rig.simulator.boards["ashby", "acme-new"].fault = None
    rig.run("scan")
    assert all(listing(rig)[f"Engineer {number}"] == before[f"Engineer {number}"] for number in range(1, 5))


def test_a_posting_that_the_first_scan_lacked_still_claims_its_job(rig, emptied):
    before, new = listing(rig), rig.simulator.boards["ashby", "acme-new"]
    move(rig)
    approve_and_scan(rig)
    new.add("Engineer 5")

    rig.run("scan")

    assert listing(rig)["Engineer 5"] == before["Engineer 5"]


def test_moving_on_from_a_mistyped_board_takes_the_first_move_along(rig, emptied):
    before = listing(rig)
    rig.run("move", emptied.name, "--to", "https://jobs.ashbyhq.com/typo")

    rig.run("move", "ashby:typo", "--to", NEW)
    approve_and_scan(rig)

    assert (len(rig.jobs()), listing(rig)["Engineer 1"]) == (5, before["Engineer 1"])


def test_a_move_under_way_keeps_its_boards_in_one_company(rig, emptied):
    rig.watch(company="Globex")
    move(rig)

    with pytest.raises(Refusal, match="is moving to"):
        rig.run("company", "assign", "globex", "ashby:acme-new")


def test_undoing_a_move_to_a_paused_board_pauses_it_again(rig):
    old, new = rig.watch("lever", 2, company="Acme"), rig.watch("ashby", 2, company="Acme", issued=50)
    pause(new.source)
    rig.run("move", old.name, "--to", rig.simulator.url(new.board))

    rig.run("move", old.name, "--undo")

    assert (new.source.status, len(rig.jobs())) == ("paused", 4)


@pytest.mark.parametrize("scanned", [False, True])
def test_undoing_a_move_restores_the_jobs_the_hold_and_the_task(rig, emptied, scanned):
    before = listing(rig)
    task, _ = move(rig)
    if scanned:
        approve_and_scan(rig)

    rig.run("review", "undo", task.pk)

    assert (listing(rig), rig.tasks(), emptied.source.status) == (before, [task], "error")
    assert rig.run("verify")["ok"]
    move(rig)
    approve_and_scan(rig)
    assert (len(rig.jobs()), listing(rig)["Engineer 1"]) == (5, before["Engineer 1"])


def test_a_small_board_that_was_struck_out_moves_by_command(rig):
    old = rig.watch("lever", 2)
    before = listing(rig)
    new = rig.simulator.add("ashby", "acme-new")
    for job in old.take_down(2):
        new.add(job.title, description="")
    old.scan(times=3)

    rig.run("move", old.name, "--to", NEW)
    approve_and_scan(rig)

    assert listing(rig) == before


@pytest.mark.parametrize(("to", "cause"), [("", "needs the address"), ("https://careers.example/", "supported vendor")])
def test_a_move_needs_a_board(rig, emptied, to, cause):
    with pytest.raises(Refusal, match=cause):
        rig.run("review", "resolve", rig.tasks()[0].pk, "move", "--to", to)
    assert (len(rig.tasks()), emptied.source.status) == (1, "error")


def test_old_slugs_keep_working_through_renames(rig):
    rig.watch(jobs=1, company="Acme")

    for slug, name in (("acme", "Acme Labs"), ("acme", "Acme Group"), ("acme-labs", "Acme")):
        rig.run("company", "rename", slug, name)

    assert [rig.jobs(company=slug)[0]["company"] for slug in ("acme", "acme-labs", "acme-group")] == [
        {"slug": "acme", "name": "Acme"}
    ] * 3
    assert (Change.objects.filter(kind="updated").count(), rig.run("verify")["ok"]) == (3, True)
    assert rig.run("company", "assign", "acme-labs", rig.watch().name)["slug"] == "acme"


def test_merging_companies_merges_their_duplicates_and_assigning_undoes_it(rig):
    boards = rig.watch(company="Acme"), rig.watch(company="Acme GmbH")
    for watched in boards:
        post(watched)
    scan(*boards)
    before = rig.jobs()

    rig.run("company", "merge", "acme-gmbh", "--into", "acme")
    assert [job["company"]["slug"] for job in rig.jobs(company="acme-gmbh")] == ["acme"]
    assert rig.run("company", "list")["companies"] == [{"slug": "acme", "name": "Acme", "boards": 2}]
    assert rig.run("verify")["ok"]

    rig.run("company", "assign", "acme-gmbh", boards[1].name)
    assert (rig.jobs(), rig.run("verify")["ok"]) == (before, True)


def test_a_rename_onto_another_companys_slug_is_refused(rig):
    rig.watch(company="Acme"), rig.watch(company="Globex")

    with pytest.raises(Refusal, match="merge them instead"):
        rig.run("company", "rename", "globex", "ACME")


def test_a_move_to_a_board_that_no_scan_can_prove_ends_after_two_days(rig, emptied):
    rig.simulator.boards["ashby", "acme-new"].add("A row without an id", quirk="row_without_id")
    move(rig)
    approve_and_scan(rig)
    for _ in range(3):
        rig.run("scan")
    assert len(rig.jobs()) == 6

    rig.wait(hours=48)
    rig.run("scan")

    assert len(rig.jobs()) == 5
    assert emptied.source.moves_out.get().completed_at


def test_a_move_can_go_to_the_employers_own_site_once_that_is_a_source(rig, emptied):
    before = listing(rig)
    site = rig.watch("jsonld", company="Acme")
    site.board.add("Engineer 1", description="<p>Rewritten.</p>")
    rig.run("move", emptied.name, "--to", rig.simulator.url(site.board))

    for _ in range(3):
        rig.wait(days=1)
        rig.run("scan")

    assert listing(rig) == {"Engineer 1": before["Engineer 1"]}
