"""Postings that are kept as their place in a stored page, until something needs more of them.

The caller holds the company's lock. It says which may wait, and gives a job to each that is completed.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple, TypedDict

from msgspec.structs import asdict

from scans.models import Deferred, Occurrence
from scans.rereading import parsed
from scans.revisions import Revisions
from scans.stored_postings import StoredPosting
from sources.adapters.types import Posting, Row
from sources.db import bulk
from sources.db.statements import array, run
from sources.models import Source

LEVELS = "SELECT occurrence_id, level FROM scans_deferred WHERE occurrence_id = ANY(%s::bigint[])"
FORGET = "DELETE FROM scans_deferred WHERE occurrence_id = ANY(%s::bigint[])"


class Label(TypedDict):
    """What it takes to tell when a deferred posting is needed."""

    level: str
    title: int
    address: int | None


class StoredRow(NamedTuple):
    row: Row
    posting: Posting
    snapshot_id: int


# Gives None for a posting that may not wait.
Sift = Callable[[Posting], Label | None]


def never(posting: Posting) -> None:
    """The sift that lets no posting wait."""


def levels_of(occurrence_ids: Collection[int]) -> dict[int, str]:
    """Those that are deferred, each with its level."""
    return dict(run(LEVELS, [array(occurrence_ids)], keep_plan=False)) if occurrence_ids else {}


def defer(source: Source, labels: Mapping[int, tuple[Label, int]]) -> None:
    """`labels` has each occurrence's label, and the snapshot that holds its row."""
    rows = [
        {"occurrence_id": pk, "source_id": source.pk, "snapshot_id": snapshot_id, **label}
        for pk, (label, snapshot_id) in labels.items()
    ]
    bulk.insert(Deferred, rows, on_conflict="replace")


def stored_rows(source: Source, occurrence_ids: Collection[int]) -> Iterator[tuple[int, StoredRow]]:
    """Those that are deferred, each as today's adapter reads it. One that it cannot read is left out."""
    deferred = Deferred.objects.filter(occurrence__any=occurrence_ids)
    places = deferred.values_list("snapshot", "occurrence__external_id", "occurrence")
    wanted = {(snapshot_id, key): pk for snapshot_id, key, pk in places}
    for snapshot_id, page in parsed(source, {snapshot_id for snapshot_id, _ in wanted}, source.adapter.read_page):
        for row in reversed(page.rows):  # Of two rows with one id, a walk keeps the later.
            if row.title and row.posting and (pk := wanted.pop((snapshot_id, row.id), None)):
                yield pk, StoredRow(row, row.posting, snapshot_id)


def complete(source: Source, occurrence_ids: Collection[int]) -> dict[int, StoredPosting]:
    """Write the revisions that these deferred postings lack, and give the postings as they then are.

    One whose bytes cannot be read is like a row without a title, until a scan reads it afresh.
    """
    if not occurrence_ids:
        return {}
    columns = Occurrence.objects.filter(pk__any=occurrence_ids).values_list(*StoredPosting.__struct_fields__)
    postings = {row[0]: StoredPosting(*row) for row in columns}
    for one in postings.values():
        one.row_digest = None
    revisions = Revisions(source)
    for pk, stored in stored_rows(source, occurrence_ids):
        revisions.add_row(postings[pk], *stored)
    for one in postings.values():
        if one.row_digest is None and one.status == Occurrence.Status.ACTIVE:
            one.status = Occurrence.Status.UNKNOWN
    bulk.update(Occurrence, [asdict(one) for one in postings.values()])
    revisions.write()
    run(FORGET, [array(occurrence_ids)], keep_plan=False)
    return postings


def sift_again(source: Source, sift: Sift) -> set[int]:
    """Label its deferred postings by today's adapter and rules. Returns those that may wait no longer."""
    deferred = set(source.deferred.values_list("occurrence", flat=True))
    labels = {}
    for pk, stored in stored_rows(source, deferred) if deferred else ():
        if label := sift(stored.posting):
            labels[pk] = label, stored.snapshot_id
    defer(source, labels)
    return deferred - labels.keys()
