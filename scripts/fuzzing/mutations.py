"""Ways to damage a valid input."""

import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

PIECES = [
    *"<>\"'&;:/\\?#@%.,-_|=()[]{}$€ \n\t\r0a9A",
    *("\0", "\ud83d", "\u200b", "\u3164", "\xa0", "İ", "ß", "ﬃ", "²", "٣", "日本", "😀", "\u0301"),
    *("<p>", "<b x=1>", "<div>", "</p>", "<!--", "<![CDATA[", "<script>", "<svg>", "<table>", "<a href=", "<>"),
    *("&#", "&#x", "&amp;", "&lt;", "&#0;", "&#xD800;", "\\u0000", "\\ud800", "%00", "%2F", "%ff", "../", "//", "[::"),
    *("https://", "www.", "a.", ".com", "a@", "1,", "1.", "-1", "1e999", "NaN", "null", "9" * 20, "9" * 5000),
    *("$1", " to ", " per hour", "k ", "2027", "31/02/", "Summer ", "May ", "apply by ", "visa ", "not ", "Paris, "),
    *(" OR ", ' -"a ', "req ", "#1", "/jobs/", "[[a]]", '{"a":', '"@type":"JobPosting",'),
]
ODD_VALUES = [
    *(None, True, 0, -1, 2**63, 10**400, 1.5, 1e308, float("nan")),
    *("", " ", "x" * 2000, "https://[", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
    *([], [[]], [None], [{}], {}, {"name": {}}),
]
WORD = re.compile(rb"\d+|[A-Za-z]+")


def encoded(piece: str) -> bytes:
    return piece.encode(errors="surrogatepass")


def mutate(seed: bytes, chance: Random, largest: int) -> bytes:
    """One to three changes. One in five inputs also gets a run of about `largest` bytes, to bring out slow code."""
    data = seed
    for _ in range(chance.randint(1, 3)):
        data = chance.choice([insert, insert, replace_word, delete, replace_value, replace_value])(data, chance)
    return stretch(data, chance, largest) if chance.random() < 0.2 else data


def some_pieces(chance: Random) -> str:
    return "".join(chance.choices(PIECES, k=chance.randint(1, 3)))


def insert(data: bytes, chance: Random) -> bytes:
    at = chance.randint(0, len(data))
    return data[:at] + encoded(some_pieces(chance)) + data[at:]


def delete(data: bytes, chance: Random) -> bytes:
    at = chance.randint(0, len(data))
    return data[:at] + data[at + chance.choice([1, 1, 5, 50, len(data)]) :]


def replace_word(data: bytes, chance: Random) -> bytes:
    if not (words := list(WORD.finditer(data))):
        return data
    word = chance.choice(words)
    return data[: word.start()] + encoded(some_pieces(chance)) + data[word.end() :]


def replace_value(data: bytes, chance: Random) -> bytes:
    """JSON stays valid, so that the damage reaches the code behind the decoder."""
    try:
        root = [json.loads(data)]
    except (ValueError, RecursionError):
        return replace_word(data, chance)
    holder, key = chance.choice(list(places_in(root)))
    if isinstance(holder[key], str) and chance.random() < 0.5:
        at = chance.randint(0, len(holder[key]))
        holder[key] = holder[key][:at] + some_pieces(chance) + holder[key][at:]
    else:
        holder[key] = chance.choice(ODD_VALUES)
    return json.dumps(root[0]).encode()


def places_in(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from places_in(holder[key])


def stretch(data: bytes, chance: Random, size: int) -> bytes:
    """Repeat a few pieces, or a stretch of the input itself."""
    at = chance.randint(0, len(data))
    own = data[at : at + chance.choice([1, 2, 4, 8, 30, 200])]
    unit = own if own and chance.random() < 0.5 else encoded(some_pieces(chance))
    return data[:at] + unit * (size // len(unit)) + data[at:]
