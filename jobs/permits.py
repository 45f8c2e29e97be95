"""What the projector needs to know of redistribution decisions."""

from collections.abc import Collection, Iterable
from datetime import datetime

from sources.digests import digest
from sources.models import PolicyDecision


class Permits:
    """The sources that may be published now, and for each the decision since which its terms have been the same.

    The API obeys a revocation at once, before the projector sees it. If the revocation is also reversed before
    then, no document changes, and yet a mirror may have dropped the jobs. `since` changes in that case, and so
    does the document's `permit` digest, which makes the projector announce those jobs again.
    """

    def __init__(self, source_ids: Collection[int], now: datetime) -> None:
        self.latest: dict[int, PolicyDecision] = {}
        self.since: dict[int, int] = {}
        decisions = PolicyDecision.objects.filter(source__any=source_ids, kind=PolicyDecision.Kind.REDISTRIBUTION)
        for decision in decisions.order_by("pk"):
            earlier = self.latest.get(decision.source_id)
            if not (earlier and is_in_force(earlier, decision.decided_at) and terms(earlier) == terms(decision)):
                self.since[decision.source_id] = decision.pk
            self.latest[decision.source_id] = decision
        self.sources = {source_id for source_id, decision in self.latest.items() if is_in_force(decision, now)}

    def digest(self, source_ids: Iterable[int]) -> int:
        return digest([self.since[source_id] for source_id in source_ids])

    def may_describe(self, source_ids: Iterable[int]) -> bool:
        return all(self.latest[source_id].descriptions for source_id in source_ids)


def is_in_force(decision: PolicyDecision, moment: datetime) -> bool:
    return decision.allowed and decision.expires_at is not None and decision.expires_at > moment


def terms(decision: PolicyDecision) -> tuple[bool, bool, bool]:
    return decision.allowed, decision.descriptions, decision.apply
