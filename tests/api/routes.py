"""Every public route, fetched as a visitor would."""

import html
import re
from urllib.parse import urlsplit

from django.urls import resolve

from api import urls

ENTRANCES = [
    *("/embed/", "/logo", "/colours.css"),
    *("/", "/robots.txt", "/sitemap.xml", "/feeds/jobs.atom", "/feeds/deadlines.ics", "/feeds/jobs.csv"),
    *(
        f"/api/v1/{name}/"
        for name in ("jobs", "changes", "companies", "facets", "places", "advice", "schema", "docs", "nothing")
    ),
]
LINK = re.compile(r'href="(/[^"#]*)"|http://testserver(/[^\s"<]*)')
VISITORS_FORMS = ("/suggest/", "/jobs/any/report/")
ALL_ROUTES = {pattern.callback for pattern in urls.urlpatterns} | {resolve(form).func for form in VISITORS_FORMS}


def crawl(client, known=()):
    """Responses by address. It follows every link but those that filter, which combine without end."""
    found, waiting = {}, [*ENTRANCES, *known]
    while waiting:
        if (address := waiting.pop()) in found:
            continue
        response = found[address] = client.get(address)
        unfolded = response.content.decode().replace("\r\n ", "")
        links = {html.unescape(one or other) for one, other in LINK.findall(unfolded)}
        links = {link for link in links if "?" not in link and not link.startswith("/static/")}
        waiting += sorted(links | {f"/api/v1{link}" for link in links if re.fullmatch(r"/\w+/[^/]+/", link)})
    return found


def routes_of(responses):
    return {resolve(urlsplit(address).path).func for address in responses}


def all_of(response):
    headers = {name: value for name, value in response.headers.items() if name != "ETag"}
    return f"{headers} {response.content.decode()}".replace("\r\n ", "")
