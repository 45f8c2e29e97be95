"""How senior a posting is, and its programme: from the vendor's fields, then the title, then the text."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from sources.adapters.types import Posting
from sources.facts import program as titles
from sources.facts.clauses import clause_at
from sources.facts.cues import Topic
from sources.facts.experience import Demand, binding
from sources.facts.finding import Finding, Rule
from sources.facts.graduation import Years
from sources.facts.labels import clean, folded_label
from sources.facts.program import Program
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Substrings, words

FROM_VENDOR = Rule("level.vendor", 1)
FROM_TITLE = Rule("level.title", 3)
FROM_TEXT = Rule("level.text", 4)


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
MAY_BE_SENIOR = Substrings(
    "senior|sr|principal|direct|head of|vp|vice|disting|staff|lead|chief|experi|mid|confirm|leiter|iii|iv"
)
OVERRULES_A_GRADUATE = words(PLAINLY_SENIOR)
OPEN_TO_JUNIORS = words(r"junior|jr|new grad\w*|entry[- ]level")

THIS_INTERNSHIP = words(
    r"this (?:[\w-]+ ){0,2}(?:internship|(?P<co_op>co-op)) (?:is|will|offers|provides|runs|lasts|program)",
    r"this is an? (?:[\w-]+,? ){0,3}internship",
    r"(?:employment|job|position|contract|role|employee|worker) type ?: ?intern(?:ship)?(?! ?(?:/|or |,))",
)
ENTRY = r"(?P<entry{}>entry[- ]level|early[- ]career)"
GRADUATES = r"(?:new|recent|fresh)(?:ly)? (?:college |university |\w+ing )?grad(?:uate)?[sd]?"
FOR_GRADUATES = words(
    rf"(?:will consider|welcome|encourage)(?: applications from)? (?:an? )?{GRADUATES}",
    rf"(?:this(?: is an?)?|(?:role|position|job|opportunity) is(?: an?)?|as an) (?:[\w-]+,? ){{0,2}}?{ENTRY.format(1)}",
    rf"(?:seek(?:s|ing)|looking for|hiring|to hire|searching for|(?:ideal|perfect|designed) for) "
    rf"(?:[\w-]+,? ){{0,4}}?(?:{ENTRY.format(2)}|{GRADUATES})",
    rf"(?:(?:designed|intended|suited|suitable|opportunity|role is|position is) for|open to|aimed at|you are|you're) "
    rf"(?:an? )?{GRADUATES}",
    rf"{GRADUATES} (?:are |is )?(?:welcome|encouraged)|(?<![a-z] )(?:an? )?{GRADUATES} (?:with|in|of|from|or)"
    r"|new college grad",
    r"graduated (?:with)?in the (?:last|past) (?:year|(?:\d|1[0-8]|24|six|twelve) months|(?:2|two) years)",
    rf"(?:type|level|seniority|stage|category|experience) ?: (?:{ENTRY.format(3)}|{GRADUATES})"
    rf"|(?<![a-z] ){ENTRY.format(4)} (?:role|position)",
)
OF_A_LEVEL = Substrings("entry|early career|early-career|grad")
OF_ANOTHER_ROLE = words(
    r"if you|whether|mentor(?:ing)? (?:new|recent|entry)|recruit(?:er|ing)|please (?:see|visit|apply)|to senior"
)
LEAST_FOR_EXPERIENCED = 3
MOST_FOR_ENTRY = 3


def level_in_fields(posting: Posting) -> Finding[LevelAndProgram] | None:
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
    return None


def level_of_title(title: str) -> Level:
    return classify_title(title).level


@lru_cache(256)
def classify_contract(employment_type: str) -> LevelAndProgram | None:
    contract = folded_label(employment_type).replace("_", " ")
    program = titles.first_named(contract)
    return LevelAndProgram(Level.INTERNSHIP, program) if program in titles.STUDENT_PROGRAMS else None


@lru_cache(16384)
def classify_title(title: str) -> LevelAndProgram:
    folded = folded_label(title).replace("_", " ")
    found = classify_role(folded, folded)
    if found.level in EARLY_CAREER and (role := titles.own_role(folded)) != folded:
        found = classify_role(role, folded)
    if found.level is not Level.INTERNSHIP and not title.isascii() and titles.STUDENT_SCRIPTS.search(title):
        return INTERNSHIP
    return found


def classify_role(role: str, title: str) -> LevelAndProgram:
    """Classify the part of a title that names the role. A word of seniority counts anywhere in the title."""
    program = titles.first_named(role)
    if program and program in titles.STUDENT_PROGRAMS:
        return LevelAndProgram(Level.INTERNSHIP, mba_or(program, role))
    if program and (not OVERRULES_A_GRADUATE.search(role) or OPEN_TO_JUNIORS.search(role)):
        return LevelAndProgram(Level.NEW_GRAD, mba_or(program, role))
    if MAY_BE_SENIOR.found_in(title) and SENIOR.search(title):
        return EXPERIENCED
    if ("summer" in role or "assistant" in role or "bras" in role) and titles.SEASONAL.search(role):
        return LevelAndProgram(Level.INTERNSHIP, mba_or(Program.INTERNSHIP, role))
    is_first_rung = role == title and titles.MAY_BE_A_FIRST_RUNG.found_in(role) and titles.FIRST_RUNG.search(role)
    return ENTRY_LEVEL if is_first_rung else UNKNOWN


def mba_or(program: Program, role: str) -> Program:
    return Program.MBA if "mba" in role and titles.MBA.search(role) else program


def level_in_text(
    posting: Posting, text: Text, demands: list[Demand], graduation: Years | None
) -> Finding[LevelAndProgram] | None:
    """A demand for three years' experience outweighs any welcome to graduates."""
    demand = binding(demands) if demands else None
    if demand and demand.least >= LEAST_FOR_EXPERIENCED:
        return FROM_TEXT.found(EXPERIENCED, "description", demand.evidence)
    for passage in text.passages(Topic.LEVEL):
        line = text.with_its_value(passage) if passage.text.endswith("ype:") else passage.text
        if found := read_level(text.with_its_label(passage) if len(line) < 20 else line):
            return found
    if Topic.YEAR in text.cues and graduation and is_soon(graduation, posting):
        return FROM_TEXT.found(NEW_GRAD, graduation.field, graduation.evidence)
    # Where only a doctorate waives five years, the role is no first job.
    if demand and demand.least == 0 and demands[0].least < LEAST_FOR_EXPERIENCED:
        is_capped = demand.most is not None and demand.most <= MOST_FOR_ENTRY
        if is_capped or demand.is_one_way_in:
            return FROM_TEXT.found(ENTRY_LEVEL, "description", demand.evidence)
    if not demand and demands and demands[0].least >= LEAST_FOR_EXPERIENCED:  # All are wishes, and of a veteran.
        return FROM_TEXT.found(EXPERIENCED, "description", demands[0].evidence)
    return None


def is_soon(graduation: Years, posting: Posting) -> bool:
    """A role for those who graduate later than next year is a student's, and may be of any kind."""
    return posting.posted_at is not None and graduation.value[-1] <= posting.posted_at.year + 1


@lru_cache(REMEMBERED)
def read_level(line: str) -> Finding[LevelAndProgram] | None:
    for sentence, folded in sentences(line):
        if ("intern" in folded or "co-op" in folded) and (match := THIS_INTERNSHIP.search(folded)):
            level = CO_OP if match["co_op"] else INTERNSHIP
        elif OF_A_LEVEL.found_in(folded) and (match := FOR_GRADUATES.search(folded)):
            level = ENTRY_LEVEL if match.lastgroup else NEW_GRAD
        else:
            continue
        clause, at = clause_at(folded, match.start())
        is_an_aside = "that " in clause.text[:at] and clause.main[at] == " "
        if not clause.is_negated and not is_an_aside and not OF_ANOTHER_ROLE.search(clause.text):
            return FROM_TEXT.found(level, "description", excerpt(sentence, match.start()))
    return None
