"""What a large listing does to answer quickly, with its thresholds lowered to suit a few synthetic jobs."""

import re
from datetime import UTC, datetime
from urllib.parse import urlencode

import pytest
from django.core.cache import cache
from django.db import connection
from django.http import QueryDict
from django.utils.html import strip_tags

from api.search import filters, paging, publication, samples, sql
from api.search.effort import Effort
from api.search.filters import search_for
from api.search.samples import Estimate
from api.search.time_allowed import TimeAllowed
from api.site.numbers import count
from tests.rig import combinations

JOBS = 24
PHRASE = '"rust compiler"'  # Every job has both words, and three have them in this order.


@pytest.fixture
def large(rig, monkeypatch, settings):
    """Each sample holds every job, so an estimate must equal the exact count."""
    settings.LADDER_API_RATE = None
    watched = rig.watch(company="Acme")
    for number in range(JOBS):
        watched.board.add(
            f"{'Data' if number % 3 else 'Rust'} {'Intern' if number % 8 else 'Intern, New Tools'} {number % 10}",
            description="<p>Rust compiler</p>" if number in (2, 3, 15) else "<p>Compiler in Rust</p>",
            department="Other" if number % 4 else "Rust",
            location="Toronto, ON" if number % 2 else "Austin, TX",
            posted_at=datetime(2026, 12, 1 + number, tzinfo=UTC),
            extra={"application_deadline": f"2027-02-{1 + number % 13:02}"},
        )
    watched.board.add("Senior Cook", location="Austin, TX")
    watched.scan()
    cache.clear()
    monkeypatch.setattr(publication, "rough_count", lambda: JOBS)
    monkeypatch.setattr(samples, "LARGE", JOBS)
    monkeypatch.setattr(samples, "MOST_READ", 4)
    monkeypatch.setattr(samples, "MOST_COUNTED", 4)
    monkeypatch.setattr(filters, "COUNTING_SECONDS", 30)
    yield rig
    cache.clear()


def pages(client, link="next", address="/api/v1/jobs/", **query):
    found = [client.get(address, query or None).json()]
    while found[-1][link]:
        found.append(client.get(found[-1][link]).json())
    return found


def ids(found):
    return [job["id"] for page in found for job in page["results"]]


def text_of(client, **query):
    return " ".join(strip_tags(client.get("/", query).text).split())


def link_to(words, client, **query):
    address = re.search(rf'href="([^"]*)"[^>]*>{words}<', client.get("/", query).text)[1]
    return QueryDict(address.replace("&amp;", "&").partition("?")[2]).dict()


USUAL = [({"q": PHRASE}, "deadline", ""), ({"q": PHRASE}, "relevance", "family")]
SLOW_SEARCHES = [{"q": PHRASE}, {"q": "rust -data"}, {"title": "rust"}, {"near": "Austin, TX", "country": "-CA"}]


@pytest.mark.parametrize(
    ("search", "ordering", "group"),
    combinations(
        SLOW_SEARCHES,
        filters.ORDERINGS,
        ["", "family"],
        usual=lambda search, ordering, group: (search, ordering, group) in USUAL,
    ),
)
def test_pages_that_are_cut_short_lose_no_match_in_either_direction(large, client, search, ordering, group):
    query = {**search, "ordering": ordering, "page_size": 2} | ({"group": group} if group else {})
    exact, forwards = pages(client, exact="true", **query), pages(client, **query)
    backwards = pages(client, "previous", forwards[-1]["previous"])

    assert len(ids(exact)) >= 3
    assert not any(page["cut_short"] or page["partly_ranked"] for page in exact)
    if forwards[0]["partly_ranked"] and not group:
        assert sorted(ids(forwards)) == sorted(ids(exact))
    elif forwards[0]["partly_ranked"]:  # Another job may lead a family.
        assert len(set(ids(forwards))) == len(ids(forwards)) == len(ids(exact))
    else:
        assert ids(forwards) == ids(exact)
    for page in forwards[:-1]:
        assert page["cut_short"] or len(page["results"]) == 2
    assert not forwards[-1]["cut_short"]
    assert search != {"q": PHRASE} or any(page["cut_short"] for page in forwards)
    assert list(dict.fromkeys(ids([*reversed(backwards), forwards[-1]]))) == ids(forwards)


def test_a_page_that_was_cut_short_does_not_say_that_nothing_matches(large, client):
    query = {"q": PHRASE, "ordering": "newest"}
    text = text_of(client, **query)

    assert "Only a part of the jobs was searched, and none of those matches." in text
    assert "Next page" in text
    assert "No open job matches" not in text
    whole = text_of(client, **link_to("Search them all", client, **query))
    assert "3 jobs " in whole
    assert "Only a part" not in whole


def test_a_phrase_is_cut_short_sooner_for_the_descriptions_that_it_reads(large, client, monkeypatch):
    monkeypatch.setattr(samples, "MOST_READ", 100)
    monkeypatch.setattr(samples, "MOST_DESCRIPTIONS", 5)
    # That would also shrink the sample to a fifth of a few pages, which may hold no job.
    monkeypatch.setattr(Effort, "glance", samples.Sample(JOBS, JOBS))
    assert not client.get("/api/v1/jobs/", {"q": PHRASE}).json()["cut_short"]

    monkeypatch.setattr(samples, "MOST_DESCRIBED_CANDIDATES", 10)
    assert client.get("/api/v1/jobs/", {"q": PHRASE}).json()["cut_short"]
    assert not client.get("/api/v1/jobs/", {"title": "rust"}).json()["cut_short"]


def test_a_feed_is_never_cut_short(large, client):
    assert client.get("/feeds/jobs.atom", {"q": PHRASE}).text.count("<entry") == 3


@pytest.mark.exhaustive
def test_rare_words_are_ranked_at_once_in_the_same_order(large, client, monkeypatch):
    monkeypatch.setattr(samples, "MOST_READ", 100)
    monkeypatch.setattr(Effort, "has_rare_words", True)
    query = {"q": "rust", "ordering": "relevance", "page_size": 9}

    assert ids(pages(client, **query)) == ids(pages(client, exact="true", **query))


def test_relevance_ranks_the_newest_says_so_and_leaves_out_no_job(large, client):
    query = {"q": "rust", "ordering": "relevance"}
    found = pages(client, page_size=5, **query)
    days = [int(job["posted_at"][8:10]) for page in found for job in page["results"]]
    titles, ranked = [22, 19, 16, 13, 10, 7, 4, 1], [21]

    assert all(page["partly_ranked"] for page in found)
    assert days == titles + ranked + [day for day in range(JOBS, 0, -1) if day not in titles + ranked]
    exported = [str(job.id) for job in paging.everything(search_for(QueryDict(urlencode(query))))]
    assert exported == ids(pages(client, exact="true", **query)) != ids(found)
    assert "only the newest are ranked" in text_of(client, q="rust")
    assert "only the newest" not in text_of(client, **link_to("Rank them all", client, q="rust"))


@pytest.mark.parametrize(
    "search",
    [
        "q=rust&level=internship&country=US&company=acme&group=family",
        *(
            pytest.param(search, marks=pytest.mark.exhaustive)
            for search in ("", "region=TX&degree=unknown", "city=-Toronto&seen_after=2020-01-01&level=-new_grad")
        ),
    ],
)
def test_a_sample_is_counted_as_the_listing_is_and_says_that_it_is_one(large, client, search):
    exact = client.get(f"/api/v1/facets/?{search}&exact=true").json()
    sampled = client.get(f"/api/v1/facets/?{search}").json()

    assert exact.pop("estimated") == []
    assert set(sampled.pop("estimated")) == {"total", *exact["facets"]} | ({"families"} if "group" in search else set())
    if "group" in search:  # They have a sample of their own.
        assert sampled.pop("families") <= sampled["total"]
        del exact["families"]
    assert sampled == exact


def test_few_matches_and_small_listings_are_counted_exactly(large, client, monkeypatch):
    few = client.get("/api/v1/facets/?q=cook").json()
    monkeypatch.setattr(samples, "LARGE", JOBS + 1)
    monkeypatch.setattr(filters, "COUNTING_SECONDS", 0)
    small = client.get("/api/v1/facets/").json()

    assert (few["total"], few["estimated"]) == (1, [])
    assert (small["total"], small["estimated"]) == (JOBS + 1, [])
    assert [len(page["results"]) for page in pages(client, q=PHRASE)] == [3]
    assert "estimated" not in text_of(client)


def test_the_site_marks_every_estimate_even_of_nothing(large, client, monkeypatch):
    monkeypatch.setattr("api.site.listing.PAGE_SIZE", 5)
    page = client.get("/").text
    counts = re.findall(r"<small>([^<]*\d)</small>", page)

    assert {"~24", "~0"} <= set(counts)
    assert all(number.startswith("~") for number in counts)
    assert "About 24 jobs" in text_of(client)
    exact = text_of(client, **link_to("Count exactly", client))
    assert "24 jobs" in exact
    assert not re.search("~|bout 24|estimated", exact)


@pytest.mark.parametrize("seconds", [30, pytest.param(0, marks=pytest.mark.exhaustive)])
def test_advice_is_estimated_when_there_is_no_time_to_count(large, client, monkeypatch, seconds):
    monkeypatch.setattr(filters, "COUNTING_SECONDS", 0)
    monkeypatch.setattr(filters, "SURVEYING_SECONDS", seconds)
    advice = client.get("/api/v1/advice/?q=cook&country=CA").json()

    assert ([one["count"] for one in advice["removals"]], advice["estimated"]) == ([1, JOBS // 2], True)


def test_advice_says_when_its_sample_may_have_missed_something(large, client, monkeypatch):
    monkeypatch.setattr(filters, "COUNTING_SECONDS", 0)
    monkeypatch.setattr(publication, "rough_count", lambda: 10**12)  # No job is in a sample.
    query = {"q": "cook", "country": "CA"}
    sampled = client.get("/api/v1/advice/", query).json()
    exact = client.get("/api/v1/advice/", {**query, "exact": "true"}).json()

    assert (sampled["removals"], sampled["estimated"]) == ([], True)
    assert exact["removals"][0] == {"filter": "country", "parameters": ["country"], "count": 1}
    assert not exact["estimated"]
    assert "Count exactly" in text_of(client, **query)


@pytest.mark.django_db
def test_a_query_that_runs_out_of_time_is_given_up_and_leaves_the_connection_as_it_was():
    before = sql.value("SHOW statement_timeout")
    allowed = TimeAllowed(0.1)

    assert allowed.attempt(lambda: sql.value("SELECT true FROM pg_sleep(20)")) is None
    assert allowed.attempt(lambda: pytest.fail("No time was left.")) is None
    assert TimeAllowed(30).attempt(lambda: sql.value("SHOW statement_timeout")) == "30s"
    assert sql.value("SHOW statement_timeout") == before
    assert not connection.needs_rollback


def test_an_estimate_is_rounded_and_stays_one_in_a_sum():
    assert count(12_345) == "12,345"
    assert count(Estimate(12_345)) == "about 12,000"
    assert count(sum([45, Estimate(100)]) - 5, "~") == "~140"
    assert count(150 - Estimate(100)) == "about 50"
