import json
from base64 import urlsafe_b64encode
from datetime import UTC, datetime
from itertools import product
from urllib.parse import urlencode
from uuid import UUID

import pytest
from django.core.cache import cache
from django.http import QueryDict

from api.search import facets, paging, publication, query_plan, samples
from api.search.filters import ORDERINGS, search_for
from jobs.models import Change, SearchDocument
from sources import policy
from tests.api.test_leaks import decide

TITLES = {
    "cpp": "C++ Developer Internship",
    "sharp": "C#/.NET Developer",
    "c": "C Developer, Net Zero",
    "audit": "Internal Audit, International IT",
    "french": "Ingénieur Développement Œnologie",
    "japanese": "データ分析インターンシップ募集",
    "ml": "AI/ML Machine Learning Co-op",
    "learning": "Senior Learning Machine Operator",
    "asp": "ASP.NET Engineering Lead",
    "phd": "Ph.D. Front-End Work on APIs, Caches and Patches",
}
FOUND = {
    "c++": "cpp",
    "C#": "sharp",
    "c": "c",
    ".net": "sharp asp",
    "net": "c",
    "intern": "cpp ml japanese",
    "INTERNSHIPS": "cpp ml japanese",
    '"internships"': "cpp",
    "internal": "audit",
    "it": "audit",
    "INGENIEUR oenologie": "french",
    "インターン": "japanese",
    "ﾃﾞｰﾀ 分析": "japanese",
    "析分": "",
    "テータ": "",
    "machine learning": "ml learning",
    '"machine learning"': "ml",
    "“learning machine": "learning",
    "ml": "ml",
    "coop": "ml",
    "Co op": "ml",
    "phd frontend": "phd",
    "front end ph.d": "phd",
    "api cache patch": "phd",
    "canada audit": "audit",
    "developer -c++ -zero": "sharp",
    "audit OR operator": "audit learning",
    "engineers asp": "asp",
    '"operator acme"': "",
    "acme montreal quebec audit": "audit",
    "!&|:*'\\ (": "",
}


def test_search_finds_what_a_person_means(rig):
    watched = rig.watch(company="Acme")
    for title in TITLES.values():
        watched.board.add(title, description="", location="Montréal, QC")
    watched.scan()

    found = {words: rig.titles(q=words) for words in FOUND}

    assert found == {words: sorted(TITLES[name] for name in names.split()) for words, names in FOUND.items()}


def test_only_early_career_descriptions_are_searched_and_titles_rank_first(rig):
    watched = rig.watch()
    newer = {
        "description": "<p>We write <b>Ru</b>st.</p>" + "word " * 20000,
        "posted_at": datetime(2027, 1, 1, tzinfo=UTC),
    }
    watched.board.add("Rust Intern")
    watched.board.add("Data Intern", **newer)
    watched.board.add("Senior Engineer", **newer)
    watched.scan()

    assert [job["title"] for job in rig.jobs(q="rust", ordering="relevance")] == ["Rust Intern", "Data Intern"]
    assert [job["title"] for job in rig.jobs(q="rust")] == ["Data Intern", "Rust Intern"]


def test_relevance_goes_from_whole_titles_through_headings_to_descriptions(rig):
    watched, text = rig.watch(), "<p>Rust compilers</p>"
    ranked = ["Rust Compiler Intern II", "Rust Compiler Rust Intern", "Rust Intern", "Tools Intern", "Data Intern"]
    for title, day in zip(ranked, (2, 1, 3, 4, 5), strict=True):
        department = "Compilers" if "Tools" in title else "Other"
        watched.board.add(title, description=text, department=department, posted_at=datetime(2026, 12, day, tzinfo=UTC))
    watched.scan()

    for size in (1, 2, 50):
        assert [job["title"] for job in rig.jobs(q="rust compiler", ordering="relevance", page_size=size)] == ranked


@pytest.mark.parametrize("documents", [0, 10**6], ids=["sorting", "walking on"])
def test_every_way_of_seeking_gives_what_sorting_all_matches_gives(rig, monkeypatch, documents):
    monkeypatch.setattr(query_plan, "TRIES", 1)
    monkeypatch.setattr(publication, "rough_count", lambda: documents)
    monkeypatch.setattr(samples, "LARGE", 10**9)
    watched = rig.watch()
    for number in range(60):
        watched.board.add(
            "Data Intern" if number % 4 else "Rust Intern",
            description="" if number % 3 else "<p>Rust data</p>",
            department="Other" if number % 7 else "Rust",
            posted_at=datetime(2026, 12, 1 + number % 11, tzinfo=UTC),
            extra={"application_deadline": f"2027-02-{1 + number % 13:02}"},
        )
    watched.scan()

    for words, ordering in product(["rust", "rust data", "intern -data", '"rust intern" OR data'], ORDERINGS):
        query = {"q": words, "ordering": ordering}
        everything = [str(job.id) for job in paging.everything(search_for(QueryDict(urlencode(query))))]
        assert len(everything) > 4
        assert [job["id"] for job in rig.jobs(page_size=4, **query)] == everything


def test_a_job_that_is_redated_while_the_first_page_is_read_comes_once(rig, client, monkeypatch):
    watched = rig.watch()
    jobs = [watched.board.add(f"Day {day}", posted_at=datetime(2026, 12, day, tzinfo=UTC)) for day in (3, 2, 1)]
    watched.scan()

    def redate_then_seek(*arguments):
        jobs[0].posted_at = datetime(2026, 1, 1, tzinfo=UTC)
        watched.scan()
        return seek(*arguments)

    seek = query_plan.Seeker.seek
    monkeypatch.setattr(query_plan.Seeker, "seek", redate_then_seek)

    assert [job["title"] for job in rig.jobs(page_size=1)] == ["Day 3", "Day 2", "Day 1"]


@pytest.fixture
def varied(rig):
    watched = rig.watch(company="Acme")
    visas = "<p>Visa sponsorship is available. You are pursuing a PhD.</p>"
    watched.board.add(
        "A Intern, Summer 2027", location="Montréal, QC; Austin, TX", hourly_pay=(30, 40), description=visas
    )
    watched.board.add("B Co-op, Fall 2027", location="Austin, TX", extra={"application_deadline": "2027-01-10"})
    watched.board.add("C Director", location="Berlin, Germany", posted_at=datetime(2027, 1, 1, tzinfo=UTC))
    watched.scan()
    return watched


def test_each_filter_narrows_the_listing(rig, varied):
    cases = [
        ("B", {"program": "co_op"}),
        ("AB", {"term": "summer-2027,Autumn 2027"}),
        ("A", {"degree": "phd", "sponsorship": "offered"}),
        ("AC", {"country": "ca,DE"}),
        ("AB", {"region": "texas"}),
        ("A", {"city": "MONTREAL"}),
        ("A", {"min_pay": 83200, "currency": "usd"}),
        ("", {"min_pay": 40.5, "currency": "USD", "pay_period": "hour"}),
        ("", {"min_pay": 1, "currency": "EUR"}),
        ("C", {"q": "acme", "level": "new_grad,experienced"}),
        ("", {"q": "_experienced"}),
        ("C", {"posted_within": 7}),
        ("B", {"deadline_within": 6}),
        ("", {"deadline_within": 5}),
        ("B", {"deadline_before": "9999-12-31"}),
        ("ABC", {"level": "", "city": ","}),
    ]

    assert [("".join(title[0] for title in rig.titles(**query)), query) for _, query in cases] == cases


@pytest.mark.parametrize("query", ["term=someday", "country=UK", "currency=dollars", "min_pay=NaN", "ordering=oldest"])
def test_a_wrong_value_is_named_wherever_filters_are_taken(rig, client, query):
    for path in ("/api/v1/jobs/", "/api/v1/facets/", "/feeds/jobs.atom", "/feeds/jobs.csv", "/"):
        response = client.get(f"{path}?min_pay=1&{query}" if "currency" in query else f"{path}?{query}")
        assert response.status_code == 400
        assert all(part in response.content.decode() for part in query.split("="))


def test_each_count_is_what_its_filter_gives(rig, client, varied):
    counted = client.get("/api/v1/facets/?country=US").json()

    assert counted["total"] == 2
    assert [(one["label"], one["count"]) for one in counted["facets"]["country"]] == [
        *(("United States", 2), ("Canada", 1), ("Germany", 1))
    ]
    for name, values in counted["facets"].items():
        for one in values:
            assert len(rig.jobs(**{"country": "US", name: one["value"]})) == one["count"]
    [company] = client.get("/api/v1/companies/?q=acm").json()["results"]
    assert (company["jobs"], company["internships"], company["new_grad_jobs"]) == (3, 2, 0)


def test_large_counts_are_reused_but_never_past_a_revocation(rig, client, varied, monkeypatch, request):
    monkeypatch.setattr(facets, "MANY", 3)
    request.addfinalizer(cache.clear)
    totals = []
    for step in (lambda: None, varied.board.add, varied.scan, lambda: decide(varied, policy.revoke)):
        step()
        totals.append(client.get("/api/v1/facets/").json()["total"])

    assert totals == [3, 3, 3, 0]


@pytest.mark.parametrize("ordering", ["newest", "deadline", "relevance"])
def test_a_walk_neither_skips_nor_repeats_jobs_that_change_place_meanwhile(rig, client, monkeypatch, ordering):
    monkeypatch.setattr(query_plan, "TRIES", 1)  # So that a few jobs take both of its ways.
    watched = rig.watch(jobs=4)

    def place(job, day):
        job.title, job.posted_at = "Intern" + " Rust" * (day % 4), datetime(2026, 12, day, tzinfo=UTC)
        job.extra = {"application_deadline": f"2027-02-{day:02}"} if day % 5 else {}

    jobs = watched.board.fill(8, description="<p>Rust</p>")
    for day, job in enumerate(jobs, 1):
        place(job, day)
    watched.scan()
    expected = [job["id"] for job in rig.jobs(q="rust", ordering=ordering)]
    walked, address = [], f"/api/v1/jobs/?q=rust&ordering={ordering}&page_size=2"

    while address:
        page = client.get(address).json()
        walked, address = walked + [job["id"] for job in page["results"]], page["next"]
        for day, job in enumerate(jobs[len(walked) // 2 % 2 :: 2]):
            place(job, 1 + (day * 11 + len(walked) * 7) % 27)
        watched.scan()

    assert (walked, len(walked)) == (expected, 8)


def test_a_rebuild_mends_the_index_and_tells_mirrors_nothing(rig, varied):
    documents, entries = list(SearchDocument.objects.order_by("pk").values()), Change.objects.count()
    SearchDocument.objects.update(words="", tags=[])
    assert rig.titles(q="director") == []

    assert rig.run("rebuild_search") == {"jobs": 3, "documents": 3}

    assert (list(SearchDocument.objects.order_by("pk").values()), Change.objects.count()) == (documents, entries)


def test_no_text_is_too_long_or_too_odd_to_index(rig):
    watched = rig.watch()
    many = " ".join(f"{number:060}" for number in range(18000))
    watched.board.add("Data Intern", description=many, location="".join(f"ﷺ{number}" for number in range(200)) + ", TX")

    watched.scan()

    assert rig.titles(q=f"{7:060}") == ["Data Intern"]


def test_extreme_values_are_answered_or_refused(rig, client, varied):
    def cursor(*key):
        return urlsafe_b64encode(json.dumps([0, [*key, str(UUID(int=0))]]).encode()).decode()

    cases = [
        (200, {"posted_after": "0001-01-01T00:00:00+23:00"}),
        (200, {"posted_after": "9999-12-31T23:59:59-23:00", "seen_after": "9999-12-31T23:59:59-23:00"}),
        (200, {"seen_after": "0001-01-01T00:00:00+23:00"}),
        (200, {"min_pay": "1e-999999", "currency": "USD"}),
        (400, {"min_pay": "1e999999", "currency": "USD"}),
        (400, {"min_pay": "1"}),
        (200, {"q": "ﷺ" * 10, "ordering": "relevance"}),
        (400, {"q": "ﷺ" * 200, "ordering": "relevance"}),  # Each is four words.
        (200, {"q": "-a", "ordering": "relevance"}),
        (200, {"cursor": cursor("0001-01-01T00:00:00Z"), "q": "a", "ordering": "newest"}),
        (400, {"cursor": cursor("2027-01-01T00:00:00")}),
        (400, {"cursor": cursor("2027-01-01T00:00:00Z"), "ordering": "deadline"}),
        (400, {"cursor": cursor(2**31, "2027-01-01T00:00:00Z"), "q": "a", "ordering": "relevance"}),
        (400, {"cursor": "é"}),
    ]

    for path in ("/api/v1/jobs/", "/"):
        assert [(client.get(path, query).status_code, query) for _, query in cases] == cases
    assert [client.get(path).status_code for path in ("/companies/%00/", "/companies/?q=%00", "/jobs/%00/")] == [
        404,
        400,
        404,
    ]


@pytest.mark.parametrize("blank", ["", " , ", "\t", "\xa0"])
def test_the_site_reads_a_blank_level_as_its_default(rig, client, varied, blank):
    for path in ("/", "/companies/acme/"):
        assert client.get(path, {"level": blank}).context["total"] == 2


@pytest.mark.parametrize("charset", ["iso-8859-1", "utf-7"])
def test_a_query_is_utf_8_whatever_the_content_type_says(rig, client, varied, charset):
    headers = {"Content-Type": f"text/plain; charset={charset}"}

    assert len(client.get("/api/v1/jobs/", {"city": "Montréal"}, headers=headers).json()["results"]) == 1
    assert client.get("/api/v1/companies/", {"q": "+2AA-"}, headers=headers).json()["results"] == []
