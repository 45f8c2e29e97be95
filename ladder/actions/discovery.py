"""Finding the board behind an employer's own careers page.

It fetches, so the page first becomes a JSON-LD source with a policy decision, like anything that is fetched. If the
page turns out to embed a vendor's board, that source becomes the board. Otherwise it stays as it is, unless
it has nothing to read.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from functools import cache
from urllib.parse import urljoin

from django.conf import settings
from django.db.models import Q

from ladder.actions.board_search import BoardSearch, guessed_boards
from ladder.actions.discovery_by_id import discover_by_id
from ladder.actions.discovery_scan import GENERIC, add_found, conclude, end_scan, give_up, key_of, remember, start_scan
from ladder.actions.on_sources import import_sources, retire
from scans.connections import release_connection, shared_connections
from scans.models import Scan
from scans.recorder import Overtaken, Recorder
from sources.adapters import ADAPTERS, certain_board, documents, links, read_address, recognise, schema_org
from sources.adapters.clues import board_on, site_at
from sources.adapters.left_out import BY_HAND, missing_adapter, why_left_out
from sources.adapters.posting_ids import likely_posting_id, posting_id_in
from sources.adapters.types import Board, BrokenResponse
from sources.errors import Refusal
from sources.locks import lock_source
from sources.models import Source
from sources.policy import Signing
from sources.registry import Addition, Entry, Result

# The answers by which a site shows that it is not the vendor's that its address suggested.
NO_SUCH_BOARD = ("not_found", "malformed", "redirect")
SCRIPT = re.compile(rb"<script\b", re.IGNORECASE)
SHELL = (
    "The page names no board, and neither it nor a sitemap shows any posting. It may show its jobs only to a browser."
    " Give the address of one posting, or add the job by hand."
    " To watch the page all the same, name jsonld as its vendor."
)


class NothingToRead(Exception):
    pass


def discover_all(additions: Sequence[Addition], approval: Signing) -> Iterator[Addition]:
    """Each row in its order, after discovery if it named no board for certain. Several sites are asked at once."""
    sites = [site_to_ask(addition) for addition in additions]
    waiting = defaultdict(list)
    for site, addition in zip(sites, additions, strict=True):
        if site:
            waiting[site].append(addition)

    def in_order(found_at: Callable[[str], list[Addition]]) -> Iterator[Addition]:
        return (found_at(site).pop(0) if site else one for site, one in zip(sites, additions, strict=True))

    threads = min(settings.LADDER_CONCURRENCY, len(waiting))
    if threads <= 1:
        yield from in_order(cache(lambda site: discover_site(waiting[site], approval)))
        return
    with shared_connections(threads):
        pool = ThreadPoolExecutor(threads)
        try:
            # With this thread's context, what they announce is published when the command ends.
            found = {
                site: pool.submit(copy_context().run, discover_in_thread, rows, approval)
                for site, rows in waiting.items()
            }
            yield from in_order(lambda site: found[site].result())
        finally:
            pool.shutdown(cancel_futures=True)


def site_to_ask(addition: Addition) -> str:
    if addition.entry.vendor or addition.result == Result.UNREADABLE:
        return ""
    address = read_address(addition.entry.url)
    return "" if certain_board(address) or why_left_out(address) else address.host.removeprefix("www.")


def discover_in_thread(additions: list[Addition], approval: Signing) -> list[Addition]:
    try:
        return discover_site(additions, approval)
    finally:
        release_connection()


def discover_site(additions: list[Addition], approval: Signing) -> list[Addition]:
    """One site's rows. The first may settle the others, which then need no request."""
    found = list(additions)
    with_ids = defaultdict(list)
    replaced: dict[Source, Source | None] = {}
    for index, addition in enumerate(additions):
        entry = addition.entry
        if addition.source and addition.result == Result.ADDED:
            found[index] = check_guess(addition, addition.source, approval)
            replaced[addition.source] = found[index].source
        elif addition.source:
            found[index] = replace(addition, source=replaced.get(addition.source, addition.source))
        elif posting := posting_id_in(read_address(entry.url)):
            with_ids[posting.vendor, entry.company.casefold()].append(index)
        else:
            found[index] = discover_page(entry, approval)
    for indexes in with_ids.values():
        entries = [additions[index].entry for index in indexes]
        for index, addition in zip(indexes, discover_by_id(entries, approval), strict=True):
            found[index] = addition
    return found


def discover(entry: Entry, approval: Signing) -> Addition:
    """Add one address, and look for its board unless it names one for certain."""
    [addition] = discover_all(import_sources([entry], approval, alone=True), approval)
    return addition


def check_guess(guessed: Addition, source: Source, approval: Signing) -> Addition:
    """A new board that was told from the form of its address may be no such board, or may only front another."""
    scan = start_scan(source)
    search = BoardSearch(Recorder(scan))
    behind = None
    is_wrong = False
    with suppress(Refusal, Overtaken):
        try:
            search.first_page(source.board)
            behind = search.board_behind(source.board)
        except BrokenResponse as error:
            is_wrong = error.reason in NO_SUCH_BOARD
    with lock_source(source) as locked:
        end_scan(scan, locked, None if is_wrong else behind or source.board)
    if behind:
        better = add_found(guessed.entry, behind, approval)
    else:
        better = discover_page(guessed.entry, approval) if is_wrong else guessed
    if better.source in (None, source):
        return guessed
    if behind and better.source:
        remember(better.source, [source.name])
    retire(source, approval.by)  # It stays known, so that the same list does not add it again.
    return better


def discover_page(entry: Entry, approval: Signing) -> Addition:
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
    [page] = import_sources([replace(entry, vendor=GENERIC)], approval, alone=True)
    page = replace(page, entry=entry)
    assert page.source
    if page.source.has_sightings:
        return page
    scan = start_scan(page.source)
    try:
        if scan.state == Scan.State.REFUSED:
            raise Refusal(scan.message)
        return conclude(page, scan, look(Recorder(scan)), [key])
    except NothingToRead as error:
        failure = Addition(entry, Result.UNSUPPORTED, problem=str(error))
    except (Refusal, BrokenResponse, Overtaken, ValueError) as error:
        failure = Addition(entry, Result.UNREADABLE, problem=f"The page could not be read. {error}")
    give_up(scan, failure.problem)
    return failure


def look(recorder: Recorder) -> Board | None:
    """The board to scan in place of the page that is the recorder's source, if there is one."""
    search = BoardSearch(recorder)
    page = recorder.scan.source
    start = ADAPTERS[GENERIC].careers_url(page.board)
    url, body = search.open_page(start)
    if site := site_at(url, body):
        with suppress(BrokenResponse):
            search.first_page(site)
            return search.board_behind(site) or site
    if board := board_on(url, body):
        return board
    if posting := likely_posting_id(read_address(url), body):
        board = search.board_holding(posting, guessed_boards(url, posting, page.company.name))
    if board:
        return board
    site = site_behind(start, url, body)
    if SCRIPT.search(body) and not has_postings(body) and not search.shows_postings(site or page.board):
        raise NothingToRead(SHELL)
    return site


def has_postings(body: bytes) -> bool:
    return bool(schema_org.postings_on(documents.links_and_scripts(body)))


def site_behind(start: str, url: str, body: bytes) -> Board | None:
    """One posting's page stands for its whole site, and a page that has moved to another site for that one."""
    home = urljoin(url, "/")
    postings = schema_org.postings_on(documents.links_and_scripts(body))
    if links.is_posting(url, home) and len(postings) == 1:
        return recognise(home, GENERIC)
    if not postings and (links.is_one_posting(start) or missing_adapter(read_address(url))):
        problem = f"The page names no board, and shows its job only to a browser or without markup. {BY_HAND}"
        raise NothingToRead(missing_adapter(read_address(url)) or problem)
    return None if links.same_site(url, start) else recognise(url, GENERIC)
