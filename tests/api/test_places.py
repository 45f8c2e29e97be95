"""Cities and their namesakes, typed places, and the radius."""

import math
import random

import pytest

from jobs import tags
from sources.facts.places import atlas, distance
from sources.facts.places.distance import Point
from sources.facts.summary import Facts, Location

PLACES = {
    "sf": "San Francisco, CA",
    "paloalto": "Palo Alto, CA",
    "small": "Hanover, NH",
    "two": "Sacramento, CA; New York, NY",
    "uk": "London, UK",
    "ontario": "London, ON",
    "nowhere": "Anywhere",
}


@pytest.fixture
def spread(rig):
    watched = rig.watch()
    for title, location in PLACES.items():
        watched.board.add(title, location=location, description="")
    watched.scan()


def test_jobs_are_found_near_a_place_and_in_one_of_two_namesakes(rig, spread):
    cases = [
        ("paloalto sf", {"near": "San Francisco"}),
        ("sf", {"near": "san francisco ca", "within_km": 0}),
        ("sf", {"near": "Oakland, CA", "within_km": 20.5}),
        ("paloalto sf two", {"near": "Oakland, CA", "within_km": 120}),
        ("small", {"near": "Lebanon NH 03766", "within_km": 10}),
        ("ontario small two", {"near": "Toronto", "within_km": 900}),
        ("ontario paloalto sf small two uk", {"near": "Sydney", "within_km": 20000}),
        ("paloalto sf two", {"near": "California"}),
        ("uk", {"near": "london"}),
        ("ontario", {"near": "London, Ontario"}),
        ("ontario uk", {"city": "London"}),
        ("ontario", {"city": "London ON"}),
        ("uk", {"city": "London,-london/ontario/ca"}),
    ]

    assert [(" ".join(rig.titles(**query)), query) for _, query in cases] == cases


def test_namesakes_are_counted_apart(rig, client, spread):
    cities = client.get("/api/v1/facets/").json()["facets"]["city"]

    labels = [one["label"] for one in cities]
    assert {"London, Ontario, Canada", "London, England, United Kingdom", "Palo Alto"} <= set(labels)
    assert [len(rig.jobs(city=one["value"])) for one in cities] == [1] * 8


def test_a_place_that_cannot_be_found_is_refused_with_a_close_one(rig, client):
    assert "San Francisco, California" in client.get("/api/v1/jobs/?near=San+Fracisco").json()["near"][0]
    for query in ("near=Nowhereville, TX", "near=Paris, Germany", "within_km=5", "near=Paris&within_km=-1", "near=,"):
        assert client.get(f"/api/v1/jobs/?{query}").status_code == 400


@pytest.mark.parametrize("typed", ["lond", "new y", "wash", "springf", "germ", "Zür"])
def test_each_place_that_is_offered_can_be_typed(typed):
    offered = [place.label for place in atlas.places_starting(typed)[:10]]

    assert offered
    assert [atlas.places_named(label)[0].label for label in offered] == offered


def test_a_country_that_is_named_again_and_again_is_not_read_in_every_way():
    assert atlas.exactly_named(["austin", *["us"] * 40, "x"]) == []


def test_a_city_is_found_by_the_name_that_it_is_counted_under():
    facts = Facts(locations=(Location("HQ", "Soho, London", None, "GB"),))

    assert "city:london" in tags.tags_of(facts, tags.values_of(facts, 1))


def test_the_grid_reaches_across_the_date_line():
    assert set(distance.cells_of(Point(-16.8, -179.9))) & set(distance.cells_around(Point(-16.8, 179.9), 50, 16))


def test_near_me_is_left_out_and_the_visitor_is_asked_for_a_town(rig, client):
    watched = rig.watch()
    watched.board.add("Data Intern", location="Portland, ME")
    watched.board.add("Senior Cook", location="Austin, TX")
    watched.scan()

    for words in ("near me", "Within 10 miles of me", "in my area", "nearby"):
        assert rig.titles(q=f"internships {words}") == ["Data Intern"]
        assert client.get("/api/v1/advice/", {"q": words}).json()["note"].startswith(f"{words!r} was left out.")
    for words in ("me", "Near me", "my location"):
        refusal = client.get("/api/v1/jobs/", {"near": words})
        assert (refusal.status_code, "does not know where you are" in refusal.text) == (400, True)
    for query in ({"q": "near me"}, {"near": "near me"}):
        page = client.get("/", query).text
        assert "does not know where you are, so “near me” was left out" in page
        assert "Data Intern" in page
    assert "does not know" not in client.get("/", {"q": "near me", "near": "Austin"}).text
    assert rig.titles(near="ME") == ["Data Intern"]
    assert rig.titles(q='"near me"') == []


def test_the_cells_around_a_circle_hold_every_point_in_it():
    rng = random.Random(1)
    for _ in range(60):
        centre = Point(rng.uniform(-90, 90), rng.uniform(-180, 180))
        km = 20_000 ** rng.random()
        cells = set(distance.cells_around(centre, km, rng.choice([16, 200])))
        for _ in range(50):
            point = travelled(centre, km * rng.choice([1, rng.random()]), rng.uniform(0, math.tau))
            assert cells & set(distance.cells_of(point)), (centre, km, point)


def travelled(start, km, bearing):
    angle, latitude = km / distance.EARTH_RADIUS_KM, math.radians(start.latitude)
    sine = math.sin(latitude) * math.cos(angle) + math.cos(latitude) * math.sin(angle) * math.cos(bearing)
    east = math.sin(bearing) * math.sin(angle) * math.cos(latitude)
    turn = math.degrees(math.atan2(east, math.cos(angle) - math.sin(latitude) * sine))
    return Point(math.degrees(math.asin(sine)), (start.longitude + turn + 180) % 360 - 180)
