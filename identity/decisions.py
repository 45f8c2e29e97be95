"""What a person can decide about identity. No rule overrides it. The caller holds the company's lock.

Each function gives the occurrences whose jobs may have changed.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from uuid import UUID

from identity import ledger
from identity.clusters import Clusters, Pair, ordered
from identity.ledger import Act, Ruling, Standing, Verdict
from identity.models import IdentityDecision
from sources.errors import Refusal

SAME, DISTINCT, UNDECIDED = Ruling(Verdict.SAME), Ruling(Verdict.DISTINCT), Ruling(Verdict.UNDECIDED)


def surroundings(occurrence_ids: Collection[int]) -> Standing:
    return ledger.standing_about(ledger.job_mates(occurrence_ids))


def contradicted(rulings: dict[Pair, Ruling], standing: Standing) -> dict[Pair, list[int]]:
    """The pairs judged distinct that these rulings would put in one job, each with that job's occurrences."""
    verdicts = {pair: one.verdict for decided in (standing, rulings) for pair, one in decided.items()}
    clusters = Clusters(pair for pair, verdict in verdicts.items() if verdict == Verdict.SAME)
    distinct = (pair for pair, verdict in verdicts.items() if verdict == Verdict.DISTINCT)
    return {pair: clusters.of(pair[0]) for pair in distinct if clusters.together(*pair)}


def apply(rulings: dict[Pair, Ruling], standing: Standing, act: Act) -> set[int]:
    """Record a person's decisions, unless they would put two postings that were judged distinct in one job."""
    for pair in contradicted(rulings, standing):
        if pair in rulings:
            raise Refusal("Some of these postings are one job now. Split it first.")
        earlier = standing[pair]
        raise Refusal(f"That would join postings that {earlier.by} judged distinct. Undo decision {earlier.pk} first.")
    return ledger.record(rulings, standing, act)


def merge(occurrence_ids: Sequence[int], act: Act) -> set[int]:
    """Make these one job. That supersedes an earlier "distinct" between two of them, but not between others."""
    standing = surroundings(occurrence_ids)
    first, *others = sorted(set(occurrence_ids))
    clusters = ledger.clusters_of(standing)
    if all(clusters.together(first, other) for other in others):
        raise Refusal("These are one job already.")
    overruled = [pair for pair in ledger.pairs_judged(standing, Verdict.DISTINCT) if set(pair) <= {first, *others}]
    return apply(dict.fromkeys([*overruled, *((first, other) for other in others)], SAME), standing, act)


def link(pairs: Iterable[Pair], act: Act) -> set[int]:
    """Make each pair one job, leaving out any that an earlier "distinct" forbids."""
    pairs = [ordered(*pair) for pair in pairs]
    standing = surroundings({pk for pair in pairs for pk in pair})
    clusters, rulings = ledger.clusters_of(standing), {}
    for pair in pairs:
        if not clusters.judged_distinct(*pair):
            clusters.join(*pair)
            rulings[pair] = SAME
    return ledger.record(rulings, standing, act)


def distinguish(occurrence_ids: Sequence[int], act: Act) -> set[int]:
    """Remember that these belong to different jobs."""
    standing, pairs = surroundings(occurrence_ids), list(combinations(sorted(set(occurrence_ids)), 2))
    # Said twice, as by a double click, it would have to be undone twice.
    if set(pairs).issubset(ledger.pairs_judged(standing, Verdict.DISTINCT)):
        raise Refusal("These have been judged distinct already.")
    return apply(dict.fromkeys(pairs, DISTINCT), standing, act)


def split(leaving: Collection[int], act: Act) -> set[int]:
    """Take each of these out of its job, for good. Those that remain stay one job."""
    members = ledger.job_mates(leaving)
    if len(members) < 2:
        raise Refusal("This job has one posting, so there is nothing to split.")
    standing, staying = ledger.standing_about(members), sorted(members.difference(leaving))
    rulings = {pair: DISTINCT for pair in combinations(sorted(members), 2) if not set(pair).isdisjoint(leaving)}
    rest = Clusters(set(ledger.pairs_judged(standing, Verdict.SAME)).difference(rulings))
    for other in staying[1:]:
        if not rest.together(staying[0], other):  # They were joined only through one that leaves.
            rest.join(staying[0], other)
            rulings[staying[0], other] = SAME
    return apply(rulings, standing, act)


def undo(earlier: UUID, act: Act) -> set[int]:
    """Restore what an act's decisions superseded, except where a later decision has superseded them in turn."""
    made = IdentityDecision.objects.filter(act=earlier)
    replaced = {one.pair: one.supersedes for one in made.select_related("supersedes").order_by("-pk")}
    rulings = {
        one.pair: Ruling(was.verdict, was.rule, was.evidence, was.act) if (was := replaced[one.pair]) else UNDECIDED
        for one in made.standing()
    }
    if not rulings:
        return set()
    standing = surroundings({pk for pair in rulings for pk in pair})
    in_the_way = rule_merges_against(rulings, standing, since=min(one.pk for one in made))
    return apply(dict.fromkeys(in_the_way, UNDECIDED) | rulings, standing, act)


def rule_merges_against(rulings: dict[Pair, Ruling], standing: Standing, since: int) -> list[Pair]:
    """The merges that rules made after decision `since`, in any job where these rulings would break a "distinct".

    A split can free a posting for a rule to merge elsewhere. No rule overrides a person, so that merge gives way
    when the split is undone. Matching then makes again any that are still allowed.
    """
    inside = {pk for job in contradicted(rulings, standing).values() for pk in job}
    merges = (standing[pair] for pair in ledger.pairs_judged(standing, Verdict.SAME))
    return [one.pair for one in merges if one.rule and one.pk > since and one.left_id in inside]


def sever(occurrence_ids: Collection[int], act: Act) -> set[int]:
    """Withdraw every merge between these and the rest, because they now belong to another company."""
    standing, inside = ledger.standing_about(occurrence_ids), set(occurrence_ids)
    crossing = [pair for pair in ledger.pairs_judged(standing, Verdict.SAME) if not inside.issuperset(pair)]
    return ledger.record(dict.fromkeys(crossing, UNDECIDED), standing, act)
