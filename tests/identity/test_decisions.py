"""A person's merges, splits and overrides: remembered, and reversible."""

from dataclasses import replace

import pytest

from identity.models import IdentityDecision
from sources.errors import Refusal
from tests.identity.test_matching import post, scan


@pytest.fixture
def three(rig):
    """Three unrelated jobs of one board, oldest first."""
    watched = rig.watch(jobs=3)
    return watched, [watched.public_id(job) for job in watched.board.live]


def listed(rig):
    return sorted(job["id"] for job in rig.jobs())


def test_a_split_gives_each_job_its_old_id_back(rig, three):
    watched, ids = three
    before = rig.jobs()
    rig.run("job", "merge", *ids)
    assert listed(rig) == [ids[0]]
    assert rig.detail(ids[2]).status_code == 301
    watched.scan()

    rig.run("job", "split", ids[2])

    assert [{**job, "last_seen_at": 0} for job in rig.jobs()] == [{**job, "last_seen_at": 0} for job in before]
    assert rig.run("verify")["ok"]


def test_taking_out_the_posting_that_joined_the_others_keeps_them_together(rig, three):
    watched, ids = three
    rig.run("job", "merge", *ids)

    rig.run("job", "split", ids[0], watched.posting(watched.board.live[0]).pk)

    assert listed(rig) == sorted(ids[:2])
    assert rig.detail(ids[2])["Location"].endswith(f"/{ids[1]}/")


def test_no_merge_joins_two_that_were_judged_distinct_through_a_third(rig, three):
    _, (a, b, c) = three
    rig.run("job", "distinct", a, b, "--by", "reviewer1")
    rig.run("job", "merge", a, c)

    with pytest.raises(Refusal, match="reviewer1 judged distinct"):
        rig.run("job", "merge", c, b)
    rig.run("job", "merge", a, b)  # A later decision on the very pair supersedes it.
    assert len(rig.jobs()) == 1
    assert IdentityDecision.objects.filter(supersedes__verdict="distinct").count() == 1


def test_no_rule_overrides_a_split_even_through_a_third_board(rig):
    boards = [rig.watch(company="Acme") for _ in range(3)]
    jobs = [post(watched) for watched in boards]
    scan(*boards[:2])
    rig.run("job", "split", rig.jobs()[0]["id"])

    jobs[0].department = "Edited"
    scan(*boards)

    assert boards[0].public_id(jobs[0]) != boards[1].public_id(jobs[1])
    assert len(rig.jobs()) == 2
    assert rig.tasks() == []


def test_undoing_a_split_withdraws_the_rules_merge_that_it_had_allowed(rig):
    here = rig.watch(company="Acme")
    there = rig.watch(company="Acme")
    analyst = post(here, "Analyst", description="")
    intern = post(here)
    twin = post(there, "Other", description="")
    scan(here, there)
    rig.run("job", "distinct", here.public_id(analyst), there.public_id(twin))
    rig.run("job", "merge", here.public_id(analyst), here.public_id(intern))
    twin.title, twin.description = intern.title, intern.description
    there.scan()
    before = listed(rig)
    rig.run("job", "split", here.public_id(intern), "--by", "splitter")
    assert here.public_id(intern) == there.public_id(twin)

    rig.run("job", "undo", IdentityDecision.objects.get(by="splitter").pk)

    assert here.public_id(analyst) == here.public_id(intern) != there.public_id(twin)
    assert listed(rig) == before
    assert rig.run("verify")["ok"] is True


def test_distinct_said_twice_is_one_decision_to_undo(rig, three):
    _, (a, b, _) = three
    rig.run("job", "distinct", a, b)

    with pytest.raises(Refusal, match="already"):
        rig.run("job", "distinct", b, a)
    assert IdentityDecision.objects.count() == 1


def test_one_jobs_undo_cannot_unlink_all_that_an_accepted_scan_linked(rig):
    watched = rig.watch(jobs=4)
    watched.board.jobs = {f"7{job.id}": replace(job, id=f"7{job.id}") for job in watched.board.live}
    watched.scan()
    [task], before = rig.tasks(), listed(rig)
    rig.run("review", "resolve", task.pk, "accept")

    with pytest.raises(Refusal, match=f"task {task.pk}"):
        rig.run("job", "undo", IdentityDecision.objects.first().pk)
    assert listed(rig) == before


def test_jobs_of_two_companies_cannot_merge(rig):
    rig.watch(jobs=1), rig.watch(jobs=1)

    with pytest.raises(Refusal, match="different companies"):
        rig.run("job", "merge", *listed(rig))


@pytest.mark.parametrize(("action", "jobs"), [("merge", 1), ("distinct", 2)])
def test_a_tasks_answer_sticks_and_can_be_undone(rig, action, jobs):
    watched = rig.watch()
    first = post(watched)
    post(watched)
    watched.scan()
    before, [task] = listed(rig), rig.tasks()

    rig.run("review", "resolve", task.pk, action)
    first.department = "Edited"
    watched.scan()
    assert len(rig.jobs()) == jobs
    assert rig.tasks() == []

    rig.run("review", "undo", task.pk)
    assert listed(rig) == before
    assert rig.tasks() == [task]


def test_an_override_survives_rescans_shows_in_provenance_and_can_be_withdrawn(rig, three):
    watched, (job_id, *_) = three
    rig.run("job", "set", job_id, "level", "internship", "--by", "reviewer1", "--note", "It says so on their site")
    watched.board.live[0].title = "Renamed"
    watched.scan()

    [entry] = [entry for entry in rig.run("explain", job_id)["fields"] if entry["field"] == "level"]
    assert rig.titles(level="internship") == ["Renamed"]
    assert entry["rule"] == "override"
    assert entry["by"] == "reviewer1"
    assert "overridden by reviewer1" in rig.text("explain", job_id)
    rig.run("job", "unset", job_id, "level")
    assert rig.titles(level="internship") == []
    assert rig.run("verify")["ok"] is True


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        ("deadline", "2027-03-01", "2027-03-01"),
        ("department", "null", None),
        ("title", "Apply at https://careers.example/1", "Apply at [address removed]"),
        (
            "pay",
            '{"min": 20, "max": 25, "currency": "EUR", "period": "hour"}',
            {"min": 20, "max": 25, "currency": "EUR", "period": "hour"},
        ),
    ],
)
def test_an_override_takes_a_value_as_it_is_typed(rig, three, field, typed, value):
    rig.run("job", "set", three[1][0], field, typed)

    assert rig.detail(three[1][0]).json()[field] == value


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("level", "boss"),
        ("deadline", "soon"),
        ("status", "active"),
        ("pay", "lots"),
        ("work_mode", "x"),
        ("title", "null"),
    ],
)
def test_a_value_that_the_field_cannot_hold_is_refused(rig, three, field, typed):
    with pytest.raises(Refusal, match=field):
        rig.run("job", "set", three[1][0], field, typed)


def test_a_hidden_job_stays_hidden_through_rescans_and_merges(rig, three):
    watched, (a, b, c) = three
    rig.run("job", "hide", b)
    watched.board.live[1].title = "Renamed"
    watched.scan()
    assert listed(rig) == sorted([a, c])
    assert rig.detail(b).status_code == 404
    rig.run("job", "merge", b, c)
    assert listed(rig) == [a]
    assert rig.detail(c).status_code == 404

    rig.run("job", "unhide", c)

    assert listed(rig) == sorted([a, b])
    assert rig.run("verify")["ok"] is True


def test_a_hidden_duplicate_does_not_hide_the_job_that_it_merges_into(rig, three):
    _, (a, b, c) = three
    rig.run("job", "hide", b)

    rig.run("job", "merge", a, b)

    assert listed(rig) == sorted([a, c])
