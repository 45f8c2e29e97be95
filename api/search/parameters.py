"""Reading and changing a request's query parameters. Each error names the parameter and the value."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from django.http import QueryDict
from rest_framework.exceptions import ValidationError

PAGING = ("cursor", "page_size")
DEFAULT_SIZE = 50
LARGEST_SIZE = 500


def split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def refuse_unknown(query: QueryDict, known: Collection[str]) -> None:
    if unknown := [name for name in query if name not in known]:
        raise ValidationError({name: [f"Unknown parameter. Use {', '.join(known)}."] for name in unknown})


def text_of(query: QueryDict, name: str) -> str:
    text = query.get(name, "")
    if "\0" in text:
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


def problems_of(error: ValidationError) -> list[str]:
    """A line for each parameter that is wrong."""
    detail: Any = error.detail
    return [f"{name}: {' '.join(problems)}" for name, problems in detail.items()]
