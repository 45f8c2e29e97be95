import pytest

from ladder.answers import decide
from sources.errors import Refusal


@pytest.fixture
def held(rig):
    """A board of 10 that has lost 6, and its task."""
    watched = rig.watch(jobs=10)
    watched.gone = watched.take_down(6)
    watched.scan()
    [watched.task] = rig.tasks()
    return watched


def resolve(rig, action):
    return rig.run("review", "resolve", rig.tasks()[0].pk, action, "--by", "reviewer1")


def test_the_list_shows_the_task_and_its_actions(rig, held):
    [task] = rig.run("review", "list")["tasks"]

    assert (task["id"], task["kind"], task["source"]) == (held.task.pk, "mass_expiry_suspected", held.name)
    assert task["summary"] in rig.text("review", "list")


def test_confirming_expires_the_held_postings_and_never_asks_again(rig, held):
    resolve(rig, "confirm")

    record = held.posting(held.gone[0]).verifications.get()
    assert (record.reason, record.by, len(rig.jobs()), held.source.status) == ("reviewer", "reviewer1", 4, "active")
    assert (held.scan().state, rig.tasks()) == ("committed", [])


def test_confirming_spares_those_that_came_back(rig, held):
    held.put_back(held.gone[:2])
    held.scan()

    resolve(rig, "confirm")

    assert held.ids("expired") == {job.id for job in held.gone[2:]}


def test_undoing_a_confirmation_restores_the_jobs_the_hold_and_the_task(rig, held):
    before = rig.jobs()
    resolve(rig, "confirm")

    rig.run("review", "undo", held.task.pk)

    assert (rig.jobs(), rig.tasks(), held.source.status) == (before, [held.task], "error")
    assert (held.scan().held, held.strikes()) == (6, {})
    assert [decision.action for decision in held.task.decisions.order_by("pk")] == ["confirm", "undo"]


def test_undoing_does_not_reopen_a_posting_that_has_since_come_and_gone(rig, held):
    resolve(rig, "confirm")
    held.put_back(held.gone[:1])
    held.scan()
    held.board.remove(held.gone[0])
    held.scan(times=3)

    rig.run("review", "undo", held.task.pk)

    assert held.ids("expired") == {held.gone[0].id}


def test_undoing_beside_a_newer_hold_joins_it(rig, held):
    resolve(rig, "confirm")
    held.take_down(4)
    held.scan()
    [newer] = rig.tasks()

    rig.run("review", "undo", held.task.pk)

    assert (rig.tasks(), len(rig.tasks()[0].evidence["held"])) == ([newer], 10)


def test_keeping_leaves_them_open_and_asks_again_in_seven_days(rig, held):
    resolve(rig, "keep")
    rig.wait(days=6)
    for _ in range(4):
        rig.run("scan")
    assert (rig.tasks(), held.strikes(), len(rig.jobs()), held.source.status) == ([], {}, 10, "active")
    rig.wait(days=1, minutes=1)

    rig.run("scan")

    assert (len(rig.tasks()), held.source.status, len(rig.jobs())) == (1, "error", 10)


def test_keeping_asks_again_when_more_go_missing(rig, held):
    resolve(rig, "keep")
    held.take_down(1)

    held.scan()

    assert [len(task.evidence["held"]) for task in rig.tasks()] == [7]


def test_undoing_a_keep_asks_again(rig, held):
    resolve(rig, "keep")

    rig.run("review", "undo", held.task.pk)

    assert (rig.tasks(), held.source.status) == ([held.task], "error")


def test_a_task_is_decided_once_and_undone_once(rig, held):
    with pytest.raises(Refusal, match="no decision to undo"):
        decide.undo(held.task.pk, by="a")
    decide.resolve(held.task.pk, "keep", by="a")
    with pytest.raises(Refusal, match=r"already closed \(keep, by a\)"):
        decide.resolve(held.task.pk, "confirm", by="b")
    decide.undo(held.task.pk, by="a")
    with pytest.raises(Refusal, match="no decision to undo"):
        decide.undo(held.task.pk, by="a")
    assert len(rig.jobs()) == 10
