"""A family listed once, and the way back through the pages."""

from datetime import UTC, datetime
from itertools import product

import pytest

from api.search import query_plan
from api.search.filters import ORDERINGS
from jobs.models import SearchDocument

CITIES = ("Austin, TX", "Boston, MA", "Denver, CO", "Seattle, WA", "Chicago, IL")
ROLES = ("Rust", "Data", "Rust Tools", "Audit", "Brand", "Legal", "Supply")


def post(watched, role, city, day):
    return watched.board.add(
        f"{role} Intern - {city}",
        location=city,
        description=f"<p>Rust in {city}</p>",
        department="Rust" if role in ("Data", "Brand") else "Other",
        posted_at=datetime(2026, 12, day, tzinfo=UTC),
        extra={"application_deadline": f"{2027 if day % 4 else 2026}-02-{day:02}"} if day % 3 else {},
    )


@pytest.fixture
def roles(rig):
    watched = rig.watch()
    for number, role in enumerate(ROLES):
        for place, city in enumerate(CITIES[: 1 + number % 5]):
            post(watched, role, city, 1 + (number * 5 + place * 11) % 23)
    watched.scan()
    return watched


def role_of(job):
    return job["title"].partition(" Intern")[0]


def walk(client, address, direction):
    pages = []
    while address:
        pages.append(client.get(address).json())
        address = pages[-1][direction]
    return pages


def test_pages_of_jobs_and_of_families_are_the_same_in_both_directions(rig, client, roles, monkeypatch):
    monkeypatch.setattr(query_plan, "TRIES", 1)
    for ordering, (group, size) in product(ORDERINGS, [("", 4), ("family", 1)]):
        jobs = rig.jobs(q="rust", ordering=ordering)
        leaders = [job for number, job in enumerate(jobs) if role_of(job) not in map(role_of, jobs[:number])]

        pages = walk(client, f"/api/v1/jobs/?q=rust&ordering={ordering}&group={group}&page_size={size}", "next")
        back = walk(client, pages[-1]["previous"], "previous")

        listed = [job["id"] for page in pages for job in page["results"]]
        assert listed == [job["id"] for job in (leaders if group else jobs)]
        assert pages[0]["previous"] is None
        assert [page["results"] for page in reversed(back)] == [page["results"] for page in pages[:-1]]
        assert client.get(back[-1]["next"]).json()["results"] == pages[1]["results"]


def test_a_family_holds_its_matching_jobs_and_counts_once(rig, client, roles):
    query = {"group": "family", "city": "Boston,Denver"}

    [brand] = [job for job in rig.jobs(**query) if role_of(job) == "Brand"]
    counted = client.get("/api/v1/facets/", query).json()

    assert brand["family"]["size"] == 2
    assert {job["locations"][0]["city"] for job in [brand, *brand["family"]["others"]]} == {"Boston", "Denver"}
    assert counted["total"] == sum(job["family"]["size"] for job in rig.jobs(**query)) == 8
    assert counted["families"] == len(rig.jobs(**query)) == 5
    assert len(rig.jobs(family=brand["id"])) == 5
    assert [job["family"]["size"] for job in rig.run("export", "group=family", "title=brand")["jobs"]] == [5]
    assert "family" not in rig.jobs()[0]


def test_a_job_that_opens_meanwhile_does_not_take_its_family_out_of_a_walk(client, roles):
    first = client.get("/api/v1/jobs/?group=family&page_size=2").json()
    for role in ROLES:
        post(roles, role, "Miami, FL", 28)
    roles.scan()

    pages = [first, *walk(client, first["next"], "next")]

    assert sorted(role_of(job) for page in pages for job in page["results"]) == sorted(ROLES)


def test_documents_that_an_upgrade_has_yet_to_rewrite_are_listed_singly(rig, client, roles):
    SearchDocument.objects.update(family=None)

    assert len(rig.jobs(group="family", page_size=5)) == 18
    assert client.get("/api/v1/facets/?group=family").json()["families"] == 18
