"""Finding the place names in a location's text."""

from collections.abc import Iterator
from typing import NamedTuple

from sources.facts.places.gazetteer import LARGE_CITY, WORD, Spot, gazetteer, key_word
from sources.facts.places.names import CITY_NAMES, NOT_PLACES
from sources.facts.words import Pattern, fold

LONGEST_NAME = 6  # In words.
# A name never runs across these. The second kind also ends one place and starts the next.
PART = Pattern(r"(?:(?! - )[^,:()\[\]>;|•·/+])+|(?P<divider>[;|•·/+])")
CONJUNCTIONS = ("or", "and", "ou", "et", "oder", "und", "y")
SMALL_WORDS = ("in", "or", "on", "at", "to", "and")


class Mention(NamedTuple):
    text: str
    readings: list[Spot]  # Empty for words that the gazetteer does not know.
    is_code: bool = False


def lists_in(text: str) -> list[list[Mention]]:
    """The names in the text, split wherever it plainly goes on to another place."""
    lists: list[list[Mention]] = [[]]
    for part in PART.finditer(text):
        if part["divider"]:
            lists.append([])
            continue
        for mention in mentions_in(part[0]):
            if mention:
                lists[-1].append(mention)
            else:
                lists.append([])
    return [mentions for mentions in lists if mentions]


def mentions_in(part: str) -> list[Mention | None]:
    """The names in one part of the text. None marks a conjunction."""
    found = list(read_words(part))
    if all(mention is None or mention.readings for mention in found):
        return found
    # Among unknown words, as in "Acme Labs Helsinki", a small town's name is more likely a coincidence.
    kept = notable_only(found)
    if not any(kept):
        return [Mention(part.strip(" -"), [])]
    return found[:1] + kept[-1:] if is_unknown_town_and_code(found, kept[-1]) else kept


def is_unknown_town_and_code(found: list[Mention | None], last: Mention | None) -> bool:
    """Whether the part is one unknown word and then a code, as in "Peapack NJ"."""
    first = found[0]
    return bool(len(found) == 2 and first and not first.readings and last and last.is_code)


def notable_only(mentions: list[Mention | None]) -> list[Mention | None]:
    kept: list[Mention | None] = []
    for mention in mentions:
        if mention is None:
            kept.append(None)
        elif readings := [spot for spot in mention.readings if is_notable(spot)]:
            kept.append(mention._replace(readings=readings))
    return kept


def is_notable(spot: Spot) -> bool:
    return spot.stands_alone and (not spot.city or spot.weight >= 4 * LARGE_CITY)


def read_words(part: str) -> Iterator[Mention | None]:
    """From each word on, take the longest run of words that is a name. A word that starts no name is unknown."""
    words = list(WORD.finditer(fold(part)))
    keys = [key_word(word[0]) for word in words]
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + LONGEST_NAME), start, -1):
            key = " ".join(keys[start:end])
            written = part[words[start].start() : words[end - 1].end()]
            if key in NOT_PLACES:
                break
            is_last = end == len(words) or keys[end].isdigit()
            if mention := look_up(key, written, is_first=start == 0, is_last=is_last):
                yield mention
                break
        else:
            yield from unknown_word(key, written)
        start = end


def unknown_word(key: str, written: str) -> list[Mention | None]:
    if key in CONJUNCTIONS:
        return [None]
    if key in SMALL_WORDS or any(map(str.isdigit, key)):
        return []
    return [Mention(written, [])]


def look_up(key: str, written: str, *, is_first: bool, is_last: bool) -> Mention | None:
    if len(key) > 3 or not key.isascii():
        return look_up_name(key, written)
    in_capitals = written.replace(".", "").isupper()
    if key in SMALL_WORDS:
        return look_up_code(key, written) if in_capitals and is_placed_like_a_code(key, is_first, is_last) else None
    # In lower case a short word is a code only when it has its part of the text to itself.
    if in_capitals or (is_first and is_last and len(key) == 2):
        return look_up_code(key, written)
    return look_up_short_name(key, written)


def is_placed_like_a_code(small_word: str, is_first: bool, is_last: bool) -> bool:
    """A word such as "OR" is a code only at the end of a part. "IN" can also be India at its start."""
    return is_last or (is_first and small_word == "in")


def look_up_name(key: str, written: str) -> Mention | None:
    readings = gazetteer().named(key)
    return Mention(written, readings) if readings else None


def look_up_short_name(key: str, written: str) -> Mention | None:
    """Most abbreviations of cities, such as "LA", are ordinary words unless they are in capitals."""
    if key in CITY_NAMES and key not in ("nyc", "sf"):
        return None
    return look_up_name(key, written)


def look_up_code(key: str, written: str) -> Mention | None:
    """The code of a country or a region. It hides any town of that name, unless it also abbreviates a city."""
    codes = gazetteer().codes.get(key.upper())
    if not codes:
        return look_up_name(key, written)
    readings = gazetteer().named(key)
    if key not in CITY_NAMES:
        readings = [spot for spot in readings if not spot.city]
    return Mention(written, [*codes, *readings], is_code=True)
