from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from selectolax.lexbor import LexborHTMLParser

from api.search import sightings
from scans.models.occurrence import last_sighting
from sources.models import Source
from tests.factories import SourceFactory
from tests.rig import VENDORS


def test_a_job_has_exactly_the_documented_fields(rig):
    watched = rig.watch("lever", company="Acme & Sons")
    job = watched.board.add("Data Intern", workplace="hybrid", hourly_pay=(30, 40), description="<p>R&amp;D</p>")
    watched.scan()
    public_id = watched.public_id(job)

    [entry] = rig.jobs()

    assert rig.detail(public_id).json() == entry | {"description_html": "<p>R&amp;D</p>"}
    assert entry.pop("first_seen_at")[:16] == entry.pop("last_seen_at")[:16] == "2027-01-04T09:00"
    assert entry == {
        "id": public_id,
        "title": "Data Intern",
        "company": {"slug": "acme-sons", "name": "Acme & Sons"},
        "level": "internship",
        "program": "internship",
        "terms": [],
        "degrees": [],
        "categories": ["data"],
        "graduation_years": [],
        "experience_years": None,
        "graduation_open": None,
        "department": "Engineering",
        "employment_type": None,
        "locations": [{"text": "Toronto, ON", "city": "Toronto", "region": "Ontario", "country": "CA"}],
        "work_mode": "hybrid",
        "pay": {"min": 30, "max": 40, "currency": "USD", "period": "hour"},
        "sponsorship": None,
        "deadline": None,
        "posted_at": "2026-09-01T12:00:00Z",
        "status": "active",
        "url": f"http://testserver/jobs/{public_id}/",
        "apply_url": f"http://testserver/jobs/{public_id}/apply/",
    }


@pytest.mark.parametrize("vendor", VENDORS)
def test_only_the_redirect_shows_where_a_job_came_from(rig, client, vendor):
    token = "secrettoken/wd5/Careers" if vendor == "workday" else "secrettoken"
    watched = rig.watch(vendor, token=token, company="Acme")
    words = '<a href="https://secret.example/a">Apply</a> at https://secret.example/b'
    watched.board.add("Data Intern", id="987654321", description=words)
    watched.scan()
    [job] = rig.jobs()

    for path in ("/", "/api/v1/jobs/", f"/api/v1/jobs/{job['id']}/", job["url"]):
        body = client.get(path).content.decode()
        assert "Data Intern" in body
        assert not [mark for mark in ("secret", "987654321", vendor) if mark in body]
    assert "987654321" in client.get(job["apply_url"])["Location"]


def test_pages_are_newest_first_and_neither_skip_nor_repeat_among_equal_dates(rig, client):
    watched = rig.watch(jobs=7)
    watched.board.add("Newest", posted_at=datetime(2026, 12, 1, tzinfo=UTC))
    watched.board.add("Oldest", posted_at=datetime(2020, 1, 1, tzinfo=UTC))
    watched.scan()
    first = client.get("/api/v1/jobs/?page_size=2").json()
    watched.board.add("Arrives in between", posted_at=datetime(2027, 1, 1, tzinfo=UTC))
    watched.scan()

    rest = rig.jobs(page_size=2, cursor=first["next"].rpartition("=")[2])

    titles = [job["title"] for job in first["results"] + rest]
    assert (titles[0], titles[-1], len(titles), len(set(titles))) == ("Newest", "Oldest", 9, 9)


def test_discovery_stands_in_for_a_posting_date_only_after_the_first_scan(rig):
    watched = rig.watch()
    watched.board.add("Imported", extra={"first_published": None})
    watched.board.add("Dated")
    watched.scan()
    watched.board.add("Discovered", extra={"first_published": None})
    watched.scan()

    assert [job["title"] for job in rig.jobs()] == ["Discovered", "Dated", "Imported"]


def test_filters_narrow_the_listing(rig):
    one, two = rig.watch("lever", company="One"), rig.watch(company="Two")
    one.board.add("A Intern", workplace="remote", posted_at=datetime(2026, 12, 1, tzinfo=UTC))
    one.board.add("Graduate B")
    two.board.add("Senior C", extra={"application_deadline": "2027-02-01"})
    one.scan()
    rig.wait(days=1)
    two.scan()

    assert rig.titles(level="internship,new_grad") == rig.titles(company="one") == ["A Intern", "Graduate B"]
    assert rig.titles(level=["internship", "experienced"]) == ["A Intern", "Senior C"]
    assert rig.titles(work_mode="remote") == rig.titles(posted_after="2026-11-01") == ["A Intern"]
    assert rig.titles(deadline_before="2027-02-02") == rig.titles(seen_after="2027-01-05") == ["Senior C"]


@pytest.mark.parametrize(
    "query",
    ["colour=red", "level=boss", "page_size=501", "page_size=x", "cursor=x", "posted_after=soon", "company=%00"],
)
def test_an_unknown_filter_or_value_is_a_400_that_names_it(rig, client, query):
    response = client.get(f"/api/v1/jobs/?{query}")

    assert (response.status_code, list(response.json())) == (400, [query.partition("=")[0]])


@pytest.mark.parametrize("public_id", ["nonsense", "00000000-0000-0000-0000-000000000000"])
def test_an_unknown_job_is_a_404(rig, client, public_id):
    paths = [f"/api/v1/jobs/{public_id}/", f"/jobs/{public_id}/", f"/jobs/{public_id}/apply/"]

    assert [client.get(path).status_code for path in paths] == [404] * 3


def test_a_closed_job_says_so_and_hands_nobody_on(rig, client):
    watched = rig.watch(jobs=1)
    [job] = rig.jobs()
    watched.take_down(1)
    watched.scan(times=3)

    assert rig.detail(job["id"]).json()["apply_url"] is None
    assert [client.get(job[link]).status_code for link in ("url", "apply_url")] == [410, 410]
    assert b"This job has closed" in client.get(job["url"]).content


def test_markup_from_a_board_stays_text_on_the_site(rig, client):
    watched = rig.watch(company="<b>Acme</b>")
    watched.board.add("<script>x()</script> Intern", location="<i>Leeds</i>", description="<script>y()</script>")
    watched.scan()

    for path in ("/?utm_source=newsletter", rig.jobs()[0]["url"]):
        body = client.get(path).content.decode()
        assert "&lt;script&gt;x()" in body
        assert not [tag for tag in ("<script>", "<b>", "<i>") if tag in body]


def test_no_character_from_a_board_fails_a_commit(rig):
    watched = rig.watch()
    odd = "\x00\ud800 \\u0000 %s '\"; 日本語 😀"
    watched.board.add(f"Intern {odd}", location=odd, description=odd, department=odd * 500)

    assert watched.scan().state == "committed"
    assert rig.titles() == ["Intern \\u0000 %s '\"; 日本語 😀"]


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("/api/v1/jobs/?", 4),
        ("/api/v1/jobs/?q=engineer&", 7),
        ("/api/v1/jobs/?q=engineer&ordering=relevance&", 7),
        ("/api/v1/jobs/?company=acme&", 7),
        ("/api/v1/changes/?", 3),
    ],
)
def test_a_page_is_a_few_queries_whatever_its_size(rig, client, settings, path, queries):
    settings.LADDER_API_RATE = None
    rig.watch(jobs=120, company="Acme")

    for size in (10, 100):
        with CaptureQueriesContext(connection) as captured:
            assert len(client.get(f"{path}page_size={size}").json()["results"]) == size
        assert sum("SAVEPOINT" not in query["sql"] for query in captured) == queries


def test_only_a_company_that_is_or_was_public_can_be_asked_for(rig, client):
    closed, revoked = rig.watch(jobs=1, company="Closed"), rig.watch(jobs=1, company="Revoked")
    closed.take_down(1)
    closed.scan(times=3)
    rig.run("policy", "revoke", revoked.name, "--reason", "A change of terms")
    SourceFactory(company__name="Empty", approved=True)
    SourceFactory(company__name="Secret")

    assert rig.jobs(company="Closed,revoked,empty") == []
    for slug in ("secret", "nobody"):
        refusal = client.get(f"/api/v1/jobs/?company=closed,{slug}")
        assert (refusal.status_code, refusal.json()) == (400, {"company": [f"'{slug}' is no company's slug."]})
    assert rig.jobs(city="Nowhere") == rig.jobs(region="Nowhere") == []


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("FullTime", "Full-time"),
        ("FULL_TIME, PART_TIME", "Full-time, Part-time"),
        ("fulltime_permanent", "Full-time permanent"),
        ("SALARIED_FT", "Salaried full-time"),
        ("CDI", "CDI"),
        ("Fixed term (UK)", "Fixed term (UK)"),
    ],
)
def test_the_site_spells_out_a_vendors_contract_code(rig, client, code, words):
    watched = rig.watch("ashby")
    watched.board.add(extra={"employmentType": code})
    watched.scan()
    [job] = rig.jobs()

    assert f"<dt>Contract</dt><dd>{words}</dd>" in client.get(job["url"]).content.decode()
    assert job["employment_type"] == code


@pytest.mark.parametrize("few_sources", [1, 50])
def test_seen_after_goes_by_each_posting_however_many_sources_were_scanned(rig, monkeypatch, few_sources):
    monkeypatch.setattr(sightings, "FEW_SOURCES", few_sources)
    watched, _ = rig.watch(jobs=2), rig.watch(jobs=1)
    watched.take_down(1)
    rig.wait(days=1)
    watched.scan()

    assert [len(rig.jobs(seen_after=f"2027-01-0{day}")) for day in (4, 5, 6)] == [3, 1, 0]


def test_a_place_is_found_by_its_usual_names(rig):
    watched = rig.watch()
    for place in ("New York, NY", "Albany, NY", "Bangalore, India", "München, Germany", "Austin, TX"):
        watched.board.add(f"Intern in {place.partition(',')[0]}", location=place)
    watched.scan()

    assert rig.titles(city="new york,Bangalore,München") == [
        f"Intern in {city}" for city in ("Bangalore", "München", "New York")
    ]
    assert (rig.titles(region="tx"), len(rig.jobs(region="New York"))) == (["Intern in Austin"], 2)


def test_a_token_that_is_not_the_employers_name_is_not_its_slug(rig):
    _, other = (rig.watch(jobs=1, token=token, employer="Fictional Works") for token in ("secretboard77", "board88"))

    assert {job["company"]["slug"] for job in rig.jobs()} == {
        "fictional-works",
        f"fictional-works-{other.source.company_id}",
    }
    assert rig.watch("lever", token="secretboard77").source.company.slug == "fictional-works"


def test_a_job_that_may_be_published_again_is_no_news(rig):
    watched = rig.watch(jobs=1)
    for verb in ("revoke", "approve"):
        rig.run("policy", verb, watched.name, "--reason", "A change of terms")

    assert [one["kind"] for one in rig.client.get("/api/v1/changes/").json()["results"]] == [
        "opened",
        "removed",
        "reopened",
    ]


def test_the_sites_deadline_order_puts_dates_that_have_passed_last(rig):
    watched = rig.watch()
    for title, day in (("Overdue Intern", "2026-03-01"), ("Due Intern", "2027-01-10")):
        watched.board.add(title, extra={"application_deadline": day})
    watched.scan()
    link = LexborHTMLParser(rig.client.get("/").content).css_first('a[href*="ordering=deadline"]')

    page = rig.client.get(link.attributes["href"]).content.decode()

    assert page.index("Due Intern") < page.index("Overdue Intern")


@pytest.mark.parametrize(("own_day", "source_day"), [(6, 8), (8, 6), (6, None), (None, 8), (None, None)])
def test_the_published_last_sighting_is_the_one_that_the_backstop_counts_from(rig, own_day, source_day):
    watched = rig.watch(jobs=1)
    own, sighted = (day and datetime(2027, 1, day, tzinfo=UTC) for day in (own_day, source_day))
    watched.source.occurrences.update(last_seen_at=own)
    Source.objects.update(sighted_at=sighted)
    seen = watched.source.occurrences.values_list(last_sighting(), flat=True).get()

    assert [datetime.fromisoformat(job["last_seen_at"]) for job in rig.jobs(seen_after=seen.isoformat())] == [seen]
