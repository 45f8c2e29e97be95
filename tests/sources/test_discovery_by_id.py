"""Boards behind a posting's id, behind an address of a typical form, and behind a site that only fronts them."""

import pytest
from django.urls import reverse
from django.utils.html import escape

from ladder.monitoring.vendors import endings_since
from ladder.simulator.board import Answer
from sources.models import Source
from tests.admin.conftest import logged_in
from tests.sources.test_own_sites import HOST, page, serve

SHELL = "<html><script src=app.js></script></html>"


def board_with(rig, vendor, token, *ids, **details):
    board = rig.simulator.add(vendor, token, **details)
    for posting_id in ids:
        board.add(id=posting_id)
    return board


def discover(rig, *urls, company=""):
    options = ["--company", company] if company else []
    return rig.run("add_source", *urls, *options, "--discover", "--approve", "Public")["rows"]


def enabled():
    return sorted(source.name for source in Source.objects.enabled())


@pytest.mark.parametrize(("vendor", "parameter"), [("greenhouse", "gh_jid"), ("ashby", "ashby_jid")])
def test_a_guess_counts_once_any_id_of_the_site_confirms_it(rig, vendor, parameter):
    board_with(rig, vendor, "acme", "11", "12", employer="Another Name Entirely")
    serve(rig, "/open", SHELL)
    urls = [f"{HOST}/open?{parameter}={posting_id}" for posting_id in ("10", "11", "12")]

    rows = discover(rig, *urls)

    assert [row["result"] for row in rows] == ["added", "already_known", "already_known"]
    assert Source.objects.get().name == f"{vendor}:acme"
    calls = len(rig.simulator.calls)
    assert {row["source"] for row in discover(rig, *urls[1:])} == {f"{vendor}:acme"}
    assert len(rig.simulator.calls) == calls
    assert rig.run("scan")["scans"][0]["new"] == 2
    assert rig.run("verify")["ok"]


def test_a_board_with_the_right_name_and_without_the_id_is_refused_and_leaves_nothing_to_scan(rig):
    board_with(rig, "greenhouse", "acme", "99")
    serve(rig, "/open", '<a href="https://boards.greenhouse.io/acme">Jobs</a>')

    rows = discover(rig, f"{HOST}/open?gh_jid=11", f"{HOST}/open?gh_jid=12")

    assert {row["result"] for row in rows} == {"unsupported"}
    assert "on Greenhouse" in rows[0]["problem"]
    assert "No board named acme or acmetest lists it" in rows[0]["problem"]
    assert "job-boards.greenhouse.io/NAME" in rows[0]["problem"]
    assert enabled() == []
    assert Source.objects.count() == 1


def test_the_page_gives_a_token_that_no_guess_finds_and_a_site_may_have_two_boards(rig):
    board_with(rig, "greenhouse", "flyaway", "11")
    board_with(rig, "greenhouse", "flyawaycampus", "12")
    for path, token in (("/a", "flyaway"), ("/b", "flyawaycampus")):
        serve(rig, path, f'<script src="https://boards.greenhouse.io/embed/job_board/js?for={token}"></script>')

    discover(rig, f"{HOST}/a?gh_jid=11", f"{HOST}/b?gh_jid=12")

    assert enabled() == ["greenhouse:flyaway", "greenhouse:flyawaycampus"]
    assert [scan["new"] for scan in rig.run("scan")["scans"]] == [1, 1]


def test_a_vendor_that_fails_is_not_said_to_lack_the_posting(rig):
    board_with(rig, "greenhouse", "acme", "11").fault = lambda board, call, answer: Answer(503)

    [row] = discover(rig, f"{HOST}/open?gh_jid=11")

    assert "greenhouse:acme could not be asked. The vendor answered HTTP 503." in row["problem"]
    assert "named acme " not in row["problem"]


def test_an_embed_with_only_an_id_is_never_fetched(rig):
    board_with(rig, "greenhouse", "acmerobots", "11")
    scanned = rig.watch("greenhouse", 1)
    embed = "https://boards.greenhouse.io/embed/job_app?token="

    assert discover(rig, f"{embed}11")[0]["result"] == "unsupported"
    assert discover(rig, f"{embed}11", company="Acme Robots, Inc.")[0]["source"] == "greenhouse:acmerobots"
    assert discover(rig, f"{embed}1001")[0]["source"] == scanned.name
    assert "boards.greenhouse.io" not in {call.host for call in rig.simulator.calls}


def test_paylocity_postings_lead_to_their_boards_and_each_keeps_its_own_employer(rig):
    board_with(rig, "paylocity", "one", "11", employer="First Works")
    board_with(rig, "paylocity", "two", "12", employer="Second Works")

    discover(rig, *(f"recruiting.paylocity.com/Recruiting/Jobs/Details/{number}" for number in (11, 12)))
    rig.run("scan")

    assert sorted(source.company.name for source in Source.objects.enabled()) == ["First Works", "Second Works"]
    assert len(rig.jobs()) == 2


def test_an_empty_source_for_the_postings_address_is_retired_once_its_board_is_found(rig):
    board_with(rig, "greenhouse", "acme", "11")
    serve(rig, "/open", SHELL)
    rig.run("add_source", f"{HOST}/open?gh_jid=11", "--vendor", "jsonld", "--approve", "Public")
    rig.run("scan")

    discover(rig, f"{HOST}/open?gh_jid=11")

    assert enabled() == ["greenhouse:acme"]


@pytest.mark.parametrize(
    ("path", "content"), [("/careers/4000000011", SHELL), ("/careers", '<a href="/open?gh_jid=4000000011">A job</a>')]
)
def test_an_id_that_ends_the_address_or_that_the_page_links_is_tried_too(rig, path, content):
    board_with(rig, "greenhouse", "acme", "4000000011")
    serve(rig, path, content)

    assert discover(rig, HOST + path)[0]["source"] == "greenhouse:acme"


def test_a_postings_page_that_is_only_a_script_leaves_nothing_to_scan(rig):
    serve(rig, "/jobs/83224", SHELL)

    shown = rig.text("add_source", f"{HOST}/jobs/83224", "--discover", "--approve", "Public")

    assert "ladder job add" in shown
    assert "--discover" not in shown
    assert enabled() == []


def test_a_site_that_is_left_out_is_not_fetched(rig):
    url = "https://www.tesla.com/careers/search/job/12"

    [row] = discover(rig, url)
    shown = logged_in("operator").post(reverse("admin:sources_source_add"), {"url": url}).content.decode()

    assert f'{escape(row["problem"])} <a href="{reverse("admin:sources_listedjob_add")}">' in shown
    assert len(rig.simulator.calls) == Source.objects.count() == 0


@pytest.mark.parametrize(("behind", "vendor"), [(3, "lever"), (1, "phenom"), (None, "phenom")])
def test_a_site_gives_way_to_the_board_that_it_fronts_if_that_can_be_read_and_is_as_large(rig, behind, vendor):
    site = rig.simulator.add("phenom", "acme")
    site.fill(3, extra={"applyUrl": "https://jobs.lever.co/acme/1/apply"})
    if behind:
        rig.simulator.add("lever", "acme").fill(behind)
    url = rig.simulator.url(site)

    rows = discover(rig, url, f"{url}-too")
    rig.run("add_source", url)

    assert {row["source"] for row in rows} == set(enabled())
    assert [scan["source"].partition(":")[0] for scan in rig.run("scan")["scans"]] == [vendor]
    assert len(rig.jobs()) == 3


def test_an_address_that_only_looks_like_a_vendors_is_read_as_the_page_says(rig):
    serve(rig, "/us/en/job/12", page("Intern"))

    assert discover(rig, f"{HOST}/us/en/job/12")[0]["source"] == f"jsonld:{HOST}"
    assert enabled() == [f"jsonld:{HOST}"]


def test_a_jibe_site_is_preferred_to_the_portal_that_it_links(rig):
    serve(rig, "/", '<img src="//cms.jibecdn.com/a.png"><a href="https://careers-acme.icims.com/jobs/login">')
    serve(rig, "/api/jobs", Answer.json({"jobs": [], "totalCount": 0}))

    assert discover(rig, HOST)[0]["source"] == f"jibe:{HOST}"


def test_the_admin_finds_a_board_by_a_postings_id(rig):
    board_with(rig, "greenhouse", "acme", "11")
    form = {"url": f"{HOST}/open?gh_jid=11", "approval": "Public", "discover": "on"}

    done = logged_in("operator").post(reverse("admin:sources_source_add"), form, follow=True)

    assert b"Added and approved greenhouse:acme." in done.content


def test_a_careers_page_that_is_only_a_script_is_a_source_only_if_a_sitemap_names_postings(rig):
    serve(rig, "/careers", SHELL)

    [row] = discover(rig, f"{HOST}/careers")

    assert (row["result"], enabled()) == ("unsupported", [])
    assert "only to a browser" in row["problem"]
    assert not endings_since(Source.objects.get().created_at), "A search says nothing about an adapter."
    serve(rig, "/sitemap.xml", f"<urlset><url><loc>https://{HOST}/jobs/12345</loc></url></urlset>")
    assert discover(rig, f"{HOST}/careers")[0]["source"] == f"jsonld:{HOST}/careers"


@pytest.mark.parametrize("path", ["/open?gh_jid=11", "/careers"])
def test_a_trial_finds_the_board_as_discovery_would_and_stores_nothing(rig, tmp_path, path):
    board_with(rig, "greenhouse", "acme", "11")
    serve(rig, "/careers", '<a href="https://boards.greenhouse.io/acme">Jobs</a>')

    trial = rig.run("try_source", HOST + path, "--approve", "Public", "--save", tmp_path / "case")

    assert (trial["source"], trial["seen"], Source.objects.count()) == ("greenhouse:acme", 1, 0)
    assert '"11"' in (tmp_path / "case" / "expected.json").read_text()
