"""Readers for vendors' JSON. An envelope is read strictly; an odd field only becomes unknown."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

import msgspec
from msgspec import Raw

from sources.adapters.types import MAX_PLACES, BrokenResponse, Incomplete, Pay, Place
from sources.text import MAX_TEXT, text

Json = dict[str, Any]

MAX_ID = 200
MAX_ROWS = 50_000  # In one answer. It is also the most that the protocol allows in a sitemap.
MAX_VALUES = 3_000_000  # In one answer, as its commas and brackets count them.
MAX_DEPTH = 100
MAX_DIGITS = 100
MAX_COUNT = 10**15
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(?P<opens>[\[{])|(?P<closes>[\]}])', re.DOTALL)
DECIMAL = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,2})?")
WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+", re.IGNORECASE)


def load(body: bytes | Raw, shape: Any = Any) -> object:
    """Where `shape` says Raw, a value may be left unread."""
    if isinstance(body, bytes) and len(body) > MAX_VALUES:
        check_size(sum(map(body.count, (b",", b"[", b"{"))), MAX_VALUES, "values")
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(body, type=shape)
    # One bad byte or half an emoji in one description must not fail a whole board, as a strict reading would.
    body = bytes(body)
    try:
        return load_leniently(body.decode("utf-8-sig", "replace"))
    except ValueError:
        found = "an HTML page" if body.lstrip().startswith(b"<") else "cut off or not JSON"
        raise BrokenResponse("malformed", f"The answer is {found}.") from None


def load_leniently(document: str, *, strict: bool = True) -> object:
    """A number that is too long to read, or a value that is nested too deeply, becomes unknown."""
    try:
        return json.loads(document, parse_int=whole_number, strict=strict)
    except RecursionError:
        return json.loads(without_deep_values(document), parse_int=whole_number, strict=strict)


def whole_number(digits: str) -> int | str:
    """Not None for one that is too long, because a null can have a meaning, as for Greenhouse's prospect posts."""
    return int(digits) if len(digits) <= MAX_DIGITS else ""


def embedded(document: str, start: re.Pattern[str]) -> Json:
    """The JSON object that follows `start` in a page's script. Empty if there is none, or it is cut off."""
    found = start.search(document)
    if not found:
        return {}
    try:
        return mapping(json.JSONDecoder(parse_int=whole_number, strict=False).raw_decode(document, found.end())[0])
    except (ValueError, RecursionError):
        return {}


def without_deep_values(document: str) -> str:
    parts = []
    depth = 0
    kept_from = 0
    for found in STRING_OR_BRACKET.finditer(document):
        if found["opens"]:
            depth += 1
            if depth == MAX_DEPTH + 1:
                parts += [document[kept_from : found.start()], "null"]
                kept_from = len(document)
        elif found["closes"]:
            depth -= 1
            if depth == MAX_DEPTH:
                kept_from = found.end()
    return "".join([*parts, document[kept_from:]])


def check_size(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise Incomplete("too_large", f"The answer has more than {limit:,} {what}.")


def loaded(value: object, shape: Any = Any) -> object:
    return load(value, shape) if isinstance(value, Raw) else value


def envelope(body: bytes, key: str, entry: Any = Any) -> tuple[Json, list[object]]:
    """A JSON object and the list it must hold. A missing list is never an empty one."""
    parts = mapping(load(body, dict[str, entry]))
    document = {name: loaded(part, list[entry] if name == key else Any) for name, part in parts.items()}
    rows = list_in(document, key)
    if any(document.get(name) for name in ("error", "errors", "errorCode")):
        raise BrokenResponse("malformed", "The answer reports an error beside its list.")
    return document, rows


def list_in(document: object, key: str) -> list[object]:
    rows = mapping(document).get(key)
    if not isinstance(rows, list):
        raise BrokenResponse("malformed", f"The answer has no '{key}' list.")
    check_size(len(rows), MAX_ROWS, "rows")
    return rows


def error_document(body: bytes) -> Json:
    try:
        return mapping(load(body))
    except BrokenResponse:
        return {}


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def mappings(value: object) -> list[Json]:
    return [item for item in sequence(value) if isinstance(item, dict)]


def identifier(value: object) -> str:
    found = str(value) if type(value) is int else text(value)
    return found if len(found) <= MAX_ID else ""


def link(value: object) -> str:
    """A web address. One that fills a line of text may have been cut, and would lead somewhere else."""
    found = text(value)
    return found if WEB_ADDRESS.match(found) and len(found) < MAX_TEXT else ""


def count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value <= MAX_COUNT else None


def amount(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if 0 < value < 1e15 else None


def pay(low: object, high: object, currency: object, period: object = "", *, per_unit: int = 1) -> Pay | None:
    amounts = [found and found / per_unit for found in (amount(low), amount(high))]
    return Pay(amounts[0], amounts[1], text(currency), text(period)) if any(amounts) else None


def moment(value: object) -> datetime | None:
    """An ISO date or time, or epoch milliseconds. One without a zone is read as UTC."""
    try:
        found = datetime.fromtimestamp(value / 1000, UTC) if type(value) is int else datetime.fromisoformat(text(value))
        found = found.replace(tzinfo=found.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return found if 1990 <= found.year <= 2200 else None


def day(value: object) -> date | None:
    """The date as the employer wrote it, whatever zone follows."""
    found = moment(text(value)[:10])
    return found.date() if found else None


def decimal(written: str) -> float | None:
    """A number with a point, and perhaps commas between its thousands."""
    return float(written.replace(",", "")) if DECIMAL.fullmatch(written) else None


def place(city: object, region: object = "", country: object = "", code: object = "", *, written: object = "") -> Place:
    """From its parts, in the employer's words if it has any."""
    parts = [text(part) for part in (city, region, country)]
    if len(parts[2]) == 2 and not code:
        code = parts[2]
    whole = text(written) or ", ".join(filter(None, [*parts[:2], parts[2] or text(code).upper()]))
    return Place(whole, parts[0], parts[1], parts[2], text(code))


def array(body: bytes, entry: Any = Any) -> list[object]:
    document = load(body, list[entry])
    if not isinstance(document, list):
        raise BrokenResponse("malformed", "The answer is not a list of postings.")
    check_size(len(document), MAX_ROWS, "rows")
    return document


def total(value: object, name: str) -> int:
    found = count(value)
    if found is None:
        raise BrokenResponse("malformed", f"The answer has no '{name}'.")
    return found


def places(candidates: Iterable[Place]) -> tuple[Place, ...]:
    distinct: dict[str, Place] = {}
    for place in candidates:
        if place.text:
            distinct.setdefault(place.text, place)
        if len(distinct) == MAX_PLACES:
            break
    return tuple(distinct.values())
