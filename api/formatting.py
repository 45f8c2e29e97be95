"""A job's facts in words, for pages and feeds."""

import re
from datetime import datetime

from api.labels import label_of
from api.published import PublishedJob
from sources.facts.graduation import EXCLUDING_ENDS
from sources.facts.level import EARLY_CAREER
from sources.facts.summary import Pay

SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "CAD": "CA$", "AUD": "A$", "INR": "₹", "JPY": "¥"}
# Vendors' codes, such as FullTime, FULL_TIME or fulltime_permanent. An employer's own phrase has spaces.
CODE = re.compile(r"[A-Za-z_-]+")
WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z])")
FULL_TIME = re.compile(r"\b(?:full[ -]?time|ft)\b")
PART_TIME = re.compile(r"\b(?:part[ -]?time|pt)\b")


def places(job: PublishedJob) -> list[str]:
    """Several locations can share one text."""
    return list(dict.fromkeys(location.text for location in job.locations))


def countries(job: PublishedJob) -> list[str]:
    return sorted({location.country for location in job.locations if location.country})


def kind(job: PublishedJob) -> str | None:
    if job.facts.level not in EARLY_CAREER:
        return None
    return label_of("program", job.facts.program or job.facts.level)


def work_mode(job: PublishedJob) -> str | None:
    return job.facts.work_mode and label_of("work_mode", job.facts.work_mode)


def pay(job: PublishedJob) -> str | None:
    return pay_in_words(job.facts.pay) if job.facts.pay else None


def pay_in_words(stated: Pay) -> str | None:
    sign = currency_sign(stated.currency)
    if stated.min and stated.max:
        low = amount(stated.min)
        high = amount(stated.max)
        words = f"{sign}{low}" if low == high else f"{sign}{low}–{high}"
    elif stated.min:
        words = f"From {sign}{amount(stated.min)}"
    elif stated.max:
        words = f"Up to {sign}{amount(stated.max)}"
    else:
        return None
    return f"{words} per {stated.period}" if stated.period else words


def currency_sign(currency: str | None) -> str:
    if not currency:
        return ""
    return SIGNS.get(currency, f"{currency} ")


def amount(number: float) -> str:
    return f"{number:,.2f}".removesuffix(".00")


def contract(job: PublishedJob) -> str:
    codes = (job.facts.employment_type or "").split(", ")
    return ", ".join(spelt_out(code) for code in codes)


def spelt_out(code: str) -> str:
    is_abbreviation = code.isupper() and len(code) <= 3  # Such as CDI.
    if is_abbreviation or not CODE.fullmatch(code):
        return code
    words = WORD_BREAK.sub(" ", code).lower()
    words = FULL_TIME.sub("full-time", words)
    words = PART_TIME.sub("part-time", words)
    return words.capitalize()


def doubt(job: PublishedJob, now: datetime) -> str | None:
    if job.is_unseen(now):
        return f"May have closed: not seen since {job.last_seen_at:%Y-%m-%d}"
    return None


def deadline(job: PublishedJob, now: datetime) -> str | None:
    if job.facts.deadline is None:
        return None
    if job.is_overdue(now):
        return f"Deadline passed on {job.facts.deadline}"
    return f"Apply by {job.facts.deadline}"


def fields(job: PublishedJob) -> list[str]:
    return [label_of("category", category) for category in job.facts.categories]


def visas(job: PublishedJob) -> str | None:
    return job.facts.sponsorship and label_of("sponsorship", job.facts.sponsorship)


def graduation_years(job: PublishedJob) -> str:
    years = " or ".join(map(str, job.facts.graduation_years))
    open_end = job.facts.graduation_open
    if not years or open_end is None:
        return years
    end = label_of("graduation_open", open_end).lower()
    return f"{end} {years}" if open_end in EXCLUDING_ENDS else f"{years} {end}"


def graduation(job: PublishedJob) -> str | None:
    years = graduation_years(job)
    if not years:
        return None
    return f"Graduating {years}" if job.facts.graduation_open in EXCLUDING_ENDS else f"Class of {years}"


def experience(job: PublishedJob) -> str | None:
    years = job.facts.experience_years
    if years is None:
        return None
    return f"{years}+ years of experience" if years else "No experience needed"


def summary(job: PublishedJob, now: datetime) -> str:
    role = [kind(job), *job.facts.terms, *places(job), work_mode(job), pay(job), deadline(job, now)]
    who_may_apply = [visas(job), graduation(job), experience(job)]
    return " · ".join(part for part in (doubt(job, now), *role, *who_may_apply, *fields(job)) if part)


def headline(job: PublishedJob) -> str:
    return f"{job.facts.title} at {job.company.name}"
