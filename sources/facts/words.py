"""Matching words whatever their case and accents."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property


class Pattern:
    """Alternatives that are compiled at first use, because most commands import the rules and never run them."""

    def __init__(self, *alternatives: str) -> None:
        self.source = "|".join(alternatives)

    @cached_property
    def search(self) -> Callable[..., re.Match[str] | None]:
        return re.compile(self.source).search

    @cached_property
    def match(self) -> Callable[..., re.Match[str] | None]:
        return re.compile(self.source).match

    @cached_property
    def finditer(self) -> Callable[..., Iterator[re.Match[str]]]:
        return re.compile(self.source).finditer

    @cached_property
    def sub(self) -> Callable[..., str]:
        return re.compile(self.source).sub


def words(*alternatives: str) -> Pattern:
    """Any of these as whole words. Write them as `fold` leaves text."""
    return Pattern(rf"(?<!\w)(?:{'|'.join(alternatives)})(?!\w)")


def listed(items: str) -> list[str]:
    """A long list of short strings, written with bars between them."""
    return items.split("|")


NOT_ASCII = Pattern(r"[^\x00-\x7f]")
PLAIN = dict(zip("‘’´ʻ‐‑‒–—―−øØłŁđĐı", "''''-------oolLddi", strict=True))


def fold(text: str) -> str:
    """Lower case without accents. Each character stays in its place, so a match's span fits the original too."""
    return (text if text.isascii() else NOT_ASCII.sub(base_letter, text)).lower()


def base_letter(match: re.Match[str]) -> str:
    return PLAIN.get(match[0]) or unicodedata.normalize("NFKD", match[0])[0]
