"""Recording identity decisions, and making the jobs follow them. The caller holds the company's lock."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID, uuid4

from identity.clusters import Clusters, Pair
from identity.models import IdentityDecision
from jobs.models import Member
from sources.db import bulk

Verdict = IdentityDecision.Verdict
Decisions = dict[Pair, IdentityDecision]


@dataclass(frozen=True)
class Act:
    """Who decides, when and why. Its decisions are undone together."""

    by: str
    at: datetime
    evidence: str = ""
    id: UUID = field(default_factory=uuid4)


@dataclass(frozen=True)
class Ruling:
    verdict: str
    rule: str = ""
    evidence: str = ""
    act: UUID | None = None  # A restored decision rejoins its own act, which can then be undone in turn.


def new_job_id(now: datetime) -> UUID:
    """Unguessable, and led by the time so that new rows land together in each index."""
    return UUID(int=int(now.timestamp()) << 88 | secrets.randbits(88))


def give_jobs(occurrence_ids: Collection[int], now: datetime) -> None:
    """Give each occurrence that has none a job id of its own, which stays its home through any merge."""
    homes = {pk: new_job_id(now) for pk in sorted(occurrence_ids)}
    rows = [{"occurrence_id": pk, "job_id": home, "home": home} for pk, home in homes.items()]
    bulk.insert(Member, rows, on_conflict="ignore")


def job_mates(occurrence_ids: Collection[int]) -> set[int]:
    """These occurrences, and all that share a job with one."""
    jobs = Member.objects.filter(occurrence__any=occurrence_ids).values("job")
    return set(Member.objects.filter(job__in=jobs).values_list("occurrence", flat=True))


def current_decisions(occurrence_ids: Collection[int]) -> Decisions:
    current = IdentityDecision.objects.not_superseded().about(occurrence_ids)
    return {decision.pair: decision for decision in current}


def pairs_judged(current: Decisions, verdict: str) -> list[Pair]:
    return [pair for pair, decision in current.items() if decision.verdict == verdict]


def clusters_of(current: Decisions) -> Clusters:
    return Clusters(pairs_judged(current, Verdict.SAME), pairs_judged(current, Verdict.DISTINCT))


def record(rulings: Mapping[Pair, Ruling], current: Decisions, act: Act) -> set[int]:
    """Write the decisions, and regroup. Gives every occurrence whose job may have changed."""
    rows = [
        {
            "left_id": pair[0],
            "right_id": pair[1],
            "verdict": str(ruling.verdict),
            "rule": ruling.rule,
            "evidence": ruling.evidence or act.evidence,
            "act": ruling.act or act.id,
            "by": act.by,
            "at": act.at,
            "supersedes_id": current[pair].pk if pair in current else None,
        }
        for pair, ruling in rulings.items()
    ]
    bulk.insert(IdentityDecision, rows)
    return regroup({pk for pair in rulings for pk in pair}) if rulings else set()


def regroup(occurrence_ids: Iterable[int]) -> set[int]:
    """A job is a connected set of "same" decisions, under the home id of its oldest occurrence.

    So a merged id leads to the survivor, and a split gives each part its old id back.
    """
    affected = job_mates(list(occurrence_ids))
    clusters = clusters_of(current_decisions(affected))
    members = Member.objects.filter(occurrence__any=affected).values_list("occurrence", "job", "home")
    stored = {pk: (job, home) for pk, job, home in members}
    wanted = {pk: stored[min(clusters.of(pk))][1] for pk in stored}
    moved = [
        {"occurrence_id": pk, "job_id": wanted[pk], "home": home}
        for pk, (job, home) in stored.items()
        if job != wanted[pk]
    ]
    bulk.insert(Member, moved, on_conflict="replace")
    return affected
