"""A posting's public facts, and the evidence for each. What the employer does not state stays unknown."""

from datetime import date, datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sources.adapters.types import Posting
from sources.facts.categories.names import Category
from sources.facts.categories.rule import categories_of
from sources.facts.deadline import deadline_of
from sources.facts.degrees import Degree, degrees_of
from sources.facts.experience import demands_in, experience_years_of
from sources.facts.finding import Finding, Rule
from sources.facts.graduation import OpenEnd, graduation_years_of, open_end_of
from sources.facts.labels import label_of
from sources.facts.level import Level, level_in_fields, level_in_text
from sources.facts.pay import Pay, pay_of, yearly
from sources.facts.pay_ranges import with_one_range
from sources.facts.places.locations import Location, locations_of
from sources.facts.program import Program
from sources.facts.sponsorship import Sponsorship, sponsorship_of
from sources.facts.terms import term_named, terms_of
from sources.facts.text import Text
from sources.facts.vacancy import vacancy_of
from sources.facts.work_mode import WORK_MODES, work_mode_of

__all__ = [
    "RULES_VERSION",
    "WORK_MODES",
    "Category",
    "Degree",
    "Facts",
    "Finding",
    "Level",
    "Location",
    "OpenEnd",
    "Pay",
    "Program",
    "Sponsorship",
    "facts_of",
    "findings_of",
    "term_named",
    "yearly",
]

# Raise it with any rule's own version, or when search documents change. Stored jobs are then renewed.
RULES_VERSION = 11

POSTED_AT = Rule("posted_at.vendor", 1)


class Facts(Struct, frozen=True, kw_only=True):
    title: str = ""
    level: Level = Level.UNKNOWN
    program: Program | None = None
    terms: tuple[str, ...] = ()
    degrees: tuple[Degree, ...] = ()
    department: str | None = None
    employment_type: str | None = None
    locations: tuple[Location, ...] = ()
    work_mode: str | None = None
    pay: Pay | None = None
    sponsorship: Sponsorship | None = None
    deadline: date | None = None
    posted_at: datetime | None = None
    graduation_years: tuple[int, ...] = ()
    graduation_open: OpenEnd | None = None  # As in "2027 or later".
    experience_years: int | None = None  # 0 where the employer says that none is needed.
    categories: tuple[Category, ...] = ()  # The likelier first.
    vacancy: bool = True  # If not, as for a talent pool or an event, the job is not published.


def facts_of(posting: Posting) -> Facts:
    values = {name: finding.value for name, finding in outcomes_of(posting).items() if finding}
    return Facts(posted_at=posting.posted_at, **values)


def findings_of(posting: Posting) -> dict[str, Finding[Any]]:
    """Each known fact, under the name of its field in `Facts`."""
    findings = {name: finding for name, finding in outcomes_of(posting).items() if finding}
    if posting.posted_at:
        findings["posted_at"] = POSTED_AT.found(posting.posted_at, "posted_at", posting.posted_at.isoformat())
    return findings


def outcomes_of(posting: Posting) -> dict[str, Finding[Any] | None]:
    text = Text(posting.description)
    demands = demands_in(text)
    graduation = graduation_years_of(posting, text)
    found = level_in_fields(posting) or level_in_text(posting, text, demands, graduation)
    level, program = found.value if found else (Level.UNKNOWN, None)
    locations = locations_of(posting.places, posting.offices)
    countries = tuple([place.country for place in locations.value if place.country]) if locations else ()
    return {
        "title": label_of("title", posting.title),
        "level": found and replace(found, value=level),
        "program": replace(found, value=program) if found and program else None,
        "terms": terms_of(posting, text, level, countries),
        "degrees": degrees_of(posting.title, text),
        "graduation_years": graduation,
        "graduation_open": graduation and open_end_of(posting, text),
        "experience_years": experience_years_of(demands),
        "categories": categories_of(posting.title, posting.department),
        "vacancy": vacancy_of(posting, text),
        "department": label_of("department", posting.department),
        "employment_type": label_of("employment_type", posting.employment_type),
        "locations": locations,
        "work_mode": work_mode_of(posting, text),
        "pay": pay_of(with_one_range(posting, countries), text, countries),
        "sponsorship": sponsorship_of(posting.title, text),
        "deadline": deadline_of(posting, text, countries),
    }
