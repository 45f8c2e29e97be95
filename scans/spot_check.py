"""Asking the vendor about a few held postings for a reviewer. It leaves snapshots, and changes no presence."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from scans.claim import require_permission
from scans.followup import FollowUp
from scans.gateway.client import Forbidden
from scans.models import Hold, Occurrence, Scan, Snapshot
from scans.recorder import Recorder
from scans.replay import reading_of
from sources.adapters.types import BrokenResponse, Request
from sources.errors import Refusal
from sources.models import Source

POSTINGS_CHECKED = 3


@dataclass(frozen=True)
class Answer:
    occurrence_id: int
    verdict: str  # gone, still there, or no answer
    at: datetime
    body_id: str | None


def sample(hold: Hold) -> QuerySet[Occurrence]:
    """From the start, the middle and the end of what is held."""
    spread = {hold.held[(len(hold.held) - 1) * step // (POSTINGS_CHECKED - 1)] for step in range(POSTINGS_CHECKED)}
    return Occurrence.objects.filter(pk__any=spread).order_by("pk")


def can_check(source: Source) -> bool:
    return source.adapter.detail_request(source.board, "id", "/ref") is not None


def check(source: Source, hold: Hold) -> None:
    scan = source.scans.filter(state=Scan.State.QUARANTINED).order_by("started_at").last()
    if scan is None or not can_check(source):
        raise Refusal("These postings cannot be asked for one by one.")
    now, recorder = timezone.now(), Recorder(scan, fenced=False)
    try:
        require_permission(source, now)
        asking = FollowUp(source, reading_of(scan), recorder.gateway(), recorder)
        for posting in sample(hold):
            asking.ask(posting.external_id, posting.ref, Snapshot.Purpose.CHECK)
    except (Forbidden, BrokenResponse) as error:
        raise Refusal(f"The vendor was not asked. {error}") from None


def answers(source: Source, hold: Hold) -> list[Answer]:
    """The latest that the vendor has said about each sampled posting since the hold opened."""
    checks = Snapshot.objects.filter(scan__source=source, scan__finished_at__gte=hold.opened_at, purpose="check")
    found = []
    for posting in sample(hold):
        request = source.adapter.detail_request(source.board, posting.external_id, posting.ref) or Request("")
        # By its ending, because a Workday tenant may have answered under another spelling.
        ending = request.url[request.url.rfind("/") :]
        if ending and (snapshot := checks.filter(url__endswith=ending).select_related("body").order_by("pk").last()):
            found.append(Answer(posting.pk, verdict_of(source, snapshot), snapshot.fetched_at, snapshot.body_id))
    return found


def verdict_of(source: Source, snapshot: Snapshot) -> str:
    content = snapshot.body.content if snapshot.body else b""
    if source.adapter.is_gone(snapshot.status, content):
        return "gone"
    with suppress(BrokenResponse):
        if snapshot.status == 200 and source.adapter.read_detail(source.board, content):
            return "still there"
    return "no answer"
