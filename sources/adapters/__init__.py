"""One pure adapter for each vendor: it names the next requests, and reads the bytes it is handed."""

import re
from collections.abc import Iterable
from functools import cache
from urllib.parse import parse_qsl, unquote, urlsplit

from sources.adapters.addresses import Address
from sources.adapters.amazon import Amazon
from sources.adapters.apple import Apple
from sources.adapters.ashby import Ashby
from sources.adapters.avature import Avature
from sources.adapters.bamboohr import BambooHr
from sources.adapters.base import Adapter
from sources.adapters.breezy import Breezy
from sources.adapters.dayforce import Dayforce
from sources.adapters.eightfold import Eightfold
from sources.adapters.greenhouse import Greenhouse
from sources.adapters.icims import Icims
from sources.adapters.jazzhr import JazzHr
from sources.adapters.jibe import Jibe
from sources.adapters.jobvite import Jobvite
from sources.adapters.jsonld import JsonLd
from sources.adapters.left_out import missing_adapter, why_left_out
from sources.adapters.lever import Lever
from sources.adapters.listed import LIST, Listed
from sources.adapters.oracle import Oracle
from sources.adapters.paylocity import Paylocity
from sources.adapters.personio import Personio
from sources.adapters.phenom import Phenom
from sources.adapters.pinpoint import Pinpoint
from sources.adapters.posting_ids import posting_id_in
from sources.adapters.radancy import Radancy
from sources.adapters.recruitee import Recruitee
from sources.adapters.rippling import Rippling
from sources.adapters.smartrecruiters import SmartRecruiters
from sources.adapters.successfactors import SuccessFactors
from sources.adapters.teamtailor import Teamtailor
from sources.adapters.tiktok import TikTok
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
    TikTok,
    Jibe,
    JazzHr,
    Amazon,
    Apple,
    Avature,
    Phenom,
    Radancy,
    Paylocity,
    Pinpoint,
    Dayforce,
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
# An employer that shows a vendor's board under its own addresses, with the vendor's ids.
OWN_PAGES = {("janestreet.com", "join-jane-street"): Board("greenhouse", "janestreet")}


class UnreadableUrl(ValueError):
    pass


class UnsupportedUrl(ValueError):
    pass


class LeftOut(UnsupportedUrl):
    """Its site cannot be read politely, so discovery does not fetch it either."""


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

    On an employer's own domain, only the form of the address can show the vendor. Otherwise that must be named.
    """
    address = read_address(url)
    if vendor and vendor not in ADAPTERS:
        raise UnsupportedUrl(f"{vendor!r} is not a supported vendor ({', '.join(ADAPTERS)}).")
    if not vendor and (reason := why_left_out(address)):
        raise LeftOut(reason)
    board = first_valid([ADAPTERS[vendor].at(address)]) if vendor else certain_board(address) or guessed_board(address)
    if board:
        return board
    if posting := posting_id_in(address):
        problem = f"This posting is on {posting.vendor_name}, and its address does not name the board."
        raise UnsupportedUrl(f"{problem} {posting.ask_for_board}")
    raise UnsupportedUrl(missing_adapter(address) or "This names no board of a supported vendor.")


@cache
def first_host(board: Board) -> str:
    """The host that a walk asks first."""
    return next(ADAPTERS[board.vendor].walk(board)).host


def certain_board(address: Address) -> Board | None:
    own_pages = OWN_PAGES.get((address.host.removeprefix("www."), address.after()))
    return own_pages or first_valid(adapter.recognise(address) for adapter in ADAPTERS.values())


def guessed_board(address: Address) -> Board | None:
    """By the form of the address alone. A vendor's id in it says more, and rules the others out."""
    return None if posting_id_in(address) else first_valid(adapter.guess(address) for adapter in ADAPTERS.values())


def first_valid(boards: Iterable[Board | None]) -> Board | None:
    for board in filter(None, boards):
        plain = board.vendor == JsonLd.vendor or all(map(TOKEN_PART.fullmatch, board.token.split("/")))
        if plain and len(board.token) <= MAX_TOKEN:
            return board
    return None
