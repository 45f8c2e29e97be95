"""What a person can decide about identity. No rule overrides it. The caller holds the company's lock.

Each decision returns the occurrences whose jobs may have changed.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from uuid import UUID

from identity import ledger
from identity.clusters import Clusters, Pair, ordered
from identity.ledger import Act, Decisions, Ruling, Verdict
from identity.models import IdentityDecision
from sources.errors import Refusal

SAME = Ruling(Verdict.SAME)
DISTINCT = Ruling(Verdict.DISTINCT)
UNDECIDED = Ruling(Verdict.UNDECIDED)


def surroundings(occurrence_ids: Collection[int]) -> Decisions:
    """The current decisions about these occurrences, and about all that share a job with one of them."""
    return ledger.current_decisions(ledger.job_mates(occurrence_ids))


def contradicted(rulings: dict[Pair, Ruling], current: Decisions) -> dict[Pair, list[int]]:
    """The pairs judged distinct that these rulings would put in one job, each with that job's occurrences."""
    verdicts = {pair: decision.verdict for pair, decision in current.items()}
    verdicts |= {pair: ruling.verdict for pair, ruling in rulings.items()}
    clusters = Clusters(pair for pair, verdict in verdicts.items() if verdict == Verdict.SAME)
    distinct = (pair for pair, verdict in verdicts.items() if verdict == Verdict.DISTINCT)
    return {pair: clusters.of(pair[0]) for pair in distinct if clusters.together(*pair)}


def apply(rulings: dict[Pair, Ruling], current: Decisions, act: Act) -> set[int]:
    """Record a person's decisions, unless they would put two postings that were judged distinct in one job."""
    for pair in contradicted(rulings, current):
        if pair in rulings:
            raise Refusal("Some of these postings are one job now. Split it first.")
        earlier = current[pair]
        raise Refusal(f"That would join postings that {earlier.by} judged distinct. Undo decision {earlier.pk} first.")
    return ledger.record(rulings, current, act)


def merge(occurrence_ids: Sequence[int], act: Act) -> set[int]:
    """Make these one job. That supersedes an earlier "distinct" between two of them, but not between others."""
    current = surroundings(occurrence_ids)
    first, *others = sorted(set(occurrence_ids))
    clusters = ledger.clusters_of(current)
    if all(clusters.together(first, other) for other in others):
        raise Refusal("These are one job already.")
    overruled = [pair for pair in ledger.pairs_judged(current, Verdict.DISTINCT) if set(pair) <= {first, *others}]
    joining = [(first, other) for other in others]
    return apply(dict.fromkeys(overruled + joining, SAME), current, act)


def link(pairs: Iterable[Pair], act: Act) -> set[int]:
    """Make each pair one job, leaving out any that an earlier "distinct" forbids."""
    pairs = [ordered(*pair) for pair in pairs]
    current = surroundings({pk for pair in pairs for pk in pair})
    clusters = ledger.clusters_of(current)
    rulings = {}
    for pair in pairs:
        if not clusters.judged_distinct(*pair):
            clusters.join(*pair)
            rulings[pair] = SAME
    return ledger.record(rulings, current, act)


def distinguish(occurrence_ids: Sequence[int], act: Act) -> set[int]:
    """Remember that these belong to different jobs."""
    current = surroundings(occurrence_ids)
    pairs = list(combinations(sorted(set(occurrence_ids)), 2))
    # If a double click recorded it twice, it would have to be undone twice.
    if set(pairs).issubset(ledger.pairs_judged(current, Verdict.DISTINCT)):
        raise Refusal("These have been judged distinct already.")
    return apply(dict.fromkeys(pairs, DISTINCT), current, act)


def group(groups: Sequence[Sequence[int]], act: Act) -> set[int]:
    """Make each group one job, and remember that different groups are different jobs."""
    group_of = {pk: number for number, members in enumerate(groups) for pk in members}
    rulings = {
        (one, other): SAME if group_of[one] == group_of[other] else DISTINCT
        for one, other in combinations(sorted(group_of), 2)
    }
    return apply(rulings, surroundings(group_of), act)


def judged_distinct(occurrence_ids: Collection[int]) -> list[IdentityDecision]:
    """The standing decisions that keep any two of these occurrences' jobs apart."""
    mates = ledger.job_mates(occurrence_ids)
    current = ledger.current_decisions(mates)
    return [current[pair] for pair in sorted(ledger.pairs_judged(current, Verdict.DISTINCT)) if mates.issuperset(pair)]


def overruling(act: UUID) -> IdentityDecision | None:
    """The newest standing decision that has replaced one of this act's."""
    pairs = {decision.pair for decision in IdentityDecision.objects.filter(act=act)}
    current = ledger.current_decisions({pk for pair in pairs for pk in pair})
    later = [current[pair] for pair in pairs if current[pair].act != act]
    return max(later, key=lambda decision: decision.pk, default=None)


def split(leaving: Collection[int], act: Act) -> set[int]:
    """Take each of these out of its job, for good. Those that remain stay one job."""
    members = ledger.job_mates(leaving)
    if len(members) < 2:
        raise Refusal("This job has one posting, so there is nothing to split.")
    current = ledger.current_decisions(members)
    staying = sorted(members.difference(leaving))
    rulings = {pair: DISTINCT for pair in combinations(sorted(members), 2) if not set(pair).isdisjoint(leaving)}
    rest = Clusters(set(ledger.pairs_judged(current, Verdict.SAME)).difference(rulings))
    for other in staying[1:]:
        if not rest.together(staying[0], other):  # They were joined only through one that leaves.
            rest.join(staying[0], other)
            rulings[staying[0], other] = SAME
    return apply(rulings, current, act)


def undo(earlier: UUID, act: Act) -> set[int]:
    """Restore what an act's decisions superseded, except where a later decision has superseded them in turn."""
    made = IdentityDecision.objects.filter(act=earlier)
    # An act can decide about one pair more than once. What its first decision superseded is what comes back.
    replaced = {one.pair: one.supersedes for one in made.select_related("supersedes").order_by("-pk")}
    rulings = {one.pair: restoring(replaced[one.pair]) for one in made.not_superseded()}
    if not rulings:
        return set()
    current = surroundings({pk for pair in rulings for pk in pair})
    in_the_way = rule_merges_against(rulings, current, since=min(one.pk for one in made))
    return apply(dict.fromkeys(in_the_way, UNDECIDED) | rulings, current, act)


def restoring(decision: IdentityDecision | None) -> Ruling:
    if decision is None:
        return UNDECIDED
    return Ruling(decision.verdict, decision.rule, decision.evidence, decision.act)


def rule_merges_against(rulings: dict[Pair, Ruling], current: Decisions, since: int) -> list[Pair]:
    """The merges that rules made after decision `since`, in any job where these rulings would break a "distinct".

    A split can free a posting for a rule to merge elsewhere. No rule overrides a person, so that merge gives way
    when the split is undone. Matching then makes again any that are still allowed.
    """
    inside = {pk for job in contradicted(rulings, current).values() for pk in job}
    merges = (current[pair] for pair in ledger.pairs_judged(current, Verdict.SAME))
    return [one.pair for one in merges if one.rule and one.pk > since and one.left_id in inside]


def sever(occurrence_ids: Collection[int], act: Act) -> set[int]:
    """Withdraw every merge between these and the rest, because they now belong to another company."""
    current = ledger.current_decisions(occurrence_ids)
    inside = set(occurrence_ids)
    crossing = [pair for pair in ledger.pairs_judged(current, Verdict.SAME) if not inside.issuperset(pair)]
    return ledger.record(dict.fromkeys(crossing, UNDECIDED), current, act)
