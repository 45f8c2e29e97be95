"""Reading a past scan again from its stored snapshots, with no network."""

from collections import defaultdict, deque

from scans.models import Scan, Snapshot
from scans.reading import FetchedPage, Reading
from scans.recorder import REDIRECTS
from scans.walk import drive
from sources.adapters.types import BrokenResponse, Request
from sources.digests import digest


def reading_of(scan: Scan) -> Reading:
    source = scan.source
    answers: defaultdict[Request, deque[Snapshot]] = defaultdict(deque)
    failures = {}
    for snapshot in scan.snapshots.filter(purpose=Snapshot.Purpose.LIST).select_related("body").order_by("pk"):
        if snapshot.status in (200, 304):
            answers[key_of(snapshot.request)].append(snapshot)
        else:
            failures[key_of(snapshot.request)] = snapshot

    def fetch(request: Request) -> FetchedPage:
        key = key_of(request)
        snapshot = answers[key].popleft() if answers[key] else None
        if snapshot is None and (failed := failures.get(key)):  # An adapter may have gone on from this.
            location = failed.error.removeprefix(REDIRECTS) if failed.error.startswith(REDIRECTS) else ""
            problem = source.adapter.diagnose(failed.status, failed.content, location)
            raise BrokenResponse(*problem, status=failed.status, location=location)
        if snapshot is None:
            raise BrokenResponse("not_stored", f"Scan {scan.pk} holds no answer to {request.url}.")
        page = source.adapter.read_page(source.board, snapshot.content)
        return FetchedPage(digest(request), snapshot.pk, snapshot.body_id or "", page, snapshot.fetched_at)

    pages: list[FetchedPage] = []
    return Reading(drive(source.adapter.walk(source.board), pages, fetch), pages)


def key_of(request: Request) -> Request:
    """An earlier version of an adapter may have asked without the slash at the end of a path, as Jobvite's did."""
    return Request(request.url.replace("/?", "?"), request.body)
