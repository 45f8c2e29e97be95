"""Which postings a person should look at. Pure."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from identity.clusters import Candidate, Clusters
from identity.rules import Matcher, buckets, shared_by_unrelated_titles

# More than this cannot be compared on a page, and "distinct" records every pair.
LARGEST_GROUP = 30
TWINS = "are open side by side on one board with the same title, places and text"
SHARED = "on different boards share a {}, but their titles or places differ"


@dataclass(frozen=True)
class Suspicion:
    occurrence_ids: list[int]  # One from each job, oldest first.
    why: str


def suspect(block: list[Candidate], matcher: Matcher, clusters: Clusters) -> list[Suspicion]:
    """Groups that hold a posting of the block. `matcher` has every posting that shares evidence with one."""
    postings, wanted = matcher.postings, {posting.id for posting in block}
    listed = [posting for posting in postings.values() if posting.active and not posting.missing_since]
    twins = buckets(block, lambda one: [(one.source, one.title, one.text, *one.places)] if one.text else [])
    found = [(TWINS, [one for one in bucket if one.active and not one.missing_since]) for bucket in twins]
    if len({posting.source for posting in listed}) > 1:
        boilerplate = {text for _, text in shared_by_unrelated_titles(listed, "text")}
        by_requisition = buckets(listed, lambda one: filter(None, [matcher.requisition(one)]))
        by_text = buckets(listed, lambda one: [one.text] if one.text and one.text not in boilerplate else [])
        for name, shared in (("requisition", by_requisition), ("description", by_text)):
            found += [(SHARED.format(name), unmatched(bucket, matcher, clusters)) for bucket in shared]

    # Evidence of several kinds about the same jobs is still one question.
    groups = Clusters()
    reasons: dict[int, str] = {}
    for why, members in found:
        jobs = sorted({min(clusters.of(one.id), key=lambda pk: (not postings[pk].active, pk)) for one in members})
        if len(jobs) > 1 and not wanted.isdisjoint(one.id for one in members):
            for job in jobs:
                groups.join(jobs[0], job)
                reasons.setdefault(job, why)
    questions = [sorted(group)[:LARGEST_GROUP] for job, group in groups.sets.items() if job == group[0]]
    return [
        Suspicion(group, reasons[group[0]])
        for group in sorted(questions)
        if not all(clusters.judged_distinct(one, other) for one, other in combinations(group, 2))
    ]


def unmatched(bucket: list[Candidate], matcher: Matcher, clusters: Clusters) -> list[Candidate]:
    """Those that lack a partner on another board, where that board has a posting that lacks one on theirs."""
    by_boards = defaultdict(list)
    for posting in bucket:
        mates = (matcher.postings[pk] for pk in clusters.of(posting.id))
        by_boards[frozenset(mate.source for mate in mates if mate.active)].append(posting)
    return [
        posting
        for boards, members in by_boards.items()
        if any(boards.isdisjoint(other) for other in by_boards)
        for posting in members
    ]
