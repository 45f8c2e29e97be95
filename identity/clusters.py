"""Postings as matching sees them, and the sets of them that are one job. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

Pair = tuple[int, int]


class Candidate(Struct, frozen=True):
    """An occurrence and its match keys. `title`, `places`, `requisition` and `text` are digests."""

    id: int
    source: str  # Its name, which unlike its id does not depend on which source was added first.
    external_id: str
    active: bool
    strikes: int
    first_seen_at: datetime
    last_seen_at: datetime | None  # None while it is on its board.
    title: int
    words: list[str]
    places: list[int]
    requisition: int | None
    text: int | None
    address: int | None = None
    names: Sequence[str] | None = None  # Of a job from staff or a list: the host, board and ids in its address.

    @property
    def missing_since(self) -> datetime | None:
        """When it was last seen, if a scan has proved it absent. One beyond a vendor's cap is unseen, not missing."""
        return self.last_seen_at if self.strikes or not self.active else None

    @property
    def is_listed(self) -> bool:
        return self.active and not self.missing_since

    def is_followed_by(self, other: "Candidate") -> bool:
        return self.missing_since is not None and self.missing_since < other.first_seen_at


def ordered(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)


def side_by_side(one: Candidate, other: Candidate) -> bool:
    """Whether both were open at once on one board, which means that the employer posted them separately."""
    return one.source == other.source and not one.is_followed_by(other) and not other.is_followed_by(one)


class Clusters:
    """Disjoint sets of occurrence ids, and the pairs that may never share one."""

    def __init__(self, same: Iterable[Pair] = (), distinct: Iterable[Pair] = ()) -> None:
        self.sets: dict[int, list[int]] = {}
        self.apart: defaultdict[int, set[int]] = defaultdict(set)
        for one, other in same:
            self.join(one, other)
        for one, other in distinct:
            self.apart[one].add(other)
            self.apart[other].add(one)

    def of(self, member: int) -> list[int]:
        return self.sets.setdefault(member, [member])

    def together(self, one: int, other: int) -> bool:
        return self.of(one) is self.of(other)

    def join(self, one: int, other: int) -> None:
        if not self.together(one, other):
            smaller, larger = sorted((self.of(one), self.of(other)), key=len)
            larger += smaller
            self.sets.update(dict.fromkeys(smaller, larger))

    def judged_distinct(self, one: int, other: int) -> bool:
        others = self.of(other)
        return any(not self.apart[member].isdisjoint(others) for member in self.of(one) if member in self.apart)

    def may_join(self, one: int, other: int, postings: Mapping[int, Candidate]) -> bool:
        """Whether a rule may join their sets. Only a person can join postings that are side by side."""
        pairs = ((postings[a], postings[b]) for a in self.of(one) for b in self.of(other))
        return not self.judged_distinct(one, other) and not any(side_by_side(a, b) for a, b in pairs)
