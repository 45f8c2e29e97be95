"""Finding the vocabulary's phrases in a title."""

import re
import tomllib
from enum import IntEnum
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from sources.facts.categories.names import Category
from sources.facts.words import Pattern, fold

WORD = re.compile(r"[^\W_]+(?:&\w+|[+#]+)?")
# "Conseiller(ère)", "Entwickler*in" and "Becario/a".
ENDING = "(?:ee?|ne|ere|s?se|euse|t?r?ice|eur|ve|in|a)"
GENDER_ENDING = Pattern(rf"(?<=[a-z]{{3}})(?: ?\({ENDING}\)|[/*:·._-]{ENDING}\b)")
MAY_HAVE_AN_ENDING = Pattern(rf"[(/*:·._-]{ENDING}\b")
FEMININE = {"euse": "eur", "trice": "teur", "ienne": "ien", "erin": "er", "dora": "dor"}
FEMININE_ENDINGS = tuple(FEMININE)
SHORTEST_STEM = 4


class Strength(IntEnum):
    """Named as the vocabulary's lists are."""

    VAGUE = 0
    HINTS = 1
    BROAD = 2
    SUBJECTS = 3
    ROLES = 4
    SPECIALTIES = 5


class Meaning(NamedTuple):
    category: Category
    strength: Strength


class Vocabulary(NamedTuple):
    phrases: dict[tuple[str, ...], list[Meaning]]
    word_parts: dict[str, list[Meaning]]
    any_word_part: AhoCorasick
    longest: dict[str, int]  # By first word, the most words that a phrase has.


@cache
def vocabulary() -> Vocabulary:
    phrases: dict[tuple[str, ...], list[Meaning]] = {}
    word_parts: dict[str, list[Meaning]] = {}
    written = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
    for category, lists in written.items():
        for strength, entries in lists.items():
            meanings = [] if category == "nothing" else [Meaning(Category(category), Strength[strength.upper()])]
            for entry in filter(None, map(str.strip, entries.split(","))):
                if entry.startswith("*"):
                    word_parts.setdefault(stem(fold(entry[1:])), []).extend(meanings)
                    continue
                for phrase in product(*(word.split("|") for word in entry.split())):
                    phrases.setdefault(stems_of(fold(" ".join(phrase))), []).extend(meanings)
    any_word_part = AhoCorasick(word_parts, matchkind=MatchKind.LeftmostLongest, store_patterns=True)
    longest = {phrase[0]: len(phrase) for phrase in sorted(phrases, key=len)}
    return Vocabulary(phrases, word_parts, any_word_part, longest)


def without_gender_endings(folded: str) -> str:
    return GENDER_ENDING.sub("", folded) if MAY_HAVE_AN_ENDING.search(folded) else folded


def stems_of(folded: str) -> tuple[str, ...]:
    words = folded.split() if folded.replace(" ", "").isalnum() else WORD.findall(folded)
    return tuple(map(stem, words))


@lru_cache(8192)
def stem(word: str) -> str:
    """Without a plural or feminine ending."""
    if len(word) > SHORTEST_STEM:
        word = word.removesuffix("s")
    if word.endswith(FEMININE_ENDINGS):
        ending = next(filter(word.endswith, FEMININE))
        return word.removesuffix(ending) + FEMININE[ending]
    keeps_its_e = len(word) <= SHORTEST_STEM or word == "interne"  # The French for "internal" is no intern.
    return word if keeps_its_e else word.removesuffix("e")


@lru_cache(16384)  # Titles share most of their parts, such as "Summer 2027".
def meanings_in(text: str) -> list[tuple[int, Meaning]]:
    """What each phrase of a folded text means, from left to right. Phrases that overlap share a number."""
    known = vocabulary()
    stems = stems_of(text)
    found = []
    covered = number = 0
    for start, word in enumerate(stems):
        if start >= covered:
            number = start
        phrase = stems[start : start + known.longest[word]] if word in known.longest else ()
        while phrase and phrase not in known.phrases:
            phrase = phrase[:-1]
        end = start + (len(phrase) or 1)
        if end > covered:
            covered = end
            for meaning in known.phrases[phrase] if phrase else meanings_inside(word):
                found.append((number, meaning))
    return found


@lru_cache(8192)
def meanings_inside(word: str) -> list[Meaning]:
    known = vocabulary()
    return [meaning for part in known.any_word_part.find_matches_as_strings(word) for meaning in known.word_parts[part]]
