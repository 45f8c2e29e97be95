"""The sitemap. An id's last digits are random, so they divide any number of jobs into files of like size."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.encoding import iri_to_uri
from django.utils.html import escape

from api import companies
from api.addresses import origin_of
from api.search import publication

MOST_ADDRESSES = 50_000  # The protocol's limit for one file.
JOBS_IN_A_FILE = 40_000  # On average, with room to spare.
MOST_DIGITS = 3


def xml(request: HttpRequest, root: str, element: str, paths: Iterable[str]) -> HttpResponse:
    origin = escape(origin_of(request))
    body = "".join(f"<{element}><loc>{origin}{path}</loc></{element}>\n" for path in paths)
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
    return HttpResponse(f"{opening}{body}</{root}>\n", "application/xml; charset=utf-8")


def index(request: HttpRequest) -> HttpResponse:
    jobs = publication.active_documents().count()
    digits = 0
    while digits < MOST_DIGITS and jobs > JOBS_IN_A_FILE * 16**digits:
        digits += 1
    files = [f"jobs-{number:0{digits}x}" for number in range(16**digits)] if digits else ["jobs"]
    return xml(request, "sitemapindex", "sitemap", (f"/sitemap-{name}.xml" for name in ("companies", *files)))


def of_jobs(request: HttpRequest, ending: str = "") -> HttpResponse:
    ids = publication.listing(timezone.now()).filter(job__id__endswith=ending).values_list("job", flat=True)
    pages = [f"/jobs/{pk}/" for pk in sorted(ids[:MOST_ADDRESSES])]
    return xml(request, "urlset", "url", pages or ["/"])  # The protocol allows no file without an address.


def of_companies(request: HttpRequest) -> HttpResponse:
    slugs = companies.with_open_jobs(timezone.now()).values_list("slug", flat=True)[: MOST_ADDRESSES - 2]
    pages = (escape(iri_to_uri(f"/companies/{slug}/")) for slug in slugs)
    return xml(request, "urlset", "url", ("/", "/companies/", *pages))


def robots(request: HttpRequest) -> HttpResponse:
    # Filters combine without end, and the sitemap already leads to every job.
    rules = [f"Disallow: {path}" for path in ("/admin/", "/api/", "/jobs/*/apply/", "/?", "/companies/*?")]
    lines = ["User-agent: *", *rules, f"Sitemap: {origin_of(request)}/sitemap.xml", ""]
    return HttpResponse("\n".join(lines), "text/plain; charset=utf-8")
