"""Finding the vocabulary's phrases in a title."""

import tomllib
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from sources.facts.categories.names import Category
from sources.facts.words import Pattern, fold

WORD = Pattern(r"\w+(?:&\w+|[+#]+)?")
# "Conseiller(ère)", "Entwickler*in" and "Becario/a".
ENDING = "(?:e|ne|ere|se|euse|t?rice|ve|in|a)"
GENDER_ENDING = Pattern(rf"(?<=[a-z]{{3}})(?: ?\({ENDING}\)|[/*:·._]{ENDING}\b)")
FEMININE = {"euse": "eur", "trice": "teur", "ienne": "ien", "erin": "er", "dora": "dor"}
SHORTEST_STEM = 4


class Strength(IntEnum):
    HINTS = 1
    SUBJECTS = 2
    ROLES = 3


class Meaning(NamedTuple):
    category: Category
    strength: Strength


class Vocabulary(NamedTuple):
    phrases: dict[tuple[str, ...], list[Meaning]]
    word_parts: dict[str, list[Meaning]]
    any_word_part: Pattern
    longest: int


@cache
def vocabulary() -> Vocabulary:
    phrases: dict[tuple[str, ...], list[Meaning]] = {}
    word_parts: dict[str, list[Meaning]] = {}
    written = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
    for category, lists in written.items():
        for strength, entries in lists.items():
            meaning = Meaning(Category(category), Strength[strength.upper()])
            for entry in filter(None, map(str.strip, entries.split(","))):
                if entry.startswith("*"):
                    word_parts.setdefault(fold(entry[1:]), []).append(meaning)
                else:
                    phrases.setdefault(stems_of(entry), []).append(meaning)
    longest_first = sorted(word_parts, key=len, reverse=True)
    return Vocabulary(phrases, word_parts, Pattern(*longest_first), max(map(len, phrases)))


def stems_of(text: str) -> tuple[str, ...]:
    return tuple(stem(word[0]) for word in WORD.finditer(GENDER_ENDING.sub("", fold(text))))


@lru_cache(8192)
def stem(word: str) -> str:
    """Without a plural or feminine ending."""
    if len(word) > SHORTEST_STEM:
        word = word.removesuffix("s")
    for feminine, masculine in FEMININE.items():
        if word.endswith(feminine):
            return word.removesuffix(feminine) + masculine
    return word.removesuffix("e") if len(word) > SHORTEST_STEM else word


def meanings_in(text: str) -> Iterator[Meaning]:
    """What each phrase of the text means, from left to right."""
    known = vocabulary()
    stems = stems_of(text)
    covered = 0
    for start, word in enumerate(stems):
        for end in range(min(len(stems), start + known.longest), max(start, covered), -1):
            if meanings := known.phrases.get(stems[start:end]):
                covered = end
                yield from meanings
                break
        if start >= covered:
            for part in known.any_word_part.finditer(word):
                yield from known.word_parts[part[0]]
