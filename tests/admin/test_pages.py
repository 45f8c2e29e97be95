"""What the admin shows, and to whom."""

import re
from html import unescape

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from ladder.admin.base import page_of
from ladder.services.ready import ensure_redis
from ladder.services.redis import Redis
from scans.models import Body
from tests.admin.conftest import MARKUP, logged_in, raise_every_task
from tests.factories import StaffFactory


def crawl(client):
    """One page of each shape that links reach from the desk."""
    pages = {}
    waiting = ["/admin/"]
    while waiting:
        url = waiting.pop()
        shape = url if "reviewtask/" in url and "?" not in url else re.sub(r"[0-9a-f-]{36,}|\d+", "", url)
        if shape not in pages:
            response = pages[shape] = client.get(url)
            assert response.status_code == 200, url
            links = map(unescape, re.findall(r'href="((?:/admin/|\?)[^"]*)"', response.content.decode()))
            found = [url + link if link[0] == "?" else link for link in links if not (link[0] == "?" and "?" in url)]
            waiting += [link for link in found if "password" not in link and "o=" not in link]
    return pages


def test_a_viewer_can_follow_every_link_and_outside_markup_stays_text(rig, tasks):
    jobs = rig.jobs(company=tasks["mass_expiry_suspected"].source.company.slug)
    rig.run("job", "merge", jobs[0]["id"], jobs[1]["id"], "--note", MARKUP)
    rig.run("job", "set", jobs[0]["id"], "department", MARKUP, "--note", MARKUP)

    pages = crawl(logged_in("viewer"))

    html = {url: page.content.decode() for url, page in pages.items() if "html" in page["Content-Type"]}
    assert [url for url, text in html.items() if "<img src=x" in text or 'class="primary"' in text] == []
    assert all("&lt;img src=x" in html[page_of(task)] for kind, task in tasks.items() if kind != "vendor_incident")
    assert len(html) > 50


def test_each_figure_on_the_desk_is_the_length_of_its_list(rig, tasks):
    rig.run("policy", "renew", "--vendor", "lever", "--days", 20, "--reason", "A short term")
    viewer = logged_in("viewer")
    desk = viewer.get("/admin/").context

    figures = [(count, url) for _, count, url in desk["tiles"]] + [(n, url) for _, n, _, url in desk["freshness"]]
    figures += [(row.get("count", 0), row["url"]) for row in desk["tasks"]]

    assert [viewer.get(url).context["cl"].result_count for _, url in figures] == [count for count, _ in figures]
    assert all(count for _, count, _ in desk["tiles"])


def test_the_charts_count_each_scan_and_each_opening_once(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(1)
    watched.board.fill(2)
    for _ in range(3):
        rig.run("scan")
    viewer = logged_in("viewer")

    desk = viewer.get("/admin/").context

    scans = desk["scan_chart"]["bars"][-1]
    jobs = desk["job_chart"]["bars"][-1]
    assert scans["words"] == "4 committed"
    assert jobs["words"] == "2 opened, 1 closed"
    assert [viewer.get(bar["url"]).context["cl"].result_count for bar in (scans, jobs)] == [4, 3]


def test_the_queue_puts_early_career_jobs_first_and_senior_duplicates_out_of_sight(rig, tasks):
    senior = rig.watch()
    senior.board.fill(2, title="Senior Engineer", description="<p>The same</p>")
    senior.scan()
    viewer = logged_in("viewer")

    queue = viewer.get("/admin/reviews/reviewtask/").context["cl"].result_list

    assert [task.stake for task in queue] == [5, 5, 4, 2, 2]
    assert viewer.get("/admin/reviews/reviewtask/?show=open").context["cl"].result_count == 6


def test_the_silent_page_says_how_long_why_and_what_is_at_risk_and_leaves_out_an_empty_board(rig, tasks):
    empty = rig.watch()
    empty.scan()

    page = logged_in("viewer").get("/admin/ladder/silentsource/?vendor=lever")

    text = page.content.decode().replace("\xa0", " ")
    assert page.context["cl"].result_count == 1
    assert empty.name not in text
    assert all(words in text for words in ("4 days", "an HTML page", "2, of which 2 early-career", "2027-02-03"))


def test_no_page_asks_more_of_the_database_as_its_rows_grow(rig, tasks):
    viewer = logged_in("viewer")
    lists = ["sources/source", "ladder/silentsource", "scans/scan", "jobs/job", "ladder/newjob", "jobs/override"]
    lists += ["reviews/reviewtask", "reviews/reviewdecision", "sources/policydecision", "identity/identitydecision"]
    held = tasks["mass_expiry_suspected"].source

    def counts():
        jobs = rig.jobs(company=held.company.slug)
        rig.run("job", "merge", jobs[0]["id"], jobs[1]["id"])
        rig.run("job", "set", jobs[0]["id"], "level", "new_grad")
        records = [*tasks.values(), held, held.scans.first(), held.occurrences.first().member.job]
        found = {}
        for url in ["/admin/", *(f"/admin/{name}/" for name in lists), *map(page_of, records)]:
            with CaptureQueriesContext(connection) as captured:
                assert viewer.get(url).status_code == 200
            found[url] = len(captured)
        return list(found.values())

    few = counts()
    rig.simulator.boards[held.vendor, held.token].fill(30)
    tasks["vendor_incident"] = raise_every_task(rig)["vendor_incident"]  # The first has had its three days.

    assert [index for index, (many, before) in enumerate(zip(counts(), few, strict=True)) if many > before] == []


def test_a_stored_body_is_plain_text_or_a_download_for_staff_alone(rig):
    watched = rig.watch(jobs=1, scan=False)
    watched.break_with("html")
    watched.scan()
    path = f"/admin/scans/scan/body/{Body.objects.get().pk}/"
    viewer = logged_in("viewer")

    response = viewer.get(path)

    assert response["Content-Type"] == "text/plain; charset=utf-8"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert viewer.get(f"{path}?download")["Content-Disposition"].startswith("attachment")
    assert Client().get(path).status_code == 302


@pytest.mark.parametrize(("role", "status"), [("viewer", 403), ("reviewer", 403), ("operator", 302)])
def test_only_operators_reach_the_rq_pages(rig, role, status):
    response = logged_in(role).get("/admin/rq/queues/0/")

    assert response.status_code == status  # An operator is sent back to the desk, because Redis is not running.


def test_the_rq_pages_open_while_redis_runs_and_their_figures_are_for_operators_too(db, settings, request):
    ensure_redis()
    request.addfinalizer(Redis(settings.LADDER_HOME).stop)
    operator = logged_in("operator")

    links = set(re.findall(r'href="(/admin/rq/[^"]*)"', operator.get("/admin/rq/").text))

    assert len(links) > 5
    assert {operator.get(link).status_code for link in links} == {200}
    assert 'id="nav-sidebar"' not in operator.get("/admin/rq/").text  # It would say that nothing is permitted.
    assert logged_in("viewer").get("/admin/rq/stats.json").status_code == 403


def test_the_three_groups_are_there_from_the_start(db):
    assert {group.name: group.permissions.count() for group in Group.objects.all()} == {
        "viewer": 1,
        "reviewer": 2,
        "operator": 3,
    }


def test_failed_logins_are_limited_for_a_while_for_the_client_behind_the_proxy(rig, client, settings):
    settings.LADDER_TRUSTED_PROXIES = 1
    user = StaffFactory()
    user.set_password("the right one")
    user.save()

    def log_in(password, address="203.0.113.7"):
        form = {"username": user.username, "password": password}
        return client.post("/admin/login/", form, headers={"X-Forwarded-For": address}).status_code

    assert [log_in("wrong") for _ in range(5)] + [log_in("the right one")] == [200] * 4 + [429] * 2
    assert log_in("wrong", "2001:db8::1") == 200
    rig.wait(minutes=16)
    assert log_in("the right one") == 302
