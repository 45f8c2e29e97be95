"""One pure adapter for each vendor: it names the next requests, and reads the bytes it is handed."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from sources.adapters.ashby import Ashby
from sources.adapters.base import Adapter, Address
from sources.adapters.greenhouse import Greenhouse
from sources.adapters.lever import Lever
from sources.adapters.smartrecruiters import SmartRecruiters
from sources.adapters.types import Board
from sources.adapters.workday import Workday

ADAPTERS: dict[str, Adapter] = {
    adapter.vendor: adapter for adapter in (Greenhouse(), Lever(), Ashby(), SmartRecruiters(), Workday())
}

MAX_URL = 4000
MAX_HOST = 253
HOST = re.compile(r"[\w-]+(\.[\w-]+)+")
TOKEN_PART = re.compile(r"\w[\w .&'+()-]{0,99}")


class UnreadableUrl(ValueError):
    pass


class UnsupportedUrl(ValueError):
    pass


def read_address(url: str) -> Address:
    url = url.strip()
    try:
        parts = urlsplit(url if re.match(r"\w+://|//", url) else f"//{url}")
    except ValueError:
        raise UnreadableUrl("This is not a web address.") from None
    host = (parts.hostname or "").rstrip(".")
    if (
        len(url) > MAX_URL
        or parts.scheme not in ("", "http", "https")
        or len(host) > MAX_HOST
        or not HOST.fullmatch(host)
    ):
        raise UnreadableUrl("This is not a web address.")
    path = tuple(unquote(segment).strip() for segment in parts.path.split("/") if segment)
    return Address(host, path, dict(reversed(parse_qsl(parts.query))))


def recognise(url: str) -> Board:
    """The board behind a careers, posting or API address, found without a request."""
    address = read_address(url)
    for adapter in ADAPTERS.values():
        board = adapter.recognise(address)
        if board and all(TOKEN_PART.fullmatch(part) for part in board.token.split("/")):
            return board
    if "gh_jid" in address.query:
        raise UnsupportedUrl("This page embeds Greenhouse. Give the board's job-boards.greenhouse.io address.")
    raise UnsupportedUrl(f"This address names no board of a supported vendor ({', '.join(ADAPTERS)}).")
