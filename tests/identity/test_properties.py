"""What holds for any boards and any decisions, and for two sources that commit at once."""

import threading
from contextlib import contextmanager, suppress
from itertools import permutations
from random import Random

import pytest
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from identity import ledger
from identity.models import IdentityDecision
from jobs.models import Member
from jobs.projector import project
from ladder.actions import on_jobs
from ladder.maintenance.integrity import verify
from ladder.pipeline import scanning
from scans.claim import claim
from scans.models import Occurrence, Revision
from sources.errors import Refusal
from tests.identity.test_matching import post

seeded = settings(
    phases=[Phase.generate],
    report_multiple_bugs=False,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
# Few values, so that postings often agree in some ways and differ in others.
postings = st.fixed_dictionaries(
    {
        "title": st.sampled_from(["Data Intern", "Data Intern", "Data Intern II"]),
        "location": st.sampled_from(["Leeds, UK", "Leeds, UK; Lyon, France", "Lyon, France", ""]),
        "description": st.sampled_from(["<p>One</p>", "<p>Two</p>", ""]),
        "extra": st.fixed_dictionaries({"requisition_id": st.sampled_from(["R100", "R200", "TBD"])}),
    }
)
three_boards = st.lists(st.lists(postings, min_size=1, max_size=3), min_size=3, max_size=3)


@contextmanager
def scratch(rig, contents):
    with transaction.atomic():
        rig.simulator.reset()
        boards = [rig.watch(company="Acme", issued=100 * number) for number in range(3)]
        for watched, jobs in zip(boards, contents, strict=True):
            for job in jobs:
                watched.board.add(**job)
        yield boards
        transaction.set_rollback(True)


def partition():
    jobs = {}
    for job_id, posting in Member.objects.values_list("job", "occurrence__external_id"):
        jobs.setdefault(job_id, set()).add(posting)
    return {frozenset(members) for members in jobs.values()}


@settings(seeded, max_examples=5)
@given(contents=three_boards)
def test_the_jobs_do_not_depend_on_which_source_was_scanned_first(rig, contents):
    results = []
    for order in permutations(range(3)):
        with scratch(rig, contents) as boards:
            for index in order:
                scanning.scan_source(boards[index].source)
            results.append(partition())

    assert results == [results[0]] * 6
    assert all(len({posting[:2] for posting in job}) == len(job) for job in results[0])  # Never two of one board.


steps = st.lists(
    st.tuples(
        st.sampled_from(["merge", "split", "peel", "distinct", "rescan"]), st.integers(0, 99), st.integers(0, 99)
    ),
    min_size=3,
    max_size=8,
)


def intern(location, text, title="Data Intern", requisition="R100"):
    return {
        "title": title,
        "location": location,
        "description": f"<p>{text}</p>",
        "extra": {"requisition_id": requisition},
    }


@settings(seeded, max_examples=15)
@given(contents=three_boards, steps=steps)
@example(  # A decision clears the way for an automatic merge, which its undo must take back.
    contents=[
        [intern("", "Two")],
        [intern("Lyon, France", "One")] * 2,
        [intern("Lyon, France", "One", "Data Intern II", "TBD"), intern("Lyon, France", "Two"), intern("", "One")],
    ],
    steps=[("split", 30, 31), ("merge", 31, 32), ("split", 32, 14), ("peel", 4, 69), ("rescan", 95, 15)],
)
def test_decisions_lose_no_observation_and_undoing_them_restores_every_job_and_id(rig, monkeypatch, contents, steps):
    monkeypatch.setattr(ledger.secrets, "randbits", Random(1).getrandbits)  # The steps pick jobs in order of id.
    with scratch(rig, contents) as boards:
        for watched in boards:
            watched.scan()
        observations = (Occurrence.objects.count(), Revision.objects.count())
        undoing = []
        for action, first, second in steps:
            before = listing(rig)
            newest = IdentityDecision.objects.aggregate(pk=Max("pk", default=0))["pk"]
            ids = [job["id"] for job in before]
            with suppress(Refusal):
                act(action, ids[first % len(ids)], ids[second % len(ids)], boards[first % 3])
            if made := IdentityDecision.objects.filter(pk__gt=newest, by="person").first():
                undoing.append((made, before))
            project()
            assert (Member.objects.count(), Revision.objects.count()) == observations
            assert {job["id"] for job in rig.jobs()} == {str(pk) for pk in Member.objects.values_list("job", flat=True)}

        for made, before in reversed(undoing):
            on_jobs.undo_decision(made.pk, "undoer", "")
            assert listing(rig) == before
        assert [check for check in verify() if check.breaches] == []


def listing(rig):
    project()
    return sorted(({**job, "last_seen_at": None} for job in rig.jobs()), key=lambda job: job["id"])


def act(action, one, other, watched):
    if action == "merge":
        on_jobs.merge([one, other], "person", "")
    elif action == "distinct":
        on_jobs.distinguish([one, other], "person", "")
    elif action == "rescan":
        watched.scan()
    else:
        first = Member.objects.filter(job=one).order_by("pk").first().pk
        on_jobs.split(one, [first] if action == "peel" else [], "person", "")


def commit_together(boards):
    scans = [claim(watched.source_id, timezone.now(), only_if_due=False) for watched in boards]
    readings = [scanning.walk(scan) for scan in scans]
    start = threading.Barrier(len(boards))
    errors = []

    def commit(scan, reading):
        try:
            start.wait()
            scanning.commit(scan, reading)
        except Exception as error:
            errors.append(error)
        finally:
            connection.close()

    threads = [threading.Thread(target=commit, args=pair) for pair in zip(scans, readings, strict=True)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    project()
    assert errors == []
    assert {scan.state for scan in scans} == {"committed"}


@pytest.mark.parametrize("sources", [pytest.param(2, marks=pytest.mark.exhaustive), 3])
def test_sources_that_commit_at_once_merge_their_job_and_close_it(shared_rig, sources):
    boards = [shared_rig.watch(company="Acme") for _ in range(sources)]
    for round_number in range(6):
        jobs = [post(watched, f"Role {round_number}", description=f"<p>{round_number}</p>") for watched in boards]
        commit_together(boards)
        assert shared_rig.titles() == [f"Role {round_number}"]
        for watched, job in zip(boards, jobs, strict=True):
            watched.board.remove(job)
        for _ in range(3):
            commit_together(boards)
        assert shared_rig.jobs() == []
