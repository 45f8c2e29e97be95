"""How senior a posting is, and its programme: from the vendor's fields, then the title, then the text."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from sources.adapters.types import Posting
from sources.facts import program as titles
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.program import Program
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Pattern, fold, words

FROM_VENDOR = Rule("level.vendor", 1)
FROM_TITLE = Rule("level.title", 1)
FROM_TEXT = Rule("level.text", 1)


class Level(StrEnum):
    INTERNSHIP = "internship"
    NEW_GRAD = "new_grad"
    EXPERIENCED = "experienced"
    UNKNOWN = "unknown"


class LevelAndProgram(NamedTuple):
    level: Level
    program: Program | None = None


UNKNOWN = LevelAndProgram(Level.UNKNOWN)
EXPERIENCED = LevelAndProgram(Level.EXPERIENCED)
INTERNSHIP = LevelAndProgram(Level.INTERNSHIP, Program.INTERNSHIP)
CO_OP = LevelAndProgram(Level.INTERNSHIP, Program.CO_OP)
NEW_GRAD = LevelAndProgram(Level.NEW_GRAD, Program.NEW_GRAD)
ENTRY_LEVEL = LevelAndProgram(Level.NEW_GRAD, Program.ENTRY_LEVEL)
EARLY_CAREER = (Level.INTERNSHIP, Level.NEW_GRAD)

VENDOR_SENIORITY = {
    "internship": INTERNSHIP,
    "entry_level": ENTRY_LEVEL,
    "experienced": EXPERIENCED,
    "mid_level": EXPERIENCED,
    "mid_senior_level": EXPERIENCED,
    "director": EXPERIENCED,
    "executive": EXPERIENCED,
}
PLAINLY_SENIOR = r"senior|sr|principal|director|directeur|directrice|head of|vp|svp|vice president|distinguished"
SENIOR = words(
    PLAINLY_SENIOR,
    r"(?<!technical )staff(?! (?:accountant|auditor|nurse|assistant|writer))|lead(?! gen)|chief|experienced",
    r"mid[- ]level|confirmee?|experimentee?|\w*leiter(?:in)?|iii|iv",
)
OVERRULES_A_GRADUATE = words(PLAINLY_SENIOR)
OPEN_TO_JUNIORS = words(r"junior|jr|new grad\w*|entry[- ]level")

YEARS = Pattern(
    r"(?<![\d.$])(?P<least>\d\d?)(?: ?(?:-|to|a|bis) ?(?P<most>\d\d?))? ?\+? ?(?:years?|yrs?|ans|jahre|anos)\b"
    r"[^.;]{0,60}?(?:experienc|erfahrung)"
)
NOT_A_REQUIREMENT = words(
    r"we have|we've|we bring|our (?:team|founders?|company|leaders\w*)|combined|up to|less than|no more than|maximum",
    r"prefer\w*|ideally|a plus|bonus|nice to have|age|old",
)
THIS_INTERNSHIP = words(r"this (?:internship|(?P<co_op>co-op)) (?:is|will|offers|provides|runs|lasts|program)")
FOR_GRADUATES = words(
    r"(?:this is an?|this (?:role|position|job) is(?: an?)?) (?P<entry>entry[- ]level)",
    r"(?:(?:designed|ideal|intended|perfect) for|open to|seeking|looking for) (?:an? )?(?:new|recent) "
    r"(?:college |university )?grad(?:uate)?s?",
)


def level_of(posting: Posting, text: Text) -> Finding[LevelAndProgram] | None:
    from_title = classify_title(posting.title)
    contract = classify_contract(posting.employment_type)
    if contract:
        # The field says that it is for students, and the title may say more exactly how.
        if from_title.level is contract.level and from_title.program not in (contract.program, Program.INTERNSHIP):
            return FROM_TITLE.found(from_title, "title", clean(posting.title))
        return FROM_VENDOR.found(contract, "employment_type", clean(posting.employment_type))
    # Employers leave the seniority field at its default too often for it to overrule "Intern" or "Senior".
    if posting.seniority == "internship" and from_title.level is not Level.INTERNSHIP:
        return FROM_VENDOR.found(INTERNSHIP, "seniority", posting.seniority)
    if from_title.level is not Level.UNKNOWN:
        return FROM_TITLE.found(from_title, "title", clean(posting.title))
    if posting.seniority in VENDOR_SENIORITY:
        return FROM_VENDOR.found(VENDOR_SENIORITY[posting.seniority], "seniority", posting.seniority)
    return level_in(text)


def level_of_title(title: str) -> Level:
    return classify_title(title).level


@lru_cache(256)
def classify_contract(employment_type: str) -> LevelAndProgram | None:
    contract = fold(clean(employment_type)).replace("_", " ")
    if program := titles.first_named(titles.STUDENT_PROGRAMS, contract):
        return LevelAndProgram(Level.INTERNSHIP, program)
    return None


@lru_cache(16384)
def classify_title(title: str) -> LevelAndProgram:
    folded = fold(clean(title)).replace("_", " ")
    found = classify_role(folded, folded)
    if found.level in EARLY_CAREER and (role := titles.own_role(folded)) != folded:
        found = classify_role(role, folded)
    if found.level is not Level.INTERNSHIP and not title.isascii() and titles.STUDENT_SCRIPTS.search(title):
        return INTERNSHIP
    return found


def classify_role(role: str, title: str) -> LevelAndProgram:
    """Classify the part of a title that names the role. A word of seniority counts anywhere in the title."""
    if program := titles.first_named(titles.STUDENT_PROGRAMS, role):
        return LevelAndProgram(Level.INTERNSHIP, mba_or(program, role))
    program = titles.first_named(titles.GRADUATE_PROGRAMS, role)
    if program and (not OVERRULES_A_GRADUATE.search(role) or OPEN_TO_JUNIORS.search(role)):
        return LevelAndProgram(Level.NEW_GRAD, mba_or(program, role))
    if SENIOR.search(title):
        return EXPERIENCED
    if titles.SEASONAL.search(role):
        return LevelAndProgram(Level.INTERNSHIP, mba_or(Program.INTERNSHIP, role))
    return ENTRY_LEVEL if role == title and titles.FIRST_RUNG.search(role) else UNKNOWN


def mba_or(program: Program, role: str) -> Program:
    return Program.MBA if titles.MBA.search(role) else program


def level_in(text: Text) -> Finding[LevelAndProgram] | None:
    """A demand for three years' experience outweighs any welcome to graduates."""
    early = None
    for passage in text.passages(Topic.LEVEL):
        if found := read_level(passage.text):
            if found.value.level is Level.EXPERIENCED:
                return found
            early = early or found
    return early


@lru_cache(REMEMBERED)
def read_level(passage: str) -> Finding[LevelAndProgram] | None:
    for sentence, folded in sentences(passage):
        level, position = level_of_sentence(folded)
        if level is not UNKNOWN:
            return FROM_TEXT.found(level, "description", excerpt(sentence, position))
    return None


def level_of_sentence(folded: str) -> tuple[LevelAndProgram, int]:
    """The level that a sentence states, and the position of the words that state it."""
    if match := YEARS.search(folded):
        if NOT_A_REQUIREMENT.search(folded[: match.end() + 15]):
            return UNKNOWN, 0
        return level_of_years(int(match["least"]), int(match["most"] or 0)), match.start()
    if match := THIS_INTERNSHIP.search(folded):
        return (CO_OP if match["co_op"] else INTERNSHIP), match.start()
    match = FOR_GRADUATES.search(folded)
    if not match or "not " in folded or "n't " in folded:
        return UNKNOWN, 0
    return (ENTRY_LEVEL if match["entry"] else NEW_GRAD), match.start()


def level_of_years(least: int, most: int) -> LevelAndProgram:
    """The level that a demand for experience implies. `most` is 0 if the demand has no upper end."""
    if 3 <= least <= 15:
        return EXPERIENCED
    if least == 0 and 0 < most <= 3:
        return ENTRY_LEVEL
    return UNKNOWN
