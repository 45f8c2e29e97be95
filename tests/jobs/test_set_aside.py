"""An outbox event that fails, or kills the projector, holds up no other."""

import multiprocessing
import os
import signal
from contextlib import suppress

import pytest
from django.db import connection

from jobs import attempts, documents, projector
from jobs.models import Change
from ladder.pipeline.scanning import scan_source

POISON = "Poison"


def fail():
    raise ValueError("unreadable")


def die():
    raise KeyboardInterrupt  # Nothing catches it, so the projector records nothing, as if it had been killed.


@pytest.fixture
def poison(monkeypatch):
    """Makes writing the document of a job with that title call a function."""
    document_of = documents.document_of

    def install(harm):
        def poisoned(columns, *args):
            if columns["facts"]["title"] == POISON:
                harm()
            return document_of(columns, *args)

        monkeypatch.setattr(documents, "document_of", poisoned)

    return install


def project_with_restarts():
    """Gives how often the projector died."""
    for deaths in range(10):
        with suppress(KeyboardInterrupt):
            projector.project()
            return deaths
    raise AssertionError("It never came through")


def retitle(watched, *titles):
    for job, title in zip(watched.board.live, titles, strict=False):
        job.title = title
    scan_source(watched.source)


@pytest.fixture(params=[fail, die])
def stuck(request, rig, poison):
    """A board of three published jobs. A change to the first has been set aside."""
    watched = rig.watch(jobs=3)
    poison(request.param)
    retitle(watched, POISON, "Second", "Third")
    project_with_restarts()
    return watched


def kinds_of(job_id):
    return list(Change.objects.filter(job=job_id).order_by("pk").values_list("kind", flat=True))


def test_the_others_are_published_and_it_is_reported(rig, stuck, settings):
    settings.LADDER_METRICS_TOKEN = "token"
    job_id = stuck.public_id(stuck.board.live[0])

    assert rig.titles() == ["Engineer 1", "Second", "Third"]
    assert f"job {job_id} has failed 3 times" in rig.text("status", "--check")
    assert rig.exit_code == 1
    assert "has failed 3 times" in rig.text("explain", job_id)
    assert rig.client.get("/healthz").json()["status"] == "degraded"
    assert b"ladder_events_set_aside 1.0" in rig.client.get("/metrics", HTTP_AUTHORIZATION="Bearer token").content
    assert rig.run("verify")["ok"]
    assert sum(projector.rebuild()) == 2


def test_it_is_tried_again_after_longer_and_longer_waits(rig, stuck, poison):
    rig.wait(seconds=61)
    project_with_restarts()
    poison(lambda: None)

    rig.wait(seconds=61)
    assert projector.project() == 0
    rig.wait(seconds=61)
    assert projector.project() == 1
    assert POISON in rig.titles()
    assert not attempts.set_aside()


def test_it_is_tried_again_as_soon_as_the_job_changes(rig, stuck):
    retitle(stuck, "Mended")

    projector.project()

    assert "Mended" in rig.titles()
    assert not attempts.set_aside()


def test_it_still_closes(rig, stuck, poison):
    [job] = stuck.take_down(1)
    for _ in range(3):
        scan_source(stuck.source)

    assert project_with_restarts() <= 1

    assert rig.titles() == ["Second", "Third"]
    assert rig.detail(stuck.public_id(job)).status_code == 410
    poison(lambda: None)
    rig.wait(hours=5)
    projector.project()
    assert kinds_of(stuck.public_id(job)) == ["opened", "closed"]


@pytest.mark.parametrize("how", ["hide", "revoke"])
def test_it_is_still_withdrawn_when_nothing_can_be_projected(rig, stuck, monkeypatch, how):
    job_id = stuck.public_id(stuck.board.live[0])
    project_jobs = projector.project_jobs
    monkeypatch.setattr(projector, "project_jobs", lambda ids, now: fail() if ids else project_jobs(ids, now))

    if how == "hide":
        rig.run("job", "hide", job_id)
    else:
        rig.run("policy", "revoke", stuck.name, "--reason", "They asked")

    assert rig.detail(job_id).status_code == 404
    assert kinds_of(job_id) == ["opened", "removed"]


def test_two_kills_in_a_row_set_nothing_aside(rig, poison):
    watched = rig.watch(jobs=1)
    poison(die)
    retitle(watched, POISON)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            projector.project()
    poison(lambda: None)

    projector.project()

    assert rig.titles() == [POISON]


def test_an_event_that_kills_the_process_is_set_aside(shared_rig, poison):
    watched = shared_rig.watch(jobs=2)
    poison(lambda: os.kill(os.getpid(), signal.SIGKILL))
    retitle(watched, POISON, "Second")
    connection.close()
    connection.close_pool()

    endings = []
    for _ in range(4):
        process = multiprocessing.get_context("fork").Process(target=projector.project)
        process.start()
        process.join(30)
        endings.append(process.exitcode)

    assert endings == [-signal.SIGKILL] * 3 + [0]
    assert shared_rig.titles() == ["Engineer 1", "Second"]
