"""When a site's dropping a link counts against a posting whose page stays up.

Some sites never take a page down, so the index is the only sign that a job has gone. But an index can also lose a
sitemap for a while, or show only the newest few jobs, and then the pages that it lacks are live.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from scans.held_checks import SPAN_TO_EXPIRE
from scans.models import Occurrence
from scans.reading import IndexShape, Reading
from scans.stored_postings import StoredPosting
from scans.verdict import is_many_at_once, is_most
from sources.models import Source


def note_dropped(source: Source, reading: Reading, stored: dict[str, StoredPosting]) -> None:
    """Call it while the reading still has every link that the index gave."""
    sitemaps = reading.board_list.sitemaps
    reading.index = IndexShape(len(reading.listed), max(sitemaps, source.most_sitemaps))
    published = [one for one in stored.values() if one.status == Occurrence.Status.ACTIVE]
    unlinked = [one for one in published if one.external_id not in reading.listed]
    reading.dropped = {one.external_id for one in unlinked if one.dropped_at}
    # Only a sitemap is meant to name every job. A listing page may show the newest, or lose its link to the next page.
    has_every_sitemap = sitemaps > 0 and sitemaps >= source.most_sitemaps
    # An index that shows only so many jobs keeps its size as it pushes one out.
    may_be_full = reading.index.size == source.index_size
    if unlinked and has_every_sitemap and not may_be_full:
        reading.dropped.update(in_small_losses(source, unlinked))


def in_small_losses(source: Source, unlinked: list[StoredPosting]) -> Iterator[str]:
    """The index's word alone is never enough for a loss that would trip the breaker, and later jobs dilute none."""
    losses = defaultdict(list)
    for one in unlinked:
        losses[one.last_seen_at or source.sighted_at].append(one.external_id)
    published = source.occurrences.filter(status=Occurrence.Status.ACTIVE)
    found_at = sorted(published.values_list("first_seen_at", flat=True))
    for seen_at, keys in losses.items():
        among = bisect_right(found_at, seen_at) if seen_at else 0
        if not is_most(len(keys), among) and not is_many_at_once(len(keys), among):
            yield from keys


def is_long_dropped(one: StoredPosting, now: datetime) -> bool:
    return one.dropped_at is not None and now - one.dropped_at >= SPAN_TO_EXPIRE
