"""schema.org JobPosting, as real pages write it in JSON-LD."""

import re
from collections.abc import Iterator
from datetime import datetime

from selectolax.lexbor import LexborHTMLParser

from sources.adapters import documents, values
from sources.adapters.types import BrokenResponse, Pay, Place, Posting
from sources.adapters.values import Json, mapping
from sources.text import text, unescape

# Repairing is slow, so the broken blocks of one page may hold this many characters in all.
LONGEST_REPAIRED = 300_000
# Each bracket that is never closed costs another pass over its block.
MOST_UNCLOSED = 20
LOOSE_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)\b")
ITEM_URL = re.compile(r'"(?:url|item)"\s*:\s*"([^"\\]+)"')


def blocks_with(kind: str, page: LexborHTMLParser) -> list[str]:
    return [block for script in page.css('script[type*="ld+json" i]') if kind in (block := script.text())]


def postings_on(page: LexborHTMLParser) -> list[Posting]:
    jobs = [job for document in parse_all(blocks_with("JobPosting", page)) for job in jobs_in(document)]
    values.check_size(len(jobs), values.MAX_ROWS, "rows")
    return [posting for posting in map(read_posting, jobs) if posting.title]


def listed_urls(page: LexborHTMLParser) -> list[str]:
    return [url for block in blocks_with("ItemList", page) for url in ITEM_URL.findall(block.replace("\\/", "/"))]


def the_posting(body: bytes) -> Posting:
    """A job's own page. Without markup it may be a challenge or a consent wall, which proves nothing."""
    postings = postings_on(documents.links_and_scripts(body))
    if not postings:
        raise BrokenResponse("malformed", "The page has no JobPosting markup.")
    return postings[0]


def parse_all(blocks: list[str]) -> Iterator[object]:
    left_to_repair = LONGEST_REPAIRED
    for written in blocks:
        block = written if '"' in written else unescape(written)
        try:
            yield values.load_leniently(block, strict=False)
        except ValueError:
            if len(block) <= left_to_repair:
                left_to_repair -= len(block)
                yield repaired(block)


def repaired(block: str) -> object:
    import json_repair  # Few pages need it, and every command would wait for it to load.

    if block.count("{") - block.count("}") > MOST_UNCLOSED or block.count("[") - block.count("]") > MOST_UNCLOSED:
        return None
    try:
        return json_repair.loads(block.replace("\\$", "$"))
    except (ValueError, RecursionError):
        return None


def jobs_in(document: object) -> Iterator[Json]:
    waiting = [document]
    while waiting:
        node = waiting.pop()
        if any(text(kind).rpartition("/")[2] == "JobPosting" for kind in each(mapping(node).get("@type"))):
            yield mapping(node)
        elif isinstance(node, dict | list):
            waiting += reversed(node.values() if isinstance(node, dict) else node)


def each(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def named(value: object, key: str = "name") -> str:
    """Text, or an object that holds it."""
    found = mapping(value).get(key) if isinstance(value, dict) else value
    return text(unescape(found)) if isinstance(found, str) else values.identifier(found)


def read_posting(job: Json) -> Posting:
    deadline = moment(job.get("validThrough"), as_written=True)
    return Posting(
        title=named(job.get("title")) or named(job.get("name")),
        url=values.link(job.get("url")),
        employer=named(job.get("hiringOrganization")),
        requisition=named(job.get("identifier"), "value"),
        employment_type=", ".join(filter(None, map(named, each(job.get("employmentType"))))),
        workplace="remote" if "TELECOMMUTE" in each(job.get("jobLocationType")) else "",
        places=values.places(map(read_place, each(job.get("jobLocation") or job.get("applicantLocationRequirements")))),
        pay=read_pay(mapping(job.get("baseSalary"))),
        posted_at=moment(job.get("datePosted")),
        deadline=deadline.date() if deadline else None,
        description=documents.unescaped(job.get("description")),
    )


def moment(value: object, *, as_written: bool = False) -> datetime | None:
    written = text(value)
    day = LOOSE_DATE.match(written)
    exact = None if as_written and day else documents.feed_moment(written)
    return exact or (values.moment(f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}") if day else None)


def read_place(place: object) -> Place:
    address = next(iter(each(mapping(place).get("address"))), place)
    parts = [named(mapping(address).get(f"address{part}")) for part in ("Locality", "Region", "Country")]
    city, region, country = ("" if part == "UNAVAILABLE" else part for part in parts)
    return values.place(city, region, country, written="" if any(parts) else named(address))


def read_pay(salary: Json) -> Pay | None:
    value = salary.get("value")
    stated = value if isinstance(value, dict) else salary
    low, high = (number(stated.get(end) or stated.get("value")) for end in ("minValue", "maxValue"))
    return values.pay(low, high, salary.get("currency"), stated.get("unitText") or salary.get("unitText"))


def number(value: object) -> object:
    return values.decimal(value) if isinstance(value, str) else value
