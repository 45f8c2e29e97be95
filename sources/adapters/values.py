"""Readers for vendors' JSON. An envelope is read strictly; an odd field only becomes unknown."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

import msgspec
from msgspec import Raw

from sources.adapters.types import BrokenResponse, Pay, Place
from sources.text import text

Json = dict[str, Any]

MAX_ID = 200
DECIMAL = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,2})?")
WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+", re.IGNORECASE)


def load(body: bytes | Raw, shape: Any = Any) -> object:
    """Where `shape` says Raw, a value may be left unread."""
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(body, type=shape)
    # One bad byte or half an emoji in one description must not fail a whole board, as a strict reading would.
    body = bytes(body)
    try:
        return json.loads(body.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        found = "an HTML page" if body.lstrip().startswith(b"<") else "cut off or not JSON"
        raise BrokenResponse("malformed", f"The answer is {found}.") from None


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
    found = text(value)
    return found if WEB_ADDRESS.match(found) else ""


def count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None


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
    return tuple(distinct.values())
