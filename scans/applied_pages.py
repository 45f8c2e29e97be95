"""Keeping the validators and outlines of a source's list pages, once a scan has applied them."""

from collections.abc import Sequence

import msgspec

from scans import compression
from scans.models import AppliedPage
from scans.reading import FetchedPage
from sources.adapters.types import Page
from sources.db import bulk
from sources.db.statements import array, run
from sources.models import Source

LARGE_OUTLINE = 8000  # Bytes.
# The changes are written again at each change of the page, so past this share it is cheaper to write the outline.
MOST_CHANGED = 0.03
# In place of a row's index where that is its position. Else one new row would change all those after it.
BY_POSITION = -1
OUTLINE = msgspec.msgpack.Decoder(Page)
FORGET_PAGES = "DELETE FROM scans_appliedpage WHERE source_id = %s AND request_digest <> ALL(%s)"
AMEND = """
    UPDATE scans_appliedpage
    SET outline = coalesce(%(outline)s, outline), outline_changes = %(changes)s,
        body_id = %(body_id)s, etag = %(etag)s, last_modified = %(last_modified)s
    WHERE id = %(id)s RETURNING 1
"""


def remember(source: Source, fetched: Sequence[FetchedPage]) -> None:
    """Replace the pages that differ from the last applied scan's. The caller saves the source."""
    pages = {page.request_digest: page for page in fetched}
    changed = [page for page in pages.values() if not page.already_applied]
    replaced = {page.request_digest: page for page in changed if not amend(page, is_alone=len(changed) == 1)}
    if not replaced and len(fetched) == source.cost:
        return
    source.cost = len(fetched)
    run(FORGET_PAGES, [source.pk, array(pages.keys() - replaced.keys())])
    bulk.insert(AppliedPage, [columns_of(source, page) for page in replaced.values()])


def amend(page: FetchedPage, *, is_alone: bool) -> bool:
    """Update a page in place. False if it is better written whole, in one statement with the others."""
    if page.earlier is None:
        return False
    changes = outline_changes(page, bytes(page.earlier.outline))
    if not (changes or is_alone):
        return False
    outline = None if changes else outline_of(page)
    return bool(run(AMEND, {"id": page.earlier.pk, "outline": outline, "changes": changes, **answer_of(page)}))


def outline_changes(page: FetchedPage, stored: bytes) -> bytes | None:
    """What has changed in a large outline, if that is little."""
    if len(stored) < LARGE_OUTLINE:
        return None
    changes = compression.differences(outline_of(page), stored)
    return changes if len(changes) <= len(stored) * MOST_CHANGED else None


def columns_of(source: Source, page: FetchedPage) -> dict[str, object]:
    return {
        "source_id": source.pk,
        "request_digest": page.request_digest,
        "adapter_version": source.adapter.version,
        "outline": rf"\x{outline_of(page).hex()}",
        **answer_of(page),
    }


def answer_of(page: FetchedPage) -> dict[str, str]:
    return {"body_id": page.sha256, "etag": page.etag, "last_modified": page.last_modified}


def outline_of(page: FetchedPage) -> bytes:
    outline = page.page.outline()
    for position, row in enumerate(outline.rows):
        if row.index == position:
            row.index = BY_POSITION
    return msgspec.msgpack.encode(outline)


def read_outline(applied: AppliedPage) -> Page:
    outline = OUTLINE.decode(applied.present_outline)
    for position, row in enumerate(outline.rows):
        if row.index == BY_POSITION:
            row.index = position
    return outline
