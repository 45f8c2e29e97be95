"""Sums of money and their periods, as they are written in different countries."""

import re
from collections.abc import Iterator

from msgspec import Struct

from sources.facts.words import Substrings, pattern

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
    "yen": "JPY",
    "₹": "INR",
    "₱": "PHP",
    "₩": "KRW",
    "₪": "ILS",
    "฿": "THB",
    "₦": "NGN",
    "₫": "VND",
    "rm": "MYR",
    "rp": "IDR",
    "rp.": "IDR",
    "zl": "PLN",
    "kc": "CZK",
    "rmb": "CNY",
    "us dollars": "USD",
    "dollars": "$",
    "rs": "rs.",
}
# Signs that several countries share. The posting's country tells which, and "" is the reading when it does not.
SHARED_SIGNS = {
    "$": {"US": "USD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "SG": "SGD", "HK": "HKD", "": "USD"}
    | dict.fromkeys(("MX", "CO", "CL", "AR", "TW"), ""),  # These write their own money and US dollars alike.
    "¥": {"JP": "JPY", "CN": "CNY"},
    "rs.": {"IN": "INR", "PK": "PKR"},
    "kr": {"SE": "SEK", "NO": "NOK", "DK": "DKK"},
}
SIGN_LETTERS = "$€£₹¥₱₩₪฿₦₫"
SIGN = f"[{SIGN_LETTERS}]"
CODE = "|".join(CURRENCIES).lower()
UNIT = (
    rf"(?:{SIGN}|(?<![a-z])(?=[a-z])(?!to |and |per |an? )"
    rf"(?:(?:{CODE}|euros?|yen|zl|kc|kr|rmb|(?:us )?dollars)(?![a-z])"
    r"|(?:us|cad?|c|au|a|nz|s|hk|nt|mx|r)\$|rs\b\.?|(?:rm|rp\.?)(?= ?\d)))"
)
NUMBER = r"(?:\d{1,3}(?:(?:,\d\d){1,2},\d{3}|(?:[,.' ]\d{3}){1,3})|\d{1,9})(?:[.,]\d\d?)?(?!\d)"
PER_PERIOD = r"(?: ?(?:/ ?|per |an? )(?:hour|hr|h|year|yr|month|mo|annum|week|day)\b\.?| annually| hourly)"


def amount(side: str) -> str:
    return (
        rf"(?:(?=[a-z])(?P<{side}_code>{CODE}) ?(?=\$))?(?:(?=\D)(?P<{side}_before>{UNIT}) ?)?(?P<{side}>{NUMBER})"
        r"(?:(?:[.,]-{1,2}|/-)(?! ?\d))?"
        rf"(?: ?(?P<{side}_scale>k|lakhs?|lpa|thousand|(?:m|million)\b)(?![a-df-z]))?"
        rf"(?: ?\(?(?P<{side}_after>{UNIT})(?!\d))?"
    )


SUM = pattern(
    rf"(?:(?={SIGN})|(?<![\w.,])){amount('low')}"
    rf"(?:(?P<between>{PER_PERIOD})? ?(?:-{{1,2}}|~|"
    rf"(?:(?:to|and) a max(?:imum)? of|(?:and )?up to|to|and|a|et|bis|und|y|en|tot|till?|do|hasta)\b) ?"
    rf"{amount('high')})?"
    r"(?: ?\(?(?=[a-z]{3}\b)(?P<code>" + CODE + r")\b)?"
)
# Every sum has a digit, and starts at most this many characters before it.
DIGIT, LONGEST_UNIT = pattern(r"[0-9]+"), 9
MAY_START = pattern(rf"{SIGN}|\b(?:(?!(?:is|of|to|and|at|from|in|for|the) )[a-z]{{1,4}}(?=\.? ?(?:{SIGN}|\d))|\d)")
TOO_LARGE = pattern(r"\+? ?(?:[mbt]|mm|bn|mio|mrd|million\w*|billion|trillion|milliard\w*|millones|%)(?![a-z])")
MILLION = 1_000_000
SCALES = {None: 1, "k": 1000, "lakh": 100_000, "lakhs": 100_000, "lpa": 100_000}
SCALES |= {"thousand": 1000, "m": MILLION, "million": MILLION}
# Only in these are wages counted in millions.
SMALL_UNITS = Substrings("jpy|yen|¥|krw|₩|idr|vnd|₫|ngn|₦|huf|clp")

# Each group is named for its period. Pay for any `other` period is not read as one of ours.
PERIOD = pattern(
    r"(?=/|\b[a-z])(?:"  # This spares the middle of each word a try of every alternative.
    r"(?P<other>\b(?:bi|semi)[- ]?(?:week|month|annual)\w*|\bfortnight\w*|\bper (?:quarter|semester|term|session|visit)"
    r"|\bevery (?:two|other|2) weeks|\bfor the (?:summer|internship|program|duration))"
    r"|(?P<hour>\bhourly|(?:/ ?|\b(?:per|an|par|pro|por|la|de l') ?)(?:hour|hr|h|heure|stunde|std|hora|uur|ora|godz\w*"
    r"|timme)\b"
    r"|\bp/?h\b"
    r"|\bstunden(?:lohn|satz)|\bhoraire|\bhrly\b)"
    r"|(?P<day>\bdaily|\bday rate|(?:/ ?|\b(?:per|a|par|pro|por|al) )(?:day|jour|tag|dia)\b|\btagessatz)"
    r"|(?P<week>\bweekly|(?:/ ?|\b(?:per|a|par|pro|por) )(?:week|wk|semaine|woche|semana)\b|\bsemanal)"
    r"|(?P<month>\bmonthly|(?:/ ?|\b(?:per|a|par|pro|im|por|al) )(?:month|mo|mth|mois|monat|mese?|maand|miesiac|mies"
    r"|mesic|manad|maned)\b"
    r"|\bmensu[ea]l|\bmensil|\bmensa[li]|\bmiesiecz|\bmesicn|\bmaandelijks"
    r"|\bmonat(?:lich|s)|\bbruttomonats|\bpcm\b|\bp\.m\b|(?<=[\d-] )pm\b)"
    r"|(?P<year>\byearly|\bannual|(?:/ ?|\b(?:per|a|par|pro|im|por|al) )(?:year|yr|annum|an|jahr|ano|jaar)\b|\bp\.?a\b"
    r"|\bannu[aeio]|\brocznie|\bral\b|\banual|\bjahres|\bjahrlich|\bbruttojahres))"
)

# Each group is named for its currency.
WHOSE_DOLLARS = pattern(
    r"\b(?:(?P<USD>usd|u\.s\.?|united states|(?:(?<=the )|(?<=in )|^)us|us(?= dollar| base| pay| salary|-based))"
    r"|(?P<CAD>cad|cdn|canada|canadian)|(?P<AUD>aud|australian?)|(?P<NZD>nzd|new zealand)|(?P<SGD>sgd|singapore))"
    r"(?![a-z])"
)


class Sum(Struct, frozen=True, gc=False):
    low: float
    high: float | None
    unit: str  # An ISO code, or one of SHARED_SIGNS.
    period: str | None  # Only where it stands inside the sum, as in "$20/hr - $25/hr".
    start: int
    end: int


def sums_in(folded: str) -> Iterator[Sum]:
    at = 0
    while digit := DIGIT.search(folded, at):
        if TOO_LARGE.match(folded, digit.end()) and not has_a_small_unit(folded, digit.start()):
            at = digit.end()
            continue
        # The long pattern is tried only at the few places where a sum can start.
        for start in MAY_START.finditer(folded, max(at, digit.start() - LONGEST_UNIT), digit.end()):
            if match := SUM.match(folded, start.start()):
                break
        else:
            at = digit.end()
            continue
        at = match.end()
        if not TOO_LARGE.match(folded, at) and (found := sum_of(match)):
            yield found


def has_a_small_unit(folded: str, at: int) -> bool:
    return bool(SMALL_UNITS.found_in(folded[max(0, at - LONGEST_UNIT) : at + 3 * LONGEST_UNIT]))


def sum_of(parts: re.Match[str]) -> Sum | None:
    start, end = parts.span()
    written = parts.group("low_code", "code", "high_after", "low_after", "low_before", "high_before")
    units = [SIGNS.get(unit) or (unit if unit in SHARED_SIGNS else unit.upper()) for unit in written if unit]
    in_lakhs = "lpa" in (parts["low_scale"], parts["high_scale"])
    is_in_rupees = in_lakhs or ("lakh" in parts[0] and PERIOD.match(parts.string, end + 1))
    if not units and not is_in_rupees:
        return None
    unit = min(units, key=SHARED_SIGNS.__contains__, default="INR")  # The first that only one country has.
    if MILLION in (SCALES[parts["low_scale"]], SCALES[parts["high_scale"]]) and not SMALL_UNITS.found_in(parts[0]):
        return None
    low = number(parts["low"]) * SCALES[parts["low_scale"]]
    high = number(parts["high"]) * SCALES[parts["high_scale"]] if parts["high"] else None
    if high:
        low, high = in_one_scale(low, high, SCALES[parts["high_scale"]], SCALES[parts["low_scale"]])
    if high is not None and not low <= high <= low * 10:
        if not (parts["low_before"] or parts["low_after"]):
            return Sum(high, None, unit, None, start, end)  # The first number was no money: "2027 - €900".
        high = None
    return Sum(low, high, unit, "year" if in_lakhs else period_in(parts["between"] or ""), start, end)


def in_one_scale(low: float, high: float, high_scale: int, low_scale: int) -> tuple[float, float]:
    """A range may write its thousands at one end only: "40-45k", "28-32,000" or "70k-85"."""
    scale = high_scale if high_scale > 1 else 1000
    if low_scale == 1 and low < 1000 and low * scale <= high <= low * scale * (10 if high_scale > 1 else 3):
        return low * scale, high
    if high < low <= high * low_scale:
        return low, high * low_scale
    return low, high


def number(written: str) -> float:
    """A last group of one or two digits is the fraction, whichever mark sets it off."""
    digits = int(written.replace(",", "").replace(".", "").replace("'", "").replace(" ", ""))
    if written[-2:-1] in (".", ","):
        return digits / 10
    return digits / 100 if written[-3:-2] in (".", ",") else float(digits)


def period_in(folded: str) -> str | None:
    match = PERIOD.search(folded) if folded else None
    return match.lastgroup if match else None


def currency_named(folded: str) -> str | None:
    """The one dollar that some words name, by its code, by its name or by its country."""
    named = {match.lastgroup for match in WHOSE_DOLLARS.finditer(folded)}
    return named.pop() if len(named) == 1 else None


def currency_of(unit: str, countries: tuple[str, ...]) -> str | None:
    readings = SHARED_SIGNS.get(unit)
    if readings is None:
        return unit
    return next((readings[country] for country in readings if country in countries), readings.get("")) or None
