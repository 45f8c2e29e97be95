"""How senior a posting is: from the vendor's own fields first, then from its title."""

import re
from enum import StrEnum

from sources.adapters.types import Posting


class Level(StrEnum):
    INTERNSHIP = "internship"
    NEW_GRAD = "new_grad"
    EXPERIENCED = "experienced"
    UNKNOWN = "unknown"


def words(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b", re.IGNORECASE)


INTERN = words(
    r"intern(?:ship)?s?",
    r"co-?op",
    r"apprentice(?:ship)?",
    r"working student",
    r"summer (?:analyst|associate)",
    r"stagiaire",
    r"alternan(?:t|te|ce)",
    r"praktik(?:um|ant|antin)",
    r"werkstudent(?:in)?",
    r"becari[oa]",
    r"prácticas",
)
GRADUATE = words(r"(?:new|recent|university|college) grad(?:uate)?s?", r"graduate", r"entry[- ]level", r"junior|jr")
SENIOR = words(r"senior|sr", r"staff", r"principal", r"lead", r"director", r"head of", r"vp|vice president", r"chief")
# People who run early-career hiring carry its words in their titles.
RUNS_A_PROGRAM = re.compile(
    r"\b(?:recruiter|manager|director|coordinator|head)\b.{0,40}\b(?:intern(?:ship)?|graduate) program"
    r"|\b(?:intern(?:ship)?s?|graduate|grad) (?:programs? (?:manager|director|coordinator|lead)|recruiter)\b",
    re.IGNORECASE,
)
VENDOR_SENIORITY = {
    "internship": Level.INTERNSHIP,
    "mid_senior_level": Level.EXPERIENCED,
    "director": Level.EXPERIENCED,
    "executive": Level.EXPERIENCED,
}


def level_of(posting: Posting) -> Level:
    if INTERN.search(posting.employment_type):
        return Level.INTERNSHIP
    from_title = level_of_title(posting.title)
    return VENDOR_SENIORITY.get(posting.seniority, from_title) if from_title is Level.UNKNOWN else from_title


def level_of_title(title: str) -> Level:
    if not RUNS_A_PROGRAM.search(title):
        if INTERN.search(title):
            return Level.INTERNSHIP
        if GRADUATE.search(title):
            return Level.NEW_GRAD
    return Level.EXPERIENCED if SENIOR.search(title) else Level.UNKNOWN
