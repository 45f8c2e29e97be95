"""Reading the company names in an operator's list: which are none, which one a board takes, and which look wrong."""

import re
from collections import Counter

from sources.facts.addresses import letters_of
from sources.text import text

MAX_NAME = 200
NAMES_SHOWN = 5
# What people and spreadsheets write where they have no name. Taken as one, it would join unrelated employers.
PLACEHOLDERS = {
    *("", "0", "na", "nan", "nil", "none", "null", "undefined", "blank", "empty", "error", "false", "true", "loading"),
    *(
        "tba",
        "tbc",
        "tbd",
        "todo",
        "various",
        "same",
        "sameasabove",
        "seeabove",
        "ditto",
        "pending",
        "other",
        "xx",
        "xxx",
    ),
    *("ka", "keineangabe", "unbekannt", "inconnu", "nonrenseigne", "desconocido", "onbekend"),
}
# Matched against a name's letters, as in "Not specified" and "Unknown Company".
SUBJECT = "(?:company|employer|organi[sz]ation|client)?(?:name)?"
LACKING = (
    "no|unknown|unnamed|unspecified|undisclosed|missing|confidential|anonymous"
    "|not(?:applicable|available|disclosed|found|given|known|listed|provided|set|specified|stated)"
)
NO_NAME = re.compile(f"{SUBJECT}(?:{LACKING})?{SUBJECT}|nodata")
# X is an employer, and x is a mark in a cell.
CELL_MARK = re.compile(r"#(?:[A-Z/0_]+[!?]|N/[ADV]|NV)|(?:Err|Fehler):\d{3}|x")
SHORTEST_PART = 3
SAME_START = 5


def employer_name(written: str) -> str:
    """Empty for a placeholder, such as "N/A" or "-"."""
    name = text(written)
    letters = letters_of(name)
    return "" if letters in PLACEHOLDERS or NO_NAME.fullmatch(letters) or CELL_MARK.fullmatch(name) else name


def commonest_name(rows: list[tuple[str, str]], guess: str) -> tuple[str, str]:
    """From each row's URL and name, the name that most URLs have, and a sentence if they disagree.

    In a tie, the one that was guessed from the token wins.
    """
    spellings: dict[str, str] = {}
    votes = {}
    for url, name in rows:
        if name:
            votes[url, letters_of(name)] = spellings.setdefault(letters_of(name), name[:MAX_NAME])
    counts = Counter(votes.values())
    if len(counts) <= 1:
        return next(iter(counts), ""), ""
    ranked = sorted(counts, key=lambda name: (-counts[name], letters_of(name) != letters_of(guess)))
    listed = ", ".join(f"{name} ({counts[name]})" for name in ranked[:NAMES_SHOWN])
    return ranked[0], f"Its rows name {len(ranked)} companies: {listed}. The board takes {ranked[0]}."


def doubt_about(name: str, guesses: list[str]) -> str:
    """A sentence if one name joins boards whose tokens suggest different employers. No list has every placeholder."""
    strangers = [guess for guess in dict.fromkeys(guesses) if not resemble(guess, name)]
    shortest = min(strangers, key=len, default="")
    if all(resemble(shortest, guess) for guess in strangers):
        return ""
    listed = ", ".join(guess[:MAX_NAME] for guess in strangers[:NAMES_SHOWN])
    return (
        f'The name "{name}" joins {len(guesses)} boards that look like different employers, such as {listed}.'
        " Their jobs can be merged, so correct the name if it is not their employer's."
    )


def resemble(one: str, other: str) -> bool:
    shorter, longer = sorted((letters_of(one), letters_of(other)), key=len)
    return shorter[:SAME_START] == longer[:SAME_START] or (len(shorter) >= SHORTEST_PART and shorter in longer)
