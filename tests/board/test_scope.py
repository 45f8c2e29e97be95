"""The scope: what it keeps from the public, and what changing it tells the feed."""

import pytest
from django.http import QueryDict

from api.scope import read_scope
from jobs import projector, rescoping
from jobs.models import Change, SearchDocument
from ladder.actions import on_jobs, on_scope
from ladder.impact.measuring import preview
from ladder.maintenance.upkeep import run_upkeep
from ladder.pipeline.scanning import scan_source
from sources.errors import Refusal
from tests.api.routes import all_of, crawl
from tests.api.test_leaks import exports

CANADIAN_INTERNS = "level=internship,new_grad&country=CA"


@pytest.fixture
def watched(rig):
    watched = rig.watch(company="Acme")
    watched.board.add("Data Intern", description="<p>Haskell</p>")
    watched.board.add("Zqoslo Intern", location="Oslo, Norway")
    watched.board.add("Senior Zqengineer")
    return watched


def set_scope(rig, scope, *options):
    return rig.run("site", "set", "scope", scope, *options)


def entries_since(rig, cursor):
    page = rig.client.get("/api/v1/changes/", {"cursor": cursor}).json()
    return sorted((entry["kind"], entry["backfill"]) for entry in page["results"])


def latest(rig):
    return rig.client.get("/api/v1/changes/?cursor=latest").json()["cursor"]


def test_narrowing_takes_jobs_off_every_route_and_widening_brings_them_back_as_no_news(rig, client, watched):
    other = rig.watch(company="Zqother")
    other.board.add("Zqclosed Manager")
    other.scan()
    watched.scan()
    before = crawl(client)
    other.take_down(1)
    other.scan(times=3)
    jobs = rig.jobs()
    cursor = latest(rig)

    foretold = set_scope(rig, CANADIAN_INTERNS, "--dry-run")
    assert foretold["preview"] == {"staying": 1, "leaving": 2, "appearing": 0, "untried": 0}
    assert rig.jobs() == jobs
    assert set_scope(rig, CANADIAN_INTERNS)["left"] == 2

    assert rig.titles() == ["Data Intern"]
    after = crawl(client, before)
    marks = ("zqoslo", "zqengineer", "zqclosed", "zqother", "norway")
    assert [(address, mark) for address, one in after.items() for mark in marks if mark in all_of(one).lower()] == []
    assert [mark for mark in marks if mark in exports(rig).lower()] == []
    assert sum(response.status_code == 302 for response in after.values()) == 1
    assert entries_since(rig, cursor) == [("removed", False)] * 2
    reasons = [rig.run("explain", watched.public_id(job))["why"] for job in watched.board.live]
    assert ["outside the site's scope" in why for why in reasons] == [False, True, True]
    assert rig.run("verify")["ok"]

    watched.board.add("Senior Latecomer")
    watched.scan()
    cursor = latest(rig)
    widened = set_scope(rig, "")

    assert (widened["preview"]["appearing"], widened["preview"]["untried"]) == (2, 1)  # That one is deferred.
    assert widened["appeared"] == 3
    assert entries_since(rig, cursor) == [("opened", True), ("reopened", True), ("reopened", True)]
    assert {job["id"] for job in jobs} < {job["id"] for job in rig.jobs()}
    assert rig.run("verify")["ok"]


def test_jobs_outside_the_scope_still_count_for_the_breaker(rig, watched):
    set_scope(rig, "level=internship")
    seniors = [watched.board.add(f"Senior Engineer {number}") for number in range(5)]
    watched.scan()
    watched.board.remove(*seniors)

    assert watched.scan().reason == "mass_expiry"


def test_a_job_at_a_level_outside_the_scope_costs_no_document(rig, watched, monkeypatch):
    set_scope(rig, CANADIAN_INTERNS)
    made = []
    make = projector.documents_of
    monkeypatch.setattr(projector, "documents_of", lambda jobs, permits: made.extend(jobs) or make(jobs, permits))
    watched.scan()

    assert len(made) == 2
    assert SearchDocument.objects.count() == Change.objects.count() == 1


def test_a_job_that_changes_enters_as_news_and_leaves_as_removed(rig, watched):
    watched.scan()
    set_scope(rig, CANADIAN_INTERNS)
    late = watched.board.add("Late Intern", location="Paris, France")
    watched.scan()
    cursor = latest(rig)
    late.location = "Ottawa, ON"
    watched.board.live[0].location = "Paris, France"
    watched.scan()

    assert rig.titles() == ["Late Intern"]
    assert entries_since(rig, cursor) == [("opened", False), ("removed", False)]


def test_a_new_job_that_waits_to_be_published_is_still_news_after_widening(rig, watched):
    watched.scan()
    set_scope(rig, CANADIAN_INTERNS)
    watched.board.add("Fresh Intern")
    watched.board.add("Senior Fresh")
    scan_source(watched.source)
    set_scope(rig, "")

    fresh = Change.objects.filter(job__title__contains="Fresh").values_list("job__title", "backfill")
    assert dict(fresh) == {"Fresh Intern": False, "Senior Fresh": True}


def test_what_a_request_has_no_time_to_publish_is_left_to_the_projector_and_is_no_news(rig, watched):
    set_scope(rig, "country=DE")
    watched.scan()
    watched.board.add("Later Intern")
    watched.scan()

    assert on_scope.change_scope(read_scope(""), seconds=0) == on_scope.Outcome(left=0, appeared=0, waiting=4)
    projector.project()

    assert len(rig.jobs()) == 4
    assert not Change.objects.filter(backfill=False).exists()


def test_a_job_that_its_description_brought_into_the_scope_is_shown_as_closed(rig, watched):
    set_scope(rig, "q=haskell")
    watched.scan()
    assert rig.titles() == ["Data Intern"]
    first, second = watched.take_down(2)
    watched.scan(times=3)

    assert rig.detail(watched.public_id(first)).status_code == 410
    assert rig.detail(watched.public_id(second)).status_code == 404


def test_a_job_that_its_description_kept_out_of_the_scope_stays_out_once_closed(rig, watched):
    set_scope(rig, "q=-haskell")
    watched.scan()
    first, second = watched.take_down(2)
    watched.scan(times=3)

    assert rig.detail(watched.public_id(first)).status_code == 404
    assert rig.detail(watched.public_id(second)).status_code == 410


@pytest.mark.parametrize(
    "scope", ["level=-experienced&near=Toronto, ON&within_km=20", "title=intern&country=-NO", "q=remote OR data"]
)
def test_a_scope_keeps_what_the_listing_would_find(rig, watched, scope):
    set_scope(rig, scope)
    watched.scan()
    scoped = rig.titles()
    set_scope(rig, "")

    assert scoped == rig.titles(**QueryDict(scope).dict()) == ["Data Intern"]


def test_the_admins_forecasts_know_the_scope(rig, watched):
    watched.scan()
    set_scope(rig, CANADIAN_INTERNS)
    inside, abroad, _ = map(watched.public_id, watched.board.live)

    _, hidden = preview(lambda: on_jobs.override(abroad, "work_mode", "remote", "tests", ""))
    _, leaving = preview(lambda: on_jobs.override(inside, "level", "experienced", "tests", ""))

    assert not hidden
    assert set(map(str, leaving.leave)) == {inside}


def test_a_scope_of_companies_follows_their_merge(rig, watched):
    watched.scan()
    rig.watch(company="Parent", jobs=1)
    set_scope(rig, "company=acme")
    rig.run("company", "merge", "acme", "--into", "parent")
    run_upkeep(try_due_first=True)
    projector.project()

    assert len(rig.jobs()) == 4
    assert rig.run("verify")["ok"]


def test_verify_notices_a_missing_document_within_the_scope(rig, watched):
    watched.scan()
    set_scope(rig, CANADIAN_INTERNS)
    SearchDocument.objects.all().delete()

    [breach] = [check for check in rig.run("verify")["checks"] if "matching document" in check["rule"]]
    assert breach["breaches"] == 1


def test_a_preview_says_what_it_has_not_tried(rig, watched, monkeypatch):
    set_scope(rig, "country=DE")
    watched.scan()
    monkeypatch.setattr(rescoping, "MOST_TRIED", 2)

    assert "At least 2 will appear" in rig.text("site", "set", "scope", "", "--dry-run")


@pytest.mark.parametrize(
    ("typed", "query"),
    [
        (" level=internship&ordering=deadline ", "level=internship"),
        ("https://jobs.example.org/?country=CA&level=internship,new_grad#top", "country=CA&level=internship,new_grad"),
        ("/?q=&city=Montréal&group=family&cursor=x", "city=Montr%C3%A9al&level=internship,new_grad"),
        ("http://localhost/api/v1/jobs/?country=CA&page_size=5", "country=CA"),
    ],
)
def test_a_scope_may_be_typed_or_pasted(db, typed, query):
    assert read_scope(typed).query == query


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("levle=internship", "levle: Unknown parameter"),
        ("level=intern", "'intern' is not one of"),
        ("internship", "'internship' has no value"),
        ("country=", "'country' has no value"),
        ("posted_within=30", "Use posted_after"),
        ("q=data next summer", "name the year"),
        ("company=nobody", "no company's slug"),
        ("https://jobs.example.org/", "holds no filters"),
    ],
)
def test_a_scope_that_cannot_be_kept_is_refused(db, typed, words):
    with pytest.raises(Refusal, match=words):
        read_scope(typed)
