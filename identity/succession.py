"""Which postings of a new board take over from an old one's. Pure.

A person has said that it is the same employer's board, so a title and a place are evidence enough.
"""

from collections import Counter
from collections.abc import Collection, Hashable

from identity.clusters import Candidate, Pair
from identity.rules import Keys, buckets


def successors(old: Collection[Candidate], new: Collection[Candidate]) -> list[Pair]:
    """Pairs of an old posting's id and its successor's, one to one, best matches first."""
    unpaired = {posting.id: posting for posting in (*old, *new)}
    old_ids = {posting.id for posting in old}
    pairs = []
    for keys in passes(old, new):
        for bucket in buckets(unpaired.values(), keys):
            # A posting with several places is in several buckets, and an earlier one may have paired it.
            remaining = [posting for posting in bucket if posting.id in unpaired]
            for old_id, new_id in pair_up(remaining, old_ids):
                del unpaired[old_id], unpaired[new_id]
                pairs.append((old_id, new_id))
    return pairs


def passes(old: Collection[Candidate], new: Collection[Candidate]) -> list[Keys]:
    """The keys on which postings must agree, from the closest agreement to the loosest."""
    old_counts = Counter(map(title_words, old))
    new_counts = Counter(map(title_words, new))

    def only_one_of_its_title(one: Candidate) -> list[Hashable]:
        title = title_words(one)
        return [title] if old_counts[title] == new_counts[title] == 1 else []

    return [
        lambda one: [(title_words(one), one.requisition, *one.places)] if one.requisition else [],
        lambda one: [(title_words(one), one.text, *one.places)] if one.text else [],
        lambda one: [(title_words(one), *one.places)],
        lambda one: [(title_words(one), place) for place in one.places],
        only_one_of_its_title,  # Vendors spell places differently.
    ]


def pair_up(bucket: list[Candidate], old_ids: set[int]) -> list[Pair]:
    """Pair old postings with new ones until either run out. Old postings that are still open go first."""
    old = sorted((one for one in bucket if one.id in old_ids), key=lambda one: not one.active)
    new = [one for one in bucket if one.id not in old_ids]
    return [(before.id, after.id) for before, after in zip(old, new, strict=False)]


def title_words(posting: Candidate) -> Hashable:
    return tuple(sorted(posting.words))
