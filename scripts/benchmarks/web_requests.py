"""The requests that are timed."""

import json
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from django.db.models import Count
from django.utils import timezone

from api.search import publication
from api.search.orders import NEWEST
from api.search.parameters import DEFAULT_SIZE
from api.search.traversals import Cursor
from jobs.models import Change
from scripts.benchmarks.web_data import STEP
from scripts.benchmarks.web_timing import connect, get

WORDS = {
    "a word of many titles": "engineer",
    "a word of most descriptions": "python",
    "a word of 1 job in 100": "payments",
    "a word of 1 job in 2,000": "cryogenics",
    "an absent word": "zymurgy",
    "a common phrase": '"software engineer"',
    "a rare phrase of common words": '"python systems learn"',
}
UNDERSTOOD = ("remote", "NYC", "new grad", "visa sponsorship", "internships in london", "data internships summer 2027")
FIRST_PAGE, DEEP_PAGE = "the first page", "a page half way down"


def jobs(**filters: object) -> str:
    return f"/api/v1/jobs/?{urlencode(filters)}"


def uncounted(port: int) -> dict[str, str]:
    """Nothing in the answers to these is ever cached."""
    now = timezone.now()
    listing = publication.listing(now)
    middle = NEWEST.keys(publication.active_documents())[publication.active_documents().count() // 2]
    sizes = listing.filter(company__lt=STEP).values_list("company__slug", flat=True).annotate(jobs=Count("*"))
    smallest, *_, largest = sizes.order_by("jobs")
    job = listing.filter(level="internship", company__slug=largest).values_list("job", flat=True)[0]
    newest_change = Change.objects.latest("pk").pk
    with connect(port) as client:
        second = urlsplit(json.loads(get(client, jobs(q="engineer", ordering="relevance")))["next"])
    filters = [
        *("level=internship", "program=co_op", "term=summer-2027", "degree=phd", "country=US", "country=KE"),
        *("region=California", "region=Illinois", "city=London", "city=Nairobi", "work_mode=remote"),
        *("sponsorship=offered", "min_pay=60000&currency=USD", "min_pay=200000&currency=USD"),
        "level=internship&country=US&work_mode=remote",
        *("ordering=deadline", "page_size=500"),
        *("sponsorship=-not_offered,-citizens_only", "sponsorship=unknown", "sponsorship=-unknown"),
        *("degree=bachelor,unknown", "country=-US", "country=unknown", "level=-experienced"),
        *("category=software", "category=legal", "graduation_year=2027", "graduation_year=2035"),
        *("max_experience=2", "max_experience=0&level=experienced", "city=NYC", "city=London/Ontario/CA"),
        *("near=Oakland,CA", "near=Nairobi", "near=Reykjavik", "near=Oakland,CA&within_km=1000"),
        *("level=experienced&q=internship", "country=US,-US", "q=-employer", "title=employer"),
        *("near=London&within_km=20000", "near=Honolulu&within_km=3800"),
        *("near=Honolulu&within_km=3000", "title=engineer", "title=cryogenics", "title=python"),
        *("group=family", "group=family&level=internship&country=US", "group=family&ordering=deadline"),
    ]
    return {
        FIRST_PAGE: jobs(),
        DEEP_PAGE: jobs(cursor=Cursor(newest_change, middle)),
        "the page before that": jobs(cursor=Cursor(newest_change, middle, backwards=True)),
        "families, half way down": jobs(group="family", cursor=Cursor(newest_change, middle)),
        "`family`": jobs(family=job),
        "`company`, all but the largest": jobs(company=f"-{largest}"),
        **{f"`q={words}`": jobs(q=words) for words in UNDERSTOOD},
        **{f"relevance, `q={words}`": jobs(q=words, ordering="relevance") for words in UNDERSTOOD},
        "places": "/api/v1/places/?q=san",
        "companies, by name": "/api/v1/companies/?q=employer+12",
        **{f"`{query}`": f"{jobs()}{query}" for query in filters},
        "`company`, the largest": jobs(company=largest),
        "`company`, the smallest": jobs(company=smallest),
        "`posted_after`, a week ago": jobs(posted_after=now.date() - timedelta(days=7)),
        "`deadline_before`, in a month": jobs(deadline_before=now.date() + timedelta(days=30)),
        "`deadline_before`, today": jobs(deadline_before=now.date()),
        "`seen_after`, yesterday": jobs(seen_after=now.date() - timedelta(days=1)),
        "`seen_after`, tomorrow": jobs(seen_after=now.date() + timedelta(days=1)),
        **{f"`q`, {name}": jobs(q=words) for name, words in WORDS.items()},
        **{f"relevance, {name}": jobs(q=WORDS[name], ordering="relevance") for name in list(WORDS)[:4]},
        "relevance, a word of titles and one of descriptions": jobs(q="python engineer", ordering="relevance"),
        "relevance, a word of every company's name": jobs(q="employer", ordering="relevance"),
        "relevance, the second page": f"{second.path}?{second.query}",
        "a job": f"/api/v1/jobs/{job}/",
        "companies": "/api/v1/companies/",
        "the change feed, from the start": "/api/v1/changes/",
        "the change feed, 500 recent entries": f"/api/v1/changes/?page_size=500&cursor={newest_change - 500}",
        "the site: a job": f"/jobs/{job}/",
        "the site: the largest company": f"/companies/{largest}/",
    }


COUNTED = {
    "facets, all jobs": "/api/v1/facets/",
    "facets, internships in the US": "/api/v1/facets/?level=internship&country=US",
    "facets, with the number of families": "/api/v1/facets/?level=internship&group=family",
    "advice, a misspelt word": "/api/v1/advice/?q=robtics&level=internship",
    "the site: home": "/",
    "the site: a search for a word of most descriptions": "/?q=python",
    "the site: a search for a word of 1 job in 100": "/?q=payments",
    "the site: a rare phrase of common words": f"/?{urlencode({'q': WORDS['a rare phrase of common words']})}",
    "the site: a word of every company's name": "/?q=employer",
    "the site: a misspelt word": "/?q=robtics",
    "the site: `internships in london`": "/?q=internships+in+london",
    "the site: `data internships summer 2027`": "/?q=data+internships+summer+2027",
    "the site: two filters that exclude each other": "/?max_experience=0&level=experienced",
    "the site: a huge circle": "/?near=Honolulu&within_km=3000",
    "the site: closing soon": "/?deadline_within=14",
    "the site: a word and four filters": "/?q=python&country=US&category=software&degree=bachelor,unknown"
    "&sponsorship=-not_offered,-citizens_only",
    "the site: `marketing near oakland`": "/?q=marketing+near+oakland",
    "the site: two common words that no job has together": "/?q=senior+manager",
    "advice, three words and two filters": "/api/v1/advice/?q=python+zymurgy+data&country=US&degree=phd",
}
ASKED_AGAIN = ("facets, all jobs", "the site: home")


def of_the_peer(rows: int) -> dict[str, str]:
    """By the name of Ladder's like request."""
    searched = ("a word of many titles", "a word of 1 job in 2,000", "an absent word")
    return {
        FIRST_PAGE: "/jobs/",
        DEEP_PAGE: f"/jobs/?page={rows // DEFAULT_SIZE // 2}",
        **{f"`q`, {name}": f"/jobs/?search={WORDS[name]}" for name in searched},
    }
