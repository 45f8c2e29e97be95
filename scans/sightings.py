"""Writing what a scan saw: new postings, revisions of changed ones, and the times of those it lacks."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from msgspec.structs import asdict, replace

from scans import applied_pages, deferring
from scans.deferring import Label, Sift
from scans.evidence import employer_of
from scans.models import Occurrence, Scan
from scans.presence import Reason, change_presence
from scans.reading import CheckResult, Reading
from scans.revisions import Revisions
from scans.stored_postings import StoredPosting, open_postings
from sources.adapters.types import Row
from sources.db import bulk
from sources.db.compiled import compiled
from sources.models import Source
from sources.registry import adopt_name

Status = Occurrence.Status


@dataclass
class Sighted:
    """Occurrence ids, by what the scan did to them."""

    new: set[int] = field(default_factory=set)  # Active for the first time.
    changed: set[int] = field(default_factory=set)
    reopened: set[int] = field(default_factory=set)
    outdated: set[int] = field(default_factory=set)  # Last read with an older adapter or older rules.
    deferred: set[int] = field(default_factory=set)  # New or changed, and kept without a revision.
    completed: dict[int, str] = field(default_factory=dict)  # Deferred until this change, and at what level.
    descriptions: dict[int, str] = field(default_factory=dict)  # Those just written, by digest.

    @property
    def touched(self) -> set[int]:
        return self.new | self.changed | self.reopened | self.outdated


def apply_sightings(
    scan: Scan,
    source: Source,
    reading: Reading,
    before: dict[str, StoredPosting],
    now: datetime,
    sift: Sift = deferring.never,
) -> Sighted:
    """Write the postings that are new, changed or back. The caller saves the source."""
    reopened = reopen_listed(scan, source, reading.listed.keys() - before.keys(), now)
    stored = open_postings(source.pk) if reopened else before
    source.employer = employer_of(reading) or source.employer
    if not before:
        adopt_name(source.company, source.employer)
    sighted = Sightings(source, reading, stored, now, sift).write()
    sighted.reopened = reopened
    sighted.new -= reopened
    if source.read_with != source.versions:
        sighted.outdated = {one.id for one in before.values()}
    source.read_with = source.versions
    if source.sighted_at is None:
        source.renewed_with = source.versions
    source.sighted_at = now
    source.odd_row_candidates = reading.odd_row_candidates
    if reading.index:
        source.index_size = reading.index.size
        source.most_sitemaps = reading.index.most_sitemaps
    applied_pages.remember(source, reading.pages)
    return sighted


def reopen_listed(scan: Scan, source: Source, not_open: set[str], now: datetime) -> set[int]:
    if not not_open or not source.has_sightings:
        return set()
    back = [pk for (pk,) in known_ids(source.pk, not_open)]
    return change_presence(back, Reason.REOPENED, "The board lists it again.", now, scan=scan)


@compiled
def known_ids(source_id: int, external_ids: Collection[str]) -> QuerySet[Occurrence, Any]:
    return Occurrence.objects.filter(source=source_id, external_id__any=external_ids).values_list("pk")


class Sightings:
    """Works out each posting's new columns, and writes only the postings that differ."""

    def __init__(
        self, source: Source, reading: Reading, stored: dict[str, StoredPosting], now: datetime, sift: Sift
    ) -> None:
        self.source = source
        self.reading = reading
        self.stored = stored
        self.now = now
        self.revisions = Revisions(source)
        # The pages of a site's postings are compared with what they last said, so each needs its revision.
        self.sift = deferring.never if source.adapter.list_may_lag else sift
        self.labels: dict[str, Label] = {}  # Of the new and changed postings that are deferred.

    def write(self) -> Sighted:
        listed = self.reading.listed
        completed = self.defer_or_complete()
        after = {key: self.not_listed(one) for key, one in self.stored.items() if key not in listed}
        for key, row in listed.items():
            after[key] = self.listed(row, self.stored.get(key) or StoredPosting(0, key, Status.UNKNOWN))
        self.insert([one for one in after.values() if not one.id])
        bulk.update(Occurrence, [asdict(after[key]) for key, one in self.stored.items() if after[key] != one])
        self.revisions.write()
        labels = {after[key].id: (label, self.snapshot_of(listed[key])) for key, label in self.labels.items()}
        deferring.defer(self.source, labels)
        return self.outcome(after, completed)

    def defer_or_complete(self) -> dict[int, str]:
        """Label the rows that may wait. A deferred posting that has outgrown that gets its earlier revision first."""
        edited = {}
        for key, row in self.reading.listed.items():
            was = self.stored.get(key)
            if was is None:
                self.try_to_defer(row)
            elif (row.title and row.digest != was.row_digest) or key in self.reading.details:
                edited[was.id] = was
        outgrown = {}
        for pk, level in deferring.levels_of(edited).items():
            row = self.reading.listed[edited[pk].external_id]
            has_lost_its_text = edited[pk].described and not row.described  # Its job would still show that text.
            if has_lost_its_text or not self.try_to_defer(row):
                outgrown[pk] = level
        if completed := deferring.complete(self.source, outgrown):
            self.stored = self.stored | {one.external_id: one for one in completed.values()}
        return outgrown

    def try_to_defer(self, row: Row) -> bool:
        if not row.title or row.id in self.reading.details:
            return False
        label = self.sift(self.reading.posting(row))
        if label and self.reading.is_as_its_page_gives_it(row):
            self.labels[row.id] = label
        return row.id in self.labels

    def snapshot_of(self, row: Row) -> int:
        return self.reading.pages[row.page].snapshot_id

    def outcome(self, after: dict[str, StoredPosting], completed: dict[int, str]) -> Sighted:
        deferred = [after[key] for key in self.labels]
        sighted = Sighted(
            changed=set(completed),
            deferred={one.id for one in deferred},
            completed=completed,
            descriptions=self.revisions.descriptions,
        )
        for one in (*deferred, *(one for one, _ in self.revisions.pending)):
            was = self.stored.get(one.external_id)
            if was and (was.row_digest is not None or was.detail_digest is not None):
                sighted.changed.add(one.id)
            else:
                sighted.new.add(one.id)
        # A posting whose page gives no address is applied to where it was fetched.
        for key, one in self.stored.items():
            if one.status == Status.ACTIVE and after[key].ref != one.ref:
                sighted.changed.add(one.id)
        return sighted

    def not_listed(self, was: StoredPosting) -> StoredPosting:
        key = was.external_id
        answer = self.reading.checks.get(key)
        if answer is CheckResult.STILL_THERE:
            return replace(was, strikes=0, last_seen_at=self.now, unanswered_at=None)
        if key not in self.reading.board_list.rows and self.reading.board_list.has_stub_for(key):
            return replace(was, strikes=0, last_seen_at=None)
        # While listed, a posting uses its source's last scan time. When it goes missing, that time is copied to it.
        one = replace(was, last_seen_at=was.last_seen_at or self.source.sighted_at)
        one.dropped_at = (was.dropped_at or self.now) if key in self.reading.dropped else None
        if answer in (CheckResult.STALE, CheckResult.NOT_SHOWN):
            one.detail_at = self.now
        if answer in (CheckResult.NONE, CheckResult.NOT_SHOWN, CheckResult.UNCONFIRMED):
            one.unanswered_at = self.now
        if answer is CheckResult.STALE:
            one.strikes = 0
        return one

    def listed(self, row: Row, was: StoredPosting) -> StoredPosting:
        one = replace(was, strikes=0, last_seen_at=None, dropped_at=None, ref=row.ref, described=row.described)
        # A row that has lost its title is still a sighting, but no reason to forget what was known.
        if row.id in self.labels:
            one.take_digests(row)
        elif row.title and row.digest != one.row_digest:
            self.revisions.add_row(one, row, self.reading.posting(row), self.snapshot_of(row))
        if detail := self.reading.details.get(row.id):
            one.detail_at = detail.fetched_at
            one.unanswered_at = None
            self.revisions.add_detail(one, detail.posting, detail.snapshot_id)
        elif row.id in self.reading.failed_details or row.id in self.reading.checks:
            one.unanswered_at = self.now
        if one.status == Status.UNKNOWN and (row.title or detail):
            one.status = Status.ACTIVE
        return one

    def insert(self, fresh: list[StoredPosting]) -> None:
        discovery = {
            "source_id": self.source.pk,
            "first_seen_at": self.now,
            "backfill": not self.source.has_sightings,
        }
        rows = [asdict(one) | discovery for one in fresh]
        for row in rows:
            del row["id"]
        ids = dict(bulk.insert(Occurrence, rows, returning="external_id, id"))
        for one in fresh:
            one.id = ids[one.external_id]
