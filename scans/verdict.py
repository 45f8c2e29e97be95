"""Whether a complete scan's absences can be believed. Pure: sets of occurrence ids in, a verdict out."""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import timedelta

STRIKES_TO_EXPIRE = 3
STRIKE_GAP = timedelta(minutes=45)  # Between the strikes that scheduled scans give one posting.
SMALLEST_GUARDED_BOARD = 4
LARGE_LOSS = 50
LARGE_LOSS_SHARE = 0.3


@dataclass(frozen=True)
class Evidence:
    active: Set[int]  # Before this scan.
    already_struck: Set[int]
    sighted: Set[int]
    absent: Set[int]
    # Called gone by a vendor that showed no live posting. That can start a hold, and never gives a strike.
    unconfirmed: Set[int] = frozenset()
    # Those that an index names, and whose own pages this scan read as a test of that index.
    sampled: Set[int] = frozenset()
    long_unseen: Set[int] = frozenset()  # Those of the absent that no scan has seen for days.
    long_doubted: Set[int] = frozenset()  # Those that an index had stopped vouching for before this scan.
    just_struck: Set[int] = frozenset()  # Those of the absent whose only strike is too new for another.
    empty: bool = False
    empty_is_ambiguous: bool = False
    doubt: str = ""

    @property
    def missing(self) -> Set[int]:
        return (self.absent | self.unconfirmed) & self.active

    @property
    def checked(self) -> Set[int]:
        """The active postings that this scan has an answer for. A proven scan has one for each."""
        return self.active & (self.sighted | self.absent | self.unconfirmed)

    @property
    def has_unsettled_postings(self) -> bool:
        return bool(self.absent or self.already_struck - self.sighted)


@dataclass(frozen=True)
class Held:
    missing: Set[int]
    returned: Set[int] = frozenset()
    joined: Set[int] = frozenset()  # Those of the missing whose loss is not the one that tripped the breaker.
    from_checks: bool = False  # Direct checks tripped the breaker, so direct checks can also end the hold.


@dataclass(frozen=True)
class Verdict:
    state: str
    reason: str = ""
    message: str = ""
    hold: Held | None = None  # What is held from now on.
    hold_is_new: bool = False
    in_incident: bool = False


def judge(evidence: Evidence, hold: Held | None) -> Verdict:
    continued = continue_hold(hold, evidence) if hold else None
    if continued or trips_breaker(evidence):
        held = continued or new_hold(evidence)
        reason = "empty_board" if evidence.empty else "mass_expiry"
        message = held_in_words(len(held.missing), len(evidence.active))
        return Verdict("quarantined", reason, message, held, hold_is_new=continued is None)
    if evidence.doubt:
        return Verdict("committed", "unproven", evidence.doubt)
    return Verdict("committed")


def new_hold(evidence: Evidence) -> Held:
    """Postings that were in doubt already will not return when a passing fault ends, and must not prolong its hold."""
    has_fresh_losses = bool(evidence.missing - evidence.long_doubted)
    joined = evidence.long_doubted if has_fresh_losses else frozenset()
    return Held(evidence.missing, joined=joined, from_checks=bool(evidence.doubt))


def held_in_words(missing: int, active: int) -> str:
    return f"{missing} of {active} open postings are missing, and are held."


def trips_breaker(evidence: Evidence) -> bool:
    if evidence.empty and evidence.empty_is_ambiguous and evidence.active:
        return True
    # A sample stands for the whole board, so each of its postings counts as several.
    weight = len(evidence.active) / max(1, len(evidence.sampled))
    return lost_too_many(evidence, evidence.checked) or lost_too_many(evidence, evidence.sampled, weight)


def lost_too_many(evidence: Evidence, among: Set[int], weight: float = 1) -> bool:
    lost = evidence.missing & among
    first_strikes = len(lost - (evidence.already_struck - evidence.just_struck))
    return is_most(len(lost), len(among)) or is_many_at_once(first_strikes, len(among), weight)


def is_most(lost: int, among: int) -> bool:
    return among >= SMALLEST_GUARDED_BOARD and lost * 2 > among


def is_many_at_once(lost: int, among: int, weight: float = 1) -> bool:
    return lost * weight >= LARGE_LOSS and lost > among * LARGE_LOSS_SHARE


def continue_hold(hold: Held, evidence: Evidence) -> Held | None:
    """The hold after this scan, or None once half of the postings that tripped it are back. No others have a say."""
    tripped_it = (hold.missing - hold.joined) | hold.returned
    missing = ((hold.missing - evidence.sighted) | evidence.missing) & evidence.active
    returned = (hold.returned | (tripped_it & evidence.sighted)) - missing
    if len(returned) >= len(missing & tripped_it):
        return None
    return replace(hold, missing=missing, returned=returned, joined=missing - tripped_it)


def looks_bad(evidence: Evidence) -> bool:
    """Whether this could be a board's share of a vendor's fault. An emptied board has lost all that it had."""
    return len(evidence.missing) > len(evidence.active) * LARGE_LOSS_SHARE


def is_sudden(evidence: Evidence) -> bool:
    """Churn that built up while nobody scanned says nothing about the vendor. An emptied board does."""
    return evidence.empty or len(evidence.long_unseen) * 2 < len(evidence.missing)


def during_incident(verdict: Verdict, evidence: Evidence) -> Verdict:
    """Nothing is struck. A hold is kept up all the same, so that new postings have not diluted it by the end."""
    counts = f"{len(evidence.missing)} of {len(evidence.active)} open postings"
    message = f"{counts} are missing, and the vendor is in trouble."
    return replace(verdict, state="quarantined", reason="vendor_incident", message=message, in_incident=True)
