"""Recording policy decisions. Each one supersedes the last of its kind for that source."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from itertools import product

from django.db import transaction

from sources.db import bulk
from sources.errors import Refusal
from sources.locks import lock_sources
from sources.models import PolicyDecision, Source

Kind = PolicyDecision.Kind
TERM = timedelta(days=365)
LONGEST_TERM = timedelta(days=3650)


@dataclass(frozen=True)
class Signing:
    by: str
    reason: str
    at: datetime
    term: timedelta = TERM

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise Refusal("A policy decision needs a reason.")


@dataclass(frozen=True)
class Grant:
    allowed: bool = True
    descriptions: bool = False
    apply: bool = False


ALLOWED = Grant()
FULL = Grant(descriptions=True, apply=True)
DENIED = Grant(allowed=False)

# From a kind and what its current decision grants to what should be recorded, if anything.
Rule = Callable[[str, Grant | None], Grant | None]


def grant(publish: bool, descriptions: bool, apply: bool) -> Grant:
    return Grant(descriptions=descriptions, apply=apply) if publish else DENIED


def approve(redistribution: Grant = FULL) -> Rule:
    grants: dict[str, Grant] = {Kind.ACQUISITION: ALLOWED, Kind.REDISTRIBUTION: redistribution}
    return lambda kind, current: grants.get(kind)


def approve_undecided(kind: str, current: Grant | None) -> Grant | None:
    """Approval for a list that may be imported again: it never overrides an earlier decision."""
    return None if current else approve()(kind, current)


def revoke(kind: str, current: Grant | None) -> Grant | None:
    if current:
        return DENIED if current.allowed else None
    return None if kind == Kind.ROBOTS_EXEMPTION else DENIED


def renew(kind: str, current: Grant | None) -> Grant | None:
    return current if current and current.allowed else None


def exempt(kind: str, current: Grant | None) -> Grant | None:
    return ALLOWED if kind == Kind.ROBOTS_EXEMPTION else None


def only(wanted_kind: str, given: Grant) -> Rule:
    return lambda kind, current: given if kind == wanted_kind else None


RULES: dict[str, Rule] = {"revoke": revoke, "renew": renew, "exempt": exempt}


@transaction.atomic
def record(source_ids: Sequence[int], rule: Rule, signing: Signing) -> list[PolicyDecision]:
    lock_sources(source_ids)  # Two people deciding at once would both supersede the same decision.
    latest = PolicyDecision.objects.not_superseded().filter(source__any=source_ids)
    rows = latest.values_list("source", "kind", "pk", "allowed", "descriptions", "apply")
    current = {(source_id, kind): (pk, Grant(*terms)) for source_id, kind, pk, *terms in rows}
    alike: defaultdict[tuple[str, Grant], dict[int, int | None]] = defaultdict(dict)
    for source_id, kind in product(source_ids, Kind.values):
        superseded, granted = current.get((source_id, kind), (None, None))
        if given := rule(kind, granted):
            alike[kind, given][source_id] = superseded
    return [one for (kind, given), superseded in alike.items() for one in write(kind, given, superseded, signing)]


def write(kind: str, given: Grant, superseded: dict[int, int | None], signing: Signing) -> list[PolicyDecision]:
    """Record one decision for many sources. `superseded` has each source's current decision, by their ids."""
    signed = {"reason": signing.reason.strip(), "decided_by": signing.by, "decided_at": signing.at}
    terms = {"kind": kind, **asdict(given), "expires_at": signing.at + signing.term if given.allowed else None}
    recorded = [
        PolicyDecision(source_id=source_id, supersedes_id=earlier, **signed, **terms)
        for source_id, earlier in superseded.items()
    ]
    bulk.create(recorded)
    Source.objects.filter(pk__any=superseded).update(**recorded[0].permissions)
    return recorded
