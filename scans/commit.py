"""Ending a scan. The caller holds the company's lock, and passes the source as read under it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import F

from scans import holds, schedule
from scans.known import Known, open_postings
from scans.models import Hold, Occurrence, Scan
from scans.presence import Reason, change_presence
from scans.reading import Reading
from scans.sightings import Sightings
from scans.verdict import STRIKES_TO_EXPIRE, Evidence, Verdict, judge
from sources.models import Source
from sources.registry import adopt_name

State = Scan.State
UNVERIFIED = "The board has never shown a posting, and this vendor answers the same for an unknown company."


@dataclass
class Effects:
    """What the canonical jobs and review tasks must catch up with."""

    new: set[int] = field(default_factory=set)
    touched: set[int] = field(default_factory=set)
    concerns_review: bool = False


def is_newest(scan: Scan, source: Source) -> bool:
    """The fence: a worker whose lease ran out may still be alive, and about to commit."""
    return scan.generation == source.generation


def commit_scan(scan: Scan, source: Source, reading: Reading, now: datetime) -> Effects:
    if not is_newest(scan, source):
        discard(scan, now)
        return Effects()
    scan.seen = len(reading.listed)
    if reading.is_empty and source.adapter.empty_is_ambiguous and not source.verified:
        scan.state, scan.reason, scan.message = State.COMMITTED, "unverified", UNVERIFIED
        schedule.note_refusal(source, UNVERIFIED, now)
        source.consecutive_failures = 0
        finish(scan, source, now)
        return Effects()

    before = open_postings(source.pk)
    hold = holds.standing_hold(source)
    evidence = gather(reading, before, source)
    verdict = judge(evidence, holds.held_by(hold) if hold else None)
    scan.state, scan.reason, scan.message = verdict.state, verdict.reason, verdict.message

    effects = apply_sightings(scan, source, reading, before, now)
    if verdict.state == State.COMMITTED:
        effects.touched |= apply_absences(
            scan, reading, [one for one in before.values() if one.id in evidence.absent], now
        )
        source.failing_since = None
    else:
        schedule.note_error(source, verdict.message, now)
    apply_hold(scan, source, hold, verdict, now)
    effects.concerns_review = bool(hold or verdict.hold)
    busy = bool(effects.touched or evidence.absent or verdict.hold or reading.work_pending)
    schedule.note_success(source, now, busy=busy or any(before[key].strikes for key in before.keys() - reading.listed))
    finish(scan, source, now)
    return effects


def gather(reading: Reading, before: dict[str, Known], source: Source) -> Evidence:
    listing = reading.listing
    sighted: set[int] = set()
    absent: set[int] = set()
    for key, one in before.items():
        if key in listing.rows:
            (absent if listing.rows[key].unlisted else sighted).add(one.id)
        elif key in reading.still_there or listing.has_stub_for(key):
            sighted.add(one.id)
        elif key in reading.gone or not listing.doubt:
            absent.add(one.id)
    return Evidence(
        active={one.id for one in before.values() if one.status == Occurrence.Status.ACTIVE},
        already_struck={one.id for one in before.values() if one.strikes},
        sighted=sighted,
        absent=absent,
        empty=reading.is_empty,
        empty_is_ambiguous=source.adapter.empty_is_ambiguous,
        doubt=listing.doubt,
    )


def apply_sightings(scan: Scan, source: Source, reading: Reading, before: dict[str, Known], now: datetime) -> Effects:
    if source.company.name_is_guess and not before:
        adopt_name(source.company, employer_of(reading))
    reopened = reopen_listed(scan, source, reading.listed.keys() - before.keys(), now)
    sighted = Sightings(source, reading, open_postings(source.pk) if reopened else before, now).apply()
    scan.new, scan.changed, scan.reopened = len(sighted.new), len(sighted.changed), len(reopened)
    effects = Effects(new=sighted.new, touched=sighted.new | sighted.changed | reopened)
    if source.read_with != source.versions:
        source.read_with = source.versions
        effects.touched |= {one.id for one in before.values()}
    return effects


def reopen_listed(scan: Scan, source: Source, not_open: set[str], now: datetime) -> set[int]:
    if not not_open or not source.sighted_at:
        return set()
    back = list(source.occurrences.filter(external_id__any=not_open).values_list("pk", flat=True))
    return change_presence(back, Reason.REOPENED, "The board lists it again.", now, scan=scan)


def employer_of(reading: Reading) -> str:
    names = Counter(reading.posting(row).employer for row in reading.listed.values())
    return max(names, key=names.__getitem__, default="")


def apply_absences(scan: Scan, reading: Reading, absent: list[Known], now: datetime) -> set[int]:
    """Give each a strike. Gives the ids of those that expired."""
    unlisted = {one.id for one in absent if one.external_id in reading.listing.rows}
    struck = [one for one in absent if one.id not in unlisted]
    if struck:
        scan.struck, scan.struck_ids = len(struck), [one.id for one in struck]
        Occurrence.objects.filter(pk__any=scan.struck_ids).update(strikes=F("strikes") + 1)
    out = [one.id for one in struck if one.strikes + 1 >= STRIKES_TO_EXPIRE]
    evidence = f"It was absent from {STRIKES_TO_EXPIRE} committed scans, with no sighting between."
    expired = change_presence(out, Reason.ABSENT, evidence, now, scan=scan)
    expired |= change_presence(unlisted, Reason.UNLISTED, "The vendor marks it as unlisted.", now, scan=scan)
    scan.expired = len(expired)
    return expired


def apply_hold(scan: Scan, source: Source, hold: Hold | None, verdict: Verdict, now: datetime) -> None:
    if hold and (verdict.hold_is_new or not verdict.hold):
        holds.end(source, hold, now)
        hold = None
    if verdict.hold:
        scan.held = len(holds.place(source, hold, verdict.hold, now).held)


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
    (schedule.note_refusal if state == State.REFUSED else schedule.note_failure)(source, message, now)
    finish(scan, source, now)


def discard(scan: Scan, now: datetime) -> None:
    scan.state, scan.reason, scan.message = State.STALE, "overtaken", "A newer scan or decision took over."
    scan.finished_at = now
    scan.save()


def finish(scan: Scan, source: Source, now: datetime) -> None:
    scan.finished_at = now
    scan.save()
    source.lease_until = None
    source.save()
