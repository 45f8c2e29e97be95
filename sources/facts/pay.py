"""A role's pay: the vendor's figures, or else those in the title or the text."""

from functools import lru_cache

from msgspec import Struct

from sources.adapters import types
from sources.facts.cues import Topic
from sources.facts.finding import Finding, Rule
from sources.facts.labels import clean
from sources.facts.money import currency_of
from sources.facts.pay_ranges import OWN_CURRENCIES
from sources.facts.pay_text import Statement, read_sums, statements_in
from sources.facts.text import Text
from sources.facts.words import Pattern

FROM_VENDOR = Rule("pay.vendor", 2)
FROM_TITLE = Rule("pay.title", 2)
FROM_TEXT = Rule("pay.text", 5)

# A full-time year: 52 weeks of five days of eight hours.
IN_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "month": 12, "year": 1}
PERIODS = tuple(IN_A_YEAR)
# "per-year-salary", "1 YEAR" and "YEARLY", but not "bi-week-salary" or "6 MONTH".
VENDOR_PERIOD = Pattern(rf"(?:per-|1 )?({'|'.join(PERIODS)})(?:ly|-\w+)?$")
HAS_MONEY = Pattern(r"[$€£₹]")
# In these currencies the size of a sum can leave only one period possible.
LEAST_YEARLY = {"EUR": 18_000, "GBP": 18_000} | dict.fromkeys(("USD", "CAD", "AUD", "NZD", "SGD", "CHF"), 30_000)
MOST_HOURLY = {"EUR": 40, "GBP": 40} | dict.fromkeys(("USD", "CAD", "AUD", "NZD"), 100)
PLAUSIBLE_YEAR = (2_400, 2_000_000)
MAX_AMOUNT = 1e15


class Pay(Struct, frozen=True):
    min: int | float | None
    max: int | float | None
    currency: str | None
    period: str | None


def yearly(pay: Pay) -> Pay | None:
    """The same pay over a full-time year, in its own currency. None if its period is unknown."""
    if pay.period not in IN_A_YEAR:
        return None
    low, high = (whole(amount and amount * IN_A_YEAR[pay.period]) for amount in (pay.min, pay.max))
    return Pay(low, high, pay.currency, "year")


def pay_of(posting: types.Posting, text: Text, countries: tuple[str, ...]) -> Finding[Pay] | None:
    if posting.pay and (found := vendor_pay(posting.pay)):
        # Employers leave the vendor's period at "a year" when they enter an hourly wage.
        return found if posting.pay.period and is_plausible(found.value) else with_a_period(found, text)
    if HAS_MONEY.search(posting.title):
        stated = [one for one in read_sums(clean(posting.title)) if one.period or one.subject or one.min != one.max]
        if summed := summed_up(stated, countries):
            return FROM_TITLE.found(summed[0], "title", clean(posting.title))
    summed = summed_up(statements_in(text), countries) if Topic.PAY in text.cues else None
    return FROM_TEXT.found(summed[0], "description", summed[1]) if summed else None


@lru_cache(1024)
def vendor_pay(pay: types.Pay) -> Finding[Pay] | None:
    low, high = (whole(amount) if amount and 0 < amount < MAX_AMOUNT else None for amount in (pay.min, pay.max))
    if not (low or high):
        return None
    evidence = clean(f"{low or ''}-{high or ''} {pay.currency} {pay.period}")
    if low and high and low > high:
        low, high = high, low
    is_a_code = len(pay.currency) == 3 and pay.currency.isascii() and pay.currency.isalpha()
    period = VENDOR_PERIOD.match(pay.period.lower().replace("daily", "day"))
    value = Pay(low, high, pay.currency.upper() if is_a_code else None, period[1] if period else None)
    return FROM_VENDOR.found(value, "pay", evidence)


def with_a_period(found: Finding[Pay], text: Text) -> Finding[Pay]:
    """For figures without a period that can be believed. The text often repeats them with one."""
    pay, evidence = found.value, found.evidence
    repeats = [one for one in statements_in(text) if one.period and (one.min, one.max) == (pay.min, pay.max)]
    same = next((one for one in repeats if one.period != pay.period), None)
    if same:
        period, evidence = same.period if same.period in PERIODS else None, f"{evidence} … {same.evidence}"
    else:
        period = evident_period(pay.min, pay.max, pay.currency)
    return FROM_VENDOR.found(Pay(pay.min, pay.max, pay.currency, period), "pay", evidence)


def summed_up(statements: list[Statement], countries: tuple[str, ...]) -> tuple[Pay, str] | None:
    """The span of the sums in one currency and period. Base pay goes first, and then the job's own currency."""
    pays = [(pay, one) for one in statements if (pay := pay_from(one, countries))]
    pays = [(pay, one) for pay, one in pays if not one.with_commission] or pays
    if len(pays) <= 1:
        return (pays[0][0], pays[0][1].evidence) if pays else None
    local = {OWN_CURRENCIES.get(country, "") for country in countries}
    first = next((pay for pay, _ in pays if pay.currency in local), pays[0][0])
    alike = [(pay, one) for pay, one in pays if (pay.currency, pay.period) == (first.currency, first.period)]
    low = min((pay.min for pay, _ in alike if pay.min), default=None)
    high = max((pay.max for pay, _ in alike if pay.max), default=None)
    if low and high and low > high:
        low, high = first.min, first.max
    return Pay(low, high, first.currency, first.period), " … ".join(dict.fromkeys(one.evidence for _, one in alike))


def pay_from(statement: Statement, countries: tuple[str, ...]) -> Pay | None:
    currency = currency_of(statement.unit, countries)
    period = statement.period or evident_period(statement.min, statement.max, currency) or statement.payday
    pay = Pay(whole(statement.min), whole(statement.max), currency, period if period in PERIODS else None)
    size = pay.max or pay.min
    if not size or (not pay.period and size < 100 and statement.unit.isalpha()):  # "PHP 8" is no pay.
        return None
    if is_plausible(pay):
        return pay if pay.period or currency not in LEAST_YEARLY or size >= 100 else None
    # "Annual salary range: $18 - $57" comes from a form that has one label for all pay.
    evident = evident_period(pay.min, pay.max, currency)
    return Pay(pay.min, pay.max, currency, evident) if evident and statement.subject and pay.min != pay.max else None


def is_plausible(pay: Pay) -> bool:
    """Whether somebody could be paid that much in that period. It is judged only in a few major currencies."""
    if pay.currency not in LEAST_YEARLY or not pay.period:
        return True
    least, most = PLAUSIBLE_YEAR
    return least <= (pay.max or pay.min or 0) * IN_A_YEAR[pay.period] <= most


def evident_period(low: float | None, high: float | None, currency: str | None) -> str | None:
    least, most = low or high or 0, high or low or 0
    if currency in LEAST_YEARLY and least >= LEAST_YEARLY[currency]:
        return "year"
    return "hour" if currency in MOST_HOURLY and least >= 7 and most <= MOST_HOURLY[currency] else None


def whole(amount: float | None) -> int | float | None:
    if not amount:
        return None
    if amount % 1:
        amount = round(amount, 2)
    return int(amount) if amount == int(amount) else amount
