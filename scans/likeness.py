"""Whether what a board says now can be the posting that it said before. Pure."""

import re
from dataclasses import dataclass

from sources.adapters.types import Posting
from sources.digests import digest


@dataclass(frozen=True)
class Wording:
    """What a posting said when it was last read."""

    title: str
    description_digest: int | None


def titles_are_related(first: str, second: str) -> bool:
    """More than half of the shorter one's words are in the other."""
    one = set(re.findall(r"\w+", first.casefold()))
    other = set(re.findall(r"\w+", second.casefold()))
    return one == other or len(one & other) * 2 > min(len(one), len(other))


def is_another_job(before: Wording, now: Posting) -> bool:
    """An edit keeps the text or most of the title. Many sites give every job one identifier, so that proves nothing."""
    same_text = before.description_digest == digest(now.description)
    return not same_text and not titles_are_related(before.title, now.title)
