"""An employer's own pages: JSON-LD, sitemaps and listing pages."""

import gzip
import json

import pytest
from django.db import connection

from ladder.simulator.board import Answer
from scans.models import Scan
from scans.replay import reading_of
from sources.adapters.links import posting_id

HOST = "careers.acme.test"


def serve(rig, path, content):
    rig.simulator.pages[HOST + path] = content if isinstance(content, Answer) else Answer(200, content.encode())


def page(*titles, **fields):
    postings = [{"@type": "JobPosting", "title": title, "description": f"About {title}", **fields} for title in titles]
    return f'<html><script type="application/ld+json">{json.dumps(postings)}</script></html>'


def sitemap(*paths, root="urlset"):
    return f"<{root}>" + "".join(f"<x><loc>https://{HOST}{path}</loc></x>" for path in paths) + f"</{root}>"


def add(rig, *options):
    return rig.run("add_source", f"https://{HOST}/", "--approve", "Public pages", *options)["rows"][0]


def scan(rig, times=1):
    return [rig.run("scan")["scans"][0] for _ in range(times)][-1]


@pytest.fixture
def site(rig):
    """A script shell, with three postings in a gzipped sitemap behind an index."""
    serve(rig, "/", "<html><script src=app.js></script></html>")
    rig.simulator.robots[HOST] = Answer(200, f"Sitemap: https://{HOST}/index.xml".encode())
    serve(rig, "/index.xml", sitemap("/jobs.xml.gz", "/blog.xml", root="sitemapindex"))
    serve(rig, "/jobs.xml.gz", Answer(200, gzip.compress(sitemap("/about", "/job/1", "/job/2", "/job/3").encode())))
    for number in "123":
        serve(rig, f"/job/{number}", page(f"Intern {number}"))
    add(rig, "--vendor", "jsonld")
    assert (scan(rig)["reason"], len(rig.jobs())) == ("unproven", 3)


def test_a_posting_is_applied_to_where_it_was_fetched(rig, site):
    assert {rig.client.get(job["apply_url"])["Location"] for job in rig.jobs()} == {
        f"https://{HOST}/job/{n}" for n in "123"
    }


@pytest.mark.parametrize(
    ("answer", "jobs"),
    [
        (Answer(404), 2),
        (Answer(200, page("Intern 3", validThrough="2026-12-01").encode()), 2),
        (Answer(200, page("Intern 3").encode()), 3),
        (Answer.html("Checking your browser"), 3),
        (Answer(302, headers={"Location": "/"}), 3),
        (Answer(403), 3),
    ],
    ids=range(6),
)
def test_dropping_out_of_the_sitemap_only_earns_a_direct_check(rig, site, answer, jobs):
    serve(rig, "/jobs.xml.gz", sitemap("/job/1", "/job/2"))
    serve(rig, "/job/3", answer)

    scan(rig, 3)

    assert len(rig.jobs()) == jobs


def test_a_page_that_is_gone_closes_although_the_sitemap_still_names_it_and_reopens_when_it_is_back(rig, site):
    serve(rig, "/job/3", Answer(410))
    rig.wait(days=1, minutes=1)
    scan(rig, 5)
    assert rig.titles() == ["Intern 1", "Intern 2"]
    serve(rig, "/job/3", page("Intern 3"))

    assert (scan(rig)["reopened"], rig.run("verify")["ok"]) == (1, True)


@pytest.mark.parametrize("answer", [Answer(404), Answer.html("Welcome"), Answer(200, b"\x1f\x8b cut")], ids=range(3))
def test_a_child_sitemap_that_is_not_one_proves_nothing(rig, site, answer):
    serve(rig, "/jobs.xml.gz", answer)

    assert (scan(rig)["state"] in ("partial", "failed"), len(rig.jobs())) == (True, 3)


def test_listing_pages_are_followed_and_one_page_can_hold_several_postings(rig):
    serve(rig, "/", Answer(301, headers={"Location": "/en/"}))
    serve(rig, "/en/", page("One", "Two") + '<a href="job/42/a-slug">x</a> <a rel="next" href="/en/more">more</a>')
    serve(
        rig, "/en/more", '<a href="/de/de/job/42/other?utm_source=x">x</a> <a href="https://elsewhere.test/job/9">y</a>'
    )
    serve(rig, "/en/job/42/a-slug", Answer(301, headers={"Location": "/en/job/42/new-slug"}))
    serve(rig, "/en/job/42/new-slug", page("Three"))
    add(rig, "--vendor", "jsonld")

    scan(rig)

    assert rig.titles() == ["One", "Three", "Two"]
    assert {call.host for call in rig.simulator.calls} == {HOST}


def linking(rig, *paths):
    serve(rig, "/", "<html>" + "".join(f'<a href="{path}">x</a>' for path in paths))


def listing(*postings):
    return "".join(page(title, url=f"https://{HOST}{path}") for title, path in postings)


def two_months_on(rig):
    for _ in range(6):
        rig.wait(days=10)
        scan(rig)
    return rig.titles()


@pytest.mark.parametrize("trouble", ["stale line", "guess fails", "guess barred", "child missing"])
def test_a_sitemap_in_trouble_closes_no_posting_that_a_page_still_links(rig, trouble):
    linking(rig, "/job/1")
    serve(rig, "/job/1", page("Intern"))
    if trouble == "guess barred":
        rig.simulator.robots[HOST] = Answer(200, b"User-agent: *\nDisallow: /sitemap")
    add(rig, "--vendor", "jsonld")
    scan(rig)
    if trouble == "stale line":
        rig.simulator.robots[HOST] = Answer(200, f"Sitemap: https://{HOST}/old.xml".encode())
    elif trouble != "guess barred":
        serve(rig, "/sitemap.xml", Answer(500) if trouble == "guess fails" else sitemap("/a.xml", root="sitemapindex"))

    assert two_months_on(rig) == ["Intern"]
    assert scan(rig)["state"] == ("partial" if trouble == "child missing" else "committed")


def test_a_failing_sitemap_on_a_site_with_no_links_is_a_failure_and_no_empty_board(rig, site):
    serve(rig, "/index.xml", Answer(500))

    assert (scan(rig)["state"], rig.tasks()) == ("failed", [])


def test_a_posting_lives_while_any_of_its_addresses_does(rig):
    linking(rig, "/job/1", "/de/job/42/x", "/en/job/42/x")
    for path, title in [("/job/1", "Other"), ("/de/job/42/x", "Intern"), ("/en/job/42/x", "Intern")]:
        serve(rig, path, page(title))
    add(rig, "--vendor", "jsonld")
    scan(rig)
    serve(rig, "/de/job/42/x", Answer(404))

    assert (two_months_on(rig), scan(rig)["changed"]) == (["Intern", "Other"], 0)
    assert f"https://{HOST}/en/job/42/x" in {rig.client.get(job["apply_url"])["Location"] for job in rig.jobs()}
    serve(rig, "/en/job/42/x", Answer(404))
    assert two_months_on(rig) == ["Other"]


def test_similar_jobs_on_the_page_of_a_filled_one_do_not_keep_it_open(rig, site):
    serve(rig, "/job/3", listing(("Intern 1", "/job/1"), ("Intern 2", "/job/2")))

    assert two_months_on(rig) == ["Intern 1", "Intern 2"]


def test_postings_that_give_their_listing_page_as_their_address_are_told_apart_and_leave(rig):
    serve(rig, "/", listing(("Old", "/")))
    add(rig, "--vendor", "jsonld")
    scan(rig)
    serve(rig, "/", listing(("A", "/#a"), ("B", "/#b")) + page("C", url="https://[your-domain]/job/1"))

    assert two_months_on(rig) == ["A", "B", "C"]


def test_a_posting_known_only_from_a_listing_closes_although_a_sitemap_still_names_it(rig):
    serve(rig, "/", listing(("One", "/job/1"), ("Two", "/job/2")))
    serve(rig, "/sitemap.xml", sitemap("/job/1", "/job/2"))
    serve(rig, "/job/1", page("One"))
    add(rig, "--vendor", "jsonld")
    scan(rig)
    serve(rig, "/", listing(("One", "/job/1")))

    assert (scan(rig, 3)["expired"], rig.titles()) == (1, ["One"])


@pytest.mark.parametrize(
    ("paths", "count"),
    [
        (["/careers/web3/a", "/careers/web3/b", "/company/77/jobs/a", "/company/77/jobs/b"], 4),
        (["/jobs/10115-berlin-werkstudent", "/jobs/10115-berlin-praktikum"], 2),
        (["/jobs/4211907-data-intern", "/jobs/4211907-ml-intern", "/jobs/4211907/ml-intern/job"], 1),
        (["/us/en/job/42/data-intern", "/de/de/job/42/data-intern", "/us/en/job/42/ml-intern"], 1),
        (["/careers?gh_jid=1", "/careers?gh_jid=2", "/careers?gh_jid=1&utm_source=x"], 2),
        (
            [
                "/jobs/2027/data-intern",
                "/jobs/2027/ml-intern",
                "/jobs/2027-intern",
                "/jobs/2026/09/a",
                "/jobs/2026/09/b",
            ],
            5,
        ),
    ],
)
def test_which_addresses_are_one_posting(paths, count):
    assert len({posting_id(f"https://{HOST}{path}") for path in paths}) == count


def test_an_empty_robots_txt_is_passed_over_and_the_scan_can_be_read_again(rig):
    linking(rig, "/job/1")
    serve(rig, "/job/1", page("Intern"))
    rig.simulator.robots[HOST] = Answer(200)
    add(rig, "--vendor", "jsonld")

    assert scan(rig)["state"] == "committed"
    assert list(reading_of(Scan.objects.get()).listed) == ["1"]
    connection.check_constraints()


def serve_jobs(rig, count):
    paths = [f"/job/{number}" for number in range(1, count + 1)]
    for path in paths:
        serve(rig, path, page(f"Intern {path}"))
    return paths


def listed_after_three_days(rig):
    scan(rig)
    rig.wait(days=3)
    scan(rig, times=3)
    return len(rig.jobs())


def test_a_listing_page_that_shows_fewer_jobs_closes_no_page_that_is_up(rig):
    links = [f'<a href="{path}">A job</a>' for path in serve_jobs(rig, 5)]
    serve(rig, "/", "".join(links))
    serve(rig, "/sitemap.xml", sitemap("/about"))
    add(rig, "--vendor", "jsonld")
    scan(rig)

    serve(rig, "/", "".join(links[1:]))

    assert listed_after_three_days(rig) == 5


def test_a_sitemap_that_has_emptied_counts_as_lost(rig):
    first, *others = serve_jobs(rig, 5)
    serve(rig, "/", "<html></html>")
    serve(rig, "/sitemap.xml", sitemap("/jobs-1.xml", "/jobs-2.xml", root="sitemapindex"))
    serve(rig, "/jobs-1.xml", sitemap(first))
    serve(rig, "/jobs-2.xml", sitemap(*others))
    add(rig, "--vendor", "jsonld")
    scan(rig)

    serve(rig, "/jobs-1.xml", sitemap())

    assert listed_after_three_days(rig) == 5
