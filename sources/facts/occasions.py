"""What a date or a season in a sentence is the time of: the role, graduation, or something else."""

from enum import Enum, auto
from functools import lru_cache

from sources.facts.clauses import Clause
from sources.facts.text import REMEMBERED
from sources.facts.words import pattern, words


class Occasion(Enum):
    ROLE = auto()
    GRADUATION = auto()
    OTHER = auto()  # Applying, a year of study, or the employer's history.
    UNSTATED = auto()


NOT_A_PERSON = (
    r"(?:program|scheme|role|intern|student|degree|school|level|position|job|engineer|analyst|train|stud|or |intake"
    r"|cohort|hir)"
)
A_DEGREE = r"(?:degrees?|studies|bachelor\S*|master\S*|ph\.?d\.?|mba|diploma|education|[bm]\.?sc?\.?)"
OBTAINED = r"(?:finish|complet|get|conclud|wrap\w* up|obtain|earn|receiv|confer|award|expect|anticipat)\w*"
# Each group is named for its occasion. `noun` names the role, but less surely than a verb does.
MARKER = words(
    r"(?P<GRADUATION>graduat(?:ing|ion|ed)|(?<!intern )(?<!analyst )(?<!internship )class(?:es)? of"
    r"|(?<!post )grad (?:date|year)s?|diplomee?s?|(?:studien|hochschul|bachelor|master)?abschluss"
    r"|egresad\w+|(?:final|last) (?:academic )?(?:semester|term|quarter|exams?)"
    r"|(?:leav\w+|done with|out of) (?:university|college|school)"
    r"|(?:whose|their) (?:\w+ )?(?:program\w*|course\w*|degree|studies) (?:will )?(?:end|finish|conclude)s?"
    r"|your (?:degree|studies|course)(?: program\w*)? (?:will )?(?:end|finish|conclude)s?"
    rf"|(?<!post-)(?<!post )graduate(?! {NOT_A_PERSON}| from (?:our|the program))"
    r"|grad(?:uate)?s(?=:| \(| (?:of|from|between) )|promotion(?= 20)|pass(?:ing|ed)?[ -]?outs?|year of passing"
    r"|(?:penultimate|final|third|fourth|junior|senior) year,? (?:and )?(?:finishing|ending|completing)"
    r"|batch(?:es)?(?= ?:| of)"
    rf"|{OBTAINED} (?:[\w']+ ){{0,3}}{A_DEGREE}|(?:finish|complet)\w* "
    rf"(?:(?:their|your) (?:program|course)\w*|university|college|school)|{A_DEGREE}"
    rf"(?= .{{0,110}}?\b(?:{OBTAINED} (?:by|in|between|before|prior|no later|on or)|(?<=\()(?:expected|anticipated)))"
    r"|degree (?:completion|conferral|by|in(?= 20)|between))",
    r"(?P<OTHER>(?:applications?(?! for (?:summer|fall|spring|winter))|interviews?|recruit\w+|hiring|offers|classes"
    r"|school|selection)(?: [\w-]+){0,5}? "
    r"(?:opens?|closes?|begins?|starts?|runs?|takes? place|resumes?)|(?:start|begin)s? (?:hiring|recruit\w+|review\w+)"
    r"|applications?(?! for)|(?:re)?apply(?! (?:for|to|now))|deadline|interview\w*|decisions?|posted|posting|updated"
    r"|enrol\w+|attending|juniors?|seniors?|sophomores?|freshm[ae]n|rising|return\w*|back to|founded|launch\w*|raised"
    r"|(?:come|coming|invited|asked) back|remaining"
    r"|since|combinator|yc|named|ranked|(?<!be )awarded|acquired|opened|released?|effective"
    r"|last(?= year| summer| fall| spring| winter|$)|previous|past|began|age"
    r"|(?:was|were) [a-z]+ed|won|ran|hosted|(?:students?|those|candidates|applicants|people)(?= who)"
    r"|(?:be|remain|are) (?:still )?(?:an? )?(?:[\w-]+ )?students?"
    r"|copyright|fiscal|(?:relocat|mov)\w+ (?:our|to a new)|collections?|campaigns?|conferences?|summit)",
    r"(?P<ROLE>start(?:s|ing)?(?! of)|begin(?:s|ning)?(?! of)|commenc\w+|kicks? off|spend|be with us"
    r"|(?:apply(?: now| today)?|applications?) for|run(?:s|ning)?|lasts?|this is for"
    r"|takes? place|join(?:ing)?"
    r"|availab\w+|to (?:intern|work|commit|participate)|(?:will|can) (?:work|intern|commit)|duration"
    r"|weeks(?=[,:] | \(| from)"
    r"|(?:internship|program\w*|work|co-?op) "
    r"(?:dates?|period)|term(?! and| of)|time ?frames?|cohorts?|intakes?|debut\w*|a partir|beginn|zeitraum|ab|inicio"
    r"|incorporacion)",
    r"(?P<noun>intern(?:ship)?s?|co-?ops?|program(?:me)?s?|sessions?|placements?|roles?|positions?|openings?|analyst"
    r"|associate|stage|terms(?! and| of)"
    r"|praktik\w+|practicas|dates?|hiring|when|season|semester|apprentice\w*|opportunit(?:y|ies)|timeline|schedule)",
)
NAMED_AFTER = pattern(
    rf"\)? (?:(?P<GRADUATION>(?:new |college |university )?(?:grad(?:uate)?s?\b(?! {NOT_A_PERSON})|graduat(?:ion|ing))"
    r"|(?:batch )?pass(?:ed)?[ -]?outs?|batch (?:\S+ )?(?:students|graduates|candidates|freshers|only))"
    r"|(?P<OTHER>(?:[a-z]+ )?(?:launch|collection|release|campaign|catalog)|batch|career fair|will open"
    r"|recruit\w+ (?:season|event))"
    r"|(?:(?!(?:and|or|to|for|with|in|at|as|is|are|the|from|by|who|a|an)\b)[\w&/-]+ ){0,4}?"
    r"(?P<ROLE>intern(?:ship)?s?|co-?ops?|program(?:me)?|cohort|start|placement|intake|analysts?|associates?|class"
    r"|opportunity|role|position)\b)"
)
# The words that put a time before or after the role's.
NOT_THEN = pattern(
    r"(?:(?:start|begin)s? (?:hiring|recruiting) for|\bleft after|\bremaining after|\b(?:last year's|previous|past"
    r"|former))"
    r" (?:our |the )?$"
)
TURNS_ELSEWHERE = pattern(
    r"\b(?:as of|by|before|after|prior to)(?: the)?(?: end of)? $",
    r"\b(?:should|must|might|supports?|helps?|prepares?)\b(?!.*\b(?:intern|co-?op|program|role|position))",
)
CLOSED_ASIDE = pattern(r"\([^()]*\)")
LOOK_BACK = 220


@lru_cache(REMEMBERED)
def markers_in(text: str) -> list[tuple[int, str]]:
    return [(match.start(), str(match.lastgroup)) for match in MARKER.finditer(text)]


def occasion_of(clause: Clause, start: int, end: int) -> Occasion:
    """The noun right after the time decides, or else the last marker before it in its clause."""
    if NOT_THEN.search(clause.text, max(0, start - 30), start):
        return Occasion.OTHER
    after = NAMED_AFTER.match(clause.text, end)
    if after and after.lastgroup and (after.lastgroup == "GRADUATION" or len(after[0].split()) == 1):
        return Occasion[after.lastgroup]
    asides = [aside.span() for aside in CLOSED_ASIDE.finditer(clause.text, 0, start)] if ")" in clause.text else []
    markers = [
        kind
        for at, kind in markers_in(clause.text)
        if start - LOOK_BACK <= at < start and not any(opening < at < closing for opening, closing in asides)
    ]
    firm = [marker for marker in markers if marker != "noun"]
    # In text that lost its line breaks, the next line's words follow a graduation date.
    if after and after.lastgroup and markers[-1:] != ["GRADUATION"]:
        return Occasion[after.lastgroup]
    if firm:
        return Occasion[firm[-1]]
    # A noun alone does not make the time the role's if the clause goes on to something else.
    is_the_roles = markers and not TURNS_ELSEWHERE.search(clause.text, max(0, start - 60), start)
    return Occasion.ROLE if is_the_roles else Occasion.UNSTATED
