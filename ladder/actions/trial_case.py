"""A trial's exchange as the files of a fixture case, for a bug report."""

from pathlib import Path
from typing import Any

import msgspec

from ladder.actions.trying import Trial
from scans.models import Snapshot
from scans.trial import Exchange
from sources.adapters import ADAPTERS
from sources.adapters.types import Board, BrokenResponse
from sources.errors import Refusal

# The others can hold cookies, and an adapter reads none of them.
HEADERS_KEPT = ("Content-Type", "Location", "Retry-After")
ENDINGS = ("json", "html", "xml")


def require_empty(folder: Path) -> None:
    """Before the board is fetched, so that no request is wasted and no file is overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        has_files = any(folder.iterdir())
    except OSError as error:
        raise Refusal(f"The folder {folder} cannot be used: {error.strerror}.") from None
    if has_files:
        raise Refusal(f"The folder {folder} is not empty. Name a new one.")


def save_case(trial: Trial, folder: Path) -> None:
    for name, content in files_of(trial).items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)


def files_of(trial: Trial) -> dict[str, bytes]:
    """Every answer as it came, and the first list page with what the adapter now reads in it."""
    files = {}
    exchanges = []
    for number, exchange in enumerate(trial.walk.exchanges, 1):
        name = f"answers/{number:04}-{exchange.purpose}.{ending_of(exchange)}"
        files[name] = exchange.reply.body
        exchanges.append(described(exchange) | {"file": name})
    verdict = trial.walk.verdict
    outcome = {"state": verdict.state, "reason": verdict.reason, "message": verdict.message}
    files["exchange.json"] = pretty({"board": trial.board, "verdict": outcome, "requests": exchanges})
    pages = [one for one in trial.walk.exchanges if one.purpose == Snapshot.Purpose.LIST and one.reply.status == 200]
    readings = [(page, postings_in(trial.board, page)) for page in pages]
    if readings:
        # A walk may begin with a page that lists nothing. One that failed ends with the page that is at fault.
        page, postings = next((one for one in readings if one[1] and trial.walk.reading), readings[-1])
        files[f"page.{ending_of(page)}"] = page.reply.content
        files["expected.json"] = pretty(postings)
    return files


def described(exchange: Exchange) -> dict[str, Any]:
    reply = exchange.reply
    return {
        "purpose": str(exchange.purpose),
        "method": exchange.request.method,
        "url": exchange.request.url,
        "body": exchange.request.body or None,
        "status": reply.status or None,
        "error": reply.error or None,
        "headers": {name: reply.headers[name] for name in HEADERS_KEPT if name in reply.headers},
        "bytes": len(reply.body),
        "ms": round(reply.elapsed * 1000),
    }


def postings_in(board: Board, page: Exchange) -> list[dict[str, Any]]:
    try:
        rows = ADAPTERS[board.vendor].read_page(board, page.reply.content).rows
    except BrokenResponse:
        return []
    return [{"id": row.id, **(msgspec.to_builtins(row.posting) or {})} for row in rows]


def ending_of(exchange: Exchange) -> str:
    media_type = exchange.reply.headers.get("Content-Type", "")
    return next((ending for ending in ENDINGS if ending in media_type), "txt")


def pretty(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"
