"""The rules that merge postings without asking. Pure.

Every pass puts postings in buckets by a key, so no rule compares every posting with every other.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta

from identity.clusters import Candidate, Clusters, Pair, ordered
from identity.keys import are_related

VERSION = 1
REPOST_WITHIN = timedelta(days=60)
# So many postings in one bucket may refuse a match before it is given up.
MOST_REFUSALS = 20
EVIDENCE = {
    "requisition": "The requisition and the title agree on two of the company's boards, and the places fit.",
    "description": "The description and the title agree on two of the company's boards, and the places fit.",
    "posting id": "The vendor's posting id, the title and the places agree on two of the company's boards.",
    "repost": "It replaced a missing posting with the same title, places and text within 60 days.",
}

Postings = Mapping[int, Candidate]
Keys = Callable[[Candidate], Iterable[Hashable]]


@dataclass(frozen=True)
class Link:
    pair: Pair
    rule: str


def shared_by_unrelated_titles(postings: Iterable[Candidate], field: str) -> set[tuple[str, int]]:
    """Each board, with each requisition or text that it uses for unrelated roles. That is a habit, not evidence."""
    first: dict[tuple[str, int], Candidate] = {}
    shared = set()
    for posting in sorted(postings, key=lambda one: one.external_id):
        if (key := getattr(posting, field)) is not None and posting.active:
            known = first.setdefault((posting.source, key), posting)
            if known.title != posting.title and not are_related(known.words, posting.words):
                shared.add((posting.source, key))
    return shared


class Matcher:
    def __init__(self, postings: Postings) -> None:
        self.postings = postings
        self.reused_requisitions = shared_by_unrelated_titles(postings.values(), "requisition")

    def requisition(self, posting: Candidate) -> int | None:
        return None if (posting.source, posting.requisition) in self.reused_requisitions else posting.requisition

    def passes(self) -> list[tuple[str, Keys]]:
        """From the closest agreement to the loosest, so that each posting gets its best match."""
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
        return not (one.places and other.places) and self.requisition(one) == (self.requisition(other) or 0)

    def across_sources(self, block: list[Candidate], clusters: Clusters) -> Iterator[Link]:
        active = [posting for posting in block if posting.active]
        if len({posting.source for posting in active}) < 2:
            return
        for rule, keys in self.passes():
            for bucket in buckets(active, lambda one, keys=keys: [(one.title, key) for key in keys(one)]):  # type: ignore[misc]
                yield from (Link(pair, rule) for pair in pair_across(bucket, clusters, self.postings))
        # A list row may name no place at all, and then only its requisition can speak for it.
        for bucket in buckets(active, lambda one: [(one.title, key) for key in [self.requisition(one)] if key]):
            pairs = pair_across(bucket, clusters, self.postings, lambda one, other: not (one.places and other.places))
            yield from (Link(pair, "requisition") for pair in pairs)

    def reposts(self, block: list[Candidate], clusters: Clusters) -> Iterator[Link]:
        for bucket in buckets(block, lambda one: [(one.title, one.text, *one.places)] if one.text else []):
            gone = [(one.missing_since, one.id) for one in bucket if one.missing_since]
            gone.sort(reverse=True)
            vacated: list[Candidate] = []
            for posting in sorted(bucket, key=lambda one: one.first_seen_at) if gone else ():
                while gone and gone[-1][0] < posting.first_seen_at:
                    vacated.append(self.postings[gone.pop()[1]])
                if posting.active and not self.has_predecessor(posting, clusters):
                    yield from self.replace_latest(posting, vacated, clusters)

    def has_predecessor(self, posting: Candidate, clusters: Clusters) -> bool:
        return any(self.postings[pk].is_followed_by(posting) for pk in clusters.of(posting.id))

    def replace_latest(self, posting: Candidate, vacated: list[Candidate], clusters: Clusters) -> Iterator[Link]:
        while vacated:
            old = vacated.pop()
            recent = old.missing_since and posting.first_seen_at - old.missing_since <= REPOST_WITHIN
            if recent and clusters.may_join(old.id, posting.id, self.postings):
                clusters.join(old.id, posting.id)
                yield Link(ordered(old.id, posting.id), "repost")
                return


def buckets(postings: Iterable[Candidate], keys: Keys) -> list[list[Candidate]]:
    """Those that hold more than one posting, in an order that does not depend on which was seen first."""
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
    for source, members in by_source.items():
        listed_here = {member.id for member in members}
        partners = {pk for one in earlier for pk in clusters.of(one.id)}
        free = [one for one in reversed(earlier) if not is_listed_on(source, one, clusters, postings, listed_here)]
        for posting in (member for member in members if member.id not in partners):
            for index in range(len(free) - 1, max(len(free) - MOST_REFUSALS, 0) - 1, -1):
                if fits(free[index], posting) and clusters.may_join(free[index].id, posting.id, postings):
                    clusters.join(free[index].id, posting.id)
                    yield ordered(free.pop(index).id, posting.id)
                    break
        earlier += members


def is_listed_on(source: str, one: Candidate, clusters: Clusters, postings: Postings, here: set[int]) -> bool:
    mates = (postings[pk] for pk in clusters.of(one.id))
    return any(mate.id in here or (mate.source == source and not mate.missing_since) for mate in mates)
