"""Telling a role's pay from the other sums in a description: funding, benefits, bonuses and quotas."""

from functools import lru_cache
from typing import NamedTuple

from sources.facts.cues import Topic
from sources.facts.money import PERIOD, Sum, period_in, sums_in
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Pattern, fold

PAY_WORD = (
    r"\b(?:salar(?:y|ies|io|ial)|pay(?!ment|roll|ing|\w)|paid|pays|compensation|wages?|rate|base|earn\w*|ote|ctc"
    r"|remuneracion|remuneration|salaire|gratification|indemnite|sueldo|retribucion|hiring range|verdienst)\b"
    r"|gehalt|vergutung|lohn\b"
)
OTHER_WORD = (
    r"\b(?:bonus\w*|equity|stock|rsus?|commissions?|relocation|housing|allowance|budget|reimburs\w+|credits?|match\w*"
    r"|401|referral|sign[- ]?(?:on|ing)|raised?|funding|revenue|valuation|arr|acv|quotas?|deals?|spend|purchases"
    r"|sales of|insurance|coverage|fertility|wellness|tuition|learning|vouchers?|gym|meals?|lunch|commut\w+|perks?"
    r"|donat\w+|discounts?|fees?|savings?|tickets?|prime|zuschuss|gutschein|differential|additional|extra|hsa|fsa"
    r"|benefits?|wfh|office|equipment"
    r"|phone|internet|travel|development|education|adoption|manage|process)\b"
)
SUBJECT = Pattern(rf"(?P<pay>{PAY_WORD})|(?P<stipend>\bstipend)|(?P<other>{OTHER_WORD})")
SUBJECT_AFTER = Pattern(
    rf"(?:/\w+)?\)? (?:(?!plus|and|with|or|depend|based|for this)[\w/-]+ ){{0,3}}?"
    rf"(?:(?P<pay>{PAY_WORD})|(?P<other>{OTHER_WORD})"
    r"|(?P<stipend>stipend))"
)
STRONG_PAY_WORD = Pattern(
    r"\b(?:salary|pay|compensation|wage|rate) (?:range|band|scale|for this)|\bbase (?:salary|pay)"
)
NOT_A_WAGE = Pattern(
    r"\b(?:bonus|sign[- ]?(?:on|ing)|equity|stock|relocation|housing|allowance"
    r"|commut|wellness|fertility|gym|reimburs|commission|stipend|budget|match)"
)
WITH_COMMISSION = Pattern(r"\bote\b|on[- ]target|total (?:target )?(?:cash )?comp")
WORKING_TIME = Pattern(r"\b(?:\d+ ?h|hours?|hrs|days?|stunden|heures|horas|jours) ?(?:/ ?|per |a |par |pro |por )\w+")
BEFORE_A_PERIOD = Pattern(r"(?:[ ,()*+]|gross|bruts?|brutto|brutos?|nets?|netto|base|salary|pay|paid|ote|usd|on an?)*+")
CEILING = Pattern(r"(?:up to|maximum(?: of)?|max\.?|jusqu'a|bis zu|hasta):? $")
FLOOR = Pattern(r"(?:from|starting(?: at)?|starts at|at least|minimum(?: of)?|min\.?|a partir de|\bab|desde):? $")
IN_CANADA = Pattern(r"\bcanad(?:a|ian)\b(?<!and canada)(?<!or canada)(?! (?:and|or) )")
LOOK_BACK = 160
SHORT_LINE = 150


class Statement(NamedTuple):
    min: float | None
    max: float | None
    unit: str
    period: str | None
    subject: str  # "pay", or "" where the sentence does not say what the sum is.
    with_commission: bool
    evidence: str


def statements_in(text: Text) -> list[Statement]:
    found: list[Statement] = []
    heading, last_row = None, ""
    for passage in text.passages(Topic.PAY):
        statements = read_sums(passage.text)
        if statements and len(passage.text) < SHORT_LINE:
            above = text.line_before(passage)
            # The rows of a list of ranges share the heading above the first.
            heading, last_row = heading if above == last_row else read_heading(above), passage.text
        else:
            heading = None
        for statement in statements:
            is_a_range = statement.min and statement.max and statement.min != statement.max
            stands_alone = is_a_range or statement.period == "hour" or len(passage.text) < SHORT_LINE // 3
            if heading is not None:
                found.append(statement._replace(period=statement.period or heading or None))
            elif statement.subject or (statement.period and stands_alone):
                found.append(statement)
    return found


@lru_cache(REMEMBERED)
def read_heading(line: str) -> str | None:
    """The period that a line about pay announces, "" if it gives none, and None if it is about something else."""
    folded = fold(line[-LOOK_BACK:])
    subjects = {match.lastgroup for match in SUBJECT.finditer(folded)}
    if "pay" not in subjects or (
        "other" in subjects and not STRONG_PAY_WORD.search(folded) and "compensation" not in folded
    ):
        return None
    return period_in(WORKING_TIME.sub("", folded)) or ""


@lru_cache(REMEMBERED)
def read_sums(passage: str) -> tuple[Statement, ...]:
    found: list[Statement] = []
    for sentence, folded in sentences(passage):
        since, previous = 0, None
        for money in sums_in(folded):
            before = folded[max(since, money.start - LOOK_BACK) : money.start]
            subject = subject_of(before, folded, money) or (previous.subject if previous else "other" if since else "")
            since = money.end
            if subject == "other":
                previous = None
                continue
            period = money.period or period_of(before, folded, money) or (previous.period if previous else None)
            commission = bool(WITH_COMMISSION.search(before) or WITH_COMMISSION.search(folded[since : since + 12]))
            low, high = bounds(before, money)
            unit = "CAD" if money.unit == "$" and IN_CANADA.search(before) else money.unit
            previous = Statement(low, high, unit, period, subject, commission, excerpt(sentence, money.start))
            found.append(previous)
    return tuple(found)


def subject_of(before: str, folded: str, money: Sum) -> str:
    """What a sum is, from the noun right after it or else the nearest one before it."""
    after = SUBJECT_AFTER.match(folded, money.end)
    subjects = list(SUBJECT.finditer(before))
    kinds = [match.lastgroup for match in subjects]
    if (
        after
        and after.lastgroup == "other"
        and ("pay" not in kinds[-1:] or NOT_A_WAGE.search(folded, money.end, after.end() + 8))
    ):
        return "other"
    if "stipend" in kinds or (after and after.lastgroup == "stipend"):
        # A stipend is an intern's pay and anybody's perk. Perks say what they are for.
        is_pay = "other" not in kinds and ("intern" in folded or folded.startswith(("stipend", "monthly stipend")))
        return "pay" if is_pay and " for " not in folded[money.end : money.end + 30] else "other"
    if kinds[-1:] == ["other"]:
        # "The salary range for this Business Development role is ...", "Base pay, excluding equity, is ..."
        return (
            "pay"
            if money.high and STRONG_PAY_WORD.search(before) and not is_its_own(before, subjects[-1].end())
            else "other"
        )
    return "pay" if kinds or after else ""


def is_its_own(before: str, noun_end: int) -> bool:
    """Whether the sum follows straight on a noun, as in "plus a bonus of"."""
    return before[noun_end:].strip() in ("", "of", ":", "of up to", "range of", "between")


def period_of(before: str, folded: str, money: Sum) -> str | None:
    filler = BEFORE_A_PERIOD.match(folded, money.end)
    after = PERIOD.match(folded, filler.end() if filler else money.end)
    if after and not NOT_A_WAGE.search(folded, after.end(), after.end() + 12):
        return after.lastgroup
    announced = [match.lastgroup for match in PERIOD.finditer(WORKING_TIME.sub("", before))]
    return announced[-1] if announced else None


def bounds(before: str, money: Sum) -> tuple[float | None, float | None]:
    if money.high:
        return money.low, money.high
    if CEILING.search(before[-16:]):
        return None, money.low
    return money.low, None if FLOOR.search(before[-16:]) else money.low
