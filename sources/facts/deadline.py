"""The last day to apply: the vendor's field, or a date that the text gives as that."""

from datetime import date
from functools import lru_cache

from sources.adapters.types import Posting
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.text import REMEMBERED, Text, excerpt
from sources.facts.words import Pattern, fold

FROM_VENDOR = Rule("deadline.vendor", 1)
FROM_TEXT = Rule("deadline.text", 1)

MONTHS = (
    "january jan janvier januar enero",
    "february feb fevrier februar febrero",
    "march mar mars marz marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juin juni junio",
    "july jul juillet juli julio",
    "august aug aout agosto",
    "september sept sep septembre septiembre",
    "october oct octobre oktober octubre",
    "november nov novembre noviembre",
    "december dec decembre dezember diciembre",
)
MONTH_OF = {name: number for number, names in enumerate(MONTHS, 1) for name in names.split()}
MONTH = rf"(?:{'|'.join(MONTH_OF)})\b"
ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
DATE = Pattern(
    r"\b(?P<iso_year>20\d\d)[-/](?P<iso_month>\d\d?)[-/](?P<iso_day>\d\d?)(?!\d)",
    r"\b(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)(?P=mark)(?P<short_year>(?:20)?\d\d)\b",
    rf"\b(?:(?P<day_before>\d\d?){ORDINAL}[ -](?:of |de )?(?P<month_after>{MONTH})\.?"
    rf"|(?P<month>{MONTH})\.? (?:the )?(?P<day>\d\d?){ORDINAL}(?!\w))(?:(?:, ?| de |[ -])(?P<year>20\d\d)\b)?",
)
APPLICATIONS = r"(?:applications?|posting|vacancy|advert|job ad|requisition)"
LEADS_TO_A_DEADLINE = Pattern(
    r"\b(?:application|submission) deadline|(?:^|(?<=[.|(-] )|\bthe )deadline\b|\bdeadline (?:to apply|for appl\w+)",
    r"\bapply (?:online |now )?(?:by|before|no later than|until)\b|\bclos(?:ing|e) date|\blast day to apply",
    rf"\b{APPLICATIONS} (?:end date|expir\w+(?: date)?)",
    rf"\b(?:{APPLICATIONS}|(?:this|the) (?:role|position|job))\b[^.;]{{0,60}}?"
    r"\b(?:closes?|closing|open (?:until|through))\b",
    r"\bapplications?\b[^.;]{0,60}?\b(?:(?:accepted|received|submitted)(?: \w+){0,4}? (?:until|through|by)|due)\b",
    r"\b(?:accept\w*|submit|send)(?: \w+){0,2} applications?(?: \w+){0,4}? (?:until|through|by|before)\b",
    r"\bno applications will be accepted after|\bapplications open\b[^.;]{0,40}? and close",
    r"\bapplications (?:will be|are) (?:accepted|open) from\b[^.;]{0,30}? (?:to|until|through)\b",
    r"\bdate limite(?: de \w+| pour postuler)?|\b(?:postule\w|candidatures?)\b[^.;]{0,40}?(?:avant le|jusqu'au)",
    r"\bbewerbungs(?:frist|schluss)|\b(?:bewirb|bewerb\w+)\b[^.;]{0,40}?bis zum",
    r"\bfecha limite(?: de \w+)?|\b(?:postula\w*|solicitud\w*|candidatura\w*)\b[^.;]{0,40}?(?:hasta el|antes del)",
)
# The earliest day on which a posting may close is not the last day to apply, and nor is a start date.
ANOTHER_DATE = Pattern(r"at least|no (?:earlier|sooner)|\bstart|\bbegin|graduat|rolling|ongoing|\bposted|\. ")
DIGIT = Pattern(r"\d")
MAX_GAP = 60
# A date without a year is the next such day after the posting's own, if that is no further off than this.
MAX_DAYS_AHEAD = 240


def deadline_of(posting: Posting, text: Text, countries: tuple[str, ...]) -> Finding[date] | None:
    if posting.deadline:
        return FROM_VENDOR.found(posting.deadline, "deadline", posting.deadline.isoformat())
    for passage in text.passages(Topic.DEADLINE):
        line = passage.text
        if len(line) < 40 and is_a_heading(line):
            line = f"{line} {text.line_after(passage)}"
        if stated := read_deadline(line):
            posted = posting.posted_at.date() if posting.posted_at else None
            if day := date_of(stated[0], posted, countries):
                return FROM_TEXT.found(day, "description", stated[1])
    return None


def is_a_heading(line: str) -> bool:
    folded = fold(line).rstrip(": ")
    match = LEADS_TO_A_DEADLINE.search(folded)
    return match is not None and match.end() == len(folded)


@lru_cache(REMEMBERED)
def read_deadline(passage: str) -> tuple[dict[str, str], str] | None:
    folded = fold(passage)
    if not DIGIT.search(folded):
        return None
    for lead in LEADS_TO_A_DEADLINE.finditer(folded):
        match = DATE.search(folded, lead.end(), lead.end() + MAX_GAP + 40)
        if not match or match.start() - lead.end() > MAX_GAP or "at least" in lead[0]:
            continue
        if not ANOTHER_DATE.search(folded[lead.end() : match.start()].replace(".m. ", "")):
            return match.groupdict(), excerpt(passage, lead.start())
    return None


def date_of(parts: dict[str, str], posted: date | None, countries: tuple[str, ...]) -> date | None:
    if parts["iso_year"]:
        return valid(int(parts["iso_year"]), int(parts["iso_month"]), int(parts["iso_day"]))
    if parts["first"]:
        return numeric_date(parts, countries)
    month, day = MONTH_OF[parts["month"] or parts["month_after"]], int(parts["day"] or parts["day_before"])
    if parts["year"]:
        return valid(int(parts["year"]), month, day)
    for year in (posted.year, posted.year + 1) if posted else ():
        if posted and (found := valid(year, month, day)) and 0 <= (found - posted).days <= MAX_DAYS_AHEAD:
            return found
    return None


def numeric_date(parts: dict[str, str], countries: tuple[str, ...]) -> date | None:
    """03/04/2027 is in March in the United States and in April elsewhere. Canada writes both."""
    year, first, second = 2000 + int(parts["short_year"]) % 100, int(parts["first"]), int(parts["second"])
    month_first, day_first = valid(year, first, second), valid(year, second, first)
    if not month_first or not day_first or month_first == day_first:
        return month_first or day_first
    if set(countries) == {"US"}:
        return month_first
    if parts["mark"] == "." or (countries and not {"US", "CA", "PH"} & set(countries)):
        return day_first
    return None


def valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
