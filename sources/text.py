"""Cleaning outside text, so that it can be stored and shown."""

import html
import re
import unicodedata

MAX_TEXT = 1000

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
# Unicode counts these as letters or signs, and they are drawn as a space.
BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
# Python refuses to read a number of thousands of digits, and no character has a number of this many.
LONG_ENTITY = re.compile(r"&#[0-9]{9,};?")


def text(value: object) -> str:
    """One line that is safe to store and to print. A line that shows nothing is empty."""
    if not isinstance(value, str):
        return ""
    if not value.isprintable():
        value = CONTROLS.sub(" ", value)
    # No more words than this can fit, so the rest of a huge value is never split.
    line = " ".join(value.split(maxsplit=MAX_TEXT))[:MAX_TEXT]
    return line if line.isascii() or shows_something(line) else ""


def shows_something(line: str) -> bool:
    """Whether it holds a letter, a number, a punctuation mark or a sign."""
    return any(unicodedata.category(character)[0] in "LNPS" and character not in BLANKS for character in line)


def unescape(written: str) -> str:
    """Decode HTML's entities."""
    return html.unescape(LONG_ENTITY.sub("&#1;", written))  # That one decodes to nothing, and joins no digits.


def markup(value: object) -> str:
    """HTML without the NULs and lone surrogates that PostgreSQL refuses."""
    if not isinstance(value, str):
        return ""
    return value.replace("\0", "").encode("utf-8", "ignore").decode().strip()
