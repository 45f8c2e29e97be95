"""Validators, CORS and the rate limit."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
import requests
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from api.clients import client_of, read_proxies, read_rate
from api.models import Allowance
from tests.rig import Installation


@pytest.mark.parametrize("path", ["/", "/api/v1/jobs/", "/api/v1/changes/", "/feeds/jobs.atom", "/feeds/jobs.csv"])
def test_an_etag_holds_until_the_answer_changes(rig, client, path):
    known = {"If-None-Match": client.get(path)["ETag"]}
    rig.wait(seconds=5)
    assert client.get(path, headers=known).status_code == 304
    watched = rig.watch()
    watched.board.add("Data Intern")
    watched.scan()

    response = client.get(path, headers=known)

    assert (response.status_code, response["Cache-Control"]) == (200, "no-cache")


def test_any_origin_may_read_the_api_and_nobody_may_write(rig, client):
    origin = {"Origin": "https://board.example"}
    asking = client.options("/api/v1/jobs/", headers=origin | {"Access-Control-Request-Method": "GET"})

    assert "if-none-match" in asking["Access-Control-Allow-Headers"]
    assert client.get("/api/v1/jobs/", headers=origin)["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Origin" not in client.get("/admin/login/", headers=origin)
    assert [client.post(path).status_code for path in ("/", "/api/v1/jobs/")] == [405, 405]


def test_a_client_over_the_limit_waits_and_others_do_not(rig, client, settings, monkeypatch):
    monkeypatch.setattr("api.prices.SLOW_SECONDS", 60)
    settings.LADDER_API_RATE = read_rate("2/min")
    answers = [client.get(path) for path in ("/", "/api/v1/jobs/", "/api/v1/jobs/", "/")]

    assert [answer.status_code for answer in answers] == [200, 200, 429, 429]
    assert 55 < int(answers[2]["Retry-After"]) <= 60
    assert client.get("/", REMOTE_ADDR="192.0.2.1").status_code == 200
    rig.wait(seconds=61)
    assert (client.get("/").status_code, Allowance.objects.count()) == (200, 1)


@pytest.mark.parametrize(
    ("proxies", "peer", "header", "client"),
    [
        ("0", "192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("1", "10.0.0.1", "203.0.113.9, 198.51.100.1:4711", "198.51.100.1"),
        ("2", "10.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("1", "", "198.51.100.1", "198.51.100.1"),
        ("1", "10.0.0.1", "nonsense", "10.0.0.1"),
        ("10.0.0.0/8, ::1", "::1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("10.0.0.0/8", "::ffff:192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("1", "10.0.0.1", "[2001:db8::7]:80", "2001:db8::/64"),
    ],
)
def test_only_a_trusted_proxy_may_name_the_client(proxies, peer, header, client):
    assert client_of(peer, header, read_proxies(proxies)) == client


@pytest.mark.parametrize(("read", "text"), [(read_rate, "600"), (read_rate, "0/min"), (read_proxies, "nginx")])
def test_a_mistyped_setting_is_a_clear_error(read, text):
    with pytest.raises(ImproperlyConfigured, match=f"LADDER_.*{text}"):
        read(text)


def test_two_servers_without_redis_share_one_limit(transactional_db, simulator, tmp_path):
    database, installation = connection.settings_dict, Installation(tmp_path, simulator)
    where = urlencode({"host": database["HOST"], "user": database["USER"]})
    installation.env |= {
        "DATABASE_URL": f"postgres:///{database['NAME']}?{where}",
        "REDIS_URL": f"unix://{tmp_path}/absent.sock",
        "LADDER_API_RATE": "7/hour",
        "LADDER_TRUSTED_PROXIES": "1",
    }

    def ask(site):
        return requests.get(f"{site}/api/v1/jobs/", headers={"X-Forwarded-For": "192.0.2.1"}, timeout=30).status_code

    try:
        with ThreadPoolExecutor(4) as pool:
            sites = list(pool.map(lambda _: installation.serve()[1], range(2)))
            statuses = sorted(pool.map(ask, sites * 10))
    finally:
        installation.close()

    assert statuses == [200] * 7 + [429] * 13
