"""The rules that merge postings without asking. Pure.

Every pass puts postings in buckets by a key, so no rule compares every posting with every other.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from identity.clusters import Candidate, Clusters, Pair, ordered
from identity.keys import are_related

VERSION = 1
REPOST_WITHIN = timedelta(days=60)
# A posting is tried against at most this many others in its bucket, so that a huge bucket stays cheap.
MOST_TRIES = 20
EVIDENCE = {
    "requisition": "The requisition and the title agree on two of the company's boards, and the places fit.",
    "description": "The description and the title agree on two of the company's boards, and the places fit.",
    "posting id": "The vendor's posting id, the title and the places agree on two of the company's boards.",
    "address": "The address that staff or a list gave leads to the other posting.",
    "title": "Staff or a list gave the same title at the same company, and the places fit.",
    "repost": "It replaced a missing posting with the same title, places and text within 60 days.",
}

Postings = Mapping[int, Candidate]
Keys = Callable[[Candidate], Iterable[Hashable]]


@dataclass(frozen=True)
class Link:
    pair: Pair
    rule: str


def shared_by_unrelated_titles(postings: Iterable[Candidate], field: str) -> set[tuple[str, int]]:
    """The values of `field` that a board uses for unrelated roles, each with that board. They are no evidence."""
    first_user: dict[tuple[str, int], Candidate] = {}
    shared = set()
    for posting in sorted(postings, key=lambda one: one.external_id):
        value = getattr(posting, field)
        if value is None or not posting.active:
            continue
        first = first_user.setdefault((posting.source, value), posting)
        if first.title != posting.title and not are_related(first.words, posting.words):
            shared.add((posting.source, value))
    return shared


class Matcher:
    """The rules, over one company's postings. Each rule joins what it matches in the `clusters` that it is given."""

    def __init__(self, postings: Postings) -> None:
        self.postings = postings
        self.reused_requisitions = shared_by_unrelated_titles(postings.values(), "requisition")

    def requisition(self, posting: Candidate) -> int | None:
        return None if (posting.source, posting.requisition) in self.reused_requisitions else posting.requisition

    def passes(self) -> list[tuple[str, Keys]]:
        """Each rule's name and keys, from the closest agreement to the loosest, so that the best match is made."""
        req = self.requisition

        def vendor_id(one: Candidate) -> Hashable:
            return one.source.partition(":")[0], one.external_id

        return [
            ("posting id", lambda one: [(vendor_id(one), req(one), one.text, *one.places)]),
            ("requisition", lambda one: [(req(one), one.text, *one.places)] if req(one) and one.text else []),
            ("requisition", lambda one: [(req(one), *one.places)] if req(one) else []),
            ("description", lambda one: [(one.text, *one.places)] if one.text else []),
            ("requisition", lambda one: [(req(one), place) for place in one.places if req(one)]),
            ("description", lambda one: [(one.text, place) for place in one.places if one.text]),
        ]

    def would_match(self, one: Candidate, other: Candidate) -> bool:
        if not (one.active and other.active and one.title == other.title and one.source != other.source):
            return False
        if any(not set(keys(one)).isdisjoint(keys(other)) for _, keys in self.passes()):
            return True
        requisition = self.requisition(one)
        return either_has_no_place(one, other) and requisition is not None and requisition == self.requisition(other)

    def across_sources(self, block: list[Candidate], clusters: Clusters) -> Iterator[Link]:
        active = [posting for posting in block if posting.active]
        if len({posting.source for posting in active}) < 2:
            return
        for rule, keys in self.passes():
            for bucket in buckets(active, with_title(keys)):
                for pair in pair_across(bucket, clusters, self.postings):
                    yield Link(pair, rule)
        # A list row may name no place at all. Then its requisition is the only evidence.
        for bucket in buckets(active, with_title(self.requisition_keys)):
            for pair in pair_across(bucket, clusters, self.postings, either_has_no_place):
                yield Link(pair, "requisition")

    def requisition_keys(self, posting: Candidate) -> list[int]:
        requisition = self.requisition(posting)
        return [requisition] if requisition else []

    def reposts(self, block: list[Candidate], clusters: Clusters) -> Iterator[Link]:
        for bucket in buckets(block, lambda one: [(one.title, one.text, *one.places)] if one.text else []):
            yield from self.reposts_among(bucket, clusters)

    def reposts_among(self, bucket: list[Candidate], clusters: Clusters) -> Iterator[Link]:
        """Go through identical postings in the order of their arrival, and let each replace one that had gone."""
        departures = deque(sorted((one.missing_since, one.id) for one in bucket if one.missing_since))
        if not departures:
            return
        gone: list[Candidate] = []  # Those that left before the current posting arrived, latest last.
        for posting in sorted(bucket, key=lambda one: one.first_seen_at):
            while departures and departures[0][0] < posting.first_seen_at:
                _, departed_id = departures.popleft()
                gone.append(self.postings[departed_id])
            if not posting.active or self.has_predecessor(posting, clusters):
                continue
            if old := self.pop_predecessor(posting, gone, clusters):
                clusters.join(old.id, posting.id)
                yield Link(ordered(old.id, posting.id), "repost")

    def has_predecessor(self, posting: Candidate, clusters: Clusters) -> bool:
        return any(self.postings[pk].is_followed_by(posting) for pk in clusters.of(posting.id))

    def pop_predecessor(self, posting: Candidate, gone: list[Candidate], clusters: Clusters) -> Candidate | None:
        """Take postings off the end of `gone` until one is found that this posting may replace."""
        while gone:
            old = gone.pop()
            recent = old.missing_since and posting.first_seen_at - old.missing_since <= REPOST_WITHIN
            if recent and clusters.may_join(old.id, posting.id, self.postings):
                return old
        return None


def with_title(keys: Keys) -> Keys:
    return lambda one: [(one.title, key) for key in keys(one)]


def either_has_no_place(one: Candidate, other: Candidate) -> bool:
    return not (one.places and other.places)


def buckets(postings: Iterable[Candidate], keys: Keys) -> list[list[Candidate]]:
    """The groups of two or more postings that share a key. Their order does not depend on which was seen first."""
    found = defaultdict(list)
    for posting in sorted(postings, key=lambda one: (one.source, one.external_id)):
        for key in keys(posting):
            found[key].append(posting)
    return [bucket for bucket in found.values() if len(bucket) > 1]


def pair_across(
    bucket: list[Candidate],
    clusters: Clusters,
    postings: Postings,
    fits: Callable[[Candidate, Candidate], bool] = lambda one, other: True,
) -> Iterator[Pair]:
    """Join each posting to the first one of an earlier source that can take it."""
    by_source = defaultdict(list)
    for posting in bucket:
        by_source[posting.source].append(posting)
    earlier: list[Candidate] = []
    for members in by_source.values():
        free = without_partner_among(members, earlier, clusters, postings)
        already_joined = {pk for one in earlier for pk in clusters.of(one.id)}
        for posting in members:
            if posting.id in already_joined:
                continue
            for index, partner in enumerate(islice(free, MOST_TRIES)):
                if fits(partner, posting) and clusters.may_join(partner.id, posting.id, postings):
                    clusters.join(partner.id, posting.id)
                    del free[index]
                    yield ordered(partner.id, posting.id)
                    break
        earlier += members


def without_partner_among(
    members: list[Candidate], earlier: list[Candidate], clusters: Clusters, postings: Postings
) -> deque[Candidate]:
    """The `earlier` postings whose jobs include none of `members`, and nothing else that their board lists."""
    source = members[0].source
    member_ids = {member.id for member in members}

    def is_on_board(posting: Candidate) -> bool:
        return posting.id in member_ids or (posting.source == source and not posting.missing_since)

    return deque(one for one in earlier if not any(is_on_board(postings[pk]) for pk in clusters.of(one.id)))
