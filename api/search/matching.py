"""Matching documents by their tags."""

from collections.abc import Iterable

from django.db.models import Q

from jobs import words


def same_value(one: str, other: str) -> bool:
    return words.tag(one) == words.tag(other)


def tag_of(name: str, value: str) -> str:
    return words.tag(f"{name}:{value}")


def has_tags(name: str, values: Iterable[str]) -> Q:
    return Q(tags__overlap=[tag_of(name, value) for value in values])
