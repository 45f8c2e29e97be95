"""Reading a source's stored pages with today's adapter. It adds revisions, and never changes presence."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import asdict

from scans import bulk
from scans.known import open_postings
from scans.models import Body, Occurrence, Revision, Snapshot
from scans.sightings import Revisions
from sources.adapters.types import BrokenResponse, Row
from sources.models import Source


def reread(source: Source) -> set[int]:
    """Gives the ids of the open postings that now read differently. The caller holds the company's lock."""
    known, revisions = open_postings(source.pk), Revisions(source.adapter.version)
    latest = Revision.objects.filter(occurrence__any=[one.id for one in known.values()], snapshot__isnull=False)
    latest = latest.order_by("occurrence", "-pk").distinct("occurrence")
    cited = ("occurrence__external_id", "snapshot")
    for snapshot_id, row in rows(source, dict(latest.filter(row__isnull=False).values_list(*cited))):
        if row.posting:
            one, detail_at = known[row.id], known[row.id].detail_at
            revisions.add_row(one, row, row.posting, snapshot_id)
            one.detail_at = detail_at  # The posting has not changed, so its detail page is as fresh as it was.
    for posting_id, snapshot_id in latest.filter(row=None).values_list(*cited):
        with suppress(BrokenResponse):
            posting = source.adapter.read_detail(source.board, Body.objects.get(snapshot=snapshot_id).content)
            revisions.add_detail(known[posting_id], posting, snapshot_id)
    changed = {one.id: one for one, _ in revisions.pending}
    bulk.update(Occurrence, [asdict(one) for one in changed.values()])
    revisions.write()
    if changed:
        source.applied_pages.all().delete()  # Their outlines are the old adapter's.
    return set(changed)


def rows(source: Source, cited: dict[str, int]) -> Iterator[tuple[int, Row]]:
    """Each posting's row on the newest stored page that has it: an applied page, else the one its revision cites."""
    applied = Snapshot.objects.filter(scan__source=source, body__in=source.applied_pages.values("body"))
    newest = applied.filter(scan__state__in=["committed", "quarantined"]).order_by("body", "-pk").distinct("body")
    wanted = dict(cited)
    by_snapshot = defaultdict(set)
    for posting_id, snapshot_id in cited.items():
        by_snapshot[snapshot_id].add(posting_id)
    for snapshot_id, ids in [*((pk, set(cited)) for pk in newest.values_list("pk", flat=True)), *by_snapshot.items()]:
        if not ids.isdisjoint(wanted):
            with suppress(BrokenResponse):
                page = source.adapter.read_page(source.board, Body.objects.get(snapshot=snapshot_id).content)
                yield from (
                    (snapshot_id, row) for row in page.rows if row.id in ids and row.title and wanted.pop(row.id, 0)
                )
