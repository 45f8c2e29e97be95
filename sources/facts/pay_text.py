"""Telling a role's pay from the other sums in a description: funding, benefits, bonuses and quotas."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from sources.facts.clauses import clause_at
from sources.facts.cues import Topic
from sources.facts.money import PERIOD, Sum, currency_named, period_in, sums_in
from sources.facts.parties import Party, party_at
from sources.facts.text import REMEMBERED, Text, excerpt, sentences
from sources.facts.words import Substrings, fold, pattern

PAY_WORD = (
    r"\b(?:salar(?:y|ies|io|ial|is)|pay|paid|pays|compensat(?:ion|ed)|wages?|rates?|base|earn\w*|ote|ctc|remuneracion"
    r"|remuneration|salaire|gratification|indemnite|sueldo|retribucion|(?:hiring|hourly|annual) range|verdienst"
    r"|wynagrodzeni\w+|mzda|lon|ral|^(?:allowance|package)(?=:)|rimborso spese"
    r"|retribuzione|stipendio|\w*vergoeding|(?:monthly|internship|training) allowance"
    r"|range for this (?:position|role|job)|(?:brutto|jahres|monats|mindest|stunden|einstiegs|fix|grund|praktikums"
    r"|ausbildungs){0,3}(?:gehalt|vergutung|entgelt|lohn)\w*)\b"
)
OTHER_WORD = (
    r"\b(?:bonus\w*|equity|stock|rsus?|commissions?|relocation|housing|allowance|budget|reimburs\w+|credits?|match\w*"
    r"|401|referral|sign[- ]?(?:on|ing)|raised?|funding|revenue|valuation|arr|acv|quotas?|deals?|spend\w*|purchases"
    r"|sales of|insurance|coverage|fertility|wellness|tuition|learning|vouchers?|gym|meals?|lunch|commut\w+|perks?"
    r"|donat\w+|discounts?|fees?|sav(?:es?|ed|ings?)|tickets?|prime|zuschuss|gutschein|differentials?|additional|extra"
    r"|hsa|fsa|benefits?|wfh|office|equipment|charg\w+|costs?|worth|prices?|priced|loans?|premiums?|overtime|tips"
    r"|phone|internet|travel|development|education(?:al)?|child ?care|adoption|manage|process|scholarships?"
    r"|prizes?|grants?|contribut\w+)\b"
)
SUBJECT = pattern(rf"\b(?=[a-z4])(?:(?P<pay>{PAY_WORD})|(?P<stipend>stipend)|(?P<other>{OTHER_WORD}))")
SUBJECT_AFTER = pattern(
    rf"(?:/\w+)?\)? (?:(?!plus|and|with|or|depend|based|for this|commens|includ)[\w/-]+ ){{0,3}}?"
    rf"(?:(?P<pay>{PAY_WORD}|(?:gross|brutto|bruts?|brutos?)\b(?! (?!per|an? |pro|par|im|al)[a-z])"
    r"|pro[ -]rata|doe\b)"
    rf"|(?P<other>{OTHER_WORD})"
    r"|(?P<stipend>stipend))"
)
# Only a salary comes with these.
WITH_EXTRAS = pattern(
    r"(?:\+? \(?(?:depending|dependent|based) (?:up)?on experience"
    r"| ?(?:\+|plus) ?(?:super|(?:[a-z]+ )?benefits))(?P<pay>)"
)
STRONG_PAY_WORD = pattern(
    r"\b(?:salary|pay|compensation|wage|rate) (?:range|band|scale|for th)|\bbase (?:salary|pay)|\bhourly (?:rate|pay)"
)
NOT_A_WAGE = pattern(
    r"\b(?:bonus|sign[- ]?(?:on|ing)|equity|stock|relocation|housing|allowance"
    r"|commut|wellness|fertility|gym|reimburs|commission|stipend|budget|match|differential|premium)"
)
WITH_COMMISSION = pattern(r"\bote\b|on[- ]target|total (?:target )?(?:cash )?comp")
WORKING_TIME = pattern(r"\b(?:\d+ ?h|hours?|hrs|days?|stunden|heures|horas|jours) ?(?:/ ?|per |a |par |pro |por )\w+")
BEFORE_A_PERIOD = pattern(
    r"(?:[ ,()*+-]|gross|brutto|brutos?|bruts?|netto|nets?|base|salary|pay\b|ote|usd|cad|on an?)*+"
)
# How often the money is handed over says nothing of the period that the sum is for.
PAYDAY = pattern(
    r"\b(?:paid|payable|disbursed)(?: out| in| on an?)?(?: (?:12|twelve|equal))* (?=(?:bi|semi|week|month))\S+",
    r"\((?:bi|semi)?-?(?:week|month)ly pay(?:roll|checks?)?\)",
)
CEILING = pattern(
    r"(?:up to|\bmax(?:imum|\.)?(?: [a-z]+){0,3}(?:(?: [a-z]+){1,3} is)?"
    r"|as much as|not (?:to )?exceed|no (?:more|higher) than|jusqu'a|bis zu"
    r"|(?:capped|caps(?: out)?|tops out|maxes out) at"
    r"|hasta):? $"
)
FLOOR = pattern(
    r"(?:from|starting(?: at)?|(?:start|begin)(?:s|ning)? at|at least|no (?:less|lower) than|upwards of"
    r"|\bmin(?:imum|\.)?(?: [a-z]+){0,3}(?:(?: [a-z]+){1,3} is)?"
    r"|a partir de|\bab|mindestens|desde):? $"
)
OR_MORE = pattern(
    r"\+(?! ?[a-z$€£\d]| ?$(?<=\+ ))"
    r"|\+ (?:per |an? |depend|based |doe\b|commensurate|annual|yearly|hourly|monthly|base\b|usd|cad)"
    r"|(?:/\w+| per \w+| an? \w+)? (?:or more|and up\b|minimum\b(?! wage))"
)
CODE_AFTER = pattern(
    r"(?: ?/ ?\w+| (?:per|an?) \w+| \w+ly)?,? \(?(?:paid |payable )?(?:in )?"
    r"(?:(?:usd|cad|cdn|aud|nzd|sgd|[\w.]+ dollars)\b|(?:canadian|australian)\))"
)
ALL_SUMS_ARE_IN = pattern(
    r"\b(?:sums|amounts?|figures|salar\w+|pay|paid|compensation|ranges?|rates?|wages?)\b[^.$]{0,40}?"
    r"\bin (?P<currency>usd|cad|aud|[a-z.]+(?: [a-z]+)? dollars)"
)
# Who gets a sum that no noun names.
TO_THE_HOLDER = pattern(
    r"\b(?:this|the) (?:\w+ )?(?:role|position|job|internship|opportunity)|\binterns?(?:hip)?\b|\bwe (?:offer|provide)"
    r"|\byou(?:'ll| will)? (?:get|receive|make|start (?:on|at))|(?<![^i]s )\brange\b"
    r"|\b(?:hourly|annual|monthly|weekly)\W*$"
    r"|^\W*(?:(?:start|begin)(?:s|n?ing) (?:at|from)|from) $"
)
IS_A_SENTENCE = pattern(
    r"\b(?:is|are|was|were|will|can|has|have|we|our|you|they|who|that|the|a|an|of|for|at|than)\b[^:]*$"
)
# "Hospitals lose $80,000 a year" is a sentence, where "New York $80,000 a year" is a row.
SUBJECT_AND_VERB = pattern(r"\W*(?:\w+ )?[A-Za-z]+s (?!students|interns|approx|up to|from)(?:[a-z]+ ){1,3}$")
OTHER_PAYERS = Substrings(
    "customer|client|patient|user|contractor|competitor|famil|merchant|our platform|our app|our market"
)
STIPEND_FIRST = pattern(r"\W*(?:(?:the|a|monthly|weekly|paid) )*stipend")
FOR_A_PURPOSE = pattern(r" (?:for (?!the (?:summer|intern|program|duration)|this|\d)|to(?:wards?| cover| help) )")
STARTS_WITH_A_SUM = pattern(r"\W{0,3}(?:[A-Z]{3} ?)?[$€£]")
# These name a perk only close before its sum. Further off they are the factors of pay, or the role's field.
OFTEN_NO_PERK = pattern(
    r"(?:education|development|learning|office|travel|process|manage|additional|benefits?|equipment)"
)
OF_A_PERIOD = Substrings(
    "hour|hr|dai|day|week|month|year|annu|anual|/|per |par |pro |por |p.a|stund|tag|monat|jahr|mies|mesic|maand|roczn"
    "|ral|mens|hora|seman|fortn"
    "|for the"
)
AN_EARNER = pattern(
    r"\b(?:you|our|intern|student|(?:under)?graduate|candidate|hire|employee|apprentice|trainee|role|position|to $"
    r"|can $)"
)
# Insurance and pensions are stated in terms of pay.
A_MULTIPLE = pattern(r"(?:\dx|\btimes|% of) (?:your |their )?(?:annual |weekly |monthly )?(?:base )?$")
LATER_EARNINGS = pattern(r"\b(?:go(?:es)? on to|went on to|alumni|former|eventually|top (?:\w+ )?(?:performer|rep))")
PERK_THEN_JOINT = pattern(r"(?:bonus|assistance|housing|relocation|allowance|stipend|benefits)(?:,|,? and) $")
OF_A_COUNTRY = Substrings("us|u.s|united|cad|cdn|canad|aud|nzd|zealand|sgd|singapore")
A_PAYER = pattern(r"\b(?:we|you|they|employees)(?: will|'ll)? $")
JUST_BEFORE_A_SUM = pattern(r" (?:(?:up to|over|about|around|between|us|more than|an average of|as much as) )?$")
SOMEBODY = pattern(r"\b(?:that|who|[a-z]+s|people)(?: \w+ly| often| still| now| can| must)? $")
THE_JOB = pattern(r"\b(?:role|position|job|intern|co-?op|opportunit|program|placement|apprentice|shift|this|we\b)")
PAID_FOR = pattern(
    r"(?:/\w+| (?:per|an?|each) \w+| \w+ly)? (?:towards?|to cover|for (?:your|an?|(?!th|intern|grad|under|\d)\w+\W*$))"
)
NAMES_A_BAND = pattern(
    r"(?!.*(?:value|size|volume|target|goal|amount|order|project|contract|sales|award)).{1,45}[:-] $"
)
LOOK_BACK = 160
SHORT_LINE = 150
LEAST_HOURLY_WAGE = 12  # A smaller sum by the hour may be a supplement.
LEAST_BARE_SALARY = 20_000
LEAST_WAGE: dict[str | None, int] = {"hour": 0, "week": 600, "month": 2500}  # A smaller sum may be a perk.
WIDEST_BAND = 1.8  # From the bottom of a salary band to its top.
LONGEST_ROW_LABEL = 45


class Statement(Struct, frozen=True, gc=False):
    min: float | None
    max: float | None
    unit: str
    period: str | None
    payday: str | None  # The period between payments.
    subject: str  # "pay", or "" where the sentence does not say what the sum is.
    stands_alone: bool  # It can be read as pay without a heading.
    is_bare: bool  # No sentence leads up to it, so a heading may say what it is.
    with_commission: bool
    evidence: str


class Heading(Struct, frozen=True, gc=False):
    """What a line about pay says of the sums below it."""

    period: str | None
    currency: str | None


def statements_in(text: Text) -> list[Statement]:
    found: list[Statement] = []
    above, last_row = "", None
    for passage in text.passages(Topic.PAY):
        statements = read_sums(passage.text)
        if not statements:
            continue
        heading = None
        if not all(map(is_complete, statements)) and (
            len(passage.text) < SHORT_LINE or STARTS_WITH_A_SUM.match(passage.text)
        ):
            line = next(text.lines_before(passage), "")
            # The rows of a list of ranges share the heading above the first.
            above, last_row = above if line == last_row else line, passage.text
            heading = read_heading(above)
            if not heading and is_of_something_else(above):
                statements = tuple(one for one in statements if one.subject)
        if heading:
            found += [under(heading, above, one) for one in statements if one.stands_alone or one.is_bare]
        else:
            found += [one for one in statements if one.stands_alone]
    if Topic.CURRENCY in text.cues and found and (currency := currency_of_all_sums(text)):
        return [replace(one, unit=currency) if one.unit == "$" else one for one in found]
    return found


def is_complete(statement: Statement) -> bool:
    """Whether a heading could add nothing to it."""
    is_yearly = (statement.min or 0) >= 2 * LEAST_BARE_SALARY
    return bool(statement.subject) and not statement.is_bare and bool(statement.period or is_yearly)


def under(heading: Heading, line: str, statement: Statement) -> Statement:
    unit = heading.currency if heading.currency and statement.unit == "$" else statement.unit
    label = sentences(line)[-1][0]
    evidence = statement.evidence if statement.subject or len(label) > LOOK_BACK else f"{label} {statement.evidence}"
    return replace(statement, period=statement.period or heading.period, unit=unit, subject="pay", evidence=evidence)


def currency_of_all_sums(text: Text) -> str | None:
    notes = (ALL_SUMS_ARE_IN.search(fold(passage.text)) for passage in text.passages(Topic.CURRENCY))
    return currency_named(" in ".join(note["currency"] for note in notes if note))


@lru_cache(REMEMBERED)
def read_heading(line: str) -> Heading | None:
    """None if the line is about something other than pay."""
    folded = fold(line[-LOOK_BACK:])
    subjects = {match.lastgroup for match in SUBJECT.finditer(folded)}
    is_about_pay = "other" not in subjects or STRONG_PAY_WORD.search(folded) or "compensation" in folded
    if "pay" not in subjects or not is_about_pay:
        return None
    return Heading(next(iter(periods_announced(folded)), None), currency_named(folded))


def is_of_something_else(line: str) -> bool:
    """A label such as "Relocation:" above a bare sum."""
    return line.endswith(":") and len(line) < LONGEST_ROW_LABEL and bool(NOT_A_WAGE.search(fold(line)))


@lru_cache(REMEMBERED)
def read_sums(passage: str) -> tuple[Statement, ...]:
    found: list[Statement] = []
    for sentence, folded in sentences(passage):
        since, previous = 0, None
        for money in sums_in(folded):
            before = folded[max(since, money.start - LOOK_BACK) : money.start]
            before = without_its_period(before) if since and not previous else before
            subject = subject_of(before, folded, money) or (previous.subject if previous else "other" if since else "")
            since = money.end
            if subject == "other" and is_a_wage_among_perks(before, folded, money):
                subject = "pay"
            if subject == "other" or is_somebody_elses(folded, money):
                previous = None
                continue
            previous = statement_of(money, subject, before, sentence, folded, previous)
            found.append(previous)
    return tuple(found)


def without_its_period(after_a_sum: str) -> str:
    period = PERIOD.search(after_a_sum, 0, 16)
    return after_a_sum[period.end() :] if period else after_a_sum


def statement_of(
    money: Sum, subject: str, before: str, sentence: str, folded: str, previous: Statement | None
) -> Statement:
    after = folded[money.end : money.end + 60]
    payday = PAYDAY.search(after) or PAYDAY.search(before) if "pa" in after or "paid" in before else None
    period = money.period or period_of(before, after) or (previous.period if previous else None)
    low, high = bounds(before, after, money)
    is_a_label = " " not in before or not IS_A_SENTENCE.search(before[-60:])
    is_bare = is_a_label and len(before) < LONGEST_ROW_LABEL and len(after) < 50
    is_bare = is_bare and not (before and SUBJECT_AND_VERB.match(sentence, 0, money.start))
    is_a_wage = bool(money.high or money.low >= LEAST_WAGE.get(period, LEAST_BARE_SALARY) or len(folded) < 50)
    is_periodic = period or after.startswith((", paid ", " paid "))
    # A range that a mark sets off from the words before it, and that is by the hour or the year, or exact to the cent.
    is_set_off = not before.rstrip(" ,")[-1:].isalnum()
    is_a_pay_band = (
        money.high
        and is_set_off
        and (
            period in ("hour", "year")
            or (len(after) < 12 and money.low >= LEAST_BARE_SALARY and (not before or is_a_band(before, money)))
            or money.low % 1
            or money.high % 1
            or ".00" in folded
        )
    )
    return Statement(
        low,
        high,
        dollars_of(before, after) if money.unit == "$" else money.unit,
        period,
        period_in(payday[0]) if payday else None,
        subject,
        bool(subject or is_a_pay_band or (is_periodic and is_a_wage and (is_bare or TO_THE_HOLDER.search(before)))),
        is_set_off or is_a_label,
        ("ote" in folded or "target" in folded or "total" in folded)
        and bool(WITH_COMMISSION.search(before + " " + after[:12])),
        excerpt(sentence, money.start),
    )


def is_a_band(label: str, money: Sum) -> bool:
    """As in "Zone A: $120,000 - $150,000"."""
    return bool(NAMES_A_BAND.match(label)) and (money.high or 0) <= money.low * WIDEST_BAND


def is_a_wage_among_perks(before: str, folded: str, money: Sum) -> bool:
    """In "housing assistance, $35 per hour", the noun before the sum is another item of a list."""
    after = folded[money.end : money.end + 40]
    is_an_item = PERK_THEN_JOINT.search(before) and not NOT_A_WAGE.search(after)
    return bool(is_an_item) and money.low >= LEAST_HOURLY_WAGE and period_of("", after) == "hour"


def is_somebody_elses(folded: str, money: Sum) -> bool:
    if not OTHER_PAYERS.found_in(folded[max(0, money.start - LOOK_BACK) : money.start]):
        return False
    clause, at = clause_at(folded, money.start)
    return party_at(clause, at) is Party.OTHERS and not STRONG_PAY_WORD.search(clause.text)


def dollars_of(before: str, after: str) -> str:
    code = CODE_AFTER.match(after)
    named = code[0] if code else before
    return (currency_named(named) if OF_A_COUNTRY.found_in(named) else None) or "$"


def subject_of(before: str, folded: str, money: Sum) -> str:
    """What a sum is, from the noun right after it or else the nearest one before it."""
    after = SUBJECT_AFTER.match(folded, money.end) or WITH_EXTRAS.match(folded, money.end)
    subjects = [one for one in SUBJECT.finditer(before) if not is_far_off(one)]
    kinds = [match.lastgroup for match in subjects]
    names_a_perk = after and ("pay" not in kinds[-1:] or NOT_A_WAGE.search(folded, money.end, after.end() + 8))
    if after and after.lastgroup == "other" and names_a_perk:
        return "other"
    if kinds[-1:] == ["pay"] and is_no_wage(subjects[-1], folded, money):
        return "other"
    if "stipend" in kinds or (after and after.lastgroup == "stipend"):
        # A stipend is an intern's pay and anybody's perk. Perks say what they are for.
        is_pay = "other" not in kinds and ("intern" in folded or STIPEND_FIRST.match(folded))
        return "pay" if is_pay and not FOR_A_PURPOSE.search(folded, money.end, money.end + 40) else "other"
    if kinds[-1:] == ["other"]:
        # "The salary range for this Business Development role is ...", "Base pay, excluding equity, is ..."
        is_pay = STRONG_PAY_WORD.search(before) and not is_its_own(before, subjects[-1].end())
        return "pay" if is_pay and (money.high or before.endswith(" is ")) else "other"
    return "pay" if kinds or after else ""


def is_no_wage(word: re.Match[str], folded: str, money: Sum) -> bool:
    """To pay and to earn are said of much besides wages: the wrong person does it, or the sum is for something."""
    before = word.string[: word.start()]
    if A_MULTIPLE.search(before[-30:]):
        return True
    if word[0] in ("earn", "earns"):
        if LATER_EARNINGS.search(before):
            return True
        return bool(before.strip(" -*•")) and not before.endswith(": ") and not AN_EARNER.search(before)
    if word[0] not in ("pay", "pays"):
        return False
    if not A_PAYER.search(before):
        is_a_verb = bool(JUST_BEFORE_A_SUM.match(word.string, word.end()))
        return is_a_verb and bool(SOMEBODY.search(before)) and not THE_JOB.search(before[-40:])
    return not before.endswith(("we ", "we will ", "we'll ")) or bool(PAID_FOR.match(folded, money.end))


def is_far_off(noun: re.Match[str]) -> bool:
    if noun.lastgroup != "other" or not OFTEN_NO_PERK.match(noun[0]):
        return False
    rest = noun.string[noun.end() :]
    return "," in rest or "." in rest or rest.endswith(" is ")


def is_its_own(before: str, noun_end: int) -> bool:
    """Whether the sum follows straight on a noun, as in "plus a bonus of"."""
    return before[noun_end:].strip() in ("", "of", ":", "of up to", "range of", "between")


def period_of(before: str, after: str) -> str | None:
    after = after.replace(" each ", " per ").replace(" every month", " per month").replace(" every week", " per week")
    filler = BEFORE_A_PERIOD.match(after)
    stated = None if PAYDAY.match(after, 1) else PERIOD.match(after, filler.end() if filler else 0)
    if stated and not NOT_A_WAGE.search(after, stated.end(), stated.end() + 12):
        return stated.lastgroup
    announced = periods_announced(before)
    return announced[-1] if announced else None


def periods_announced(folded: str) -> list[str | None]:
    """The periods that some words give to a sum after them."""
    if not OF_A_PERIOD.found_in(folded):
        return []
    return [match.lastgroup for match in PERIOD.finditer(PAYDAY.sub("", WORKING_TIME.sub("", folded)))]


def bounds(before: str, after: str, money: Sum) -> tuple[float | None, float | None]:
    if money.high:
        return money.low, money.high
    if CEILING.search(before[-50:]):
        return None, money.low
    return money.low, None if FLOOR.search(before[-50:]) or OR_MORE.match(after) else money.low
