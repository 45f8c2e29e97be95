"""One tokeniser for documents and for queries.

PostgreSQL's own parsers read "C++" as "c", stem "internal" to "intern" and cannot look inside Japanese. So it is
handed finished vectors and queries, and only matches them.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice
from operator import add

from sources.facts.words import Pattern

# Scripts without spaces between words. Each character is a token, and a word in them is found as a phrase.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Written as one word, as two, or with a mark between.
COMPOUND = Pattern(r"(?i)\b(?:co[- ]op|ph\. ?d|(?:front|back)[- ]end|full[- ]stack)s?\b")
HALVES = ("co op", "ph d", "front end", "back end", "full stack")
JOINED = str.maketrans("", "", "-. ")
TOKEN = Pattern(
    r"[cg]\+\+|[cfjq]#|\.net\b",
    rf"[^\W_{UNSPACED}]++(?:[\u0900-\u0963\u0966-\u0dff]++)?",  # `\w` lacks the vowel signs of Indic scripts.
    rf"[{UNSPACED}]",
)
ACCENT_OR_POSSESSIVE = Pattern(r"[\u0300-\u036f\u00ad\u200b-\u200d]|['’]s\b")
LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
UNCOMPOSED = Pattern(f"[{''.join(LETTERS)}]")
STEMS = {
    "internship": "intern",
    "apprenticeship": "apprentice",
    "traineeship": "trainee",
    "engineering": "engineer",
    "grad": "graduate",
    "dotnet": ".net",
    **{f"{short}s": short for short in ("api", "cpu", "gpu", "gui", "kpi", "tpu", "ui")},
}
NOT_PLURALS = ("ss", "us", "is", "news", "sales")
LONGEST_WORD = 60
WORDS_REMEMBERED = 100_000
LONGEST_REMEMBERED = 30
LONGEST_TAG = 200
# PostgreSQL numbers no more words than this, and refuses a vector of a megabyte.
LAST_POSITION = 16383
MOST_CHARACTERS = 100_000


def plain(text: str) -> str:
    """Without case, accents or differences of width."""
    bare = ACCENT_OR_POSSESSIVE.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")).casefold())
    return unicodedata.normalize("NFC", UNCOMPOSED.sub(lambda letter: LETTERS[letter[0]], bare))


def stem(word: str) -> str:
    """Only plurals and a few words of the trade: a general stemmer confuses more than it finds."""
    if len(word) > 3 and word.endswith("s") and not word.endswith(NOT_PLURALS):
        word = singular(word)
    # "Patches" has lost only its "s", so "cache" gives up its "e" too.
    if len(word) > 3 and word.endswith(("che", "she", "xe")):
        word = word[:-1]
    return STEMS.get(word, word[:LONGEST_WORD])


def singular(plural: str) -> str:
    if plural.endswith("ies"):
        return plural[:-3] + "y"
    return plural[:-2] if plural.endswith("sses") else plural[:-1]


def joined(text: str) -> str:
    return COMPOUND.sub(lambda found: found[0].translate(JOINED), text)


def read_tokens(text: str) -> list[str]:
    return [stem(found[0]) for found in TOKEN.finditer(joined(plain(text)))]


class Lexicon(dict[str, str]):
    """A cache from a word as written to its tokens. A few thousand words make up nearly all text."""

    def __missing__(self, written: str) -> str:
        found = " ".join(read_tokens(written))
        if len(self) >= WORDS_REMEMBERED:
            self.clear()
        if len(written) <= LONGEST_REMEMBERED:
            self[written] = found
        return found


LEXICON = Lexicon()


def tokens(text: str) -> list[str]:
    found = " ".join(filter(None, map(LEXICON.__getitem__, text.split())))
    may_be_compound = any(halves in found for halves in HALVES)
    return read_tokens(text) if may_be_compound else found.split()


def vector(fields: Iterable[tuple[str, str]]) -> str:
    """A tsvector of texts and their weights. A gap after each keeps a phrase from spanning two."""
    parts = []
    position = 1
    characters_left = MOST_CHARACTERS
    for text, weight in fields:
        read = label_lexemes if weight else lexemes
        written, count = read(text[:characters_left], weight, position)
        parts.append(written)
        position += count + 1
        characters_left = max(0, characters_left - len(text))
    return " ".join(filter(None, parts))


def lexemes(text: str, weight: str, start: int) -> tuple[str, int]:
    found = tokens(text)[: max(0, LAST_POSITION - start)]
    if weight:
        return " ".join([f"{word}:{position}{weight}" for position, word in enumerate(found, start)]), len(found)
    return " ".join(map(add, found, islice(written_positions(), start, None))), len(found)


@cache
def written_positions() -> list[str]:
    """Looking up a description's thousand numbers is quicker than writing them."""
    return [f":{position}" for position in range(LAST_POSITION)]


# Employers repeat their names, departments and places.
label_lexemes = lru_cache(16384)(lexemes)


def tsquery(phrases: Iterable[str]) -> str:
    """It matches any of the phrases."""
    written = (" <-> ".join(f"'{word}'" for word in tokens(phrase)) for phrase in phrases)
    return " | ".join(dict.fromkeys(filter(None, written)))


def level_word(level: str) -> str:
    """The lexeme that marks a job's level. No token contains an underscore, so no text can be mistaken for it."""
    return f"_{level}"


@lru_cache(16384)
def tag(facet: str) -> str:
    return re.sub(r"[\s,.-]+", " ", plain(facet)).strip()[:LONGEST_TAG]
