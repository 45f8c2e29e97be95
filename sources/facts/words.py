"""Matching words whatever their case and accents."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

from ahocorasick_rs import AhoCorasick


class Pattern:
    """Alternatives that are compiled at first use, because most commands import the rules and never run them."""

    def __init__(self, *alternatives: str, flags: int = 0) -> None:
        self.source = "|".join(alternatives)
        self.flags = flags

    @cached_property
    def search(self) -> Callable[..., re.Match[str] | None]:
        return re.compile(self.source, self.flags).search

    @cached_property
    def match(self) -> Callable[..., re.Match[str] | None]:
        return re.compile(self.source, self.flags).match

    @cached_property
    def finditer(self) -> Callable[..., Iterator[re.Match[str]]]:
        return re.compile(self.source, self.flags).finditer

    @cached_property
    def findall(self) -> Callable[..., list[str]]:
        return re.compile(self.source, self.flags).findall

    @cached_property
    def sub(self) -> Callable[..., str]:
        return re.compile(self.source, self.flags).sub

    @cached_property
    def split(self) -> Callable[..., list[str]]:
        return re.compile(self.source, self.flags).split

    def match_at(self, starts: "Substrings", text: str) -> re.Match[str] | None:
        """What `search` finds, if every match begins with one of `starts`. Only those places are tried."""
        for _, start, _ in starts.places_in(text):
            if match := self.match(text, start):
                return match
        return None


def pattern(*alternatives: str) -> Pattern:
    """A pattern for folded text. That is nearly all ASCII, in which letters and digits are told a third faster."""
    return Pattern(*alternatives, flags=re.ASCII)


def words(*alternatives: str) -> Pattern:
    """Any of these as whole words. Write them as `fold` leaves text, each with a letter or a digit first."""
    # The lookahead spares every alternative a try at the end of each word.
    return pattern(rf"\b(?=\w)(?:{'|'.join(alternatives)})(?!\w)")


class Substrings:
    """A test for any of some substrings, written with bars between them. It is far quicker than a pattern."""

    def __init__(self, items: str) -> None:
        self.items = listed(items)

    @cached_property
    def found_in(self) -> Callable[..., list[str]]:
        return AhoCorasick(self.items, store_patterns=True).find_matches_as_strings

    @cached_property
    def places_in(self) -> Callable[..., list[tuple[int, int, int]]]:
        """The number, start and end of each that is found."""
        return AhoCorasick(self.items).find_matches_as_indexes


def word_set(items: str) -> frozenset[str]:
    """Single words, written with spaces between them."""
    return frozenset(items.split())


def listed(items: str) -> list[str]:
    """A long list of short strings, written with bars between them."""
    return items.split("|")


NOT_ASCII = Pattern(r"[^\x00-\x7f]")
PLAIN = dict(zip("‘’´ʻ‐‑‒–—―−øØłŁđĐı", "''''-------oolLddi", strict=True))


def fold(text: str) -> str:
    """Lower case without accents. Each character stays in its place, so a match's span fits the original too."""
    if not text.isascii():
        text = text.replace("’", "'").replace("–", "-").replace("—", "-").replace("é", "e")  # The commonest by far.
    return (text if text.isascii() else NOT_ASCII.sub(lambda match: base_letter(match[0]), text)).lower()


@lru_cache(4096)
def base_letter(letter: str) -> str:
    return PLAIN.get(letter) or unicodedata.normalize("NFKD", letter)[0]
