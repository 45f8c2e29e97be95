"""Recording identity decisions, and making the jobs follow them. The caller holds the company's lock."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID, uuid4

from django.db.models import QuerySet

from identity.clusters import Clusters, Pair
from identity.models import IdentityDecision
from jobs.models import Member
from sources.db import bulk
from sources.db.compiled import compiled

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
    """A decision about one pair that has not been recorded yet."""

    verdict: str
    rule: str = ""
    evidence: str = ""
    act: UUID | None = None  # A restored decision rejoins its own act, which can then be undone in turn.


def new_job_id(now: datetime) -> UUID:
    """An id that cannot be guessed. It starts with the time, so that new rows lie together in each index."""
    return UUID(int=int(now.timestamp()) << 88 | secrets.randbits(88))


def give_jobs(occurrence_ids: Collection[int], now: datetime) -> set[int]:
    """Give each new occurrence a job id of its own, and return those. It keeps that `home` through any merge."""
    homes = {pk: new_job_id(now) for pk in sorted(occurrence_ids)}
    rows = [{"occurrence_id": pk, "job_id": home, "home": home} for pk, home in homes.items()]
    return {pk for (pk,) in bulk.insert(Member, rows, on_conflict="ignore", returning="occurrence_id")}


def job_mates(occurrence_ids: Collection[int]) -> set[int]:
    """These occurrences, and all that share a job with one."""
    jobs = Member.objects.filter(occurrence__any=occurrence_ids).values("job")
    return set(Member.objects.filter(job__in=jobs).values_list("occurrence", flat=True))


def current_decisions(occurrence_ids: Collection[int]) -> Decisions:
    return {decision.pair: decision for decision in decisions_about(occurrence_ids)}


@compiled
def decisions_about(occurrence_ids: Collection[int]) -> QuerySet[IdentityDecision]:
    return IdentityDecision.objects.not_superseded().about(occurrence_ids)


def pairs_judged(current: Decisions, verdict: str) -> list[Pair]:
    return [pair for pair, decision in current.items() if decision.verdict == verdict]


def clusters_of(current: Decisions) -> Clusters:
    return Clusters(pairs_judged(current, Verdict.SAME), pairs_judged(current, Verdict.DISTINCT))


def record(rulings: Mapping[Pair, Ruling], current: Decisions, act: Act) -> set[int]:
    """Write the decisions, and regroup the jobs to match. Returns every occurrence whose job may have changed."""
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
    """Put each occurrence in the job that the decisions give it.

    A job is a set of occurrences connected by "same" decisions, and its id is the home of its oldest occurrence.
    So the id of a merged job leads to the survivor, and a split gives each part its old id back.
    """
    affected = job_mates(list(occurrence_ids))
    clusters = clusters_of(current_decisions(affected))
    members = Member.objects.filter(occurrence__any=affected).values_list("occurrence", "job", "home")
    home_of = {pk: home for pk, _, home in members}
    regrouped = []
    for pk, job_id, home in members:
        oldest = min(clusters.of(pk))
        if job_id != home_of[oldest]:
            regrouped.append({"occurrence_id": pk, "job_id": home_of[oldest], "home": home})
    bulk.insert(Member, regrouped, on_conflict="replace")
    return affected
