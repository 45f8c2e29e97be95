"""Which of a site's links are postings, and which of those are the same one."""

import re
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from sources.adapters.values import MAX_ID, link
from sources.digests import digest

JOB_WORD = (
    r"jobs?|careers?|positions?|openings?|roles?|vacanc\w+|vacature\w*|stellen\w*|karriere|offres?|emplois?|empleos?"
)
JOB_PATH = re.compile(rf"/(?:(?:{JOB_WORD}|o|p)(?:-?details?)?)/[^/]", re.IGNORECASE)
JOB_SITEMAP = re.compile(JOB_WORD, re.IGNORECASE)
NOT_A_POSTING = re.compile(
    r"/(?:page|tags?|category|search|blog|apply|login)(?:/|$)|\.(?:pdf|png|jpe?g|css|js|xml|gz)$"
)
TRACKING = re.compile(r"utm_\w*|ref|source|src|gh_src|gclid|fbclid|lang|locale|hl", re.IGNORECASE)
ID_PARAMETER = re.compile(r"\w*(?:j|job_?|req_?|posting_?)id|id", re.IGNORECASE)
# Five digits before a slug may be a postcode.
ID_SEGMENT = re.compile(r"(?!(?:19|20)\d\d$)(?:(\d+|[a-z]{1,3}-?\d{3,}|[0-9a-f-]{32,36})|(\d{6,})-.*)", re.IGNORECASE)
LONG_ID = re.compile(r"\d{5}|[0-9a-f]{8}-[0-9a-f]{4}-|/(?!(?:19|20)\d\d(?!\d))\d+/?$")
# A number before the last such word is a company's or a department's.
UP_TO_JOB_WORD = re.compile(rf".*/(?:{JOB_WORD})(?=/.)", re.IGNORECASE)
LOCALES = re.compile(r"^(?:/[a-z]{2}(?:[-_][a-z]{2})?){1,2}(?=/.)", re.IGNORECASE)


def resolve(base: str, href: str) -> str:
    """An absolute web address without its fragment, or nothing."""
    try:
        found = link(urljoin(base, href.strip()).partition("#")[0])
        return found if "@" not in urlsplit(found).netloc and len(urlsplit(found).netloc) < 254 else ""
    except ValueError:
        return ""


def same_site(one: str, other: str) -> bool:
    first, second = ((urlsplit(url).hostname or "").removeprefix("www.") for url in (one, other))
    return f".{first}".endswith(f".{second}") or f".{second}".endswith(f".{first}")


def is_posting(url: str, start: str) -> bool:
    parts, home = urlsplit(url), urlsplit(start)
    if not same_site(url, start) or NOT_A_POSTING.search(parts.path):
        return False
    below_start = len(home.path) > 1 and parts.path.rstrip("/").startswith(home.path.rstrip("/") + "/")
    has_id = any(ID_PARAMETER.fullmatch(name) for name, _ in parse_qsl(parts.query)) and JOB_SITEMAP.search(url)
    return bool(below_start or has_id or JOB_PATH.search(parts.path))


def is_one_posting(url: str) -> bool:
    """Whether it shows an id. Without one, an address such as `/careers/students` may be a list."""
    parts = urlsplit(url)
    has_id = LONG_ID.search(parts.path) or any(ID_PARAMETER.fullmatch(name) for name, _ in parse_qsl(parts.query))
    return bool(has_id) and "/page/" not in parts.path and not parts.path.endswith((".xml", ".gz"))


def posting_id(url: str) -> str:
    """Its number if it shows one, because languages and edited titles change the rest of an address."""
    parts = urlsplit(url)
    query = urlencode(sorted(pair for pair in parse_qsl(parts.query) if not TRACKING.fullmatch(pair[0])))
    path = LOCALES.sub("", parts.path).rstrip("/")
    lead = UP_TO_JOB_WORD.match(path)
    segments = path[lead.end() if lead else 0 :].split("/")
    numbers = [found[1] or found[2] for segment in segments if (found := ID_SEGMENT.fullmatch(segment))]
    dated = re.search(r"/(?:19|20)\d\d/\d\d?(?:/|$)", path)
    key = (numbers[-1] if numbers and not dated else path or "/") + (f"?{query}" if query else "")
    return key if len(key) <= MAX_ID else str(digest(key))
