"""Avature's pages. Each employer has a template of its own, so only what all of them share is relied on."""

import re
from collections import Counter
from itertools import groupby
from urllib.parse import urlsplit

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode

from sources.adapters import documents, links, schema_org, values
from sources.adapters.base import titled
from sources.adapters.documents import words_in
from sources.adapters.proof import page_of
from sources.adapters.types import BrokenResponse, Page, Place, Posting, Row
from sources.text import markup, text

ID_IN_PATH = re.compile(r"/JobDetail/(?:[^/]*/)?(\d+)/?$")
ID_IN_QUERY = re.compile(r"(?:^|&)jobId=(\d+)")
RANGE = re.compile(r"(\d{1,7}) ?- ?(\d{1,7})\D{1,20}?(\d[\d,.]{0,9})(\+?)")
FIELD = ".article__content__view__field"
LABELS = {
    "place": re.compile(r"(?:job |work |primary )?locations?(?:\(s\))?"),
    "city": re.compile(r"city"),
    "region": re.compile(r"state|province|state/province"),
    "country": re.compile(r"country(?:/region)?"),
    "department": re.compile(r"department|business area|career (?:field|area)|job (?:category|family)"),
    "requisition": re.compile(r"(?:ref|req|requisition|job) ?(?:#|id|number)"),
    "contract": re.compile(r"(?:employment|job|worker) type|working time"),
    "person": re.compile(r"recruiter|hiring manager"),
}


def posting_id(url: str) -> str:
    parts = urlsplit(url)
    found = ID_IN_PATH.search(parts.path) or ID_IN_QUERY.search(parts.query)
    return values.identifier(found[1]) if found and "/JobDetail" in parts.path else ""


def read_list(list_url: str, body: bytes) -> Page:
    document = documents.whole_page(body)
    if meta(document, "name", "avature.portal.page") in ("", "Error"):
        raise BrokenResponse("malformed", "The page is not a list of postings.")
    document.strip_tags(["script", "style", "template"])
    page = page_of(read_rows(list_url, document))
    span = RANGE.search(words_in(document, "[class*=list-controls][class*=legend]"))
    if span and not span[4]:  # "999+" is no total.
        page.total = int(re.sub(r"\D", "", span[3]))
        if int(span[1]) <= int(span[2]):  # Past the end it says "1-0 of 65".
            page.offset = max(0, int(span[1]) - 1)
            page.step = int(span[2]) - page.offset
    elif not page.received:
        if "No jobs found" not in document.text(separator=" "):
            raise BrokenResponse("malformed", "The page lists no postings, and does not say that there are none.")
        page.total = 0
    if page.received and document.css_first(".paginationNextLink"):
        page.links = (("next", ""),)
    return page


def read_rows(list_url: str, document: LexborHTMLParser) -> list[Row]:
    """A posting is linked up to three times in a row. Buttons that share it lead to other hosts."""
    found = [(links.resolve(list_url, link.attributes["href"] or ""), link) for link in document.css("a[href]")]
    found = [(url, link) for url, link in found if "/JobDetail" in urlsplit(url).path]
    hosts = Counter(urlsplit(url).netloc for url, _ in found)
    own_host = max(hosts, key=hosts.__getitem__, default="")
    own = ((url, link) for url, link in found if urlsplit(url).netloc == own_host)
    runs = groupby(own, lambda pair: posting_id(pair[0]) or pair[0])
    return [read_row(list(run)) for _, run in runs]


def read_row(run: list[tuple[str, LexborNode]]) -> Row:
    url, link = run[0]
    titles = (text(one.text(separator=" ")) for _, one in run)
    subtitle = link.parent and link.parent.next
    while subtitle and not subtitle.is_element_node:
        subtitle = subtitle.next
    # A place further off than the element after its heading could be another posting's.
    is_own = subtitle and not subtitle.css_first("a[href*=JobDetail]")
    place = words_in(subtitle, ".list-item-location") if subtitle and is_own else ""
    posting = Posting(title=next(filter(None, titles), ""), url=url, places=values.places([Place(place)]))
    return Row.of(posting_id(url), posting, ref=url)


def read_posting(body: bytes) -> Posting:
    """Labelled fields hold the posting. JSON-LD, where there is any, may have only a part of its text."""
    document = documents.page(body)
    marked_up = next(iter(schema_org.postings_on(document)), Posting())
    title = marked_up.title or meta(document, "property", "og:title")
    known, texts = read_fields(document, title)
    if meta(document, "name", "avature.portal.page") != "JobDetail" or not (texts or marked_up.title):
        raise BrokenResponse("malformed", "The answer holds no posting.")
    parts = values.place(known.get("city"), known.get("region"), known.get("country"))
    places = values.places(Place(name.strip()) for name in known.get("place", "").split(";"))
    posting = replace(
        marked_up,
        title=title,
        requisition=known.get("requisition", marked_up.requisition),
        department=known.get("department", ""),
        employment_type=known.get("contract", marked_up.employment_type),
        places=places or values.places([parts]) or marked_up.places,
        description=documents.sections(texts) or marked_up.description,
    )
    return titled(posting)


def read_fields(document: LexborHTMLParser, title: str) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """The words of the fields with a known label, and the label and HTML of each other one."""
    known: dict[str, str] = {}
    texts = []
    for field in document.css(f"{FIELD}:not({FIELD} *)"):
        label = words_in(field, f"{FIELD}__label").rstrip(": ")
        value = field.css_first(f"{FIELD}__value:not({FIELD})")
        words = text(value.text(separator=" ")) if value else ""
        if name := next((name for name, pattern in LABELS.items() if pattern.fullmatch(label.lower())), ""):
            known.setdefault(name, words)
        elif value and words not in ("", title):
            texts.append((label, markup(value.html)))
    return known, texts


def meta(document: LexborHTMLParser, attribute: str, name: str) -> str:
    found = document.css_first(f'meta[{attribute}="{name}"]')
    return text(found.attributes.get("content")) if found else ""
