"""Whether a complete scan is believable as the same board. Pure, and judged before the breaker."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from scans.verdict import SMALLEST_GUARDED_BOARD, Verdict


@dataclass(frozen=True)
class Comparison:
    """A scan beside what was open before it."""

    active: int
    listed: int
    unfamiliar: int  # Listed ids that were not open.
    replaced: int  # Missing postings with an unfamiliar one of the same title and places.
    employer_before: str
    employer_now: str
    had_text: int  # Still listed, and had a description.
    lost_text: int
    name_in_doubt: bool = False  # A quarantine for another employer's name stands, however few postings are left.


def quarantine_reason(seen: Comparison) -> Verdict | None:
    guarded = seen.active >= SMALLEST_GUARDED_BOARD
    renamed = seen.unfamiliar * 2 > seen.listed and names_differ(seen.employer_before, seen.employer_now)
    if renamed and (guarded or seen.name_in_doubt):
        words = f'The board says "{seen.employer_now}", not "{seen.employer_before}", over mostly new postings.'
        return Verdict("quarantined", "employer_changed", words)
    if guarded and seen.replaced * 2 > seen.active:
        words = f"{seen.replaced} of {seen.active} postings have a new id under the same title and places."
        return Verdict("quarantined", "ids_rotated", words)
    if seen.had_text >= SMALLEST_GUARDED_BOARD and seen.lost_text * 2 > seen.had_text:
        return Verdict("quarantined", "fields_lost", f"{seen.lost_text} of {seen.had_text} descriptions are gone.")
    return None


def names_differ(first: str, second: str) -> bool:
    """ "Acme", "acmehq" and "ACME, Inc." do not, and a missing name differs from none."""
    one, other = sorted(
        (re.findall(r"[^\W_]+", name.casefold()) for name in (first, second)), key=lambda w: len("".join(w))
    )
    return not (set(one) <= set(other) or "".join(other).startswith("".join(one)))


def pair_up(missing: Mapping[str, int | None], unfamiliar: Mapping[str, int]) -> dict[str, str]:
    """Match missing ids to unfamiliar ones of the same digest, one to one. Both map an id to its digest."""
    waiting = defaultdict(list)
    for key, title_place_digest in reversed(list(unfamiliar.items())):
        waiting[title_place_digest].append(key)
    return {
        key: waiting[title_place_digest].pop()
        for key, title_place_digest in missing.items()
        if title_place_digest is not None and waiting[title_place_digest]
    }
