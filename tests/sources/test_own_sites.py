"""An employer's own pages: JSON-LD, discovery, and lists that go in and out."""

import gzip
import json

import pytest

from ladder.simulator.board import Answer
from sources.adapters.links import posting_id
from sources.errors import Refusal
from sources.models import PolicyDecision, Source
from tests.admin.conftest import logged_in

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


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('<script src="//boards.greenhouse.io/embed/job_board/js?for=acme"></script>', "greenhouse:acme"),
        ('{"board": "https:\\/\\/jobs.lever.co\\/acme"}', "lever:acme"),
        (Answer(302, headers={"Location": "https://jobs.ashbyhq.com/acme"}), "ashby:acme"),
        ('<img src="https://rmkcdn.successfactors.com/logo.png">', f"successfactors:{HOST}"),
        (page("Intern"), f"jsonld:{HOST}"),
        ('<div data-careersite="acme"></div><script src="//jobs.jobvite.com/__assets__/a.js">', "jobvite:acme"),
        ('<img src="//assets-cdn.breezy.hr/a.png">' * 2 + '<a href="//acme.breezy.hr">', "breezy:acme"),
        ('<script src="https://scripts.teamtailor-cdn.com/widgets/jobs.js">', f"jsonld:{HOST}"),
    ],
    ids=range(8),
)
def test_discovery_finds_the_board_once(rig, content, name):
    serve(rig, "/", content)

    assert (add(rig, "--discover")["source"], Source.objects.get().company.name) == (name, "Acme")
    calls = len(rig.simulator.calls)
    assert (add(rig, "--discover")["result"], len(rig.simulator.calls)) == ("already_known", calls)
    assert (Source.objects.count(), PolicyDecision.objects.count(), rig.run("verify")["ok"]) == (1, 2, True)


def test_many_postings_of_one_site_are_one_source_and_one_fetch(rig):
    linking(rig, *(paths := [f"/job/{number}" for number in range(4)]))
    for path in paths:
        serve(rig, path, page(f"Intern {path}"))

    rows = rig.run("add_source", *(HOST + path for path in paths), "--discover", "--approve", "Public")["rows"]

    assert [row["result"] for row in rows] == ["added", *["already_known"] * 3]
    assert sum("job" in call.path for call in rig.simulator.calls) == 1
    assert (Source.objects.get().name, scan(rig)["new"]) == (f"jsonld:{HOST}", 4)


def test_a_page_that_has_moved_to_another_site_is_scanned_there(rig):
    serve(rig, "/", Answer(301, headers={"Location": "https://acmejobs.test/"}))
    rig.simulator.pages["acmejobs.test/"] = Answer(200, page("Intern").encode())

    assert (add(rig, "--discover")["source"], scan(rig)["new"]) == ("jsonld:acmejobs.test", 1)


def test_discovery_fetches_nothing_without_being_asked_approved_and_allowed(rig, settings):
    assert add(rig)["result"] == add(rig, "--discover", "--dry-run")["result"] == "unsupported"
    with pytest.raises(Refusal, match="--approve"):
        rig.run("add_source", HOST, "--discover")
    settings.LADDER_FETCH_ORIGIN = ""
    with pytest.raises(Refusal, match="LADDER_LIVE"):
        add(rig, "--discover")

    assert (len(rig.simulator.calls), Source.objects.count()) == (0, 0)


def test_a_page_that_cannot_be_read_is_unresolved_and_can_be_tried_again(rig):
    assert (add(rig, "--discover")["result"], rig.run("scan")["scans"]) == ("unreadable", [])
    serve(rig, "/", '<a href="https://jobs.lever.co/acme">Jobs</a>')

    assert (add(rig, "--discover")["source"], Source.objects.get().status) == ("lever:acme", "active")


@pytest.mark.parametrize(
    ("vendor", "token", "fits"), [("greenhouse", "acme", False), ("lever", "other", False), ("lever", "acmehq", True)]
)
def test_a_discovered_board_with_another_name_is_flagged_before_anything_is_published(rig, vendor, token, fits):
    board = rig.simulator.add(vendor, token, employer="Someone Else")
    board.fill(1)
    serve(rig, "/", f'<a href="{rig.simulator.url(board)}">Jobs</a>')
    add(rig, "--discover")

    scan(rig, 2)

    assert (len(rig.jobs()), len(rig.tasks())) == ((1, 0) if fits else (0, 1))
    for task in rig.tasks():
        rig.run("review", "resolve", task.pk, "accept")
    assert (scan(rig)["state"], len(rig.jobs())) == ("committed", 1)


def test_exported_sources_and_mended_rows_import_again(rig, tmp_path):
    (tmp_path / "in.csv").write_text(f"url,company\njobs.eu.lever.co/a,=cmd()\n{HOST},Acme\n")
    rig.run("import_sources", tmp_path / "in.csv", "--unresolved", tmp_path / "mend.csv")
    (tmp_path / "mend.csv").write_text((tmp_path / "mend.csv").read_text().replace("Acme,,", "Acme,teamtailor,"))
    assert rig.run("import_sources", tmp_path / "mend.csv")["rows"][0]["source"] == f"teamtailor:{HOST}"

    (tmp_path / "out.csv").write_text(exported := rig.text("export_sources"))

    assert ",'=cmd()," in exported
    assert {row["result"] for row in rig.run("import_sources", tmp_path / "out.csv")["rows"]} == {"already_known"}
    with pytest.raises(Refusal, match="File exists"):
        rig.run("import_sources", tmp_path / "in.csv", "--unresolved", tmp_path / "in.csv")


def test_an_upload_is_previewed_before_anything_is_stored(rig, tmp_path):
    (tmp_path / "in.csv").write_text(f"URL;Company\njobs.lever.co/a;<b>A</b>\njobs.lever.co/a/1;A\n{HOST};B\n?;C\n")
    operator, url = logged_in("operator"), "/admin/sources/source/import/"
    with (tmp_path / "in.csv").open("rb") as file:
        preview = operator.post(url, {"file": file, "url_column": "url", "approval": "Listed"})

    assert preview.context["counts"] == {"added": 1, "already known": 1, "unsupported": 1, "unreadable": 1}
    assert (Source.objects.count(), b"<b>A" in preview.content) == (0, False)
    assert logged_in("reviewer").post(url, {"previewed": preview.context["previewed"]}).status_code == 403
    operator.post(url, {"previewed": preview.context["previewed"]})
    assert (Source.objects.count(), PolicyDecision.objects.count()) == (1, 2)
