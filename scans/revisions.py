"""Gathering the rows and detail pages that differ from what is stored, to write them as revisions."""

from msgspec.structs import replace

from scans.descriptions import Seen, columns_for
from scans.models import Revision
from scans.stored_postings import StoredPosting
from sources.adapters.types import Posting, Row
from sources.db import bulk
from sources.digests import digest
from sources.models import Source


class Revisions:
    """The rows and details that differ from what is known, gathered to be written in one statement."""

    def __init__(self, source: Source) -> None:
        self.source_id = source.pk
        self.adapter_version = source.adapter.version
        self.pending: list[tuple[StoredPosting, dict[str, object]]] = []
        self.descriptions: dict[int, str] = {}  # By digest.
        self.seen: list[Seen] = []  # The description of each that is pending.

    def add_row(self, one: StoredPosting, row: Row, posting: Posting, snapshot_id: int) -> None:
        if row.digest != one.row_digest:
            one.take_digests(row)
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
            "description_digest": text_digest,
        }
        self.pending.append((one, columns))
        self.seen.append(Seen(posting.description, snapshot_id))

    def write(self) -> None:
        described = zip(self.pending, columns_for(self.source_id, self.seen), strict=True)
        bulk.copy(Revision, [{"occurrence_id": one.id, **columns, **text} for (one, columns), text in described])
