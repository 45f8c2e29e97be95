"""What must be equal for two postings to count as alike. Pure, and the same in any script."""

import re
import string
from collections.abc import Iterable

from sources.adapters.listed import address_key
from sources.digests import digest
from sources.facts.roles import folded, words_of
from sources.facts.summary import Location
from sources.text import unescape

TAG = re.compile(rb"<[^<>]*+>")
NOT_WORDS = (string.whitespace + string.punctuation).encode()
LOWER = bytes(range(256)).lower()
TYPOGRAPHY = re.compile(rb"\xe2\x80[\x80-\xbf]")  # Curly quotes, dashes and bullets.
# Without a digit, or with only these, a requisition is something like "TBD", "See Opening ID", "000" or "1234".
PLACEHOLDER = re.compile(r"\D*(?:(\d)\1*|0*123(?:4(?:56?)?)?)?")


def title_key(title: str) -> int:
    """Only case and spacing are ignored. Sibling roles often differ in one word, or in punctuation alone."""
    return digest("".join(folded(title).split()))


def are_related(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether more than half of the shorter title's words are in the other title too."""
    one = set(first)
    other = set(second)
    return len(one & other) * 2 > min(len(one), len(other))


def requisition_key(requisition: str) -> int | None:
    plain = "".join(words_of(requisition))
    repeated_digit = re.fullmatch(r"[a-z]+([1-9])\1?", plain)  # R1 and R22 are real, if early.
    return None if PLACEHOLDER.fullmatch(plain) and not repeated_digit else digest(plain)


def text_key(description: str) -> int | None:
    """A digest of the letters and digits alone, because each vendor wraps the same text in its own markup."""
    text = TAG.sub(b"", description.encode())
    # Often the only entities, and much quicker to replace than to unescape.
    text = text.replace(b"&nbsp;", b" ").replace(b"&amp;", b" ")
    if b"&" in text:
        text = unescape(text.decode()).encode()
    letters = TYPOGRAPHY.sub(b"", text.translate(LOWER, NOT_WORDS)).replace("\xa0".encode(), b"")
    return digest(letters) if letters else None


def address_digest(url: str) -> int | None:
    try:
        return digest(address_key(url)) if url else None
    except ValueError:
        return None


def place_keys(locations: Iterable[Location]) -> list[int]:
    return sorted({digest(place_name(place)) for place in locations})


def place_name(place: Location) -> tuple[object, ...]:
    if place.country:
        return place.country, place.region, place.city and folded(place.city)
    return words_of(place.text)
