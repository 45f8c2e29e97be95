"""A click or a command publishes what it changed, and leaves the rest of the outbox to the projector."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection
from django.urls import reverse

from jobs import projector
from jobs.models import OutboxEvent
from ladder.pipeline.scanning import scan_source
from sources.db.statements import run
from tests.rig import eventually


def jobs_waiting():
    return OutboxEvent.objects.exclude(job=None).count()


def with_backlog(rig):
    """A published job's id. Five other jobs wait in the outbox."""
    other = rig.watch(jobs=5, scan=False, company="Other")
    watched = rig.watch(jobs=1, company="Acme")
    scan_source(other.source)
    return watched.public_id(watched.board.live[0])


@pytest.mark.parametrize("through", ["admin", "command"])
def test_hiding_a_job_publishes_that_alone(rig, admin_client, through):
    job_id = with_backlog(rig)

    if through == "admin":
        admin_client.post(reverse("admin:decide_job", args=[job_id]), {"action": "hide"})
    else:
        rig.run("job", "hide", job_id)

    assert rig.jobs() == []
    assert jobs_waiting() == 5


def test_a_click_waits_for_one_batch_of_a_running_projector(shared_rig, admin_client, monkeypatch):
    job_id = with_backlog(shared_rig)
    batches = []
    answered = Event()
    waits = []
    project_jobs = projector.project_jobs

    def recorded(job_ids, now):
        batches.append([str(one) for one in job_ids])
        if len(batches) == 1:
            eventually(lambda: run("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"))
        if len(batches) == 3:
            waits.append(answered.wait(10))
        project_jobs(job_ids, now)

    def work_off():
        projector.project()
        connection.close()

    monkeypatch.setattr(projector, "BATCH", 1)
    monkeypatch.setattr(projector, "project_jobs", recorded)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work_off)
        eventually(lambda: batches)
        admin_client.post(reverse("admin:decide_job", args=[job_id]), {"action": "hide"})
        answered.set()
        running.result()

    assert batches[1] == [job_id]
    assert waits == [True], "the click waited for a second batch"
    assert len(shared_rig.jobs()) == 5
