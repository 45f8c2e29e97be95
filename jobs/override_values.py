"""Which values a correction may give each field. `job set` and the admin's forms both ask here."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Any

import msgspec
import pycountry

from sources.adapters.types import MAX_PLACES
from sources.errors import Refusal
from sources.facts.addresses import label_without_addresses
from sources.facts.categories.names import MAX_CATEGORIES, Category
from sources.facts.pay import MAX_AMOUNT, PERIODS, whole
from sources.facts.places.naming import country_name
from sources.facts.summary import (
    WORK_MODES,
    Degree,
    Facts,
    Level,
    Location,
    OpenEnd,
    Pay,
    Program,
    Sponsorship,
    term_named,
)
from sources.facts.terms import in_order
from sources.text import text

FIELDS = Facts.__struct_fields__
CHOICES: dict[str, Iterable[str]] = {
    "level": Level,
    "program": Program,
    "degrees": Degree,
    "categories": Category,
    "graduation_open": OpenEnd,
    "sponsorship": Sponsorship,
    "work_mode": WORK_MODES,
}
YEARS = range(2000, 2100)
MAX_EXPERIENCE_YEARS = 50
YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def read_value(field: str, typed: str) -> Any:
    """A value as a person types it: `null`, plain words, a list with commas, or JSON for places and pay."""
    if typed == "null":
        return msgspec.to_builtins(getattr(Facts(), field, None))
    if field == "vacancy":
        if typed.lower() not in YES_OR_NO:
            raise Refusal("That is no value for vacancy. It takes yes, no.")
        return YES_OR_NO[typed.lower()]
    parts = [part.strip() for part in typed.split(",") if part.strip()]
    if field in ("terms", "degrees", "categories"):
        return parts
    if field == "graduation_years":
        return [whole_number(part, "Write graduation years in figures, with commas: 2027, 2028.") for part in parts]
    if field == "experience_years":
        return whole_number(typed, "Write the years of experience as one whole number, such as 2.")
    try:
        return msgspec.json.decode(typed) if field in ("locations", "pay") else typed
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(f"Write {field} in JSON, as the API shows it.") from None


def whole_number(typed: str, advice: str) -> int:
    try:
        return int(typed)
    except ValueError:
        raise Refusal(advice) from None


def checked(field: str, value: Any) -> Any:
    """The value as it will be stored. Raises `Refusal` if the field cannot have it."""
    if field not in FIELDS:
        raise Refusal(f"{field!r} cannot be overridden. These can: {', '.join(FIELDS)}.")
    value = text(value) if isinstance(value, str) else value
    if field in CHOICES:
        check_choices(field, value if isinstance(value, list) else [value])
    try:
        typed = getattr(msgspec.convert({field: value}, Facts), field)
    except msgspec.ValidationError as error:
        raise Refusal(f"That is no value for {field}. {error}.") from None
    if typed is not None and field in RULES:
        typed = RULES[field](typed)
    return msgspec.to_builtins(typed)


def check_choices(field: str, values: list[Any]) -> None:
    if any(value not in (None, *CHOICES[field]) for value in values):
        raise Refusal(f"That is no value for {field}. It takes {', '.join(CHOICES[field])}.")


def checked_label(label: str | None) -> str | None:
    """Cleaned as a board's own words would be. None if nothing is left."""
    return label_without_addresses(text(label)) or None


def checked_title(title: str) -> str:
    if cleaned := checked_label(title):
        return cleaned
    raise Refusal("A title cannot be empty.")


def checked_terms(names: tuple[str, ...]) -> tuple[str, ...]:
    terms = []
    for name in names:
        term = term_named(name)
        if term is None:
            raise Refusal(f"{name!r} is no term. Write terms as seasons with a year: Summer 2027, Fall 2027.")
        terms.append(term)
    return in_order(terms)


def checked_categories(categories: tuple[Category, ...]) -> tuple[Category, ...]:
    different = tuple(dict.fromkeys(categories))
    if len(different) > MAX_CATEGORIES:
        raise Refusal(f"A job has at most {MAX_CATEGORIES} categories.")
    return different


def checked_graduation_years(years: tuple[int, ...]) -> list[int]:
    if any(year not in YEARS for year in years):
        raise Refusal(f"A year of graduation must be from {YEARS[0]} to {YEARS[-1]}.")
    return sorted(set(years))


def checked_experience_years(years: int) -> int:
    if not 0 <= years <= MAX_EXPERIENCE_YEARS:
        raise Refusal(f"The years of experience must be from 0 to {MAX_EXPERIENCE_YEARS}.")
    return years


def checked_pay(pay: Pay) -> Pay:
    amounts = [amount for amount in (pay.min, pay.max) if amount is not None]
    if not amounts:
        raise Refusal("Give the lowest pay, the highest, or both.")
    if not all(0.01 <= amount < MAX_AMOUNT for amount in amounts):
        raise Refusal(f"An amount of pay must be at least 0.01, and less than {MAX_AMOUNT:,.0f}.")
    if amounts[0] > amounts[-1]:
        raise Refusal(f"The lowest pay, {whole(pay.min)}, is more than the highest, {whole(pay.max)}.")
    if pay.period not in (None, *PERIODS):
        raise Refusal(f"{pay.period!r} is no period of pay. Choose from {', '.join(PERIODS)}.")
    if pay.currency and not pycountry.currencies.get(alpha_3=pay.currency):
        raise Refusal(f"{pay.currency!r} is no currency of pay. Write its three-letter code, such as USD.")
    return Pay(whole(pay.min), whole(pay.max), pay.currency.upper() if pay.currency else None, pay.period)


def checked_locations(places: tuple[Location, ...]) -> tuple[Location, ...]:
    if len(places) > MAX_PLACES:
        raise Refusal(f"A job has at most {MAX_PLACES} locations.")
    return tuple(dict.fromkeys(map(checked_location, places)))


def checked_location(place: Location) -> Location:
    shown = checked_label(place.text)
    if not shown:
        raise Refusal("Each of the locations needs the text that the site shows, such as Berlin, Germany.")
    country = place.country.upper() if place.country else None
    if country and not country_name(country):
        raise Refusal(f"{place.country!r} is no country code. Locations take two letters, such as DE for Germany.")
    return Location(shown, checked_label(place.city), checked_label(place.region), country)


def checked_date(day: date) -> date:
    if day.year not in YEARS:
        raise Refusal(f"A date must be in the years {YEARS[0]} to {YEARS[-1]}, and this one is in the year {day.year}.")
    return day


def checked_moment(moment: datetime) -> date:
    if moment.tzinfo is None:
        raise Refusal("posted_at needs a zone, as in 2027-01-04T09:00:00Z.")
    return checked_date(moment)


RULES: dict[str, Callable[[Any], Any]] = {
    "title": checked_title,
    "terms": checked_terms,
    "degrees": lambda degrees: [degree for degree in Degree if degree in degrees],
    "categories": checked_categories,
    "graduation_years": checked_graduation_years,
    "experience_years": checked_experience_years,
    "department": checked_label,
    "employment_type": checked_label,
    "locations": checked_locations,
    "pay": checked_pay,
    "deadline": checked_date,
    "posted_at": checked_moment,
}
