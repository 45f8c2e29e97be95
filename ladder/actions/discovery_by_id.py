"""Finding the board of postings whose addresses give only their ids, such as `?gh_jid=123`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from urllib.parse import urlencode

from django.db.models import Q
from django.utils.text import slugify

from ladder.actions.board_search import BoardSearch
from ladder.actions.discovery_scan import GENERIC, add_found, conclude, give_up, key_of, remember, start_scan
from ladder.actions.on_sources import import_sources, retire
from scans.models import Scan
from scans.recorder import Overtaken, Recorder
from sources.adapters import ADAPTERS, read_address, recognise
from sources.adapters.posting_ids import CONFIRMED, PostingId, posting_id_in
from sources.adapters.types import Board
from sources.errors import Refusal
from sources.models import Source
from sources.policy import Signing
from sources.registry import Addition, Entry, Result

LONGEST_SLUG = 40


def discover_by_id(entries: Sequence[Entry], approval: Signing) -> list[Addition]:
    """The entries are of one site, one vendor and one company. One posting that is still open settles the others."""
    known = [known_source(entry) for entry in entries]
    unknown = [entry for entry, source in zip(entries, known, strict=True) if not source]
    found = iter(search_for(unknown, approval) if unknown else [])
    additions = [
        Addition(entry, Result.ALREADY_KNOWN, source) if source else next(found)
        for entry, source in zip(entries, known, strict=True)
    ]
    for addition in additions:
        if addition.source:
            retire_empty_page(addition, approval.by)
    return additions


def posting_of(entry: Entry) -> PostingId:
    posting = posting_id_in(read_address(entry.url))
    assert posting
    return posting


def known_source(entry: Entry) -> Source | None:
    """One that needs no request: it has listed the posting, was found by it before, or reads its whole site."""
    posting = posting_of(entry)
    site = Q(vendor=GENERIC, key=key_of(read_address(entry.url).host), sighted_at__isnull=False)
    found_before = Q(discovered_from__contains=[posting.key]) | (site & Q(status__in=Source.ENABLED))
    listing = Source.objects.filter(vendor=posting.vendor, occurrences__external_id=posting.id)
    return listing.first() or Source.objects.filter(found_before).first()


def retire_empty_page(addition: Addition, by: str) -> None:
    """The posting's own address may be a JSON-LD source that has never shown anything."""
    pages = Source.objects.enabled().filter(vendor=GENERIC, sighted_at=None, token__contains="_jid=")
    for page in pages.filter(host=read_address(addition.entry.url).host):
        if posting_id_in(read_address(page.token)) == posting_of(addition.entry):
            retire(page, by)


def stand_in_of(entry: Entry) -> Entry:
    """One source stands for all addresses of a site, a vendor and a company while they are looked into."""
    company = slugify(entry.company, allow_unicode=True)[:LONGEST_SLUG]
    query = urlencode({"vendor": posting_of(entry).vendor, "company": company})
    return replace(entry, url=f"{read_address(entry.url).host}?{query.removesuffix('&company=')}", vendor=GENERIC)


def search_for(entries: list[Entry], approval: Signing) -> list[Addition]:
    first = entries[0]
    posting = posting_of(first)
    stand_in = stand_in_of(first)
    site_keys = [CONFIRMED + key_of(stand_in.url)] if posting.is_on_own_site else []
    site_boards = [source.board for source in Source.objects.filter(discovered_from__overlap=site_keys)]
    [page] = import_sources([stand_in], approval, alone=True)
    if not page.source:
        return [replace(page, entry=entry) for entry in entries]
    scan = start_scan(page.source)
    outcomes = outcomes_of(entries, scan, site_boards)

    # A posting that no board holds has most likely closed, and belongs with the others of its site.
    usual = next((one for one in [*site_boards, *outcomes] if site_keys and isinstance(one, Board)), None)
    # On the vendor's own host and with no company, the stand-in bears the vendor's name, which no board may take.
    may_take_over = posting.is_on_own_site or bool(first.company)
    has_concluded = False
    additions = []
    for entry, outcome in zip(entries, outcomes, strict=True):
        board = outcome if isinstance(outcome, Board) else usual
        keys = [posting_of(entry).key, *site_keys] if board is outcome else site_keys
        if board is None:
            addition = Addition(entry, Result.UNSUPPORTED, problem=str(outcome))
        elif may_take_over and not has_concluded:
            addition = conclude(replace(page, entry=entry), scan, board, keys)
            has_concluded = True
        else:
            addition = add_found(entry, board, approval)
            if addition.source:
                remember(addition.source, keys)
        additions.append(addition)
    if not has_concluded:
        give_up(scan, next((one for one in outcomes if isinstance(one, str)), ""))
    return additions


def outcomes_of(entries: list[Entry], scan: Scan, site_boards: list[Board]) -> list[Board | str]:
    """For each entry, the board that holds its posting, or else the words that say what was tried."""
    search = BoardSearch(Recorder(scan))
    confirmed = list(site_boards)
    outcomes: list[Board | str] = []
    for entry in entries:
        posting = posting_of(entry)
        try:
            if scan.state == Scan.State.REFUSED:
                raise Refusal(scan.message)
            url = ADAPTERS[GENERIC].careers_url(recognise(entry.url, GENERIC))
            board = search.board_holding(posting, chain(confirmed, search.candidates(url, posting, entry.company)))
            outcomes.append(board or not_found(posting, search.ruled_out, search.troubles))
        except (Refusal, Overtaken, ValueError) as error:
            outcomes.append(not_found(posting, [], [str(error)]))
            continue
        if board and board not in confirmed and (posting.is_on_own_site or entry.company):
            confirmed.append(board)
    return outcomes


def not_found(posting: PostingId, ruled_out: list[str], troubles: list[str]) -> str:
    sentences = [f"This posting is on {posting.vendor_name}, and its board was not found."]
    if ruled_out:
        sentences.append(f"No board named {' or '.join(ruled_out)} lists it. It may have closed.")
    return " ".join(filter(None, [*sentences, *troubles[:2], posting.ask_for_board]))
