"""Reading a past scan again from its stored snapshots, with no network."""

from collections import defaultdict, deque

from scans.models import Scan, Snapshot
from scans.reading import FetchedPage, Reading
from scans.walk import drive
from sources.adapters.types import BrokenResponse, Request, digest


def reading_of(scan: Scan) -> Reading:
    source = scan.source
    answers: defaultdict[Request, deque[Snapshot]] = defaultdict(deque)
    failures = {}
    for snapshot in scan.snapshots.filter(purpose=Snapshot.Purpose.LIST).select_related("body").order_by("pk"):
        if snapshot.status in (200, 304):
            answers[snapshot.request].append(snapshot)
        else:
            failures[snapshot.request] = snapshot.status

    def fetch(request: Request) -> FetchedPage:
        snapshot = answers[request].popleft() if answers[request] else None
        if snapshot is None or snapshot.body is None:
            message = f"Scan {scan.pk} holds no answer to {request.url}."
            raise BrokenResponse("not_stored", message, status=failures.get(request, 0))
        page = source.adapter.read_page(source.board, snapshot.body.content)
        return FetchedPage(digest(request), snapshot.pk, snapshot.body.sha256, page)

    pages: list[FetchedPage] = []
    return Reading(drive(source.adapter.walk(source.board), pages, fetch), pages)
