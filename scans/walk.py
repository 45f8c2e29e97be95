"""Fetching a board's pages as its adapter names them, outside any transaction."""

from collections.abc import Callable

import msgspec
from django.conf import settings

from scans.followup import FollowUp
from scans.gateway.client import Forbidden
from scans.models import AppliedPage, Scan, Snapshot
from scans.reading import FetchedPage, Reading
from scans.recorder import Recorder
from sources.adapters.types import BrokenResponse, Incomplete, Listing, Page, Request, Walk
from sources.digests import digest
from sources.text import text

OUTLINE = msgspec.msgpack.Decoder(Page)


def drive(walk: Walk, pages: list[FetchedPage], fetch: Callable[[Request], FetchedPage]) -> Listing:
    """Answer an adapter's requests until it is done, gathering the pages."""
    try:
        request = next(walk)
        while True:
            if len(pages) >= settings.LADDER_MAX_PAGES:
                raise Incomplete("too_many_pages", f"The board has more than {settings.LADDER_MAX_PAGES} pages.")
            try:
                fetched = fetch(request)
            except BrokenResponse as error:
                request = walk.throw(error)
                continue
            for row in fetched.page.rows:
                row.page = len(pages)
            pages.append(fetched)
            request = walk.send(fetched.page)
    except StopIteration as end:
        listing: Listing = end.value
        return listing


class Walker:
    def __init__(self, scan: Scan) -> None:
        self.source = scan.source
        self.adapter = self.source.adapter
        self.recorder = Recorder(scan)
        self.gateway = self.recorder.gateway()
        self.pages: list[FetchedPage] = []
        self.linked: frozenset[str] = frozenset()

    def read(self) -> Reading:
        """The whole board, or BrokenResponse, Forbidden or Overtaken. `pages` holds what was read either way."""
        try:
            listing = drive(self.adapter.walk(self.source.board), self.pages, self.fetch_page)
        except BrokenResponse as error:
            self.linked = error.seen
            if error.reason != "robots":
                raise
            fix = f"ladder policy exempt {self.source.argument} --reason TEXT"
            raise Forbidden("robots", f"{error} If the vendor documents this API as public, run `{fix}`.") from None
        reading = Reading(listing, self.pages)
        FollowUp(self.source, reading, self.gateway, self.recorder).run()
        return reading

    def seen(self) -> frozenset[str]:
        """The posting ids on the pages read so far."""
        rows = (row for fetched in self.pages for row in fetched.page.rows)
        return self.linked | {row.id for row in rows if not row.unlisted and not row.names}

    def fetch_page(self, request: Request) -> FetchedPage:
        key = digest(request)
        applied = self.recorder.applied.get(key)
        validators = validators_of(applied) if applied and not request.body else {}
        try:
            reply = self.gateway.fetch(request, Snapshot.Purpose.LIST, validators)
        except Forbidden as refusal:
            if refusal.reason == "robots":  # The adapter may be able to do without this page.
                raise BrokenResponse("robots", str(refusal)) from None
            raise
        not_modified = reply.status == 304 and bool(validators)
        if reply.reason in ("too_large", "too_slow"):
            raise Incomplete(reply.reason, reply.error)
        if reply.reason:
            raise BrokenResponse(reply.reason, reply.error)
        if reply.status != 200 and not not_modified:
            location = text(reply.headers.get("Location"))
            problem = self.adapter.diagnose(reply.status, reply.body, location)
            raise BrokenResponse(*problem, status=reply.status, location=location)

        sha256 = self.recorder.sha256
        etag, last_modified = (header(reply.headers.get(name, "")) for name in ("ETag", "Last-Modified"))
        if applied and not_modified:
            etag, last_modified = etag or applied.etag, last_modified or applied.last_modified
        is_current = applied and applied.adapter_version == self.adapter.version
        outline = OUTLINE.decode(applied.outline) if applied and is_current else None
        if applied and outline and applied.body_id == sha256:
            page, already_applied = outline, (etag, last_modified) == (applied.etag, applied.last_modified)
        else:
            body = applied.body.content if applied and not_modified else reply.body
            page = self.adapter.read_changed_page(self.source.board, body, outline.rows if outline else ())
            already_applied = False
        return FetchedPage(key, self.recorder.snapshot_id, sha256, page, etag, last_modified, already_applied)


def validators_of(applied: AppliedPage) -> dict[str, str]:
    headers = {"If-None-Match": applied.etag, "If-Modified-Since": applied.last_modified}
    return {name: value for name, value in headers.items() if value}


def header(value: str) -> str:
    """A validator that can be stored and sent back as it came, else nothing."""
    return value.strip() if value.isascii() and value.isprintable() and len(value) <= 500 else ""
