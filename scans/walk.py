"""Fetching a board's pages as its adapter names them, outside any transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import pairwise

from django.conf import settings

from scans.applied_pages import read_outline
from scans.followup import follow_up
from scans.gateway.client import Forbidden, Postponed
from scans.gateway.transport import Reply
from scans.models import AppliedPage, Scan, Snapshot
from scans.models.body import DamagedBody
from scans.reading import FetchedPage, Reading
from scans.recorder import Recorder
from sources.adapters.types import BoardList, BrokenResponse, Incomplete, Page, Request, Walk
from sources.digests import digest
from sources.text import text

MAX_BOARD_ROWS = 500_000
LONGEST_GAP = timedelta(minutes=2)


def drive(walk: Walk, pages: list[FetchedPage], fetch: Callable[[Request], FetchedPage]) -> BoardList:
    """Answer an adapter's requests until it is done, gathering the pages."""
    rows = 0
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
            rows += fetched.page.received + len(fetched.page.links)
            if rows > MAX_BOARD_ROWS:
                raise Incomplete("too_large", f"The board has more than {MAX_BOARD_ROWS:,} rows and links.")
            request = walk.send(fetched.page)
    except StopIteration as end:
        return doubted_if_interrupted(end.value, pages)


def doubted_if_interrupted(board_list: BoardList, pages: list[FetchedPage]) -> BoardList:
    """Pages that were read far apart prove no absence.

    If one posting leaves and another comes in between, a live row can slide onto a page that was already read,
    and the total still adds up.
    """
    gaps = [later.fetched_at - earlier.fetched_at for earlier, later in pairwise(pages)]
    longest = max(gaps, default=timedelta(0))
    if longest > LONGEST_GAP:
        minutes = round(longest / timedelta(minutes=1))
        board_list.doubt = board_list.doubt or f"The walk waited {minutes} minutes between two pages."
        board_list.odd_rows = ()
    return board_list


class Walker:
    purpose: str = Snapshot.Purpose.LIST

    def __init__(self, scan: Scan, recorder: Recorder | None = None) -> None:
        self.source = scan.source
        self.adapter = self.source.adapter
        self.recorder = recorder or Recorder(scan)
        self.gateway = self.recorder.gateway()
        self.pages: list[FetchedPage] = []
        self.linked: frozenset[str] = frozenset()

    def read(self) -> Reading:
        """The whole board, or BrokenResponse, Forbidden or Overtaken. `pages` holds what was read either way."""
        try:
            self.require_public()
            board_list = drive(self.adapter.walk(self.source.board), self.pages, self.fetch_page)
        except BrokenResponse as error:
            self.linked = error.seen
            if error.reason != "robots":
                raise
            way_out = "If the vendor documents this API as public, an operator can exempt the source."
            raise Forbidden("robots", f"{error} {way_out}") from None
        reading = Reading(board_list, self.pages)
        follow_up(self.source, reading, self.gateway, self.recorder)
        return reading

    def seen(self) -> frozenset[str]:
        """The posting ids on the pages read so far."""
        rows = (row for fetched in self.pages for row in fetched.page.rows)
        return self.linked | {row.id for row in rows if not row.unlisted and not row.names}

    def state_after(self, error: Forbidden | BrokenResponse) -> Scan.State:
        """What a scan is called when this error has ended its walk."""
        if isinstance(error, Postponed):
            return Scan.State.REFUSED
        if isinstance(error, Forbidden):
            return Scan.State.PARTIAL if self.pages else Scan.State.REFUSED
        return Scan.State.PARTIAL if self.seen() or isinstance(error, Incomplete) else Scan.State.FAILED

    def require_public(self) -> None:
        if url := self.adapter.public_url(self.source.board):
            with robots_as_broken_response():
                self.gateway.require_public(url)

    def fetch_page(self, request: Request, *, conditional: bool = True) -> FetchedPage:
        key = digest(request)
        applied = self.recorder.applied.get(key)
        validators = validators_of(applied) if applied and conditional and not request.body else {}
        with robots_as_broken_response():
            reply = self.gateway.fetch(request, self.purpose, validators)
        unchanged = applied if validators and reply.status == 304 else None
        if not unchanged:
            self.require_success(reply)

        outline = self.outline_of(applied)
        etag, last_modified = validators_to_keep(reply, unchanged)
        if applied and outline and applied.body_id == self.recorder.sha256:
            page = outline
            already_applied = etag == applied.etag and last_modified == applied.last_modified
        else:
            try:
                body = unchanged.body.content if unchanged else reply.content
            except DamagedBody:
                return self.fetch_page(request, conditional=False)
            page = self.adapter.read_changed_page(self.source.board, body, outline.rows if outline else ())
            already_applied = False
        return FetchedPage(
            request_digest=key,
            snapshot_id=self.recorder.snapshot_id,
            sha256=self.recorder.sha256,
            page=page,
            fetched_at=self.recorder.fetched_at,
            etag=etag,
            last_modified=last_modified,
            already_applied=already_applied,
            earlier=applied if outline else None,
        )

    def require_success(self, reply: Reply) -> None:
        if reply.reason in ("too_large", "too_slow"):
            raise Incomplete(reply.reason, reply.error)
        if reply.reason:
            raise BrokenResponse(reply.reason, reply.error)
        if reply.status != 200:
            location = text(reply.headers.get("Location"))
            reason, message = self.adapter.diagnose(reply.status, reply.body, location)
            raise BrokenResponse(reason, message, status=reply.status, location=location)

    def outline_of(self, applied: AppliedPage | None) -> Page | None:
        """The page as it was last read, unless an older adapter read it."""
        if applied and applied.adapter_version == self.adapter.version:
            return read_outline(applied)
        return None


@contextmanager
def robots_as_broken_response() -> Iterator[None]:
    """An adapter may be able to do without a page that robots.txt bars, so it is told as of any failed page."""
    try:
        yield
    except Forbidden as refusal:
        if refusal.reason == "robots":
            raise BrokenResponse("robots", str(refusal)) from None
        raise


def validators_to_keep(reply: Reply, unchanged: AppliedPage | None) -> tuple[str, str]:
    """The ETag and the Last-Modified date to send next time."""
    if reply.charset:  # A 304 would not name the charset again.
        return "", ""
    etag = header(reply.headers.get("ETag", ""))
    last_modified = header(reply.headers.get("Last-Modified", ""))
    if unchanged:
        return etag or unchanged.etag, last_modified or unchanged.last_modified
    return etag, last_modified


def validators_of(applied: AppliedPage) -> dict[str, str]:
    headers = {"If-None-Match": applied.etag, "If-Modified-Since": applied.last_modified}
    return {name: value for name, value in headers.items() if value}


def header(value: str) -> str:
    """A validator that can be stored and sent back as it came, else nothing."""
    return value.strip() if value.isascii() and value.isprintable() and len(value) <= 500 else ""
