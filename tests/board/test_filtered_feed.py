"""A mirror of one search, kept through the change feed."""

import random
from contextlib import suppress

import pytest
from django.http import QueryDict

from api import changes
from jobs import projector
from jobs.models import Change, FormerDocument
from ladder.maintenance.retention import prune
from ladder.pipeline.scanning import scan_source
from sources import policy
from sources.errors import Refusal
from tests.api.test_changes import comparable
from tests.api.test_leaks import decide

SEARCHES = [
    "level=internship",
    "country=CA&level=internship,experienced",
    "q=haskell",
    "company=acme&work_mode=remote",
    "",
]
SCOPES = ["", "", "level=internship", "country=CA,NO", "q=data"]
TITLES = ["Data Intern", "Design Intern", "Senior Data Engineer", "Graduate Analyst"]
PLACES = ["Toronto, ON", "Oslo, Norway", "Remote, Canada"]
TEXTS = ["<p>Haskell</p>", "<p>Fortran</p>"]
STEPS = 40


class Mirror:
    def __init__(self, client, search):
        self.client, self.search, self.cursor, self.jobs = client, QueryDict(search).dict(), "", {}

    def read_page(self, size):
        page = self.client.get("/api/v1/changes/", {**self.search, "cursor": self.cursor, "page_size": size}).json()
        assert len(page["results"]) <= size
        for entry in page["results"]:
            if entry["job"]:
                self.jobs[entry["id"]] = entry["job"]
            else:
                self.jobs.pop(entry["id"], None)
        self.cursor = page["cursor"]
        return page["has_more"]

    def catch_up(self):
        while self.read_page(5):
            pass


class History:
    def __init__(self, rig, chance):
        self.rig, self.chance, self.gone = rig, chance, []
        self.boards = [rig.watch(company="Acme"), rig.watch("lever", company="Acme"), rig.watch(company="Other")]
        for watched in self.boards * 3:
            self.post(watched)

    def post(self, watched):
        self.rewrite(watched.board.add())
        scan_source(watched.source)

    def rewrite(self, job):
        job.title, job.location, job.description = map(self.chance.choice, (TITLES, PLACES, TEXTS))

    def edit(self, watched):
        self.rewrite(self.chance.choice(watched.board.live))
        scan_source(watched.source)

    def close(self, watched):
        if len(watched.board.live) > 2:
            self.gone += [(watched, job) for job in watched.take_down(1)]
            watched.scan(times=3)

    def reopen(self, _):
        if self.gone:
            watched, job = self.gone.pop()
            self.rewrite(job)
            watched.put_back([job])
            scan_source(watched.source)

    def merge_or_split(self, _):
        postings = [self.chance.choice(watched.source.occurrences.order_by("pk")) for watched in self.boards[:2]]
        ids = [str(posting.member.job_id) for posting in postings]
        with suppress(Refusal):
            self.rig.run("job", *(("split", ids[0]) if ids[0] == ids[1] else ("merge", *ids)))

    def permit(self, watched):
        decide(watched, self.chance.choice([policy.revoke, policy.approve(), policy.approve(policy.ALLOWED)]))

    def approve(self, watched):
        decide(watched, policy.approve())

    def rescope(self, _):
        self.rig.run("site", "set", "scope", self.chance.choice(SCOPES))

    def forget(self, _):
        self.rig.wait(days=31)
        prune()

    def step(self):
        steps = [self.post, self.edit, self.edit, self.close, self.reopen, self.merge_or_split]
        self.chance.choice([*steps, self.permit, self.approve, self.rescope, self.forget])(
            self.chance.choice(self.boards)
        )
        if self.chance.random() < 0.7:
            projector.project()


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(max(1, metafunc.config.getoption("histories") // 10)))


def test_a_filtered_mirror_ends_exactly_after_a_random_history(rig, client, settings, monkeypatch, seed):
    settings.LADDER_API_RATE = None
    monkeypatch.setattr(changes, "LOOKED_AT", 7)
    chance = random.Random(seed)
    history = History(rig, chance)
    mirrors = [Mirror(client, search) for search in SEARCHES]
    held = 0
    for step in range(1, STEPS + 1):
        history.step()
        chance.choice(mirrors).read_page(chance.randint(1, 6))
        if step % 10 == 0:
            projector.project()
            for mirror in mirrors:
                mirror.catch_up()
                assert comparable(mirror.jobs.values()) == comparable(rig.jobs(**mirror.search))
                held += len(mirror.jobs)

    assert held
    assert rig.run("verify")["ok"]


def test_a_job_that_leaves_the_search_is_removed_and_one_that_opens_outside_it_is_left_out(rig, client):
    watched = rig.watch()
    moving = watched.board.add("Data Intern")
    watched.board.add("Senior Engineer")
    watched.scan()
    first = client.get("/api/v1/changes/?level=internship").json()
    moving.title = "Senior Analyst"
    watched.scan()
    second = client.get("/api/v1/changes/", {"level": "internship", "cursor": first["cursor"]}).json()

    assert [entry["job"]["title"] for entry in first["results"]] == ["Data Intern"]
    assert [(entry["kind"], entry["job"]) for entry in second["results"]] == [("removed", None)]


def test_a_mirror_hears_nothing_of_jobs_that_never_matched(rig, client):
    watched = rig.watch(jobs=4)
    edited, closed, hidden = (watched.board.add(f"{field} Intern") for field in ("Data", "Design", "Sales"))
    moved = watched.board.add("Legal Intern", location="Oslo, Norway")
    watched.scan()
    edited.location = moved.location = "Leeds, UK"
    watched.board.remove(closed)
    watched.scan(times=3)
    rig.run("job", "hide", watched.public_id(hidden))

    for search in ("level=internship&country=NO", "near=Oslo&q=intern"):
        entries = client.get(f"/api/v1/changes/?{search}&page_size=50").json()["results"]
        assert [(entry["kind"], entry["id"]) for entry in entries] == [("removed", str(watched.public_id(moved)))]


def test_a_mirror_drops_a_job_that_reopened_outside_the_search_though_its_closing_was_pruned(rig, client):
    watched = rig.watch()
    watched.board.add("Data Intern")
    watched.scan()
    mirror = Mirror(client, "level=internship")
    mirror.catch_up()
    [job] = watched.take_down(1)
    watched.scan(times=3)
    job.title = "Senior Analyst"
    watched.put_back([job])
    watched.scan()
    rig.wait(days=40)
    assert prune()["changes"] == 2
    mirror.catch_up()

    assert mirror.jobs == {}


def test_a_change_that_no_filter_reads_leaves_no_former_document(rig):
    watched = rig.watch(jobs=2)
    watched.board.live[0].description = "<p>Reworded.</p>"
    watched.take_down(1)

    watched.scan(times=3)

    assert Change.objects.filter(kind="closed").exists()
    assert not FormerDocument.objects.exists()


@pytest.mark.parametrize("returns", [0, 1, 2])
def test_former_documents_go_once_their_job_has_long_left_and_an_old_cursor_still_drops_it(rig, client, returns):
    watched = rig.watch()
    leaving, staying = (watched.board.add(f"{field} Intern") for field in ("Data", "Design"))
    watched.scan()
    mirror = Mirror(client, "level=internship")
    mirror.catch_up()
    leaving.title, staying.title = "Senior Analyst", "Senior Designer"
    watched.scan()
    watched.board.remove(leaving)
    watched.scan(times=3)
    assert prune()["former_documents"] == 0
    rig.wait(days=31)
    assert prune()["former_documents"] == 1
    for number in range(returns):
        leaving.location = PLACES[number]
        watched.put_back([leaving])
        watched.scan()
        rig.wait(days=31)
        watched.scan()
        prune()
        if number + 1 < returns:
            watched.board.remove(leaving)
            watched.scan(times=3)
            rig.wait(days=31)
            prune()

    mirror.catch_up()

    assert mirror.jobs == {}
    assert FormerDocument.objects.filter(job=watched.public_id(staying)).count() == 1
    assert Change.objects.filter(to_every_search=True).count() == 1


@pytest.mark.parametrize(
    ("change", "status"), [(("rename", "acme", "Apex"), 200), (("merge", "acme", "--into", "b"), 400)]
)
def test_a_slug_can_be_followed_until_it_stands_for_more_employers(rig, client, change, status):
    rig.watch(company="Acme", jobs=1)
    rig.watch(company="B", jobs=1)
    rig.run("company", *change)

    assert client.get("/api/v1/changes/?company=acme").status_code == status
