"""What one client may cost: a query's terms, its time in PostgreSQL, the price of each route, and logins."""

import pytest
from django.contrib.auth.backends import ModelBackend
from django.db import connection

from api import prices, time_limit, views
from api.clients import read_rate
from api.limits import FAILED_LOGINS
from api.models import Allowance
from api.search.facets import count_facets
from tests.factories import StaffFactory

SEARCHES = ("/api/v1/jobs/", "/api/v1/facets/", "/feeds/jobs.atom", "/feeds/deadlines.ics", "/feeds/jobs.csv", "/")


@pytest.mark.parametrize(
    ("at_the_limit", "one_more", "words"),
    [
        (" OR ".join("a" * 32), " b", "Give at most 32 words, counting those in phrases, not 33."),
        ("東" * 96, "京", "Give at most 32 words, counting those in phrases, not 33."),
        ("and/" * 32, "b", "Give at most 32 words, counting those in phrases, not 33."),
        ('-"a b" ' * 8, "-c", "Exclude at most 16 words, counting those in phrases, not 17."),
        ("-" + "a/" * 16, "b", "Exclude at most 16 words, counting those in phrases, not 17."),
    ],
)
def test_a_query_of_too_many_terms_is_refused_wherever_it_is_taken(rig, client, at_the_limit, one_more, words):
    for path in SEARCHES:
        assert client.get(path, {"q": at_the_limit}).status_code == 200
        refusal = client.get(path, {"q": at_the_limit + one_more})
        assert refusal.status_code == 400
        assert words in refusal.text


def slow_down_facets(monkeypatch, *seconds):
    def slowly(search):
        with connection.cursor() as cursor:
            for each in seconds:
                cursor.execute("SELECT pg_sleep(%s)", [each])
        return count_facets(search)

    monkeypatch.setattr(views, "count_facets", slowly)


@pytest.mark.parametrize("seconds", [[60], [0.1] * 5], ids=["one statement", "many"])
def test_a_request_that_takes_too_long_is_stopped_and_the_admin_keeps_its_time(
    transactional_db, client, monkeypatch, seconds
):
    monkeypatch.setattr(time_limit, "SECONDS", 0.2)
    slow_down_facets(monkeypatch, *seconds)

    response = client.get("/api/v1/facets/")

    assert response.status_code == 503
    assert response.json()["detail"].startswith("This request was stopped after 0.2 seconds in the database.")
    with connection.cursor() as cursor:
        cursor.execute("SHOW statement_timeout")
        assert cursor.fetchone() == ("0",)


@pytest.mark.parametrize(
    ("address", "price"),
    [
        ("/api/v1/jobs/?q=data&level=internship&page_size=100", 1),
        ("/api/v1/jobs/?page_size=101", 2),
        ("/api/v1/jobs/?page_size=x", 1),
        ("/", 1),
        ("/?q=data&country=US&country=&city=&ordering=newest&utm_source=x", 5),
        ("/companies/acme/?q=data", 3),
        ("/api/v1/facets/?level=internship", 3),
        ("/feeds/jobs.atom", 1),
        ("/feeds/deadlines.ics", 5),
        ("/sitemap-jobs-a.xml", 5),
        ("/feeds/jobs.csv", 20),
    ],
)
def test_a_costly_route_counts_for_more(rig, client, monkeypatch, address, price):
    monkeypatch.setattr(prices, "SLOW_SECONDS", 60)

    client.get(address)

    assert Allowance.objects.get().used == price


def test_a_slow_request_pays_for_its_time(rig, client, monkeypatch):
    slow_down_facets(monkeypatch, 0.1)

    assert client.get("/api/v1/facets/").status_code == 200
    assert Allowance.objects.get().used >= 5


@pytest.mark.parametrize(("seconds", "price"), [(0.09, 0), (0.1, 4), (0.18, 7), (0.5, 20), (5, 200)])
def test_the_price_of_a_slow_request_is_in_proportion_to_its_time(seconds, price):
    assert prices.surcharge(seconds) == price


def test_a_route_that_costs_more_than_the_whole_allowance_can_still_be_read(rig, client, settings):
    settings.LADDER_API_RATE = read_rate("10/min")

    assert client.get("/feeds/jobs.csv").status_code == 200
    assert client.get("/api/v1/jobs/").status_code == 429
    rig.wait(seconds=61)
    assert client.get("/feeds/jobs.csv").status_code == 200


def log_in(client, name, password="wrong", address="192.0.2.1"):
    return client.post("/admin/login/", {"username": name, "password": password}, REMOTE_ADDR=address)


def test_failed_logins_are_limited_by_address_whatever_the_name(rig, client, settings, monkeypatch):
    settings.LADDER_API_RATE = None
    checked = []
    monkeypatch.setattr(ModelBackend, "authenticate", lambda *arguments, username, password: checked.append(username))
    for number in range(FAILED_LOGINS.requests):
        assert log_in(client, f"name{number}").status_code == 200

    refusal = log_in(client, "another")

    assert refusal.status_code == 429
    assert "Too many failed logins" in refusal.text
    assert 800 < int(refusal["Retry-After"]) <= 900
    assert len(checked) == FAILED_LOGINS.requests
    assert log_in(client, "another", address="192.0.2.2").status_code == 200
    rig.wait(minutes=15, seconds=1)
    assert log_in(client, "another").status_code == 200


def test_a_login_that_succeeds_does_not_count(rig, client):
    user = StaffFactory()
    user.set_password("the right one")
    user.save()

    for _ in range(FAILED_LOGINS.requests + 1):
        assert log_in(client, user.username, "the right one").status_code == 302
