"""Running the rules over the postings that a change could affect. The caller holds the company's lock."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from identity import ledger, rules, signatures
from identity.clusters import Candidate, Clusters, Pair
from identity.ledger import Act, Decisions, Ruling, Verdict
from identity.models import Signature
from identity.rules import Matcher
from identity.suspicion import Suspicion, suspect
from sources.models import Source

BY = "Ladder"
WITHDRAWN = Ruling(Verdict.UNDECIDED, f"rematch/{rules.VERSION}", "A closer match came, or they are open side by side.")


@dataclass
class Matching:
    regrouped: set[int]
    suspicions: list[Suspicion]


def match(company_id: int, titles: Collection[int], now: datetime) -> Matching:
    """Decide afresh among the company's postings with these titles."""
    postings = signatures.with_titles(company_id, titles)
    block = list(postings.values())
    if Source.objects.filter(company=company_id).count() > 1:
        postings |= signatures.sharing_evidence(company_id, block)
    current = ledger.current_decisions(postings)
    if current:
        mates = ledger.job_mates(postings) - postings.keys()
        postings |= signatures.candidates(Signature.objects.filter(occurrence__any=mates))
        current |= ledger.current_decisions(mates)
    rulings, clusters, matcher = decide(block, postings, current)
    return Matching(ledger.record(rulings, current, Act(BY, now)), suspect(block, matcher, clusters))


def decide(
    block: list[Candidate], postings: dict[int, Candidate], current: Decisions
) -> tuple[dict[Pair, Ruling], Clusters, Matcher]:
    """The decisions to add so that the jobs are what the rules now give.

    A rule's earlier merge competes again while its evidence still holds, which makes the result the same
    whichever source was scanned first. One whose evidence has since been edited away, or has expired, stands.
    """
    matcher, in_block = Matcher(postings), {posting.id for posting in block}
    same = ledger.pairs_judged(current, Verdict.SAME)
    by_rule = [pair for pair in same if current[pair].rule and not in_block.isdisjoint(pair)]
    clusters = Clusters(set(same).difference(by_rule), ledger.pairs_judged(current, Verdict.DISTINCT))
    for one, other in sorted(by_rule, key=lambda pair: current[pair].pk):
        if not matcher.would_match(postings[one], postings[other]) and clusters.may_join(one, other, postings):
            clusters.join(one, other)
    links = [*matcher.across_sources(block, clusters), *matcher.reposts(block, clusters)]

    rulings = {pair: WITHDRAWN for pair in by_rule if not clusters.together(*pair)}
    recorded = Clusters(set(same).difference(rulings))
    for link in links:
        if not recorded.together(*link.pair):
            recorded.join(*link.pair)
            rulings[link.pair] = Ruling(Verdict.SAME, f"{link.rule}/{rules.VERSION}", rules.EVIDENCE[link.rule])
    return rulings, clusters, matcher
