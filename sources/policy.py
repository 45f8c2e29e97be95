"""Recording policy decisions. Each one supersedes the last of its kind for that source."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from django.db import transaction

from sources.errors import Refusal
from sources.locks import lock_sources
from sources.models import PolicyDecision, Source

Kind = PolicyDecision.Kind
TERM = timedelta(days=365)
LONGEST_TERM = timedelta(days=3650)


@dataclass(frozen=True)
class Signature:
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

# From a kind and its standing decision to what should be recorded, if anything.
Rule = Callable[[str, PolicyDecision | None], Grant | None]


def grant(publish: bool, descriptions: bool, apply: bool) -> Grant:
    return Grant(descriptions=descriptions, apply=apply) if publish else DENIED


def approve(redistribution: Grant = FULL) -> Rule:
    grants: dict[str, Grant] = {Kind.ACQUISITION: ALLOWED, Kind.REDISTRIBUTION: redistribution}
    return lambda kind, standing: grants.get(kind)


def approve_undecided(kind: str, standing: PolicyDecision | None) -> Grant | None:
    """Approval for a list that may be imported again: it never overrides an earlier decision."""
    return None if standing else approve()(kind, standing)


def revoke(kind: str, standing: PolicyDecision | None) -> Grant | None:
    if standing:
        return DENIED if standing.allowed else None
    return None if kind == Kind.ROBOTS_EXEMPTION else DENIED


def renew(kind: str, standing: PolicyDecision | None) -> Grant | None:
    if not standing or not standing.allowed:
        return None
    return Grant(descriptions=standing.descriptions, apply=standing.apply)


def exempt(kind: str, standing: PolicyDecision | None) -> Grant | None:
    return ALLOWED if kind == Kind.ROBOTS_EXEMPTION else None


RULES: dict[str, Rule] = {"revoke": revoke, "renew": renew, "exempt": exempt}


@transaction.atomic
def record(source_ids: Sequence[int], rule: Rule, signature: Signature) -> list[PolicyDecision]:
    lock_sources(source_ids)  # Two people deciding at once would both supersede the same decision.
    latest = PolicyDecision.objects.standing().filter(source__any=source_ids)
    standing = {(decision.source_id, decision.kind): decision for decision in latest}
    recorded = PolicyDecision.objects.bulk_create(
        (
            PolicyDecision(
                source_id=source_id,
                kind=kind,
                supersedes=standing.get((source_id, kind)),
                reason=signature.reason.strip(),
                decided_by=signature.by,
                decided_at=signature.at,
                expires_at=signature.at + signature.term if given.allowed else None,
                **asdict(given),
            )
            for source_id in source_ids
            for kind in Kind.values
            if (given := rule(kind, standing.get((source_id, kind))))
        ),
        batch_size=2000,
    )
    alike = defaultdict(list)
    for decision in recorded:
        alike[tuple(decision.permissions.items())].append(decision.source_id)
    for columns, ids in alike.items():
        Source.objects.filter(pk__any=ids).update(**dict(columns))
    return recorded
