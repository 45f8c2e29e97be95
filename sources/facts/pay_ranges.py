"""One range of pay from the several that a vendor gives, each under the employer's heading."""

from msgspec.structs import replace

from sources.adapters.types import Pay, PayRange, Posting
from sources.facts.words import fold, listed, words

PERIOD = words(
    r"(?P<other>bi-?weekly|semi-?monthly|fortnightly)",
    r"(?P<hour>hourly|(?:per|an) hour|hr|horaire)",
    r"(?P<day>daily|per day|day rate)",
    r"(?P<week>weekly|(?:per|a) week)",
    r"(?P<month>monthly|(?:per|a) month|mensuel(?:le)?|monatlich)",
    r"(?P<year>annual(?:ly|i[sz]ed)?|yearly|(?:per|a) (?:year|annum)|annuel(?:le)?)",
)
NOT_BASE_PAY = words(r"ote|on[ -]target|total|bonus|equity|commission|housing|relocation|variable")
BASE_PAY = words(r"base")
# The code of each of these begins with that of its country.
NATIONAL_CURRENCIES = listed("GBP|CHF|INR|JPY|PLN|ILS|MXN|BRL|SEK|DKK|NOK|CZK|RON|HUF|KRW|CNY|USD|CAD|AUD|NZD|SGD|HKD")
OWN_CURRENCIES = {currency[:2]: currency for currency in NATIONAL_CURRENCIES}
OWN_CURRENCIES |= dict.fromkeys(listed("AT|BE|BG|CY|DE|EE|ES|FI|FR|GR|HR|IE|IT|LT|LU|LV|MT|NL|PT|SI|SK"), "EUR")
# Ranges that differ by more than this are for different periods, whatever their headings leave unsaid.
WIDEST_RATIO = 6


def with_one_range(posting: Posting, countries: tuple[str, ...]) -> Posting:
    """The posting, with the span of its ranges as its pay. Base pay goes first, and then the job's own currency."""
    if not posting.pay_ranges:
        return posting
    ranges = [one for one in posting.pay_ranges if is_base_pay(one)] or posting.pay_ranges
    pays = [replace(one.pay, period=one.pay.period or period_in(one.heading)) for one in ranges]
    local = {OWN_CURRENCIES.get(country) for country in countries}
    first = next((pay for pay in pays if pay.currency.upper() in local), pays[0])
    alike = [pay for pay in pays if are_alike(pay, first)]
    low = min((pay.min for pay in alike if pay.min), default=None)
    high = max((pay.max for pay in alike if pay.max), default=None)
    period = next((pay.period for pay in alike if pay.period), "")
    return replace(posting, pay=Pay(low, high, first.currency, period))


def is_base_pay(one: PayRange) -> bool:
    heading = fold(one.heading)
    return bool(BASE_PAY.search(heading)) or not NOT_BASE_PAY.search(heading)


def period_in(heading: str) -> str:
    """Nothing where the heading names two, as "Annual or hourly pay" does."""
    named = {str(found.lastgroup) for found in PERIOD.finditer(fold(heading))}
    return named.pop() if len(named) == 1 else ""


def are_alike(one: Pay, other: Pay) -> bool:
    smaller, larger = sorted(pay.max or pay.min or 0 for pay in (one, other))
    periods = {one.period, other.period} - {""}
    return one.currency == other.currency and len(periods) <= 1 and larger <= smaller * WIDEST_RATIO
