"""The `Job-Listing` feed of an older SuccessFactors site. Each employer chooses its fields and its order of dates."""

import html
import re
from datetime import datetime
from urllib.parse import quote
from xml.etree.ElementTree import Element

from sources.adapters import documents, values
from sources.adapters.documents import child, child_markup
from sources.adapters.proof import page_of
from sources.adapters.types import Page, Place, Posting, Row
from sources.text import text

# A field without a name is no XML. This holds no other tag, so dropping it can hide no posting from the strict parse.
NAMELESS_FIELD = re.compile(rb"<>[^<]*</>")
SLASHED_DATE = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")
PLACEHOLDER = re.compile(r"\[\[([\w-]+)\]\]")
LOCATION_LABEL = r"(?:job |work |primary )?location|city"
WORKPLACE = re.compile(r"hybrid|remote|on[- ]?site", re.IGNORECASE)


def read_older_feed(careers_url: str, body: bytes) -> Page:
    jobs = documents.xml(NAMELESS_FIELD.sub(b"", body), "Job-Listing").findall("Job")
    day_first = is_day_first([child(job, "Posted-Date") for job in jobs])
    return page_of([read_job(careers_url, job, day_first) for job in jobs])


def read_job(careers_url: str, job: Element, day_first: bool | None) -> Row:
    key = values.identifier(child(job, "ReqId"))
    posting = Posting(
        title=text(html.unescape(child(job, "JobTitle"))),  # It is escaped even inside CDATA.
        url=f"{careers_url}&career_ns=job_listing&career_job_req_id={quote(key, safe='')}",
        requisition=key,
        department=child(job, "Department") or labelled(job, "department|job function|job area"),
        employment_type=labelled(job, "(?:employment|job) type"),
        workplace=read_workplace(job),
        places=values.places([read_place(job)]),
        posted_at=read_date(child(job, "Posted-Date"), day_first),
        description=read_description(job, key),
    )
    return Row.of(key, posting)


def labelled_values(job: Element, label: str) -> list[str]:
    fields = (field for field in job if re.fullmatch(label, child(field, "label"), re.IGNORECASE))
    return [value for field in fields if (value := child(field, "value"))]


def labelled(job: Element, label: str) -> str:
    """The first value under such a label, passing over a way of working."""
    return next((value for value in labelled_values(job, label) if not WORKPLACE.fullmatch(value)), "")


def read_workplace(job: Element) -> str:
    """Some employers put it in a field that is labelled as a place."""
    return next(filter(WORKPLACE.fullmatch, labelled_values(job, LOCATION_LABEL)), "")


def read_place(job: Element) -> Place:
    town = labelled(job, LOCATION_LABEL)
    region = labelled(job, "state|province|state/province")
    country = labelled(job, "country(?:/region| of .*)?")
    parts = dict.fromkeys(filter(None, [town, region, country]))
    return Place(child(job, "Location") or ", ".join(parts))


def read_description(job: Element, key: str) -> str:
    """It is a template, in which `[[filter1]]` stands for that field."""
    fields = {field.tag: child(field, "value") or text(field.text) for field in job} | {"id": key}
    return PLACEHOLDER.sub(lambda found: html.escape(fields.get(found[1], "")), child_markup(job, "Job-Description"))


def is_day_first(dates: list[str]) -> bool | None:
    """Only a day past the twelfth shows the order. None if the feed has none, or has them both ways."""
    pairs = [(int(found[1]), int(found[2])) for found in map(SLASHED_DATE.fullmatch, dates) if found]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def read_date(written: str, day_first: bool | None) -> datetime | None:
    found = SLASHED_DATE.fullmatch(written)
    if not found:
        return documents.feed_moment(written)
    day = found[1] if day_first else found[2]
    month = found[2] if day_first else found[1]
    return None if day_first is None else values.moment(f"{found[3]}-{month:0>2}-{day:0>2}")
