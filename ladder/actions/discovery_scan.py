"""The source and the scan under which discovery fetches, and what becomes of that source."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from ladder.actions.on_sources import import_sources
from scans import decisions
from scans.claim import claim
from scans.commit import finish
from scans.models import Scan
from sources.adapters import ADAPTERS, recognise
from sources.adapters.types import Board
from sources.locks import lock_name, lock_source
from sources.models import Source
from sources.policy import Signing
from sources.private_boards import private_word
from sources.registry import Addition, Entry, Result, identity_of, known_sources

GENERIC = "jsonld"


def key_of(url: str) -> str:
    return identity_of(recognise(url, GENERIC))[1]


def start_scan(page: Source) -> Scan:
    """A page that was retired, after an earlier try, is active again until the scan concludes."""
    with lock_source(page) as page:
        decisions.set_status(page, Source.Status.ACTIVE, timezone.now())
    scan = claim(page.pk, timezone.now(), only_if_due=False)
    assert scan
    return scan


def end_scan(scan: Scan, source: Source, board: Board | None, problem: str = "") -> None:
    """The caller holds the source's lock."""
    if scan.state == Scan.State.RUNNING:
        scan.state = Scan.State.FAILED if problem else Scan.State.STALE
        scan.reason = "discovery"
        scan.message = problem or f"This only looked for the board, and found {board.name if board else 'none'}."
        finish(scan, source, timezone.now())


def give_up(scan: Scan, problem: str) -> None:
    with lock_source(scan.source) as source:
        end_scan(scan, source, None, problem)
        decisions.set_status(source, Source.Status.RETIRED, timezone.now())


def conclude(page: Addition, scan: Scan, board: Board | None, keys: Sequence[str]) -> Addition:
    """The page's source becomes the board, or is retired if that is known. With no board it stays as it is."""
    if board and board.vendor != GENERIC and private_word(board.token):
        # It becomes a source of its own, so that it does not take over the page's approval.
        own = add_found(page.entry, board, None)
        take_over(page.entry, scan, board, keys)
        return own
    found = take_over(page.entry, scan, board, keys)
    return replace(found, approved=page.approved and found.source == page.source)


@transaction.atomic
def take_over(entry: Entry, scan: Scan, board: Board | None, keys: Sequence[str]) -> Addition:
    lock_name("add_sources")
    found = identity_of(board) if board else None
    known = Source.objects.filter(vendor=found[0], key=found[1]).exclude(pk=scan.source_id).first() if found else None
    with lock_source(scan.source) as source:
        end_scan(scan, source, board)
        if known:
            decisions.set_status(source, Source.Status.RETIRED, timezone.now())
        else:
            if board and found:
                source.vendor = board.vendor
                source.token = board.token
                source.host = board.host
                source.key = found[1]
            source.discovered_from = list(keys)
            source.save()
            return Addition(entry, Result.ADDED, source)
    remember(known, keys)
    return Addition(entry, Result.ALREADY_KNOWN, known)


def add_found(entry: Entry, board: Board, approval: Signing | None) -> Addition:
    """Add a board as a source of its own. The approval covers neither one that looks private nor one that is known."""
    own_address = replace(entry, url=ADAPTERS[board.vendor].careers_url(board), vendor=board.vendor)
    [addition] = import_sources([own_address], None if known_sources([board]) else approval)
    return replace(addition, entry=entry)


def remember(source: Source, keys: Sequence[str]) -> None:
    """Note the pages that led to a source, so that they are not fetched again."""
    with lock_source(source) as source:
        source.discovered_from = list(dict.fromkeys([*source.discovered_from, *keys]))
        source.save(update_fields=["discovered_from"])
