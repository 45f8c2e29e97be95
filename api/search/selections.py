"""What a filter of listed values asks for: some values, `unknown`, and with a minus the values to leave out."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.db.models import Q

from jobs.tags import UNKNOWN

__all__ = ["UNKNOWN"]

MINUS = "-"


class Selection(NamedTuple):
    wanted: list[str]
    unwanted: list[str]

    def condition(self, has_any: Callable[[list[str]], Q]) -> Q:
        """A job needs one of the wanted values, if any is given, and none of the unwanted."""
        wanted = has_any(self.wanted) if self.wanted else Q()
        return wanted & ~has_any(self.unwanted) if self.unwanted else wanted

    def among(self, choices: Iterable[str]) -> list[str]:
        """The values that pass, for a fact of which each job has exactly one."""
        return [value for value in self.wanted or choices if value not in self.unwanted]


def split_sign(value: str) -> tuple[str, str]:
    return (MINUS, value[1:].strip()) if value.startswith(MINUS) else ("", value)


def selection_of(values: Iterable[str]) -> Selection:
    selection = Selection([], [])
    for sign, value in map(split_sign, values):
        (selection.unwanted if sign else selection.wanted).append(value)
    return selection
