"""The kinds of filter that django-filter lacks, and the readers of their values."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

import pycountry
from django import forms
from django_filters import rest_framework as filters

from api.search import matching, parameters
from api.search.publication import Documents
from api.search.selections import UNKNOWN, selection_of, split_sign
from sources.facts.places.naming import country_name
from sources.facts.summary import term_named

# It gives a value as it is stored, or raises an error that names the value.
Reader = Callable[[str], str]
MOST_VALUES = 100
MOST_DAYS = 3650


class CommaSeparatedField(forms.CharField):
    def __init__(self, *, read: Reader = str, **options: Any) -> None:
        super().__init__(**options)
        self.read = read

    def clean(self, value: Any) -> list[str]:
        parts = parameters.split(super().clean(value))
        if len(parts) > MOST_VALUES:
            raise forms.ValidationError(f"Give at most {MOST_VALUES} values.")
        return [self.read_signed(part) for part in parts]

    def read_signed(self, part: str) -> str:
        sign, value = split_sign(part)
        if not value:
            raise forms.ValidationError(f"{part!r} needs the value to leave out after it.")
        return sign + (UNKNOWN if value.lower() == UNKNOWN else self.read(value))


class AnyOfFilter(filters.Filter):  # type: ignore[misc]
    """Values with commas between them, which `Selection` explains.

    Without a `method`, it looks among the tags that bear the filter's name.
    """

    field_class = CommaSeparatedField

    def __init__(self, *, choices: Iterable[str] = (), **options: Any) -> None:
        self.choices = [str(choice) for choice in choices]
        if self.choices:
            options["read"] = one_of(self.choices)
        super().__init__(**options)

    def filter(self, documents: Documents, values: list[str]) -> Documents:
        if not values:
            return documents
        return documents.filter(selection_of(values).condition(partial(matching.has_tags, self.field_name)))


class DaysFilter(filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MOST_DAYS, **options)


class Option(filters.ChoiceFilter):  # type: ignore[misc]
    """A parameter that narrows nothing by itself."""

    def __init__(self, *, choices: Iterable[str], **options: Any) -> None:
        super().__init__(choices=[(choice, choice) for choice in choices], **options)

    def filter(self, documents: Documents, value: str) -> Documents:
        return documents


def one_of(choices: Collection[str]) -> Reader:
    def read(value: str) -> str:
        if value.lower() not in choices:
            raise forms.ValidationError(f"{value!r} is not one of {', '.join(choices)}.")
        return value.lower()

    return read


def read_term(value: str) -> str:
    if not (named := term_named(value)):
        raise forms.ValidationError(f"{value!r} is no term. Write one like summer-2027.")
    return named


def read_year(value: str) -> str:
    if not re.fullmatch(r"(19|20)[0-9]{2}", value):
        raise forms.ValidationError(f"{value!r} is no year. Write one like 2027.")
    return value


def read_country(value: str) -> str:
    if not country_name(value.upper()):
        raise forms.ValidationError(f"{value!r} is no ISO country code. Write one like US or GB.")
    return value.upper()


def read_currency(value: str) -> str:
    if not pycountry.currencies.get(alpha_3=value.upper()):
        raise forms.ValidationError(f"{value!r} is no ISO currency code. Write one like USD.")
    return value.upper()
