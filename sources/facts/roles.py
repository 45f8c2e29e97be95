"""The role that a title names. One company's jobs with the same role are a family."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from sources.facts.places.locations import Location

WORD = re.compile(r"[^\s!-\"$-*,-/:-@\[-`{-~\u2010-\u2027\u3001-\u303f]+")  # Keeps the signs of C++ and C#.
SEASON = re.compile(r"20\d\d|spring|summer|fall|autumn|winter|printemps|été|automne|hiver|sommer|verano")


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(folded(text)))


def role_of(title: str, locations: Iterable[Location]) -> str:
    """The title without its season and its own places."""
    where = {word for place in locations for word in words_of(f"{place.text} {place.city or ''}")}
    words = words_of(title)
    return " ".join([word for word in words if word not in where and not SEASON.fullmatch(word)] or words)
