"""Running the rules over the postings that a change could affect. The caller holds the company's lock."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from identity import ledger, rules, signatures
from identity.clusters import Candidate, Clusters, Pair
from identity.ledger import Act, Decisions, Ruling, Verdict
from identity.listed import links_of_listed
from identity.models import Signature
from identity.rules import Link, Matcher
from identity.suspicion import Suspicion, suspect
from sources.adapters.listed import LIST
from sources.db.compiled import compiled
from sources.models import Source

BY = "Ladder"
WITHDRAWN = Ruling(Verdict.UNDECIDED, f"rematch/{rules.VERSION}", "A closer match came, or they are open side by side.")


@dataclass
class Matching:
    regrouped: set[int]
    suspicions: list[Suspicion]


def match(company_id: int, titles: Collection[int], now: datetime) -> Matching:
    """Run the rules again on the company's postings with these title keys. Those postings are called the block."""
    block, postings = block_and_neighbours(company_id, titles)
    current = ledger.current_decisions(postings)
    if current:
        mates = ledger.job_mates(postings) - postings.keys()
        postings |= signatures.candidates(Signature.objects.filter(occurrence__any=mates))
        current |= ledger.current_decisions(mates)
    matcher = Matcher(postings)
    rulings, clusters = decide(block, matcher, current)
    regrouped = ledger.record(rulings, current, Act(BY, now))
    return Matching(regrouped, suspect(block, matcher, clusters))


def block_and_neighbours(company_id: int, titles: Collection[int]) -> tuple[list[Candidate], dict[int, Candidate]]:
    """The postings with these title keys. Then, by id, those and all that a rule could compare them with."""
    postings = signatures.with_titles(company_id, titles)
    block = list(postings.values())
    vendors = [vendor for (vendor,) in vendor_rows(company_id)]
    if len(vendors) > 1:
        postings |= signatures.sharing_evidence(company_id, block)
        if LIST in vendors:
            postings |= signatures.listed_and_alike(company_id)
    return block, postings


@compiled
def vendor_rows(company_id: int) -> QuerySet[Source, Any]:
    return Source.objects.filter(company=company_id).values_list("vendor")


def decide(block: list[Candidate], matcher: Matcher, current: Decisions) -> tuple[dict[Pair, Ruling], Clusters]:
    """Work out the jobs that the rules now give. Returns the decisions to add, and the jobs that result."""
    block_ids = {posting.id for posting in block}
    same = ledger.pairs_judged(current, Verdict.SAME)
    rule_merges = [pair for pair in same if current[pair].rule and not block_ids.isdisjoint(pair)]
    clusters = starting_clusters(rule_merges, matcher, current)
    links = [*matcher.across_sources(block, clusters), *matcher.reposts(block, clusters)]
    links += links_of_listed(matcher.postings, clusters)
    withdrawn = {pair: WITHDRAWN for pair in rule_merges if not clusters.together(*pair)}
    return withdrawn | new_merges(links, recorded=set(same).difference(withdrawn)), clusters


def starting_clusters(rule_merges: list[Pair], matcher: Matcher, current: Decisions) -> Clusters:
    """The jobs as they are, without those of the `rule_merges` that the rules could make again.

    Such a merge has to compete with any new match, so the result is the same whichever source was scanned first.
    A merge whose evidence has since been edited away, or has expired, could not be made again, and so it is kept.
    """
    other_merges = set(ledger.pairs_judged(current, Verdict.SAME)).difference(rule_merges)
    clusters = Clusters(other_merges, ledger.pairs_judged(current, Verdict.DISTINCT))
    postings = matcher.postings
    for one, other in sorted(rule_merges, key=lambda pair: current[pair].pk):
        if not matcher.would_match(postings[one], postings[other]) and clusters.may_join(one, other, postings):
            clusters.join(one, other)
    return clusters


def new_merges(links: list[Link], recorded: set[Pair]) -> dict[Pair, Ruling]:
    """A ruling for each link that joins postings which the `recorded` merges leave apart."""
    clusters = Clusters(recorded)
    rulings = {}
    for link in links:
        if not clusters.together(*link.pair):
            clusters.join(*link.pair)
            rulings[link.pair] = Ruling(Verdict.SAME, f"{link.rule}/{rules.VERSION}", rules.EVIDENCE[link.rule])
    return rulings
