"""Sums of money and their periods, as they are written in different countries."""

from collections.abc import Iterator
from typing import NamedTuple

from sources.facts.words import Pattern

# Codes that are also words ("all", "try", "cup") are left out.
CURRENCIES = (
    *("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "EUR", "GBP", "CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "RON"),
    *("INR", "PKR", "JPY", "CNY", "KRW", "TWD", "MYR", "IDR", "PHP", "THB", "VND", "AED", "SAR", "ILS", "ZAR", "NGN"),
    *("KES", "EGP", "BRL", "MXN", "COP", "CLP", "ARS"),
)
SIGNS = {
    "us$": "USD",
    "ca$": "CAD",
    "cad$": "CAD",
    "c$": "CAD",
    "au$": "AUD",
    "a$": "AUD",
    "nz$": "NZD",
    "s$": "SGD",
    "hk$": "HKD",
    "nt$": "TWD",
    "mx$": "MXN",
    "r$": "BRL",
    "€": "EUR",
    "euros": "EUR",
    "euro": "EUR",
    "£": "GBP",
    "₹": "INR",
    "zl": "PLN",
}
# Signs that several countries share. The posting's country tells which, and "" is the reading when it does not.
SHARED_SIGNS = {
    "$": {"US": "USD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "SG": "SGD", "HK": "HKD", "": "USD"}
    | dict.fromkeys(("MX", "CO", "CL", "AR", "TW"), ""),  # These write their own money and US dollars alike.
    "¥": {"JP": "JPY", "CN": "CNY"},
    "rs.": {"IN": "INR", "PK": "PKR"},
}
CODE = "|".join(CURRENCIES).lower()
UNIT = rf"(?:(?<![a-z])(?:{CODE}|euros?|zl)(?![a-z])|(?<![a-z])(?:us|cad?|c|au|a|nz|s|hk|nt|mx|r)\$|[$€£₹¥]|\brs\.)"
NUMBER = r"(?:\d{1,3}(?:(?:,\d\d){1,2},\d{3}|(?:[,.' ]\d{3}){1,3})|\d{1,9})(?:[.,]\d\d?)?(?!\d)"
PER_PERIOD = r"(?: ?(?:/|per |an? )(?:hour|hr|year|yr|month|mo|annum))"


def amount(side: str) -> str:
    return (
        rf"(?:(?P<{side}_code>{CODE}) ?(?=\$))?(?:(?P<{side}_before>{UNIT}) ?)?(?P<{side}>{NUMBER})(?:[.,]-(?! ?\d))?"
        rf"(?: ?(?P<{side}_scale>k|lakhs?|lpa)(?![a-df-z]))?(?: ?\(?(?P<{side}_after>{UNIT})(?!\d))?"
    )


SUM = Pattern(
    rf"(?<![\w.,]){amount('low')}"
    rf"(?:(?P<between>{PER_PERIOD})? ?(?:-{{1,2}}|~|(?:to|and|a|et|bis|und|y|hasta)\b) ?{amount('high')})?"
    r"(?: ?\(?(?P<code>" + CODE + r")\b)?"
)
# Every sum has a digit, and starts at most this many characters before it.
DIGIT, LONGEST_UNIT = Pattern(r"\d"), 9
TOO_LARGE = Pattern(r"\+? ?(?:[mbt]|mm|bn|mio|mrd|million\w*|billion|trillion|milliard\w*|millones|%)(?![a-z])")
SCALES = {None: 1, "k": 1000, "lakh": 100_000, "lakhs": 100_000, "lpa": 100_000}

# Each group is named for its period. Pay for any `other` period is not read as one of ours.
PERIOD = Pattern(
    r"(?P<other>\b(?:bi|semi)[- ]?(?:week|month|annual)\w*|\bfortnight\w*|\bper (?:quarter|semester|term|session|visit)"
    r"|\bevery (?:two|other|2) weeks|\bfor the (?:summer|internship|program|duration))"
    r"|(?P<hour>\bhourly|(?:/ ?|\b(?:per|an|par|pro|por|la|de l') ?)(?:hour|hr|h|heure|stunde|std|hora)\b|\bp/?h\b"
    r"|\bstunden(?:lohn|satz)|\bhoraire)"
    r"|(?P<day>\bdaily|\bday rate|(?:/ ?|\b(?:per|a|par|pro|por|al) )(?:day|jour|tag|dia)\b|\btagessatz)"
    r"|(?P<week>\bweekly|(?:/ ?|\b(?:per|a|par|pro|por) )(?:week|wk|semaine|woche|semana)\b|\bsemanal)"
    r"|(?P<month>\bmonthly|(?:/ ?|\b(?:per|a|par|pro|im|por|al) )(?:month|mo|mth|mois|monat|mes)\b|\bmensu[ea]l"
    r"|\bmonat(?:lich|s)|\bpcm\b)"
    r"|(?P<year>\byearly|\bannual|(?:/ ?|\b(?:per|a|par|pro|im|por|al) )(?:year|yr|annum|an|jahr|ano)\b|\bp\.?a\b"
    r"|\bannuel|\banual|\bjahres|\bjahrlich|\bbruttojahres)"
)


class Sum(NamedTuple):
    low: float
    high: float | None
    unit: str  # An ISO code, or one of SHARED_SIGNS.
    period: str | None  # Only where it stands inside the sum, as in "$20/hr - $25/hr".
    start: int
    end: int


def sums_in(folded: str) -> Iterator[Sum]:
    at = 0
    while digit := DIGIT.search(folded, at):
        match = SUM.search(folded, max(at, digit.start() - LONGEST_UNIT))
        if not match:
            return
        at = match.end()
        if not TOO_LARGE.match(folded, at) and (found := sum_of(match.groupdict(), match.start(), at)):
            yield found


def sum_of(parts: dict[str, str], start: int, end: int) -> Sum | None:
    names = ("low_code", "code", "high_after", "low_after", "low_before", "high_before")
    units = [
        SIGNS.get(unit) or (unit if unit in SHARED_SIGNS else unit.upper()) for unit in map(parts.get, names) if unit
    ]
    in_lakhs = "lpa" in (parts["low_scale"], parts["high_scale"])
    if not units and not in_lakhs:
        return None
    unit = next((unit for unit in units if unit not in SHARED_SIGNS), units[0]) if units else "INR"
    low = number(parts["low"]) * SCALES[parts["low_scale"]]
    high = number(parts["high"]) * SCALES[parts["high_scale"]] if parts["high"] else None
    if high and not parts["low_scale"] and low * SCALES[parts["high_scale"]] <= high:  # "40-45k"
        low *= SCALES[parts["high_scale"]]
    if high is not None and not low <= high <= low * 10:
        if not (parts["low_before"] or parts["low_after"]):
            return Sum(high, None, unit, None, start, end)  # The first number was no money: "2027 - €900".
        high = None
    return Sum(low, high, unit, "year" if in_lakhs else period_in(parts["between"] or ""), start, end)


def number(written: str) -> float:
    """A last group of one or two digits is the fraction, whichever mark sets it off."""
    digits = "".join(filter(str.isdigit, written))
    places = next((count for count in (1, 2) if written[-count - 1 : -count] in (".", ",")), 0)
    return int(digits) / 10.0**places


def period_in(folded: str) -> str | None:
    match = PERIOD.search(folded)
    return match.lastgroup if match else None


def currency_of(unit: str, countries: tuple[str, ...]) -> str | None:
    readings = SHARED_SIGNS.get(unit)
    if readings is None:
        return unit
    return next((readings[country] for country in readings if country in countries), readings.get("")) or None
