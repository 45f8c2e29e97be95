"""Finding the place names in a location's text."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from sources.facts.places import gazetteer
from sources.facts.places.gazetteer import LARGE_CITY, WORD, Spot, key_of, key_word
from sources.facts.places.names import CITY_NAMES, NOT_PLACES, NOT_TOWNS
from sources.facts.words import Pattern, fold

LONGEST_NAME = 6  # In words.
# A name never runs across these. The second kind also ends one place and starts the next.
PART = Pattern(r"(?:(?! - )[^,:()\[\]>~;|•·/+])+|(?P<divider>[;|•·/+])")
CONJUNCTIONS = ("or", "and", "ou", "et", "oder", "und", "y")
SMALL_WORDS = ("in", "or", "on", "at", "to", "and")


class Mention(Struct, frozen=True, gc=False):
    text: str
    readings: list[Spot]  # Empty for words that the gazetteer does not know.
    is_code: bool = False
    part: str = ""  # The longer name that it is a piece of, where that may be a small town's.


def lists_in(text: str) -> list[list[Mention]]:
    """The names in the text, split wherever it plainly goes on to another place."""
    lists: list[list[Mention]] = [[]]
    for part in PART.finditer(text):
        if part["divider"]:
            lists.append([])
            continue
        for mention in names_in(part[0].strip(" ")):
            if mention:
                lists[-1].append(mention)
            else:
                lists.append([])
    return [mentions for mentions in lists if mentions]


@lru_cache(4096)  # Places share most of their parts, such as "CA" and "United States".
def names_in(part: str) -> list[Mention | None]:
    # Most parts are one name and nothing else, which is longer than any code.
    if part.isascii() and part.replace(" ", "").isalpha() and part.count(" ") < LONGEST_NAME:
        key = key_of(part)
        if len(key) > 3 and key not in NOT_PLACES and (mention := look_up_name(key, part)):
            return [mention]
    return with_part(mentions_in(part), part)


def with_part(mentions: list[Mention | None], part: str) -> list[Mention | None]:
    """Mark a name that is only the start or the end of its part, as the English town's is in "Stafford Springs"."""
    first = mentions[0] if len(mentions) == 1 else None
    whole = part.strip(" -")
    if first and first.text != whole and not first.is_code and looks_like_a_town(whole):
        return [replace(first, part=whole)]
    return mentions


def looks_like_a_town(name: str) -> bool:
    words = key_of(name).split()
    is_written_as_a_name = name[:1].isupper() and not name.isupper() and not any(map(str.isdigit, name))
    is_only_filler = " ".join(words) in NOT_PLACES or NOT_PLACES.issuperset(words)
    return is_written_as_a_name and len(words) <= 3 and NOT_TOWNS.isdisjoint(words) and not is_only_filler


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
    """A small town is kept only if its region is named too, and no unknown word goes on with its name."""
    areas = [spot for mention in mentions if mention for spot in mention.readings if not spot.city]
    regions = {(spot.region, spot.country) for spot in areas if spot.region and spot.stands_alone}
    kept: list[Mention | None] = []
    for mention, following in zip(mentions, [*mentions[1:], None], strict=True):
        vouching = set() if following and not following.readings else regions
        if mention is None:
            kept.append(None)
        elif readings := [spot for spot in mention.readings if is_notable(spot, vouching)]:
            kept.append(replace(mention, readings=readings))
    return kept


def is_notable(spot: Spot, regions: set[tuple[str, str]]) -> bool:
    if spot.city and (spot.region, spot.country) in regions:
        return True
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
    readings = gazetteer.named(key)
    return Mention(written, readings) if readings else None


def look_up_short_name(key: str, written: str) -> Mention | None:
    """Most abbreviations of cities, such as "LA", are ordinary words unless they are in capitals."""
    if key in CITY_NAMES and key not in ("nyc", "sf"):
        return None
    return look_up_name(key, written)


def look_up_code(key: str, written: str) -> Mention | None:
    """The code of a country or a region. It hides any town of that name, unless it also abbreviates a city."""
    codes = gazetteer.CODES.get(key.upper())
    if not codes:
        return look_up_name(key, written)
    readings = gazetteer.named(key)
    if key not in CITY_NAMES:
        readings = [spot for spot in readings if not spot.city]
    return Mention(written, [*codes, *readings], is_code=True)
