"""Reading a source's stored pages with today's adapter. It adds revisions, and never changes presence."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import TypeVar

from django.db.models import Q
from msgspec.structs import asdict

from scans.models import Occurrence, Revision, Snapshot
from scans.revisions import Revisions
from scans.stored_postings import open_postings
from sources.adapters.types import Board, BrokenResponse, Row
from sources.db import bulk
from sources.models import Source

BODIES_AT_ONCE = 20
Parsed = TypeVar("Parsed")


def reread(source: Source) -> set[int]:
    """Returns the ids of all its open postings. The caller holds the company's lock."""
    known = open_postings(source.pk)
    revisions = Revisions(source)
    latest = Revision.objects.filter(occurrence__any=[one.id for one in known.values()], snapshot__isnull=False)
    latest = latest.annotate(in_list=Q(row__isnull=False))
    latest = latest.order_by("occurrence", "in_list", "-pk").distinct("occurrence", "in_list")
    cited = list(latest.values_list("occurrence__external_id", "snapshot", "in_list"))
    for snapshot_id, row in rows(source, {posting_id: pk for posting_id, pk, in_list in cited if in_list}):
        if row.posting:
            one = known[row.id]
            detail_at = known[row.id].detail_at
            revisions.add_row(one, row, row.posting, snapshot_id)
            one.detail_at = detail_at  # The posting has not changed, so its detail page is as fresh as it was.
    details = {pk: posting_id for posting_id, pk, in_list in cited if not in_list}
    for snapshot_id, posting in parsed(source, details, source.adapter.read_detail):
        revisions.add_detail(known[details[snapshot_id]], posting, snapshot_id)
    changed = {one.id: one for one, _ in revisions.pending}
    bulk.update(Occurrence, [asdict(one) for one in changed.values()])
    revisions.write()
    if changed:
        source.applied_pages.all().delete()  # Their outlines are the old adapter's.
    return {one.id for one in known.values()}


def rows(source: Source, cited: dict[str, int]) -> Iterator[tuple[int, Row]]:
    """Each posting's row on the newest stored page that has it: an applied page, else the one its revision cites."""
    applied = Snapshot.objects.filter(scan__source=source, body__in=source.applied_pages.values("body"))
    newest = applied.filter(scan__state__in=["committed", "quarantined"]).order_by("body", "-pk").distinct("body")
    wanted = dict(cited)
    for snapshot_id, page in parsed(source, list(newest.values_list("pk", flat=True)), source.adapter.read_page):
        yield from ((snapshot_id, row) for row in page.rows if row.title and wanted.pop(row.id, 0))
    for snapshot_id, page in parsed(source, set(wanted.values()), source.adapter.read_page):
        own = (row for row in page.rows if row.title and wanted.get(row.id) == snapshot_id)
        yield from ((snapshot_id, row) for row in own if wanted.pop(row.id))


def parsed(
    source: Source, snapshot_ids: Collection[int], read: Callable[[Board, bytes], Parsed]
) -> Iterator[tuple[int, Parsed]]:
    """What each snapshot's body says, leaving out any that today's adapter cannot read."""
    snapshots = Snapshot.objects.filter(pk__any=snapshot_ids).select_related("body").order_by("pk")
    for snapshot in snapshots.iterator(BODIES_AT_ONCE) if snapshot_ids else ():
        with suppress(BrokenResponse):
            yield snapshot.pk, read(source.board, snapshot.content)
