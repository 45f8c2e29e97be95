"""Discovery for a followed list, which nobody watches: it asks about a site seldom, and stops when its time is up."""

import logging
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError

from ladder.actions.discovery import discover_site, site_to_ask
from ladder.actions.discovery_by_id import posting_of, stand_in_of
from ladder.actions.discovery_scan import GENERIC, key_of
from scans.models import Scan
from sources.adapters import UnsupportedUrl, read_address
from sources.adapters.posting_ids import CONFIRMED, posting_id_in
from sources.models import Source
from sources.plurals import counted
from sources.policy import Signing
from sources.registry import Addition, Result

ASK_AGAIN_AFTER = timedelta(days=7)
MOST_IDS_OF_A_SITE = 3
log = logging.getLogger(__name__)


@dataclass
class Discovered:
    boards: list[Source] = field(default_factory=list)  # Those that are new.
    sites_asked: int = 0
    sites_left: int = 0
    faults: int = 0

    def in_words(self) -> str:
        words = [f"Looking into {counted(self.sites_asked, 'site')} found {counted(len(self.boards), 'more board')}."]
        if self.faults:
            words.append(f"Ladder hit an internal error at {counted(self.faults, 'site')}.")
        if self.sites_left:
            words.append(f"Time ran out with {counted(self.sites_left, 'site')} to go, so the list is read again soon.")
        return " ".join(words)


def discover_sites(sites: Sequence[list[Addition]], approval: Signing, seconds: float) -> Discovered:
    deadline = time.monotonic() + seconds
    found = Discovered(sites_left=len(sites))
    for rows in sites:
        had = {row.source for row in rows}
        try:
            added = [one.source for one in discover_site(rows, approval) if one.result == Result.ADDED]
            found.boards += [source for source in added if source and source not in had]
        except (OperationalError, InterfaceError):
            raise
        except Exception:  # One site's odd content must not stop the others, or the scans.
            log.exception("Looking into %s hit an internal error", rows[0].entry.url)
            found.faults += 1
        found.sites_asked += 1
        found.sites_left -= 1
        if time.monotonic() > deadline:
            break
    return found


def fronting_sites(additions: Sequence[Addition]) -> list[list[Addition]]:
    """The new boards that may only show the jobs of another."""
    new = (one for one in additions if one.result == Result.ADDED)
    return [[one] for one in new if one.source and one.source.adapter.may_front and site_to_ask(one)]


def rows_with_ids(additions: Sequence[Addition]) -> list[Addition]:
    unsupported = (one for one in additions if one.result == Result.UNSUPPORTED)
    return [one for one in unsupported if site_to_ask(one) and posting_id_in(read_address(one.entry.url))]


def sites_with_ids(rows: Sequence[Addition], closed_urls: Collection[str], now: datetime) -> list[list[Addition]]:
    """A few open postings of each site that has no board yet, and was not asked about lately."""
    sites: dict[str, dict[str, Addition]] = defaultdict(dict)
    for row in rows:
        if row.entry.url not in closed_urls:
            with suppress(UnsupportedUrl):  # The site's and the company's names are too long for a source.
                sites[key_of(stand_in_of(row.entry).url)].setdefault(posting_of(row.entry).key, row)
    remembered = Source.objects.exclude(discovered_from=[]).values_list("discovered_from", flat=True)
    confirmed = {key for keys in remembered for key in keys}
    lately = Scan.objects.filter(source__vendor=GENERIC, source__key__any=sites, started_at__gt=now - ASK_AGAIN_AFTER)
    asked = set(lately.values_list("source__key", flat=True))
    return [
        from_both_ends(list(postings.values()))
        for site, postings in sites.items()
        if site not in asked and CONFIRMED + site not in confirmed and confirmed.isdisjoint(postings)
    ]


def from_both_ends(rows: list[Addition]) -> list[Addition]:
    """The newest posting is the likeliest to be open, and a list may have it first or last."""
    return rows if len(rows) <= MOST_IDS_OF_A_SITE else [*rows[: MOST_IDS_OF_A_SITE - 1], rows[-1]]
