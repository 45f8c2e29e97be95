"""Stands between a scan and its gateway: it permits each request, and stores each attempt as a snapshot."""

import hashlib

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from scans import packing
from scans.claim import no_acquisition
from scans.gateway.client import OPTIONAL, Gateway
from scans.gateway.transport import Reply
from scans.models import AppliedPage, Scan
from scans.packing import Packed, Sibling
from sources.adapters.types import Request
from sources.db.compiled import compiled
from sources.db.statements import run
from sources.digests import digest
from sources.models import Source
from sources.text import text

REDIRECTS = "Redirects to "
PERMIT = "SELECT generation, fetch_until > %s FROM sources_source WHERE id = %s"
# The body is sent only when it may be new. If it is not, the update that does nothing still locks its row, so
# retention cannot take it before the snapshot cites it.
STORE = """
    WITH body AS (
        INSERT INTO scans_body (sha256, size, compressed, base_id, version)
        SELECT %(sha256)s::text, %(size)s, %(compressed)s::bytea, %(base)s::text, %(version)s
        WHERE %(compressed)s::bytea IS NOT NULL
        ON CONFLICT (sha256) DO UPDATE SET size = excluded.size WHERE false
        RETURNING 1
    )
    INSERT INTO scans_snapshot
        (scan_id, purpose, url, request_body, fetched_at, elapsed_ms, status, error, body_id, charset)
    VALUES (
        %(scan)s, %(purpose)s, %(url)s, %(body)s, %(at)s, %(ms)s, %(status)s, %(error)s, %(sha256)s::text, %(charset)s
    )
    RETURNING id, EXISTS (SELECT FROM body)
"""


class Overtaken(Exception):
    """A newer generation exists, so this walk can never commit."""


class Recorder:
    def __init__(self, scan: Scan, *, fenced: bool = True) -> None:
        """Unfenced, it adds requests to a scan that has ended, and needs no lease."""
        self.scan = scan
        self.fenced = fenced
        self.renew_at = scan.started_at + settings.LADDER_LEASE / 4
        self.applied = {page.request_digest: page for page in applied_pages(scan.source_id)}
        self.whole_detail: Sibling | None = None
        # Of the latest attempt.
        self.snapshot_id = 0
        self.sha256 = ""
        self.fetched_at = scan.started_at

    def gateway(self) -> Gateway:
        source = self.scan.source
        exempt = source.may("ignore_robots", timezone.now())
        return Gateway(self, source.adapter, exempt_from_robots=exempt, is_unreadable=source.is_unreadable)

    def permit(self) -> None:
        now = timezone.now()
        [(generation, may_fetch)] = run(PERMIT, [now, self.scan.source_id])
        if not may_fetch:
            raise no_acquisition()
        if self.fenced and generation != self.scan.generation:
            raise Overtaken
        if self.fenced and now > self.renew_at:
            Source.objects.filter(pk=self.scan.source_id, generation=generation).update(
                lease_until=now + settings.LADDER_LEASE
            )
            self.renew_at = now + settings.LADDER_LEASE / 4

    def record(self, request: Request, reply: Reply, purpose: str) -> None:
        applied = self.applied.get(digest(request))
        known = applied.body_id if applied else ""
        if reply.status == 304:
            self.sha256 = known
        else:
            self.sha256 = hashlib.sha256(reply.body).hexdigest() if reply.body else ""
        may_be_new = self.sha256 not in ("", known)
        is_detail = purpose in OPTIONAL and reply.status == 200 and len(reply.body) >= packing.SMALLEST_WORTH_COMPARING
        packed = self.pack(reply.body, known, is_detail=is_detail) if may_be_new else Packed(None)
        location = text(reply.headers.get("Location"))
        self.fetched_at = timezone.now()
        snapshot = {
            "scan": self.scan.pk,
            "purpose": purpose,
            "url": request.url,
            "body": request.body,
            "at": self.fetched_at,
            "ms": round(reply.elapsed * 1000),
            "status": reply.status,
            "error": text(reply.error) or (location and REDIRECTS + location),
            "sha256": self.sha256 or None,
            "charset": reply.charset,
            "size": len(reply.body),
            **packed._asdict(),
        }
        [(self.snapshot_id, was_new)] = run(STORE, snapshot)
        if is_detail and was_new and packed.compressed and not packed.base:
            self.whole_detail = Sibling(self.sha256, reply.body, len(packed.compressed))

    def pack(self, body: bytes, previous: str, *, is_detail: bool) -> Packed:
        if previous:
            return packing.after(previous, body)
        if is_detail and self.whole_detail:
            return packing.beside(self.whole_detail, body)
        return packing.whole(body)


@compiled
def applied_pages(source_id: int) -> QuerySet[AppliedPage]:
    return AppliedPage.objects.filter(source=source_id)
