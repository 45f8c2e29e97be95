"""Which postings of a new board take over from an old one's. Pure.

A person has said that it is the same employer's board, so a title and a place are evidence enough.
"""

from collections import Counter
from collections.abc import Hashable, Iterable

from identity.clusters import Candidate, Pair
from identity.rules import Keys, buckets


def successors(old: Iterable[Candidate], new: Iterable[Candidate]) -> list[Pair]:
    """Pairs of an old posting's id and its successor's, one to one, best matches first."""
    waiting = {posting.id: posting for posting in (*old, *new)}
    is_old = {posting.id for posting in old}
    roles = Counter((posting.id in is_old, role(posting)) for posting in waiting.values())

    def only_one_of_its_title(one: Candidate) -> list[Hashable]:
        return [role(one)] if roles[True, role(one)] == roles[False, role(one)] == 1 else []

    passes: list[Keys] = [
        lambda one: [(role(one), one.requisition, *one.places)] if one.requisition else [],
        lambda one: [(role(one), one.text, *one.places)] if one.text else [],
        lambda one: [(role(one), *one.places)],
        lambda one: [(role(one), place) for place in one.places],
        only_one_of_its_title,  # Vendors spell places differently.
    ]
    pairs = []
    for keys in passes:
        for bucket in buckets(waiting.values(), keys):
            left = [posting for posting in bucket if posting.id in waiting]
            before = sorted((one for one in left if one.id in is_old), key=lambda one: not one.active)
            for was, now in zip(before, (one for one in left if one.id not in is_old), strict=False):
                del waiting[was.id], waiting[now.id]
                pairs.append((was.id, now.id))
    return pairs


def role(posting: Candidate) -> Hashable:
    return tuple(sorted(posting.words))
