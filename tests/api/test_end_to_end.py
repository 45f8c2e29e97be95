"""From a board's bytes to rendered pages."""

import json
import math
import random
from datetime import UTC, datetime

import time_machine
from django.conf import settings
from django.db import connection, transaction

from identity import ledger
from ladder.demo.story import Employer
from tests.api.routes import crawl

TITLES = ["{field} Intern, Summer 2027", "Software Engineering Intern, {field}", "Graduate Analyst", "Senior Buyer"]
SPECS = [
    {"vendor": "greenhouse", "token": "acme", "employer": "Acme", "field": "Robotics"},
    {"vendor": "workday", "token": "beta/wd5/Careers", "employer": "Beta", "field": "Risk"},
]


def play(rig, monkeypatch):
    fixture = json.loads((settings.LADDER_ASSETS / "fixtures/demo/boards.json").read_text(encoding="utf-8"))
    fixture |= {"titles": TITLES, "description": "<p>A synthetic posting in {field}.</p>"}
    monkeypatch.setattr(ledger.secrets, "randbits", random.Random(1).getrandbits)
    # A slow run would publish between two boards, and so put their changes in another order.
    monkeypatch.setattr("ladder.management.commands.scan.PUBLISH_EVERY_SECONDS", math.inf)
    rig.simulator.reset()
    with time_machine.travel(datetime(2027, 1, 4, 9, tzinfo=UTC), tick=False) as clock, transaction.atomic():
        connection.cursor().execute("ALTER TABLE jobs_change ALTER id RESTART")  # A rollback leaves cursors be.
        first, _ = (Employer(rig.simulator, spec | {"size": 4}, fixture).board for spec in SPECS)
        rig.run("scan")
        [closing] = rig.jobs(q='"robotics intern" summer')
        first.remove(next(job for job in first.live if job.title == closing["title"]))
        for _ in range(3):
            clock.shift(3600)
            rig.run("scan")
        known = [f"/jobs/{closing['id']}/", "/?q=intern", "/api/v1/jobs/?q=intern&ordering=relevance"]
        pages = {address: (one.status_code, one.content.decode()) for address, one in crawl(rig.client, known).items()}
        transaction.set_rollback(True)
    return pages, known


def test_the_same_fixtures_and_clock_give_the_same_bytes_on_every_route(rig, monkeypatch):
    pages, (closed, searched, api) = play(rig, monkeypatch)

    assert play(rig, monkeypatch)[0] == pages
    assert (pages[closed][0], "This job has closed" in pages[closed][1]) == (410, True)
    titles = sorted(job["title"] for job in json.loads(pages[api][1])["results"])
    assert titles == [
        "Risk Intern, Summer 2027",
        *(f"Software Engineering Intern, {one}" for one in ("Risk", "Robotics")),
    ]
    assert all(title in pages[searched][1] for title in titles)
    assert "Senior" not in pages["/"][1]
