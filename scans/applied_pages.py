"""Keeping the validators and outlines of a source's list pages, once a scan has applied them."""

from collections.abc import Sequence

import msgspec

from scans.models import AppliedPage
from scans.reading import FetchedPage
from sources.db import bulk
from sources.db.statements import array, run
from sources.models import Source

FORGET_PAGES = "DELETE FROM scans_appliedpage WHERE source_id = %s AND request_digest <> ALL(%s)"


def remember(source: Source, fetched: Sequence[FetchedPage]) -> None:
    """Replace the pages that differ from the last applied scan's. The caller saves the source."""
    pages = {page.request_digest: page for page in fetched}
    unchanged = [key for key, page in pages.items() if page.already_applied]
    if len(unchanged) == len(pages) and len(fetched) == source.cost:
        return
    source.cost = len(fetched)
    run(FORGET_PAGES, [source.pk, array(unchanged)])
    bulk.insert(AppliedPage, [columns_of(source, page) for page in pages.values() if not page.already_applied])


def columns_of(source: Source, page: FetchedPage) -> dict[str, object]:
    return {
        "source_id": source.pk,
        "request_digest": page.request_digest,
        "body_id": page.sha256,
        "etag": page.etag,
        "last_modified": page.last_modified,
        "adapter_version": source.adapter.version,
        "outline": rf"\x{msgspec.msgpack.encode(page.page.outline()).hex()}",
    }
