"""Writing what a scan saw: new postings, revisions of changed ones, and the times of those it lacks."""

from dataclasses import dataclass, field
from datetime import datetime

import msgspec
from msgspec.structs import asdict, replace

from scans.models import AppliedPage, Occurrence, Revision
from scans.reading import Reading
from scans.stored_postings import StoredPosting
from sources.adapters.types import Posting, Row
from sources.db import bulk
from sources.db.statements import array, run
from sources.digests import digest
from sources.models import Source

Status = Occurrence.Status
FORGET_PAGES = "DELETE FROM scans_appliedpage WHERE source_id = %s AND request_digest <> ALL(%s)"


@dataclass
class Sighted:
    """Occurrence ids, by what the scan did to them."""

    new: set[int] = field(default_factory=set)  # Active for the first time.
    changed: set[int] = field(default_factory=set)
    descriptions: dict[int, str] = field(default_factory=dict)


class Revisions:
    """The rows and details that differ from what is known, gathered to be written in one statement."""

    def __init__(self, adapter_version: int) -> None:
        self.adapter_version = adapter_version
        self.pending: list[tuple[StoredPosting, dict[str, object]]] = []
        self.descriptions: dict[int, str] = {}  # By digest.

    def add_row(self, one: StoredPosting, row: Row, posting: Posting, snapshot_id: int) -> None:
        if row.digest != one.row_digest:
            one.row_digest, one.title_place_digest, one.content_digest, one.detail_at = (
                row.digest,
                row.title_place_digest,
                row.content_digest,
                None,
            )
            self.add(one, posting, snapshot_id, row.index)

    def add_detail(self, one: StoredPosting, posting: Posting, snapshot_id: int) -> None:
        # The row is part of the digest: later revisions win, so a changed row must be followed by its detail.
        found = digest(posting, one.row_digest)
        if found != one.detail_digest:
            one.detail_digest = found
            self.add(one, posting, snapshot_id, None)

    def add(self, one: StoredPosting, posting: Posting, snapshot_id: int, index: int | None) -> None:
        text_digest = digest(posting.description) if posting.description else None
        if text_digest is not None:
            self.descriptions[text_digest] = posting.description
        columns: dict[str, object] = {
            "snapshot_id": snapshot_id,
            "row": index,
            "adapter_version": self.adapter_version,
            "fields": bulk.encode(replace(posting, description="")),
            "description": posting.description,
            "description_digest": text_digest,
        }
        self.pending.append((one, columns))

    def write(self) -> None:
        bulk.copy(Revision, [{"occurrence_id": one.id, **columns} for one, columns in self.pending])


class Sightings:
    def __init__(self, source: Source, reading: Reading, before: dict[str, StoredPosting], now: datetime) -> None:
        self.source = source
        self.reading = reading
        self.before = before
        self.now = now
        self.revisions = Revisions(source.adapter.version)

    def apply(self) -> Sighted:
        reading, result = self.reading, Sighted(descriptions=self.revisions.descriptions)
        stored = self.before
        after = {key: self.lacking(one) for key, one in stored.items() if key not in reading.listed}
        for key, row in reading.listed.items():
            after[key] = self.listed(row, stored.get(key) or StoredPosting(0, key, Status.UNKNOWN))
        self.insert([one for one in after.values() if not one.id])
        bulk.update(Occurrence, [asdict(after[key]) for key, one in stored.items() if after[key] != one])
        self.revisions.write()

        for one, _ in self.revisions.pending:
            was = stored.get(one.external_id)
            had_facts = was and (was.row_digest is not None or was.detail_digest is not None)
            (result.changed if had_facts else result.new).add(one.id)
        # A posting whose page gives no address is applied to where it was fetched.
        moved = (one for key, one in stored.items() if one.status == Status.ACTIVE and after[key].ref != one.ref)
        result.changed.update(one.id for one in moved)
        self.source.sighted_at = self.now
        self.remember_pages()
        return result

    def lacking(self, one: StoredPosting) -> StoredPosting:
        key = one.external_id
        if key in self.reading.still_there:
            return replace(one, strikes=0, last_seen_at=self.now, unanswered_at=None)
        if key not in self.reading.listing.rows and self.reading.listing.has_stub_for(key):
            return replace(one, strikes=0, last_seen_at=None)
        # The source's time is about to move on, and must not take this posting with it.
        frozen = one.last_seen_at or self.source.sighted_at
        unanswered_at = self.now if key in self.reading.unanswered else one.unanswered_at
        return replace(one, last_seen_at=frozen, unanswered_at=unanswered_at)

    def listed(self, row: Row, was: StoredPosting) -> StoredPosting:
        one = replace(was, strikes=0, last_seen_at=None, ref=row.ref, described=row.described)
        # A row that has lost its title is still a sighting, but no reason to forget what was known.
        if row.title and row.digest != one.row_digest:
            self.revisions.add_row(one, row, self.reading.posting(row), self.reading.pages[row.page].snapshot_id)
        if detail := self.reading.details.get(row.id):
            one.detail_at, one.unanswered_at = detail.fetched_at, None
            self.revisions.add_detail(one, detail.posting, detail.snapshot_id)
        elif row.id in self.reading.unanswered:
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

    def remember_pages(self) -> None:
        """Keep the validators and outlines of these pages, now that they have been applied."""
        pages = {fetched.request_digest: fetched for fetched in self.reading.pages}
        kept = [key for key, fetched in pages.items() if fetched.already_applied]
        if len(kept) == len(pages) and len(self.reading.pages) == self.source.cost:
            return
        self.source.cost = len(self.reading.pages)
        run(FORGET_PAGES, [self.source.pk, array(kept)])
        fresh = [
            {
                "source_id": self.source.pk,
                "request_digest": key,
                "body_id": fetched.sha256,
                "etag": fetched.etag,
                "last_modified": fetched.last_modified,
                "adapter_version": self.source.adapter.version,
                "outline": rf"\x{msgspec.msgpack.encode(fetched.page.outline()).hex()}",
            }
            for key, fetched in pages.items()
            if not fetched.already_applied
        ]
        bulk.insert(AppliedPage, fresh)
