"""Which vendor's board an employer's own careers page embeds, links or is."""

import re
from collections import Counter
from contextlib import suppress
from urllib.parse import urljoin

from sources.adapters import ADAPTERS, certain_board, documents, read_address, recognise
from sources.adapters.types import Board, BrokenResponse
from sources.text import unescape

ADDRESS = re.compile(r"(?:https?:)?//[\w.-]{4,253}(?:[/?][^\s\"'<>\\]{0,1000})?")
# Vendors that serve a whole site on the employer's domain show themselves only by where its assets come from.
ASSETS = {
    "successfactors": "rmkcdn.successfactors.com",
    "teamtailor": "teamtailor-cdn.com",
    "recruitee": "recruiteecdn.com",
    "eightfold": "static.vscdn.net",
}
# These sites also link the system behind them, which may be barred to robots, or hold only some of their jobs.
SITE_MARKS = {
    "jibe": (b"jibecdn.com",),
    "phenom": (b"phApp.ddo", b"cdn.phenompeople.com"),
    "radancy": (b"tbcdn.talentbrew.com", b"cdn.radancy.eu"),
    "avature": (b"avature.portal.id",),
}
NOT_EMPLOYERS = re.compile(
    r"(?:.*-)?cdn|static|assets?|images?|scripts?|(?:careers-)?analytics|resources|embed|tt|dashboard"
)
JOBVITE_EMBED = re.compile(r"""data-careersite=["']?([\w-]+)""")
# A widget can stand on any page, and says nothing about who serves it.
WIDGET = "scripts.teamtailor-cdn.com/widgets"


def board_on(url: str, body: bytes) -> Board | None:
    """The board that the page names most often, or else the one whose assets it uses."""
    if named := boards_named(body):
        return named[0]
    text = readable(body)
    return next((recognise(url, vendor) for vendor, clue in ASSETS.items() if clue in text), None)


def boards_named(body: bytes) -> list[Board]:
    """Those that the page names most often come first."""
    text = readable(body)
    votes: Counter[tuple[str, str]] = Counter()
    boards: dict[tuple[str, str], Board] = {}
    for address in [*ADDRESS.findall(text), *(f"jobs.jobvite.com/{name}" for name in JOBVITE_EMBED.findall(text))]:
        with suppress(ValueError):
            board = certain_board(read_address(address))
            if board and not NOT_EMPLOYERS.fullmatch(re.sub(r"[\d.].*", "", board.token)):
                key = board.vendor, ADAPTERS[board.vendor].key(board)
                boards.setdefault(key, board)
                votes[key] += 1
    return [boards[key] for key, _ in votes.most_common()]


def readable(body: bytes) -> str:
    return unescape(body.decode("utf-8", "replace").replace("\\/", "/")).replace(WIDGET, "")


def site_at(url: str, body: bytes) -> Board | None:
    """The board whose own page this is, on the employer's domain."""
    with suppress(ValueError, BrokenResponse):
        if b"data-apibaseurl" in body and (base := documents.page(body).css_first("base[data-apibaseurl]")):
            # Oracle serves such a site's API from a host of its own.
            site = (base.attributes.get("href") or "").rstrip("/").rpartition("/sites/")[2]
            api = base.attributes["data-apibaseurl"] or url
            return recognise(urljoin(api, f"/hcmUI/CandidateExperience/en/sites/{site}"), "oracle")
        for vendor, marks in SITE_MARKS.items():
            if any(mark in body for mark in marks):
                return recognise(url, vendor)
    return None
