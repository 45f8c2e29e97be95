"""Words, "quoted phrases", OR and -exclusions, and the limits on their number."""

import math
import re
from typing import NamedTuple

from django.core.exceptions import ValidationError

from jobs import words

PIECE = re.compile(r'(-?)(?:"([^"]*)"?|([^\s"]+))')
QUOTES = str.maketrans(dict.fromkeys("“”„«»「」＂", '"'))
UNSPACED_TOKEN = re.compile(rf"[{words.UNSPACED}]")
MOST_WORDS = 32
# No index finds the jobs that lack a word, so each of these is looked for in every description.
MOST_EXCLUDED_WORDS = 16


class Piece(NamedTuple):
    """A word or a quoted phrase, as it was typed."""

    text: str
    is_quoted: bool = False
    is_excluded: bool = False
    follows_or: bool = False

    def __str__(self) -> str:
        text = f'"{self.text}"' if self.is_quoted else self.text
        return f"-{text}" if self.is_excluded else text


def pieces_of(text: str) -> list[Piece]:
    """Only those that hold something to look for."""
    found = [match for match in PIECE.finditer(words.joined(text.translate(QUOTES))) if words.tokens(match[0])]
    pieces: list[Piece] = []
    follows_or = False
    has_wanted = False
    for match in found:
        # At the end it joins nothing, and in "Portland, OR" it is a state.
        is_state = match[0] == "OR" and has_wanted and pieces[-1].text.endswith(",")
        if has_wanted and match[0] in ("OR", "or") and match is not found[-1] and not is_state:
            follows_or = True
            continue
        minus, quoted, bare = match.groups()
        pieces.append(Piece(quoted or bare, bool(quoted), bool(minus), follows_or))
        follows_or = False
        has_wanted = has_wanted or not minus
    return pieces


def check_size(text: str) -> None:
    pieces = pieces_of(text)
    excluded = count_words([piece for piece in pieces if piece.is_excluded])
    total = excluded + count_words([piece for piece in pieces if not piece.is_excluded])
    if total > MOST_WORDS:
        raise ValidationError(f"Give at most {MOST_WORDS} words, counting those in phrases, not {total}.")
    if excluded > MOST_EXCLUDED_WORDS:
        raise ValidationError(
            f"Exclude at most {MOST_EXCLUDED_WORDS} words, counting those in phrases, not {excluded}."
        )


def count_words(pieces: list[Piece]) -> int:
    """In a script without spaces each character is a token, and about three of them make a word."""
    tokens = [token for piece in pieces for token in words.tokens(piece.text)]
    characters = sum(1 for token in tokens if UNSPACED_TOKEN.fullmatch(token))
    return len(tokens) - characters + math.ceil(characters / 3)
