"""Which vendor's board an employer's own careers page embeds, links or is."""

import re
from collections import Counter
from contextlib import suppress

from sources.adapters import ADAPTERS, recognise
from sources.adapters.types import Board
from sources.text import unescape

ADDRESS = re.compile(r"(?:https?:)?//[\w.-]{4,253}(?:[/?][^\s\"'<>\\]{0,1000})?")
# Vendors that serve a whole site on the employer's domain show themselves only by where its assets come from.
ASSETS = {
    "successfactors": "rmkcdn.successfactors.com",
    "teamtailor": "teamtailor-cdn.com",
    "recruitee": "recruiteecdn.com",
    "eightfold": "static.vscdn.net",
}
NOT_EMPLOYERS = re.compile(
    r"(?:.*-)?cdn|static|assets?|images?|scripts?|(?:careers-)?analytics|resources|embed|tt|dashboard"
)
JOBVITE_EMBED = re.compile(r"""data-careersite=["']?([\w-]+)""")
# A widget can stand on any page, and says nothing about who serves it.
WIDGET = "scripts.teamtailor-cdn.com/widgets"


def board_on(url: str, body: bytes) -> Board | None:
    """The board that the page names most often."""
    text = unescape(body.decode("utf-8", "replace").replace("\\/", "/")).replace(WIDGET, "")
    votes: Counter[tuple[str, str]] = Counter()
    boards: dict[tuple[str, str], Board] = {}
    for address in [*ADDRESS.findall(text), *(f"jobs.jobvite.com/{name}" for name in JOBVITE_EMBED.findall(text))]:
        with suppress(ValueError):
            board = recognise(address)
            if not NOT_EMPLOYERS.fullmatch(re.sub(r"[\d.].*", "", board.token)):
                key = board.vendor, ADAPTERS[board.vendor].key(board)
                boards.setdefault(key, board)
                votes[key] += 1
    if votes:
        return boards[votes.most_common(1)[0][0]]
    return next((recognise(url, vendor) for vendor, clue in ASSETS.items() if clue in text), None)
