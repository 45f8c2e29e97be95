"""Finding the board behind an employer's own careers page.

It fetches, so the page first becomes a JSON-LD source with a policy decision, like anything that is fetched. If the
page turns out to embed a vendor's board, that source becomes the board. Otherwise it stays as it is.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from urllib.parse import urljoin

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from ladder.actions.on_sources import import_sources
from scans import decisions
from scans.claim import claim
from scans.commit import finish
from scans.connections import release_connection, shared_connections
from scans.models import Scan, Snapshot
from scans.recorder import Overtaken, Recorder
from sources.adapters import (
    ADAPTERS,
    UnreadableUrl,
    UnsupportedUrl,
    documents,
    links,
    read_address,
    recognise,
    schema_org,
)
from sources.adapters.clues import board_on
from sources.adapters.types import Board, BrokenResponse, Request
from sources.errors import Refusal
from sources.locks import lock_name, lock_source
from sources.models import Source
from sources.policy import Signing
from sources.private_boards import private_word
from sources.registry import Addition, Entry, Result, identity_of
from sources.text import text

GENERIC = "jsonld"
MOST_REDIRECTS = 5


def discover_all(additions: Sequence[Addition], approval: Signing) -> Iterator[Addition]:
    """Each row in its order, after discovery if it named no board. Several sites are asked at once."""
    sites = [site_to_ask(addition) for addition in additions]
    waiting = defaultdict(list)
    for site, addition in zip(sites, additions, strict=True):
        if site:
            waiting[site].append(addition.entry)
    threads = min(settings.LADDER_CONCURRENCY, len(waiting))
    if threads <= 1:
        yield from (discover(one.entry, approval) if site else one for site, one in zip(sites, additions, strict=True))
        return
    with shared_connections(threads):
        pool = ThreadPoolExecutor(threads)
        try:
            # With this thread's context, what they announce is published when the command ends.
            found = {
                site: pool.submit(copy_context().run, discover_in_turn, entries, approval)
                for site, entries in waiting.items()
            }
            for site, addition in zip(sites, additions, strict=True):
                yield found[site].result().pop(0) if site else addition
        finally:
            pool.shutdown(cancel_futures=True)


def site_to_ask(addition: Addition) -> str:
    names_no_board = addition.result == Result.UNSUPPORTED and not addition.entry.vendor
    return read_address(addition.entry.url).host.removeprefix("www.") if names_no_board else ""


def discover_in_turn(entries: list[Entry], approval: Signing) -> list[Addition]:
    """One site's pages. The first may settle the others, which then need no request."""
    try:
        return [discover(entry, approval) for entry in entries]
    finally:
        release_connection()


def discover(entry: Entry, approval: Signing) -> Addition:
    try:
        page_url = ADAPTERS[GENERIC].careers_url(recognise(entry.url, GENERIC))
    except ValueError as error:
        return Addition(entry, Result.UNSUPPORTED, problem=str(error))
    key = key_of(page_url)
    home = urljoin(page_url, "/")
    covering = Q(discovered_from__contains=[key])
    if links.is_posting(page_url, home):
        covering |= Q(vendor=GENERIC, key=key_of(home), status__in=Source.ENABLED)
    if known := Source.objects.filter(covering).first():
        return Addition(entry, Result.ALREADY_KNOWN, known)
    [addition] = import_sources([replace(entry, vendor=GENERIC)], approval, alone=True)
    page = addition.source
    assert page
    if page.has_sightings:
        return replace(addition, entry=entry)
    with lock_source(page) as page:
        decisions.set_status(page, Source.Status.ACTIVE, timezone.now())
    scan = claim(page.pk, timezone.now(), only_if_due=False)
    assert scan
    try:
        if scan.state == Scan.State.REFUSED:
            raise Refusal(scan.message)
        board = look(scan)
        problem = ""
    except (Refusal, BrokenResponse, Overtaken, UnreadableUrl, UnsupportedUrl) as error:
        board = None
        problem = f"The page could not be read. {error}"
    if board and board.vendor != GENERIC and private_word(board.token):
        # It becomes a source of its own, so that it does not take over the page's approval.
        [own] = import_sources([replace(entry, url=ADAPTERS[board.vendor].careers_url(board), vendor=board.vendor)])
        conclude(entry, scan, key, board, problem)
        return replace(own, entry=entry)
    found = conclude(entry, scan, key, board, problem)
    return replace(found, approved=addition.approved and found.source == page)


def key_of(url: str) -> str:
    return identity_of(recognise(url, GENERIC))[1]


def look(scan: Scan) -> Board | None:
    """The board to scan in place of the page, if there is one."""
    adapter = ADAPTERS[GENERIC]
    gateway = Recorder(scan).gateway()
    url = start = adapter.careers_url(scan.source.board)
    for _ in range(MOST_REDIRECTS):
        reply = gateway.fetch(Request(url), Snapshot.Purpose.LIST)
        location = text(reply.headers.get("Location"))
        if reply.status == 200:
            return board_on(url, reply.body) or site_behind(start, url, reply.body)
        if not (300 <= reply.status < 400 and location and (url := links.resolve(url, location))):
            break
        if board := board_on(url, url.encode()):
            return board
    raise Refusal(reply.error or adapter.diagnose(reply.status, reply.body, location)[1])


def site_behind(start: str, url: str, body: bytes) -> Board | None:
    """One posting's page stands for its whole site, and a page that has moved to another site for that one."""
    home = urljoin(url, "/")
    if links.is_posting(url, home) and len(schema_org.postings_on(documents.links_and_scripts(body))) == 1:
        return recognise(home, GENERIC)
    return None if links.same_site(url, start) else recognise(url, GENERIC)


@transaction.atomic
def conclude(entry: Entry, scan: Scan, key: str, board: Board | None, problem: str) -> Addition:
    lock_name("add_sources")
    found = identity_of(board) if board else None
    known = Source.objects.filter(vendor=found[0], key=found[1]).exclude(pk=scan.source_id).first() if found else None
    with lock_source(scan.source) as source:
        now = timezone.now()
        if scan.state == Scan.State.RUNNING:
            scan.state = Scan.State.FAILED if problem else Scan.State.STALE
            scan.reason = "discovery"
            scan.message = problem or f"This only looked for the board, and found {board.name if board else 'none'}."
            finish(scan, source, now)
        if problem or known:
            decisions.set_status(source, Source.Status.RETIRED, now)
        elif board and found:
            source.vendor = board.vendor
            source.token = board.token
            source.host = board.host
            source.key = found[1]
        if not problem and not known:
            source.discovered_from = [key]
            source.save()
            return Addition(entry, Result.ADDED, source)
    if known is None:
        return Addition(entry, Result.UNREADABLE, problem=problem)
    Source.objects.filter(pk=known.pk).update(discovered_from=[*known.discovered_from, key])
    return Addition(entry, Result.ALREADY_KNOWN, known)
