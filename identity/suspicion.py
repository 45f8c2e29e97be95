"""Which postings a person should look at. Pure."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from identity.clusters import Candidate, Clusters
from identity.rules import Keys, Matcher, Postings, buckets, shared_by_unrelated_titles

# More jobs than this cannot be compared on one page, and answering "distinct" records a decision for every pair.
LARGEST_GROUP = 30
TWINS = "are open side by side on one board with the same title, places and text"
SHARED = "on different boards share a {}, but their titles or places differ"


@dataclass(frozen=True)
class Suspicion:
    occurrence_ids: list[int]  # One from each job, oldest first.
    why: str


class Lookalikes(NamedTuple):
    why: str
    postings: list[Candidate]


def suspect(block: list[Candidate], matcher: Matcher, clusters: Clusters) -> list[Suspicion]:
    """The groups of jobs that may be one, and that include a posting of the block.

    `matcher` must have every posting that shares a requisition or a description with one in the block.
    """
    block_ids = {posting.id for posting in block}
    found = twins_on_one_board(block) + lookalikes_across_boards(matcher, clusters)
    relevant = [group for group in found if any(posting.id in block_ids for posting in group.postings)]
    suspicions = combine(relevant, matcher.postings, clusters)
    return [suspicion for suspicion in suspicions if not is_answered(suspicion, clusters)]


def twins_on_one_board(block: list[Candidate]) -> list[Lookalikes]:
    twins = buckets(block, lambda one: [(one.source, one.title, one.text, *one.places)] if one.text else [])
    return [Lookalikes(TWINS, [one for one in bucket if one.is_listed]) for bucket in twins]


def lookalikes_across_boards(matcher: Matcher, clusters: Clusters) -> list[Lookalikes]:
    listed = [posting for posting in matcher.postings.values() if posting.is_listed]
    if len({posting.source for posting in listed}) < 2:
        return []
    boilerplate = {text for _, text in shared_by_unrelated_titles(listed, "text")}
    keys_by_name: dict[str, Keys] = {
        "requisition": lambda one: filter(None, [matcher.requisition(one)]),
        "description": lambda one: {one.text} - boilerplate if one.text else [],
    }
    found = []
    for name, keys in keys_by_name.items():
        for bucket in buckets(listed, keys):
            found.append(Lookalikes(SHARED.format(name), unmatched(bucket, matcher, clusters)))
    return found


def unmatched(bucket: list[Candidate], matcher: Matcher, clusters: Clusters) -> list[Candidate]:
    """The postings whose job has no board in common with some other job in the bucket.

    Two jobs that are both on one board were posted separately there, so they are no reason to ask.
    """
    by_boards = defaultdict(list)
    for posting in bucket:
        mates = (matcher.postings[pk] for pk in clusters.of(posting.id))
        boards = frozenset(mate.source for mate in mates if mate.active)
        by_boards[boards].append(posting)
    found = []
    for boards, postings in by_boards.items():
        if any(boards.isdisjoint(other) for other in by_boards):
            found += postings
    return found


def combine(found: list[Lookalikes], postings: Postings, clusters: Clusters) -> list[Suspicion]:
    """Join the groups that overlap, because several kinds of evidence about the same jobs are still one question."""
    groups = Clusters()
    reasons: dict[int, str] = {}
    for why, lookalikes in found:
        jobs = sorted({representative(one, postings, clusters) for one in lookalikes})
        if len(jobs) < 2:
            continue
        for job in jobs:
            groups.join(jobs[0], job)
            reasons.setdefault(job, why)
    questions = sorted(sorted(group) for job, group in groups.sets.items() if job == group[0])
    return [Suspicion(group[:LARGEST_GROUP], reasons[group[0]]) for group in questions]


def representative(posting: Candidate, postings: Postings, clusters: Clusters) -> int:
    """The occurrence that represents this posting's job in a task: its oldest active one, or else its oldest."""
    return min(clusters.of(posting.id), key=lambda pk: (not postings[pk].active, pk))


def is_answered(suspicion: Suspicion, clusters: Clusters) -> bool:
    return all(clusters.judged_distinct(one, other) for one, other in combinations(suspicion.occurrence_ids, 2))
