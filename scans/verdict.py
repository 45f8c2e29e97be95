"""Whether a complete scan's absences can be believed. Pure: sets of occurrence ids in, a verdict out."""

from collections.abc import Set
from dataclasses import dataclass, replace

STRIKES_TO_EXPIRE = 3
SMALLEST_GUARDED_BOARD = 4
LARGE_LOSS = 50
LARGE_LOSS_SHARE = 0.3


@dataclass(frozen=True)
class Evidence:
    active: Set[int]  # Before this scan.
    already_struck: Set[int]
    sighted: Set[int]
    absent: Set[int]
    empty: bool = False
    empty_is_ambiguous: bool = False
    doubt: str = ""

    @property
    def lost(self) -> Set[int]:
        return self.absent & self.active


@dataclass(frozen=True)
class Held:
    missing: Set[int]
    returned: Set[int] = frozenset()
    joined: Set[int] = frozenset()  # Those of the missing that went after the breaker had tripped.


@dataclass(frozen=True)
class Verdict:
    state: str
    reason: str = ""
    message: str = ""
    hold: Held | None = None  # What is held from now on.
    hold_is_new: bool = False


def judge(evidence: Evidence, hold: Held | None) -> Verdict:
    continued = carry_over(hold, evidence) if hold else None
    if continued or trips_breaker(evidence):
        held = continued or Held(evidence.lost)
        reason = "empty_board" if evidence.empty else "mass_expiry"
        message = f"{len(held.missing)} of {len(evidence.active)} open postings are missing, and are held."
        return Verdict("quarantined", reason, message, held, hold_is_new=continued is None)
    if evidence.doubt:
        return Verdict("committed", "unproven", evidence.doubt)
    return Verdict("committed")


def looks_bad(evidence: Evidence) -> bool:
    """Whether this could be a board's share of a vendor's fault. An emptied board has lost all that it had."""
    return len(evidence.lost) > len(evidence.active) * LARGE_LOSS_SHARE


def during_incident(verdict: Verdict, evidence: Evidence) -> Verdict:
    """Nothing is struck. A hold is kept up all the same, so that new postings have not diluted it by the end."""
    message = f"{len(evidence.lost)} of {len(evidence.active)} open postings are missing, and the vendor is in trouble."
    return replace(verdict, state="quarantined", reason="vendor_incident", message=message)


def trips_breaker(evidence: Evidence) -> bool:
    active, lost = len(evidence.active), evidence.lost
    sudden = len(lost - evidence.already_struck)
    return (
        (active >= SMALLEST_GUARDED_BOARD and len(lost) * 2 > active)
        or (sudden >= LARGE_LOSS and sudden > active * LARGE_LOSS_SHARE)
        or (evidence.empty and evidence.empty_is_ambiguous and active > 0)
    )


def carry_over(hold: Held, evidence: Evidence) -> Held | None:
    """The hold after this scan, or None once half of the postings that tripped it are back. No others have a say."""
    tripped_it = (hold.missing - hold.joined) | hold.returned
    missing = ((hold.missing - evidence.sighted) | evidence.lost) & evidence.active
    returned = (hold.returned | (tripped_it & evidence.sighted)) - missing
    if len(returned) >= len(missing & tripped_it):
        return None
    return Held(missing, returned, joined=missing - tripped_it)
