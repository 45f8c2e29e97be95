"""Dates as they are written in English, French, German and Spanish."""

import re
from datetime import date

from sources.facts.words import pattern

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
# The look-ahead spares most words the long list.
MONTH = rf"(?=[adefjmnos][aceopuvbgn][bcgilnoprstuvyze])(?:{'|'.join(MONTH_OF)})\b"
ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )"
TO = r" ?(?:-{1,2}|to|through|thru|until|till|bis(?: zum)?|au|a|al|jusqu'(?:au|en|a)|hasta(?: el)?) ?"
DATE = pattern(
    r"(?=\d|\b[adefjmnos])(?:"  # This spares most places a try of every form.
    r"(?<![\d/])(?P<iso_year>20\d\d)[-/](?P<iso_month>\d\d?)[-/](?P<iso_day>\d\d?)(?!\d)",
    r"(?<![\d/.])(?P<first>\d\d?)(?P<mark>[./-])(?P<second>\d\d?)(?P=mark)(?P<short_year>(?:20)?\d\d)(?!\d)",
    rf"\b(?:(?:(?P<first_day_before>\d\d?){ORDINAL} ?(?:-|to) ?)?(?P<day_before>\d\d?){ORDINAL}[ -](?:of |de )?"
    rf"(?P<month_after>{MONTH})\.?"
    rf"|(?P<month>{MONTH})\.? (?:the )?(?:(?P<first_day>\d\d?){ORDINAL} ?(?:-|to) ?(?=\d\d?{ORDINAL},? 20))?"
    rf"(?P<day>\d\d?){ORDINAL}(?!\w))(?:(?:, ?| de |[ -])(?P<year>20\d\d)(?!\d))?)",
)


def year_in(written: re.Match[str]) -> int | None:
    """The year that a match of `DATE` states."""
    year = written["year"] or written["iso_year"] or written["short_year"]
    return 2000 + int(year) % 100 if year else None


def date_in(written: re.Match[str], year: int, countries: tuple[str, ...]) -> date | None:
    """The day that a match of `DATE` names in a year. None if there is no such day, or if it can be read two ways."""
    if written["iso_year"]:
        return valid(year, int(written["iso_month"]), int(written["iso_day"]))
    if written["first"]:
        return numeric_date(written, year, countries)
    month = MONTH_OF[written["month"] or written["month_after"]]
    return valid(year, month, int(written["day"] or written["day_before"]))


def numeric_date(written: re.Match[str], year: int, countries: tuple[str, ...]) -> date | None:
    """03/04/2027 is in March in the United States and in April elsewhere. Canada writes both."""
    first, second = int(written["first"]), int(written["second"])
    month_first, day_first = valid(year, first, second), valid(year, second, first)
    if not month_first or not day_first or month_first == day_first:
        return month_first or day_first
    if set(countries) == {"US"}:
        return month_first
    if written["mark"] == "." or (countries and not {"US", "CA", "PH"} & set(countries)):
        return day_first
    return None


def valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
