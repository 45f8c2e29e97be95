"""Cleaning outside text, so that it can be stored and shown."""

import re

MAX_TEXT = 1000


CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def text(value: object) -> str:
    """One line that is safe to store and to print."""
    if not isinstance(value, str):
        return ""
    if not value.isprintable():
        value = CONTROLS.sub(" ", value)
    return " ".join(value.split())[:MAX_TEXT]


def markup(value: object) -> str:
    """HTML without the NULs and lone surrogates that PostgreSQL refuses."""
    if not isinstance(value, str):
        return ""
    return value.replace("\0", "").encode("utf-8", "ignore").decode().strip()
