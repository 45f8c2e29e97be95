"""How many of a list's posting addresses lead to a board. Nothing is fetched."""

from collections.abc import Set
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from ladder.evaluation.data import Figures, half_of, read_table, share
from sources.adapters import LeftOut, UnreadableUrl, UnsupportedUrl, read_address, recognise
from sources.adapters.posting_ids import guessed_tokens, posting_id_in
from sources.errors import Refusal

Token = tuple[str, str]  # A vendor, and a board's token in lower case.


class Way(StrEnum):
    NAMED = "named"
    GUESSED = "guessed"  # It gives a posting's id, and a guess at the token is a board that is known to exist.
    BY_PAGE = "by_page"  # It gives a posting's id, and has a page that may name the board.
    LEFT_OUT = "left_out"
    NONE = "none"


def address_figures(folder: Path, half: str | None) -> dict[str, Figures]:
    """`list_urls.txt` has one address a line. `board_urls.tsv` has other addresses, and the tokens of real boards."""
    listed = folder / "list_urls.txt"
    labelled = folder / "board_urls.tsv"
    rows = read_table(labelled, ("url", "vendor", "token", "labelled_by")) if labelled.is_file() else []
    lists = {
        "addresses": read_lines(listed) if listed.is_file() else [],
        # The other rows were chosen for having a known board.
        "other_addresses": [row["url"] for row in rows if row["labelled_by"] == "model-labelled"],
    }
    known = {(row["vendor"], row["token"].lower()) for row in rows}
    return {
        name: shares([way_of(url, known) for url in urls if half in (None, half_of(employer_at(url)))])
        for name, urls in lists.items()
        if urls
    }


def read_lines(path: Path) -> list[str]:
    try:
        return [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} cannot be read as UTF-8 text: {error}") from None


def employer_at(url: str) -> str:
    with suppress(ValueError):
        return recognise(url).name
    with suppress(ValueError):
        return read_address(url).host
    return url


def way_of(url: str, known: Set[Token]) -> Way:
    try:
        recognise(url)
    except LeftOut:
        return Way.LEFT_OUT
    except UnreadableUrl:
        return Way.NONE
    except UnsupportedUrl:
        return way_by_id(url, known)
    return Way.NAMED


def way_by_id(url: str, known: Set[Token]) -> Way:
    address = read_address(url)
    posting = posting_id_in(address)
    if posting is None or not posting.has_page:
        return Way.NONE
    is_guessed = any((posting.vendor, token) in known for token in guessed_tokens(address, posting, ""))
    return Way.GUESSED if is_guessed else Way.BY_PAGE


def shares(ways: list[Way]) -> Figures:
    """Discovery needs the network, so its share is given between two estimates: by guesses alone, and at best."""
    named = ways.count(Way.NAMED)
    guessed = named + ways.count(Way.GUESSED)
    return {
        "rows": len(ways),
        "no_request": share(named, len(ways)),
        "with_guesses": share(guessed, len(ways)),
        "with_discovery": share(guessed + ways.count(Way.BY_PAGE), len(ways)),
        "left_out": share(ways.count(Way.LEFT_OUT), len(ways)),
    }
