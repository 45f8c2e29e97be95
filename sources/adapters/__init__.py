"""One pure adapter for each vendor: it names the next requests, and reads the bytes it is handed."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from sources.adapters.addresses import Address
from sources.adapters.ashby import Ashby
from sources.adapters.bamboohr import BambooHr
from sources.adapters.base import Adapter
from sources.adapters.breezy import Breezy
from sources.adapters.eightfold import Eightfold
from sources.adapters.greenhouse import Greenhouse
from sources.adapters.icims import Icims
from sources.adapters.jobvite import Jobvite
from sources.adapters.jsonld import JsonLd
from sources.adapters.lever import Lever
from sources.adapters.listed import LIST, Listed
from sources.adapters.oracle import Oracle
from sources.adapters.personio import Personio
from sources.adapters.recruitee import Recruitee
from sources.adapters.rippling import Rippling
from sources.adapters.smartrecruiters import SmartRecruiters
from sources.adapters.successfactors import SuccessFactors
from sources.adapters.teamtailor import Teamtailor
from sources.adapters.types import Board
from sources.adapters.workable import Workable
from sources.adapters.workday import Workday

KINDS: list[type[Adapter]] = [
    Greenhouse,
    Lever,
    Ashby,
    SmartRecruiters,
    Workday,
    Oracle,
    Icims,
    SuccessFactors,
    Workable,
    Eightfold,
    Jobvite,
    Recruitee,
    Personio,
    Teamtailor,
    BambooHr,
    Breezy,
    Rippling,
    JsonLd,
]
ADAPTERS = {kind.vendor: kind() for kind in KINDS}
# Of every kind of source, with the one that holds jobs from staff and from lists.
SOURCE_ADAPTERS = {**ADAPTERS, LIST: Listed()}

MAX_URL = 4000
MAX_HOST = 253
MAX_TOKEN = 320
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


def recognise(url: str, vendor: str = "") -> Board:
    """The board behind a careers, posting or API address, found without a request.

    An employer's own domain shows no vendor, so for those it must be named.
    """
    address = read_address(url)
    if vendor and vendor not in ADAPTERS:
        raise UnsupportedUrl(f"{vendor!r} is not a supported vendor ({', '.join(ADAPTERS)}).")
    boards = [ADAPTERS[vendor].at(address)] if vendor else (adapter.recognise(address) for adapter in ADAPTERS.values())
    for board in filter(None, boards):
        plain = board.vendor == JsonLd.vendor or all(map(TOKEN_PART.fullmatch, board.token.split("/")))
        if plain and len(board.token) <= MAX_TOKEN:
            return board
    raise UnsupportedUrl("This names no board of a supported vendor.")
