"""A posting's public facts. What the vendor does not state stays unknown."""

import re
from datetime import date, datetime

from msgspec import Struct

from sources.adapters import types
from sources.facts.description import without_addresses
from sources.facts.level import Level, level_of

# Raise it when a rule changes: each source's jobs are then derived again at its next scan.
RULES_VERSION = 1

WORK_MODES = {
    "hybrid": re.compile(r"hybrid", re.IGNORECASE),
    "remote": re.compile(r"^(?:fully |100% )?(?:remote|virtual)", re.IGNORECASE),
    "onsite": re.compile(r"on[ -]?site|in[ -]office", re.IGNORECASE),
}
PERIODS = ("hour", "day", "week", "month", "year")
# "per-year-salary", "1 YEAR" and "YEARLY", but not "bi-week-salary" or "6 MONTH".
PERIOD = re.compile(rf"(?:per-|1 )?({'|'.join(PERIODS)})(?:ly|-\w+)?", re.IGNORECASE)


class Location(Struct, frozen=True):
    text: str
    city: str | None
    region: str | None
    country: str | None


class Pay(Struct, frozen=True):
    min: int | float | None
    max: int | float | None
    currency: str | None
    period: str | None


class Facts(Struct, frozen=True, kw_only=True):
    title: str
    level: Level
    program: str | None = None
    terms: tuple[str, ...] = ()
    degrees: tuple[str, ...] = ()
    department: str | None
    employment_type: str | None
    locations: tuple[Location, ...]
    work_mode: str | None
    pay: Pay | None
    sponsorship: str | None = None
    deadline: date | None
    posted_at: datetime | None


def facts_of(posting: types.Posting) -> Facts:
    return Facts(
        title=without_addresses(posting.title),
        level=level_of(posting),
        department=public(posting.department),
        employment_type=public(posting.employment_type),
        locations=tuple(map(location_of, posting.places)),
        work_mode=next((mode for mode, cue in WORK_MODES.items() if cue.search(posting.workplace)), None),
        pay=pay_of(posting.pay) if posting.pay else None,
        deadline=posting.deadline,
        posted_at=posting.posted_at,
    )


def public(text: str) -> str | None:
    return without_addresses(text) or None


def code(text: str, length: int) -> str | None:
    return text.upper() if len(text) == length and text.isascii() and text.isalpha() else None


def location_of(place: types.Place) -> Location:
    text = without_addresses(place.text)
    return Location(text, public(place.city), public(place.region), code(place.country_code, 2))


def pay_of(pay: types.Pay) -> Pay:
    low, high = (int(amount) if amount and amount.is_integer() else amount for amount in (pay.min, pay.max))
    period = PERIOD.fullmatch(pay.period.lower().replace("daily", "day"))
    return Pay(low, high, code(pay.currency, 3), period[1] if period else None)
