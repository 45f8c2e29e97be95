"""Ending a scan. The caller holds the company's lock, and passes the source as read under it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from scans import holds, incidents, quarantines, schedule, source_status
from scans.believability import quarantine_reason
from scans.evidence import compare, employer_of, gather
from scans.models import Occurrence, Scan
from scans.presence import Reason, change_presence
from scans.reading import Reading
from scans.sightings import Sightings
from scans.stored_postings import StoredPosting, open_postings
from scans.verdict import STRIKES_TO_EXPIRE, Verdict, during_incident, judge, looks_bad
from sources.db import bulk
from sources.db.statements import array, compiled, run
from sources.models import Source
from sources.registry import adopt_name

State = Scan.State
STRIKE = "UPDATE scans_occurrence SET strikes = strikes + 1 WHERE id = ANY(%s)"
UNVERIFIED = "The board has never shown a posting, and this vendor answers the same for an unknown company."


@dataclass
class Effects:
    """What identity, the canonical jobs and review tasks must catch up with."""

    touched: set[int] = field(default_factory=set)  # New, changed, expired or reopened.
    missing_or_back: set[int] = field(default_factory=set)  # Struck for the first time, or cleared of its strikes.
    descriptions: dict[int, str] = field(default_factory=dict)  # Those just written, by digest.
    concerns_review: bool = False


def is_newest(scan: Scan, source: Source) -> bool:
    """The fence: a worker whose lease ran out may still be alive, and about to commit."""
    return scan.generation == source.generation


def commit_scan(scan: Scan, source: Source, reading: Reading, now: datetime, *, believed: bool = False) -> Effects:
    """Judge a whole reading, and write what follows. `believed` is a reviewer's word that it is the same board."""
    if not is_newest(scan, source):
        discard(scan, now)
        return Effects()
    scan.seen = len(reading.listed)
    before = open_postings(source.pk)
    # Only a source that is in trouble can have a hold, a quarantine or a task.
    effects = Effects(concerns_review=source.failing_since is not None)
    if reading.is_empty and source.adapter.empty_is_ambiguous and not source.verified:
        set_aside(scan, source, Verdict(State.COMMITTED, "unverified", UNVERIFIED), now)
    elif not believed and (doubt := quarantine_reason(compare(reading, before, source))):
        set_aside(scan, source, doubt, now)
        scan.staged_ids = sorted(reading.listed)
        incidents.note_health(source, now, bad=True)
        quarantines.place_quarantine(source, scan, now)
    else:
        apply(scan, source, reading, before, effects, now)
    effects.concerns_review |= scan.state == State.QUARANTINED
    finish(scan, source, now)
    return effects


def set_aside(scan: Scan, source: Source, verdict: Verdict, now: datetime) -> None:
    scan.state, scan.reason, scan.message = verdict.state, verdict.reason, verdict.message
    source.consecutive_failures = 0
    schedule.note_refusal(source, verdict.message, now)


def apply(
    scan: Scan, source: Source, reading: Reading, before: dict[str, StoredPosting], effects: Effects, now: datetime
) -> None:
    evidence = gather(reading, before, source)
    hold = holds.current_hold(source) if effects.concerns_review else None
    verdict = judge(evidence, holds.held_by(hold) if hold else None)
    bad = looks_bad(evidence) or verdict.hold is not None or (evidence.empty and incidents.just_emptied(source, now))
    # After a stumble a board is not healthy, but a loss is still a turn for the worse.
    in_incident = incidents.note_health(source, now, bad=bad, worse=source.consecutive_failures > 0 and not hold)
    if in_incident:
        verdict = during_incident(verdict, evidence)
    scan.state, scan.reason, scan.message = verdict.state, verdict.reason, verdict.message

    apply_sightings(scan, source, reading, before, effects, now)
    if effects.concerns_review:
        quarantines.end_quarantine(source, now)
    if hold and (verdict.hold_is_new or not verdict.hold):
        holds.end_hold(source, hold, now)
        hold, effects.concerns_review = None, True
    if verdict.hold:
        hold = holds.place_hold(source, hold, verdict.hold, now)
        if hold.needs_review == in_incident and not hold.kept_until:  # The incident's task asks in its place.
            source_status.set_needs_review(source, hold, needs_review=not in_incident)
    if verdict.state == State.COMMITTED:
        absent = [one for one in before.values() if one.id in evidence.absent]
        effects.touched |= apply_absences(scan, reading, absent, now)
        effects.missing_or_back |= evidence.absent - evidence.already_struck
        source.failing_since = None
    else:
        scan.held = len(verdict.hold.missing if verdict.hold else evidence.lost)
        schedule.note_error(source, verdict.message, now)
    effects.missing_or_back |= evidence.sighted & evidence.already_struck
    if not evidence.doubt:
        source.resumed_at = None
    unsettled = evidence.absent or evidence.already_struck - evidence.sighted or verdict.hold
    schedule.note_success(source, now, busy=bool(effects.touched or unsettled or reading.work_pending))


def apply_sightings(
    scan: Scan, source: Source, reading: Reading, before: dict[str, StoredPosting], effects: Effects, now: datetime
) -> None:
    source.employer = employer_of(reading) or source.employer
    if not before:
        adopt_name(source.company, source.employer)
    reopened = reopen_listed(scan, source, reading.listed.keys() - before.keys(), now)
    sighted = Sightings(source, reading, open_postings(source.pk) if reopened else before, now).apply()
    effects.touched = sighted.new | sighted.changed | reopened
    effects.descriptions = sighted.descriptions
    scan.new, scan.changed = len(sighted.new - reopened), len(sighted.changed)
    scan.reopened = len(reopened)
    if source.read_with != source.versions:
        source.read_with = source.versions
        effects.touched |= {one.id for one in before.values()}


def reopen_listed(scan: Scan, source: Source, not_open: set[str], now: datetime) -> set[int]:
    if not not_open or not source.has_sightings:
        return set()
    back = [pk for (pk,) in ids_on(source.pk, not_open)]
    return change_presence(back, Reason.REOPENED, "The board lists it again.", now, scan=scan)


@compiled
def ids_on(source_id: int, external_ids: set[str]) -> QuerySet[Occurrence, Any]:
    return Occurrence.objects.filter(source=source_id, external_id__any=external_ids).values_list("pk")


def apply_absences(scan: Scan, reading: Reading, absent: list[StoredPosting], now: datetime) -> set[int]:
    """Give each a strike. Gives the ids of those that expired."""
    unlisted = {one.id for one in absent if one.external_id in reading.listing.rows}
    struck = [one for one in absent if one.id not in unlisted]
    if struck:
        scan.struck, scan.struck_ids = len(struck), [one.id for one in struck]
        run(STRIKE, [array([one.id for one in struck])], keep_plan=False)
    out = [one.id for one in struck if one.strikes + 1 >= STRIKES_TO_EXPIRE]
    evidence = f"It was absent from {STRIKES_TO_EXPIRE} committed scans, with no sighting between."
    expired = change_presence(out, Reason.ABSENT, evidence, now, scan=scan)
    expired |= change_presence(unlisted, Reason.UNLISTED, "The vendor marks it as unlisted.", now, scan=scan)
    scan.expired = len(expired)
    return expired


def fail_scan(
    scan: Scan, source: Source, state: State, reason: str, message: str, seen: Iterable[str], now: datetime
) -> None:
    """End a scan that is failed, partial or refused. No posting is touched."""
    if not is_newest(scan, source):
        discard(scan, now)
        return
    scan.state, scan.reason, scan.message = state, reason, message
    scan.staged_ids = sorted(seen) or None
    scan.seen = len(scan.staged_ids or ())
    if state == State.REFUSED:
        schedule.note_refusal(source, message, now)
    else:
        schedule.note_failure(source, message, now, in_incident=incidents.note_health(source, now, bad=True))
    finish(scan, source, now)


def discard(scan: Scan, now: datetime) -> None:
    scan.state, scan.reason, scan.message = State.STALE, "overtaken", "A newer scan or decision took over."
    scan.finished_at = now
    scan.save()


def finish(scan: Scan, source: Source, now: datetime) -> None:
    scan.finished_at = now
    scan.source, source.lease_until = source, None
    bulk.save(source, scan)
