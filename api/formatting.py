"""A job's facts in words, for pages and feeds."""

import re
from typing import Any

from api.search.facets import label_of
from sources.facts.level import EARLY_CAREER

Job = dict[str, Any]
SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "CAD": "CA$", "AUD": "A$", "INR": "₹", "JPY": "¥"}
# Vendors' codes, such as FullTime, FULL_TIME or fulltime_permanent. An employer's own phrase has spaces.
CODE = re.compile(r"[A-Za-z_-]+")
WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")
HOURS = re.compile(r"\b(?:(f)(?:ull[ -]?time|t)|p(?:art[ -]?time|t))\b")


def places(job: Job) -> list[str]:
    """Several locations can share one text."""
    return list(dict.fromkeys(place["text"] for place in job["locations"]))


def kind(job: Job) -> str | None:
    if job["level"] not in EARLY_CAREER:
        return None
    return label_of("program", job["program"] or job["level"])


def pay(job: Job) -> str | None:
    if not (stated := job["pay"]) or not (stated["min"] or stated["max"]):
        return None
    low, high = (amount and f"{amount:,.2f}".removesuffix(".00") for amount in (stated["min"], stated["max"]))
    sign = SIGNS.get(stated["currency"]) or (f"{stated['currency']} " if stated["currency"] else "")
    if low and high:
        sums = f"{sign}{low}" if low == high else f"{sign}{low}–{high}"
    else:
        sums = f"From {sign}{low}" if low else f"Up to {sign}{high}"
    return f"{sums} per {stated['period']}" if stated["period"] else sums


def contract(job: Job) -> str:
    return ", ".join(spelt_out(part) for part in (job["employment_type"] or "").split(", "))


def spelt_out(code: str) -> str:
    # A short word in capitals, such as CDI, is an abbreviation.
    if not CODE.fullmatch(code) or (code.isupper() and len(code) <= 3):
        return code
    words = WORD_BREAK.sub(" ", code).lower()
    return HOURS.sub(lambda found: "full-time" if found[1] else "part-time", words).capitalize()


def summary(job: Job) -> str:
    mode = job["work_mode"] and label_of("work_mode", job["work_mode"])
    deadline = job["deadline"] and f"Apply by {job['deadline']}"
    return " · ".join(filter(None, [kind(job), *job["terms"], *places(job), mode, pay(job), deadline]))


def headline(job: Job) -> str:
    return f"{job['title']} at {job['company']['name']}"
