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
    readings: list[Spot]  # None at all for words that the gazetteer does not know.
    is_code: bool = False


def lists_in(text: str) -> list[list[Mention]]:
    """The names in the text, split wherever it plainly moves on to another place."""
    lists: list[list[Mention]] = [[]]
    for part in PART.finditer(text):
        for mention in [None] if part["divider"] else mentions_in(part[0]):
            if mention:
                lists[-1].append(mention)
            else:
                lists.append([])
    return [mentions for mentions in lists if mentions]


def mentions_in(part: str) -> list[Mention | None]:
    """The longest names first. None stands for a conjunction."""
    found = list(read_words(part))
    if all(mention is None or mention.readings for mention in found):
        return found
    # Among unknown words, as in "Acme Labs Helsinki", a small town's name is more likely a coincidence.
    kept = [mention and mention._replace(readings=list(filter(is_notable, mention.readings))) for mention in found]
    kept = [mention for mention in kept if mention is None or mention.readings]
    if not any(kept):
        return [Mention(part.strip(" -"), [])]
    first = found[0]
    if first and not first.readings and len(found) == 2 and kept[-1] and kept[-1].is_code:
        return [first, kept[-1]]
    return kept


def is_notable(spot: Spot) -> bool:
    return spot.stands_alone and (not spot.city or spot.weight >= 4 * LARGE_CITY)


def read_words(part: str) -> Iterator[Mention | None]:
    words = list(WORD.finditer(fold(part)))
    keys = [key_word(word[0]) for word in words]
    at = 0
    while at < len(words):
        for end in range(min(len(words), at + LONGEST_NAME), at, -1):
            key, written = " ".join(keys[at:end]), part[words[at].start() : words[end - 1].end()]
            if key in NOT_PLACES:
                break
            if mention := look_up(key, written, is_last=end == len(words) or keys[end].isdigit(), is_first=at == 0):
                yield mention
                break
        else:
            if key in CONJUNCTIONS:
                yield None
            elif key not in SMALL_WORDS and not any(map(str.isdigit, key)):
                yield Mention(written, [])
        at = end


def look_up(key: str, written: str, *, is_first: bool, is_last: bool) -> Mention | None:
    letters = written.replace(".", "")
    if len(key) > 3 or not key.isascii():
        readings = gazetteer().named(key)
        return Mention(written, readings) if readings else None
    if key in SMALL_WORDS and not (letters.isupper() and (is_last or (is_first and key == "in"))):
        return None
    # In lower case a short word is a code only when it has its part of the text to itself.
    as_code = letters.isupper() or (is_first and is_last and len(key) == 2)
    codes = gazetteer().codes.get(key.upper(), []) if as_code else []
    readings = gazetteer().named(key) if as_code or key not in CITY_NAMES or key in ("nyc", "sf") else []
    if codes and key not in CITY_NAMES:
        readings = [spot for spot in readings if not spot.city]
    return Mention(written, [*codes, *readings], is_code=bool(codes)) if codes or readings else None
