from dataclasses import replace

import pytest
from django.test import Client

from tests.factories import StaffFactory

MARKUP = "<img src=x onerror=alert(1)>"


def logged_in(role, **options):
    client = Client(**options)
    client.force_login(StaffFactory(role=role))
    return client


def raise_every_task(rig):
    """One task of each kind, on boards whose titles and names hold markup. Gives them by kind."""

    def board(vendor, jobs):
        watched = rig.watch(vendor, company=f"Acme {len(rig.simulator.boards)} {MARKUP}")
        for number in range(jobs):
            # Tags are stripped from titles, so this one hides its own behind an entity.
            watched.board.add(f"Intern {number} {MARKUP.replace('<', '&lt;')}", location=MARKUP, department=MARKUP)
        watched.scan()
        return watched

    dead = board("lever", 2)
    emptied = board("greenhouse", 5)
    rotated = board("greenhouse", 4)
    twins = board("lever", 1)
    vendor = [board("ashby", 1) for _ in range(5)]
    dead.break_with("html")
    rig.wait(days=4)
    emptied.take_down(5)
    rotated.board.jobs = {f"7{job.id}": replace(job, id=f"7{job.id}") for job in rotated.board.live}
    rotated.board.add("Arrived with the new ids")
    twins.board.jobs["9"] = replace(twins.board.live[0], id="9")
    for watched in vendor:
        watched.break_with("says_empty")
    rig.run("scan")
    return {task.kind: task for task in rig.tasks()}


@pytest.fixture
def tasks(rig):
    return raise_every_task(rig)
