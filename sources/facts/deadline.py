"""The last day to apply: the vendor's field, or a date that the text gives as that."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from msgspec import Struct

from sources.adapters.types import Posting
from sources.facts.clauses import clause_at
from sources.facts.cues import Topic
from sources.facts.dates import DATE, TO, WEEKDAY, date_in, year_in
from sources.facts.finding import Finding, Rule
from sources.facts.text import REMEMBERED, Text, excerpt, has_a_digit, sentences
from sources.facts.words import pattern

FROM_VENDOR = Rule("deadline.vendor", 1)
FROM_TEXT = Rule("deadline.text", 4)

APPLICATIONS = r"(?:applications?|submissions?|posting|vacancy|advert\w*|job ad|requisition|listing|recruitment)"
PAPERS = r"(?:applications?|resumes?|cvs?|materials|submissions?)"
LEADS_TO_A_DEADLINE = pattern(
    r"deadline\b(?!s)|\b(?:clos(?:ing|e)|unposting|removal|takedown) date|\b(?:last|final) (?:day|date) "
    rf"(?:to apply|for appl\w+|to submit|of appl\w+|(?:[\w']+ ){{1,3}}{PAPERS})",
    r"\bapply\b(?: [\w'-]+){0,6}? (?:by|before|no later than|until|through|on or before|prior to)\b"
    r"|\bapply[- ]by\b",
    rf"\b{APPLICATIONS} (?:end(?:s| date|\b(?<=s end))|due|cut-?off|(?:will )?expir\w+)"
    r"|^\W*(?:(?:anticipated|expected|estimated) )?(?:closes|close(?=:)|closing|expires(?=:| on)|open until)\b",
    rf"\b(?:{APPLICATIONS}|(?:this|the) (?:role|position|job|opening|opportunity|window|portal|search))\b[^;]{{0,80}}?"
    r"\b(?:closes?|closing|closed|shuts?|expires?|be (?:removed|taken down)"
    r"|(?:open|posted|live|active|valid) (?:until|through|till))\b",
    rf"\b{PAPERS}\b[^;]{{0,60}}?\b(?:(?:accepted|received|submitted|taken|sent|in|arrive|reach us)(?: \w+){{0,4}}? "
    r"(?:until|through|by|before|prior to|no later than|till)|due)\b",
    rf"\b(?:accept\w*|submit|send|tak(?:e|ing)|get|complete)(?: \w+){{0,3}} {PAPERS}(?: [\w-]+){{0,6}}? "
    r"(?:until|through|by|before|no later than|up to)\b",
    rf"\b(?:open (?:for|to) {PAPERS} (?:until|through)|cut-?off(?: date)? for {PAPERS})",
    r"\b(?:have until|submit (?:by|before))(?=[^;]{5,40} to (?:apply|be considered|submit your appl))",
    rf"\bclose (?:this|the) {APPLICATIONS}",
    rf"\b(?:stop|cease)s? (?:accepting|taking|reviewing) (?:\w+ )?{PAPERS}",
    rf"(?P<after>\b{PAPERS}(?: \w+){{0,6}} after)\b",
    rf"(?P<window>\b{APPLICATIONS} (?:window|period|dates|runs?"
    r"|(?:portal |form )?(?:will be |are |is )?(?:accepted|open))"
    r"|^\W*applications:|\bapply (?:between|from)"
    r"|\baccept\w* applications|\bbewerbungs(?:zeitraum|phase))",
    r"\bdate limite|\bcloture des candidatures|\b(?:postule\w|candidatures?)\b[^;]{0,40}?(?:avant le|jusqu'au)",
    r"\bbewerbungs(?:frist|schluss)|\b(?:bewirb|bewerb\w+)\b[^;]{0,40}?\bbis\b",
    r"\bfecha limite|\b(?:postula\w*|solicitud\w*|candidatura\w*)\b[^;]{0,40}?(?:hasta el|antes del)",
)
# The earliest day on which a posting may close is not the last day to apply, and nor is a start date.
ANOTHER_DATE = pattern(
    r"at least|minimum of|no (?:earlier|sooner)|not before|\bstart|\bbegin|graduat|\bposted(?! until| through)"
    r"|interview|decision|notif|\boffers?\b|\bfilled|\bnone\b"
)
ANOTHER_DEADLINE = pattern(r"(?:project|tax|filing|offer|acceptance|reference|housing|enrol\w+|report|a|tight) $")
NOT_OF_APPLYING = pattern(r"at least|you must|graduat|degree|offices?\b|\bstart|\bbegin")
IS_EARLY = pattern(
    r"(?:priority|early|first|round (?:1|one)|initial|original|previous)[ -](?:\w+ )?(?:deadline|closing)"
)
FOR_PRIORITY = pattern(r"(?:for|receives?|given?|gets?) (?:priority|early|preference|first)")
OPEN_UNTIL = pattern(r"until|through|till|\bends?\b")
AND_ENDS = rf"(?:{TO}|,? and (?:(?:will )?(?:ends?|runs?|stays? open|remains? open) (?:on |until |through )?)?)"
RUNS_TO = pattern(rf"(?:[ ,]+(?:at )?[\d:]+ ?[ap]\.?m\.?(?: [a-z]{{2,3}})?)?{AND_ENDS}{WEEKDAY}?(?:the )?$")
MOVED_TO = pattern(r"\b(?:extended|moved|changed|pushed|postponed|now|new deadline|verlangert)\b")
CALLED_THE_DEADLINE = pattern(
    r" (?:is the|[-(]) ?(?:last day to apply|application deadline|closing date|deadline to apply)"
)
MAY_HAVE_A_DAY = pattern(r"\d(?<!\d\d)\d?(?![\d%+])")
MAX_GAP = 70
# A date without a year is the next such day after the posting's own, if that is no further off than this.
MAX_DAYS_AHEAD = 240


class Stated(Struct, frozen=True):
    written: re.Match[str]
    is_early: bool  # A first round or a priority date, after which one can still apply.
    is_moved: bool
    evidence: str


def deadline_of(posting: Posting, text: Text, countries: tuple[str, ...]) -> Finding[date] | None:
    if posting.deadline:
        return FROM_VENDOR.found(posting.deadline, "deadline", posting.deadline.isoformat())
    if Topic.DEADLINE not in text.cues:
        return None
    stated = [one for passage in text.passages(Topic.DEADLINE) for one in read_deadlines(text.with_its_value(passage))]
    posted = posting.posted_at.date() if posting.posted_at else None
    for one in sorted(stated, key=lambda one: not one.is_moved):
        if not one.is_early and (day := day_of(one.written, posted, countries)):
            return FROM_TEXT.found(day, "description", one.evidence)
    return None


@lru_cache(REMEMBERED)
def read_deadlines(line: str) -> tuple[Stated, ...]:
    if not has_a_digit(line):
        return ()
    return tuple(
        one
        for sentence, folded in sentences(line)
        if MAY_HAVE_A_DAY.search(folded)
        for one in deadlines_in(sentence, folded)
    )


def deadlines_in(sentence: str, folded: str) -> Iterator[Stated]:
    dates = list(DATE.finditer(folded))
    if dates and CALLED_THE_DEADLINE.match(folded, dates[-1].end()):
        yield Stated(dates[-1], False, False, excerpt(sentence, dates[-1].start()))
    for lead in LEADS_TO_A_DEADLINE.finditer(folded) if dates else ():
        later = [written for written in dates if written.start() >= lead.end()]
        if not later or not leads_to(lead, later[0]):
            continue
        clause, _ = clause_at(folded, later[0].start())
        # "Applications are not accepted after" gives a deadline, and "does not close on" gives none.
        is_denied = clause.is_negated or clause.text.startswith("no ")
        if bool(lead["after"]) != is_denied and not is_moved(folded) and not lead[0].startswith("apply by"):
            continue
        last = last_of(later, folded)
        if (
            lead["window"]
            and last is later[0]
            and not is_a_span(last)
            and not OPEN_UNTIL.search(folded, lead.end(), last.start())
        ):
            continue
        is_early = bool(IS_EARLY.search(folded, max(clause.start, lead.start() - 30), lead.end()))
        is_early = is_early and last is later[0]
        is_early = is_early or bool(FOR_PRIORITY.search(clause.text))
        yield Stated(last, is_early, is_moved(folded), excerpt(sentence, lead.start()))


def leads_to(lead: re.Match[str], written: re.Match[str]) -> bool:
    folded = lead.string
    if written.start() - lead.end() > MAX_GAP or ANOTHER_DATE.search(folded, lead.end(), written.start()):
        return False
    if lead[0] == "deadline" and ANOTHER_DEADLINE.search(folded, max(0, lead.start() - 12), lead.start()):
        return "appl" in folded and "offer" not in folded
    return not NOT_OF_APPLYING.search(lead[0])


def is_a_span(written: re.Match[str]) -> bool:
    return bool(written["first_day"] or written["first_day_before"])


def is_moved(folded: str) -> bool:
    return MOVED_TO.search(folded) is not None


def last_of(dates: list[re.Match[str]], folded: str) -> re.Match[str]:
    """The end of a span, the date to which a deadline was moved, or else the first date."""
    if len(dates) > 1:
        between = folded[dates[0].end() : dates[1].start()]
        if RUNS_TO.match(between) or (is_moved(between) and "from" not in between):
            return dates[1]
    return dates[0]


def day_of(written: re.Match[str], posted: date | None, countries: tuple[str, ...]) -> date | None:
    if year := year_in(written):
        return date_in(written, year, countries)
    if not posted:
        return None
    days = (date_in(written, year, countries) for year in (posted.year, posted.year + 1))
    return next((day for day in days if day and 0 <= (day - posted).days <= MAX_DAYS_AHEAD), None)
