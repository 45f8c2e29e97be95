"""Applying a quarantined scan on a reviewer's word, and taking that back. The caller holds the company's lock."""

from dataclasses import dataclass, field
from datetime import datetime

from scans import decisions, holds, quarantines
from scans.claim import overtake
from scans.commit import Effects, commit_scan
from scans.evidence import absent_from, active_in, replacements
from scans.models import Occurrence, Quarantine, Scan
from scans.replay import reading_of
from scans.stored_postings import open_postings
from scans.verdict import Held, held_in_words
from sources.models import Source

UNDONE = "The acceptance of a quarantined scan was undone."


@dataclass
class Acceptance:
    """What accepting changed, by occurrence id."""

    quarantined_scan: int
    scan: int
    employer_before: str
    closed: list[int]
    opened: list[int]
    undescribed: list[int]
    successors: list[tuple[int, int]]  # A posting whose id rotated, and the one that took its place.
    # Version 0.1.0 did not record these two.
    held_before: list[int] = field(default_factory=list)
    last_success_before: datetime | None = None


def accept(source: Source, quarantine: Quarantine, by: str, now: datetime) -> tuple[Acceptance, Effects]:
    reading = reading_of(quarantine.scan)
    before = open_postings(source.pk)
    hold = holds.current_hold(source)
    pairs = replacements(reading, before) if quarantine.reason == "ids_rotated" else {}
    replaced = {before[key].id for key in pairs}
    if quarantine.reason == "employer_changed":
        replaced = {before[key].id for key in absent_from(reading, before)}
    closed = decisions.expire(source, replaced, f"A scan was accepted. {quarantine.scan.message}", by, now)

    employer_before = source.employer
    last_success_before = source.last_success_at
    overtake(source, now)
    scan = Scan.objects.create(source=source, generation=source.generation, started_at=now)
    effects = commit_scan(scan, source, reading, now, believed=True)
    after = open_postings(source.pk)
    if scan.reason == "mass_expiry":
        # The replaced postings were closed first, so the scan counted neither them nor their successors.
        scan.message = source.last_error = held_in_words(scan.held, len(active_in(after)))
        source.save(update_fields=["last_error"])
    scan.message = f"{by} accepted scan {quarantine.scan_id}. {scan.message}".strip()
    scan.save()
    effects.touched |= closed

    acceptance = Acceptance(
        quarantined_scan=quarantine.scan_id,
        scan=scan.pk,
        employer_before=employer_before,
        closed=sorted(closed),
        opened=sorted(after[key].id for key in after.keys() - before.keys()),
        undescribed=[one.id for key, one in after.items() if key in before and before[key].described > one.described],
        successors=[(before[old].id, after[new].id) for old, new in pairs.items()],
        held_before=hold.held if hold else [],
        last_success_before=last_success_before,
    )
    return acceptance, effects


def take_back(source: Source, acceptance: Acceptance, accepted_at: datetime, by: str, now: datetime) -> set[int]:
    """Returns the ids of the postings whose presence changed."""
    overtake(source, now)
    quarantined = Scan.objects.get(pk=acceptance.quarantined_scan)
    opened = acceptance.opened
    if quarantined.reason == "employer_changed":  # What has arrived since is the other employer's too.
        opened = [*opened, *source.occurrences.filter(first_seen_at__gt=accepted_at).values_list("pk", flat=True)]
    changed = decisions.expire(source, opened, UNDONE, by, now)
    changed |= decisions.reopen(acceptance.closed, [accepted_at], UNDONE, by, now)
    changed |= decisions.withdraw_strikes(Scan.objects.filter(pk=acceptance.scan), UNDONE, by, now)
    Occurrence.objects.filter(pk__any=acceptance.undescribed).update(described=True)
    restore_hold(source, acceptance.held_before, accepted_at, now)
    source.employer = acceptance.employer_before
    if acceptance.last_success_before and source.last_success_at == accepted_at:
        source.last_success_at = acceptance.last_success_before
    source.start_failing(now)
    source.last_error = quarantined.message
    source.save()
    if quarantines.current_quarantine(source) is None:
        quarantines.place_quarantine(source, quarantined, now)
    return changed


def restore_hold(source: Source, held_before: list[int], accepted_at: datetime, now: datetime) -> None:
    """The accepted scan may have tripped the breaker, or ended a hold that stood."""
    hold = holds.current_hold(source)
    if hold and hold.opened_at >= accepted_at:
        holds.end_hold(source, hold, now)
        hold = None
    missing = source.occurrences.still_open().filter(pk__any=held_before, last_seen_at__isnull=False)
    if held := frozenset(missing.values_list("pk", flat=True)):
        holds.place_hold(source, hold, Held(held, from_checks=source.unproven_scans > 0), now)
