"""Ending a scan. The caller holds the company's lock, and passes the source as read under it.

`commit_scan` takes a walk that read the whole list, and `fail_scan` one that did not.
"""

from collections.abc import Container, Iterable, Set
from dataclasses import dataclass, field, replace
from datetime import datetime

from scans import absences, deferring, held_checks, holds, incidents, quarantines, schedule
from scans.believability import quarantine_reason
from scans.deferring import Sift
from scans.evidence import compare, gather
from scans.looks import prompting
from scans.models import Scan
from scans.reading import Reading
from scans.sightings import Sighted, apply_sightings
from scans.stored_postings import open_postings
from scans.verdict import Evidence, Verdict, during_incident, is_sudden, judge, looks_bad
from sources.db import bulk
from sources.models import Source

State = Scan.State
UNVERIFIED = Verdict(
    State.COMMITTED,
    "unverified",
    "The board has never shown a posting, and this vendor answers the same for an unknown company.",
)


@dataclass
class Effects:
    """What a change of postings leaves to be done in identity, jobs and review tasks. The sets hold occurrence ids."""

    touched: set[int] = field(default_factory=set)  # New, changed, expired or reopened.
    missing_or_back: set[int] = field(default_factory=set)  # Struck for the first time, or cleared of its strikes.
    deferred: set[int] = field(default_factory=set)  # Those of the touched that are known to have no revision.
    completed: dict[int, str] = field(default_factory=dict)  # Those that were deferred until now, and at what level.
    held: set[int] = field(default_factory=set)  # Missing, and perhaps to be shown to a reviewer.
    descriptions: dict[int, str] = field(default_factory=dict)  # Those just written, by digest.
    concerns_review: bool = False  # The source's review tasks may have to open, change or close.


def is_newest(scan: Scan, source: Source) -> bool:
    """The fence: a worker whose lease ran out may still be alive, and about to commit."""
    return scan.generation == source.generation


def commit_scan(
    scan: Scan, source: Source, reading: Reading, now: datetime, *, believed: bool = False, sift: Sift = deferring.never
) -> Effects:
    """Judge a whole reading, and write what follows. `believed` is a reviewer's word that it is the same board."""
    if not is_newest(scan, source):
        discard(scan, now)
        return Effects()
    commit = Commit(scan, source, reading, now)
    if reading.is_empty and source.adapter.empty_is_ambiguous and not source.verified:
        effects = commit.leave_unapplied(UNVERIFIED)
    elif not believed and (verdict := quarantine_reason(compare(reading, commit.before, source))):
        effects = commit.quarantine(verdict)
    else:
        effects = commit.apply(sift)
    effects.concerns_review = commit.had_trouble or scan.state == State.QUARANTINED
    scan.seen = len(reading.listed)
    finish(scan, source, now)
    return effects


class Commit:
    """The steps of one commit. They set fields of `scan` and `source`, which `finish` saves."""

    def __init__(self, scan: Scan, source: Source, reading: Reading, now: datetime) -> None:
        self.scan = scan
        self.source = source
        self.reading = reading
        self.now = now
        self.before = open_postings(source.pk)
        # A healthy source has no hold or quarantine, so its commit does not look for them.
        self.had_trouble = source.may_have_task
        self.hold = holds.current_hold(source) if self.had_trouble else None

    def apply(self, sift: Sift) -> Effects:
        """The reading is believed. Its sightings count, and the verdict says whether its absences do."""
        evidence = gather(self.reading, self.before, self.source, self.now)
        spared = absences.struck_lately(self.scan, evidence.absent, self.now)
        if spared:  # A large loss must not slip past the breaker in slices.
            struck_once = {one.id for one in self.before.values() if one.strikes == 1}
            evidence = replace(evidence, just_struck=spared & struck_once)
        verdict = judge(evidence, holds.held_by(self.hold) if self.hold else None)
        if self.note_health(verdict, evidence):
            verdict = during_incident(verdict, evidence)
        self.record(verdict)
        sighted = self.write_sightings(sift)
        if self.had_trouble:
            quarantines.end_quarantine(self.source, self.now)
        holds.follow_verdict(self.source, self.hold, verdict, self.now)
        if verdict.state == State.COMMITTED:
            expired = self.count_absences(evidence, spared)
            newly_missing = evidence.absent - evidence.already_struck - spared
        else:
            expired = self.hold_absences(verdict, evidence)
            newly_missing = set()
        self.scan.expired = len(expired)
        effects = Effects(
            touched=sighted.touched | expired,
            missing_or_back={*newly_missing, *(evidence.sighted & evidence.already_struck)},
            deferred=sighted.deferred,
            completed=sighted.completed,
            held=set() if verdict.state == State.COMMITTED else {*evidence.missing},
            descriptions=sighted.descriptions,
        )
        is_busy = effects.touched or evidence.has_unsettled_postings or verdict.hold or self.reading.work_pending
        self.plan_next_scan(sighted, effects, busy=bool(is_busy), doubt=evidence.doubt)
        return effects

    def plan_next_scan(self, sighted: Sighted, effects: Effects, *, busy: bool, doubt: str) -> None:
        prompt = self.scan.prompt
        schedule.note_success(self.source, self.now, busy=busy, doubt=doubt, prompt=prompt)
        found_new = bool(sighted.new or sighted.reopened)
        found_change = bool(effects.touched or effects.missing_or_back)
        prompting.charge(self.source, prompt, self.now, found_new=found_new, found_change=found_change)
        if self.reading.made_checks:
            self.source.checked_at = self.now

    def note_health(self, verdict: Verdict, evidence: Evidence) -> bool:
        """Record whether the board looks well, for noticing incidents. True if its trouble is part of an open one."""
        stays_empty = evidence.empty and incidents.just_emptied(self.source, self.now)
        is_bad = looks_bad(evidence) or verdict.hold is not None or stays_empty
        if not is_bad:
            incidents.note_healthy(self.source)
            return False
        # A board that only failed to answer had lost nothing yet, so a loss is news there too.
        had_no_loss = self.source.healthy or (self.source.is_unreadable and not self.hold)
        return incidents.note_bad(self.source, self.now, has_turned=had_no_loss and is_sudden(evidence))

    def write_sightings(self, sift: Sift) -> Sighted:
        sighted = apply_sightings(self.scan, self.source, self.reading, self.before, self.now, sift)
        self.scan.new = len(sighted.new)
        self.scan.changed = len(sighted.changed)
        self.scan.reopened = len(sighted.reopened)
        self.scan.staged_ids = sorted(self.reading.staged_ids) or None
        return sighted

    def count_absences(self, evidence: Evidence, spared: Container[int]) -> set[int]:
        """Returns the ids of the postings that expired."""
        self.source.stop_failing()
        if self.had_trouble:
            held_checks.forget_all_but(self.source, [])
        absent = [one for one in self.before.values() if one.id in evidence.absent]
        return absences.strike(self.scan, self.reading, absent, spared, self.now)

    def hold_absences(self, verdict: Verdict, evidence: Evidence) -> set[int]:
        """Nothing is struck. Returns the ids of the postings that direct checks have now shown to be gone."""
        held = verdict.hold.missing if verdict.hold else evidence.missing
        self.scan.held = len(held)
        # The board answered, so this scan is also a success. But its absences are unsettled, so the source is failing.
        schedule.note_error(self.source, verdict.message, self.now)
        self.record_checks(held, unseen=evidence.active - evidence.sighted)
        return absences.expire_proven_gone(self.scan, self.source, self.now)

    def quarantine(self, verdict: Verdict) -> Effects:
        """The reading looks like another board's. Only the direct checks of the postings that it lacks count."""
        effects = self.leave_unapplied(verdict)
        self.scan.staged_ids = sorted(self.reading.listed)
        incidents.note_bad(self.source, self.now, has_turned=self.source.healthy)
        quarantines.place_quarantine(self.source, self.scan, self.now)
        missing = {one.id for key, one in self.before.items() if key not in self.reading.listed}
        self.record_checks(missing, unseen=missing)
        effects.held = missing
        # Postings whose ids rotated are not expired here: accepting the scan hands their jobs on with no gap.
        if verdict.reason != "ids_rotated":
            effects.touched = absences.expire_proven_gone(self.scan, self.source, self.now)
            self.scan.expired = len(effects.touched)
        return effects

    def leave_unapplied(self, verdict: Verdict) -> Effects:
        self.record(verdict)
        schedule.note_unapplied(self.source, verdict.message, self.now)
        return Effects()

    def record(self, verdict: Verdict) -> None:
        set_outcome(self.scan, verdict.state, verdict.reason, verdict.message)

    def record_checks(self, held: Set[int], *, unseen: Set[int]) -> None:
        """Keep this scan's answers about held postings, and drop the answers about those that have been seen."""
        answers = {self.before[key].id: answer for key, answer in self.reading.checks.items() if key in self.before}
        still_in_doubt = {*held, *unseen}  # An unproven scan may not have asked for each of them.
        held_checks.forget_all_but(self.source, still_in_doubt)
        held_checks.record({pk: answer for pk, answer in answers.items() if pk in held}, self.now)


def fail_scan(
    scan: Scan, source: Source, state: State, reason: str, message: str, seen: Iterable[str], now: datetime
) -> None:
    """End a scan that is failed, partial or refused. No posting is touched."""
    if not is_newest(scan, source):
        discard(scan, now)
        return
    set_outcome(scan, state, reason, message)
    scan.staged_ids = sorted(seen) or None
    scan.seen = len(scan.staged_ids or ())
    if state == State.REFUSED:
        schedule.note_refusal(source, message, now)
    else:
        in_incident = incidents.note_bad(source, now, has_turned=source.healthy)
        schedule.note_failure(source, message, now, in_incident=in_incident)
    finish(scan, source, now)


def discard(scan: Scan, now: datetime) -> None:
    set_outcome(scan, State.STALE, "overtaken", "A newer scan or decision took over.")
    scan.finished_at = now
    scan.save()


def set_outcome(scan: Scan, state: str, reason: str, message: str) -> None:
    scan.state = state
    scan.reason = reason
    scan.message = message


def finish(scan: Scan, source: Source, now: datetime) -> None:
    """Give up the lease, and save both records."""
    scan.finished_at = now
    scan.source = source
    source.lease_until = None
    bulk.save(source, scan)
