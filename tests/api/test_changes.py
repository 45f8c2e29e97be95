"""The change feed, read by the very code that docs/api.md shows."""

import random
import re
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from django.db import OperationalError, connection

from jobs import projector
from jobs.models import Change
from ladder.actions import on_jobs
from ladder.maintenance.retention import prune
from ladder.pipeline.scanning import scan_source
from sources import policy
from sources.errors import Refusal
from tests.api.test_leaks import decide

ROUNDS = 5


@pytest.fixture
def docs():
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.S):
        exec(block, names)
    return SimpleNamespace(**names)


def comparable(jobs):
    return {job["id"]: job | {"last_seen_at": None} for job in jobs}


def assert_exact(docs, site, state):
    docs.mirror(site, state)
    listing = requests.get(f"{site}/api/v1/jobs/?page_size=500", timeout=30).json()["results"]
    assert comparable(state["jobs"].values()) == comparable(listing)
    assert listing


def test_a_mirror_catches_up_exactly_and_the_bot_announces_only_news(shared_rig, site, docs):
    rig, state, bot, said = shared_rig, {"cursor": "", "jobs": {}}, {"cursor": "latest", "told": []}, []
    docs.announce(site, bot, said.append)
    watched, other = rig.watch(company="Acme"), rig.watch(jobs=1)
    watched.board.add("Imported Intern")
    _, second, third, _ = watched.board.fill(4)
    watched.scan()
    assert_exact(docs, site, state)

    # A revocation that is reversed before the projector sees it, while a new mirror starts.
    decide(other, policy.revoke)
    late = {"cursor": "", "jobs": {}}
    assert_exact(docs, site, late)
    decide(other, policy.approve())
    projector.project()
    assert_exact(docs, site, late)

    watched.take_down(1)
    new = watched.board.add("Robotics Intern")
    watched.board.add("Senior Engineer")
    watched.scan(times=3)
    docs.announce(site, bot, said.append)
    rig.run("job", "merge", watched.public_id(second), watched.public_id(third))
    rig.run("policy", "approve", watched.name, "--no-apply", "--reason", "Their terms")
    rig.run("policy", "revoke", other.name, "--reason", "They asked")
    feed = rig.client.get("/api/v1/changes/?page_size=500").json()["results"]
    rig.wait(days=40)
    assert prune()["changes"] > 0

    assert_exact(docs, site, state)
    assert said == [f"Robotics Intern at Acme: {site}/jobs/{watched.public_id(new)}/"]
    assert {change["kind"] for change in feed} == {"opened", "updated", "closed", "merged", "removed"}
    assert [change["merged_into"] for change in feed if change["kind"] == "merged"] == [watched.public_id(second)]


def test_a_renewal_in_time_is_no_change_and_one_after_a_lapse_is(rig):
    watched = rig.watch(jobs=1)
    for days, entries in ((300, 1), (366, 2)):
        rig.wait(days=days)
        decide(watched, policy.renew)
        projector.project()
        assert Change.objects.count() == entries


@pytest.mark.parametrize(
    "query", ["cursor=x", "cursor=99999999", "cursor=-1", "level=x", "posted_within=7", "seen_after=2027-01-01", "x=1"]
)
def test_the_feed_refuses_what_it_cannot_honour(rig, client, query):
    response = client.get(f"/api/v1/changes/?{query}")

    assert (response.status_code, list(response.json())) == (400, [query.partition("=")[0]])


def test_a_mirror_is_exact_after_workers_commit_merge_split_revoke_and_die_at_once(shared_rig, site, docs, monkeypatch):
    boards = [shared_rig.watch(vendor, jobs=5, company="Acme") for vendor in ("greenhouse", "lever", "ashby")]
    ids = [watched.public_id(job) for watched in boards for job in watched.board.live]
    state, deaths, insert = {"cursor": "", "jobs": {}}, [], projector.bulk.insert

    def dying_insert(model, rows, **options):
        """Every third projection loses its connection, with its documents written and its entries not."""
        if model is Change and rows:
            deaths.append(len(deaths) % 3 == 0)
            if deaths[-1]:
                connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
        return insert(model, rows, **options)

    def scan(chance, watched):
        chance.choice(watched.board.live).title += " II"
        watched.board.add()
        watched.take_down(chance.randrange(2))
        scan_source(watched.source)

    def curate(chance):
        with suppress(Refusal):
            on_jobs.merge(chance.sample(ids, 2), "tests", "")
            on_jobs.split(chance.choice(ids), [], "tests", "")

    def permit(chance):
        decide(
            chance.choice(boards[1:]), chance.choice([policy.revoke, policy.approve(), policy.approve(policy.ALLOWED)])
        )

    def work(seed, step):
        chance = random.Random(seed)
        for _ in range(ROUNDS):
            step(chance)
            with suppress(OperationalError):
                projector.project(wait=False)
            connection.close()

    steps = [*(lambda chance, watched=watched: scan(chance, watched) for watched in boards), curate, permit]
    with monkeypatch.context() as patch, ThreadPoolExecutor(len(steps)) as pool:
        patch.setattr(projector.bulk, "insert", dying_insert)
        workers = [pool.submit(work, seed, step) for seed, step in enumerate(steps)]
        while wait(workers, timeout=0.05).not_done:
            docs.mirror(site, state)
        for worker in workers:
            worker.result()
    projector.project()

    assert_exact(docs, site, state)
    assert any(deaths)
    shared_rig.run("policy", "approve", "--all", "--reason", "Agreed again")
    assert_exact(docs, site, state)
    cursor = state["cursor"]
    assert sum(projector.rebuild()) > len(ids)
    assert_exact(docs, site, state)
    assert (state["cursor"], shared_rig.run("verify")["ok"]) == (cursor, True)
