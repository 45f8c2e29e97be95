"""Reading the values of query parameters. Each error names the value."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

import pycountry
from django import forms
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from sources.facts.places.naming import country_name
from sources.facts.summary import term_named

Reader = Callable[[str], str]
MOST_VALUES = 100
DEFAULT_SIZE = 50
LARGEST_SIZE = 500


class Several(forms.CharField):
    """Values with commas between them."""

    def __init__(self, *, read: Reader = str, **options: Any) -> None:
        super().__init__(**options)
        self.read = read

    def clean(self, value: Any) -> list[str]:
        parts = split(super().clean(value))
        if len(parts) > MOST_VALUES:
            raise forms.ValidationError(f"Give at most {MOST_VALUES} values.")
        return [self.read(part) for part in parts]


def split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def one_of(choices: Collection[str]) -> Reader:
    def read(value: str) -> str:
        if value.lower() not in choices:
            raise forms.ValidationError(f"{value!r} is not one of {', '.join(choices)}.")
        return value.lower()

    return read


def term(value: str) -> str:
    if not (named := term_named(value)):
        raise forms.ValidationError(f"{value!r} is no term. Write one like summer-2027.")
    return named


def country(value: str) -> str:
    if not country_name(value.upper()):
        raise forms.ValidationError(f"{value!r} is no ISO country code. Write one like US or GB.")
    return value.upper()


def currency(value: str) -> str:
    if not pycountry.currencies.get(alpha_3=value.upper()):
        raise forms.ValidationError(f"{value!r} is no ISO currency code. Write one like USD.")
    return value.upper()


def only(query: QueryDict, known: Collection[str]) -> None:
    advice = f"Use {', '.join(known)}." if known else "This address takes none."
    if unknown := [name for name in query if name not in known]:
        raise ValidationError({name: [f"Unknown parameter. {advice}"] for name in unknown})


def text_of(query: QueryDict, name: str) -> str:
    if "\0" in (text := query.get(name, "")):
        raise ValidationError({name: ["Null characters are not allowed."]})
    return text.strip()


def page_size(query: QueryDict) -> int:
    text = query.get("page_size") or str(DEFAULT_SIZE)
    if not (re.fullmatch(r"[0-9]{1,9}", text) and 1 <= int(text) <= LARGEST_SIZE):
        raise ValidationError({"page_size": [f"Give a whole number from 1 to {LARGEST_SIZE}, not {text!r}."]})
    return int(text)


def changed(query: QueryDict, dropping: Iterable[str] = (), **values: str | None) -> QueryDict:
    """A copy without some parameters, and with others set. An empty value drops its parameter too."""
    copy = query.copy()
    for name in (*dropping, *values):
        copy.pop(name, None)
    copy.update({name: value for name, value in values.items() if value})
    return copy
