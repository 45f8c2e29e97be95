"""Setting what the public saw beside the truth: what closed, what was published, and how long dead jobs stayed."""

import math
import sys
from collections import Counter, defaultdict
from datetime import datetime, timedelta

from jobs.models import Change
from ladder.maintenance.integrity import verify
from ladder.reviews.models import ReviewDecision, ReviewTask
from ladder.simulator.catalog import LIST_ONLY
from scans.models import Hold, Incident, Occurrence, Verification
from scripts.soaking.mirror import Mirror
from scripts.soaking.weeks.world import Employer, Life

ORDINARY = "ordinary removals"
PROMISED = "removals with a direct check, on a board that still has a live posting"
# A held posting needs checks that span two days, so a longer fault than one day puts three out of any scanner's reach.
PROMISED_NET = "the same removals, less the time in faults of over a day"
MEDIAN_HOURS = 4
PROMISED_HOURS = 72
MOST_SCANS_TO_PUBLISH = 2
# Three strikes take three scans, which for a quiet and costly board can be a day apart.
LIE_COUNTS_FOR = timedelta(days=1)


class Audit:
    def __init__(self) -> None:
        self.figures: Counter[str] = Counter()
        self.failures: Counter[str] = Counter()
        self.hours: defaultdict[str, list[float]] = defaultdict(list)

    def fail_if(self, rule: str, breached: bool, about: object = "") -> None:
        self.failures[rule] += breached
        if breached:
            print(f"Breach: {rule}: {about}", file=sys.stderr)

    def board(self, source_id: int, employer: Employer) -> None:
        postings = Occurrence.objects.filter(source=source_id, member__isnull=False).select_related("member")
        stored = {posting.external_id: posting for posting in postings}
        for key, life in employer.lives.items():
            name = f"{employer.board.vendor}:{employer.board.token} {key}"
            self.publication(life, name)
            if key in stored:
                self.closures(employer, life, stored[key], name)
            if key in stored and life.removed_at:
                self.removal(employer, life, stored[key], name)

    def publication(self, life: Life, name: str) -> None:
        if life.is_published:
            self.figures["new jobs published"] += 1
            self.figures["of those, by the first sound scan that was served them"] += life.scans_that_served_it <= 1
        elif not life.removed_at:
            self.figures["live jobs whose row never came with an id"] += 1
        allowed = MOST_SCANS_TO_PUBLISH if life.is_published else MOST_SCANS_TO_PUBLISH - 1
        self.fail_if("jobs not published within two scans", life.scans_that_served_it > allowed, name)

    def closures(self, employer: Employer, life: Life, posting: Occurrence, name: str) -> None:
        for record in posting.verifications.exclude(reason=Verification.Reason.REOPENED):
            self.figures["closures"] += 1
            was_live = life.removed_at is None or record.at < life.removed_at
            # A well-formed list that leaves out a posting looks, to any reader, like its removal.
            lies = [at for at in employer.lied_at if record.at - LIE_COUNTS_FOR <= at <= record.at]
            by_lies = was_live and record.reason == Verification.Reason.ABSENT and len(lies) >= 3
            self.figures["live jobs closed by three well-formed lies"] += by_lies
            self.fail_if("live jobs closed by a broken scan", was_live and not by_lies, f"{name} {record.evidence}")
        self.fail_if("live jobs closed at the end", not life.removed_at and posting.status != "active", name)

    def removal(self, employer: Employer, life: Life, posting: Occurrence, name: str) -> None:
        last = Change.objects.filter(job=posting.member.job_id).order_by("pk").last()
        self.fail_if("dead jobs listed at the end", last.kind != Change.Kind.CLOSED, name)
        hours = max(0, (last.at - life.removed_at) / timedelta(hours=1))
        groups = groups_of(employer, life, left_at=last.at)
        for group in groups:
            self.hours[group].append(hours)
        if PROMISED not in groups:
            return
        lost = employer.time_in_long_faults(life.removed_at, last.at) / timedelta(hours=1)
        self.hours[PROMISED_NET].append(hours - lost)
        if hours > PROMISED_HOURS:
            self.figures["of the removals with a direct check and a live posting, over three days"] += 1
            since = f"{life.removed_at:%m-%d %H:%M}"
            print(f"Slow: {name} took {hours:.0f} hours from {since}, {lost:.0f} in long faults", file=sys.stderr)


def groups_of(employer: Employer, life: Life, left_at: datetime) -> list[str]:
    groups = ["all removals"] + ([] if life.in_mass_removal else [ORDINARY])
    if employer.habit == "pages_stay_up" and life.in_mass_removal:
        # No check calls such a page gone, and the list's word alone never ends a hold.
        return [*groups, "apart: the page stays up, in a mass removal"]
    if employer.habit == "pages_stay_up":
        groups.append("also counted: the page stays up, ordinary")
    if any(life.removed_at <= at <= left_at for at in employer.empty_at):
        return [*groups, "apart: the board fell to zero"]
    if employer.board.vendor in LIST_ONLY:
        return [*groups, f"apart: no direct check, {'in a mass removal' if life.in_mass_removal else 'ordinary'}"]
    return [*groups, PROMISED]


def percentile(values: list[float], share: float) -> float:
    return round(sorted(values)[math.ceil(len(values) * share) - 1], 1) if values else 0


def audit(employers: dict[int, Employer], mirror: Mirror) -> tuple[dict[str, object], dict[str, int]]:
    """Figures to report, and counts that must be zero."""
    result = Audit()
    for source_id, employer in employers.items():
        result.board(source_id, employer)
    result.fail_if("median over 4 hours", percentile(result.hours[ORDINARY], 0.5) >= MEDIAN_HOURS)
    result.fail_if("99th percentile over 3 days", percentile(result.hours[PROMISED_NET], 0.99) > PROMISED_HOURS)
    doubts = ReviewTask.objects.open().exclude(kind=ReviewTask.Kind.DUPLICATE_SUSPECTED)
    # A board whose few live jobs all come without an id cannot be read, and its task rightly asks for a person.
    unreadable = [pk for pk, one in employers.items() if one.board.live and not one.board.findable]
    result.figures["boards left with no readable row"] = len(unreadable)
    doubts = doubts.exclude(kind=ReviewTask.Kind.SOURCE_UNREACHABLE, source__in=unreadable)
    failures = dict(result.failures) | {
        "tasks or holds open at the end": doubts.count() + Hold.objects.filter(ended_at=None).count(),
        "decisions by a person": ReviewDecision.objects.exclude(by="Ladder").count(),
        "feed entries lost or doubled": mirror.lost() + mirror.doubled,
        "breaches found by verify": sum(check.breaches for check in verify()),
    }
    hours = {
        group: {"count": len(values), "median": percentile(values, 0.5), "99th": percentile(values, 0.99)}
        for group, values in sorted(result.hours.items())
    }
    figures = {"holds": Hold.objects.count(), "incidents": Incident.objects.count(), **result.figures}
    return figures | {"hours from removal to leaving the listing": hours}, failures
