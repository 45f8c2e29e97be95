"""Storing descriptions as their differences from text that is stored already, and reading them back.

The base is the revision's own page, if that is quick to rebuild. The text is then stored once, and the revision holds
only how to copy it out. A larger page would make every reader wait, so its descriptions rest on their board's sample.
Neither way needs an adapter, so a later version of one cannot change what a revision says.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from scans import compression
from scans.models import Revision
from sources.db.statements import array, run
from sources.digests import digest
from sources.html_limits import DESCRIPTION

SHORTEST_WORTH_PACKING = 200  # Characters.
LARGEST_PAGE_CHAIN = 256_000  # Bytes, of a page and its bases together.
SAMPLE_SIZE = 40_000  # Bytes.
SAMPLE_TEXTS = 12
PAGES_AT_ONCE = 200
log = logging.getLogger(__name__)

# The bodies that rebuild each snapshot's page, the whole one first. A limit leaves out the pages that are past it.
CHAINS = """
    WITH RECURSIVE chain AS (
        SELECT snapshot.id, base_id, version, compressed, size::bigint AS total
        FROM scans_snapshot AS snapshot JOIN scans_body ON sha256 = snapshot.body_id
        WHERE snapshot.id = ANY(%(ids)s::bigint[]) AND size <= coalesce(%(limit)s::bigint, size)
        UNION ALL
        SELECT chain.id, base.base_id, base.version, base.compressed, chain.total + base.size
        FROM chain JOIN scans_body AS base ON base.sha256 = chain.base_id AND base.version < chain.version
    )
    SELECT id, array_agg(compressed ORDER BY version) FROM chain
    GROUP BY id HAVING max(total) <= coalesce(%(limit)s::bigint, max(total))
"""
STORED = """
    SELECT revision.id, coalesce(left(description, %s::int), description), packed_description, description_digest,
        CASE WHEN packed_description IS NOT NULL AND NOT rests_on_sample THEN snapshot_id END,
        CASE WHEN rests_on_sample THEN (SELECT source_id FROM scans_occurrence WHERE id = occurrence_id) END
    FROM scans_revision AS revision WHERE revision.id = ANY(%s::bigint[])
"""
SAMPLES = "SELECT source_id, compressed FROM scans_textsample WHERE source_id = ANY(%s::bigint[])"
ADD_SAMPLE = "INSERT INTO scans_textsample (source_id, compressed) VALUES (%s, %s)"

Columns = dict[str, object]


class Seen(NamedTuple):
    text: str
    snapshot_id: int


class PackedText(NamedTuple):
    revision_id: int
    differences: bytes
    digest: int


def columns_for(source_id: int, seen: Sequence[Seen]) -> list[Columns]:
    """The columns of a revision that hold each of these descriptions. The caller holds the company's lock."""
    columns: list[Columns] = [{"description": one.text, "rests_on_sample": False} for one in seen]
    by_page = defaultdict(list)
    for place, one in enumerate(seen):
        if len(one.text) >= SHORTEST_WORTH_PACKING:
            by_page[one.snapshot_id].append(place)

    def pack(places: list[int], base: bytes, *, is_sample: bool) -> None:
        packed = compression.each_against(base, (seen[place].text.encode() for place in places))
        for place, differences in zip(places, packed, strict=True):
            columns[place] = {"description": "", "packed_description": differences, "rests_on_sample": is_sample}

    for snapshot_id, page in pages(list(by_page), LARGEST_PAGE_CHAIN):
        pack(by_page.pop(snapshot_id), page, is_sample=False)
    others = [place for places in by_page.values() for place in places]
    if others and (sample := sample_of(source_id, [seen[place].text for place in others])):
        pack(others, sample, is_sample=True)
    return columns


def sample_of(source_id: int, texts: list[str]) -> bytes | None:
    """Made when it is first needed, of these texts and some that are stored. None if it is damaged."""
    if stored := run(SAMPLES, [array([source_id])]):
        return unpacked([stored[0][1]])
    if len(texts) < SAMPLE_TEXTS:
        described = Revision.objects.filter(occurrence__source=source_id, description_digest__isnull=False)
        some = described.order_by("-occurrence").values_list("pk", flat=True)[:SAMPLE_TEXTS]
        texts = [*texts, *texts_of(list(some)).values()]
    # Neighbours in a list are often one role in several places.
    spread = texts[:: max(1, len(texts) // SAMPLE_TEXTS)]
    sample = "".join(dict.fromkeys(spread)).encode()[:SAMPLE_SIZE]
    run(ADD_SAMPLE, [source_id, compression.compress(sample)])
    return sample


def text_of(revision_id: int | None) -> str:
    """To show. Version 0.1.0 stored any length, and one character past the limit shows that a text is too long."""
    return texts_of([revision_id], DESCRIPTION.characters + 1).get(revision_id, "") if revision_id else ""


def texts_of(revision_ids: Collection[int], longest: int | None = None) -> dict[int, str]:
    """Each revision's description. One whose stored bytes are damaged is left out, and `verify` reports it."""
    texts = {}
    by_page = defaultdict(list)
    by_sample = defaultdict(list)
    is_one = len(revision_ids) == 1  # As for a job's page, where planning would cost more than reading.
    rows = run(STORED, [longest, array(revision_ids)], keep_plan=is_one) if revision_ids else []
    for pk, plain, differences, text_digest, snapshot_id, source_id in rows:
        if differences is None:
            texts[pk] = plain
        elif source_id:
            by_sample[source_id].append(PackedText(pk, differences, text_digest))
        else:
            by_page[snapshot_id].append(PackedText(pk, differences, text_digest))
    for snapshot_id, page in pages(list(by_page)):
        texts.update(intact_texts(by_page[snapshot_id], page))
    for source_id, compressed in run(SAMPLES, [array(by_sample)], keep_plan=is_one) if by_sample else ():
        if sample := unpacked([compressed]):
            texts.update(intact_texts(by_sample[source_id], sample))
    if lost := [pk for pk, *_ in rows if pk not in texts]:
        log.error("Damaged descriptions: %s, the first in revision %s", len(lost), lost[0])
    return texts


def intact_texts(packed: list[PackedText], base: bytes) -> Iterator[tuple[int, str]]:
    contents = compression.each_from(base, (one.differences for one in packed))
    for one, content in zip(packed, contents, strict=True):
        text = content.decode(errors="replace")
        if digest(text) == one.digest:
            yield one.revision_id, text


def pages(snapshot_ids: list[int], limit: int | None = None) -> Iterator[tuple[int, bytes]]:
    """Each snapshot's body, unless it is damaged."""
    for start in range(0, len(snapshot_ids), PAGES_AT_ONCE):
        given = {"ids": array(snapshot_ids[start : start + PAGES_AT_ONCE]), "limit": limit}
        for snapshot_id, chain in run(CHAINS, given, keep_plan=len(snapshot_ids) == 1):
            if page := unpacked(chain):
                yield snapshot_id, page


def unpacked(chain: Sequence[bytes]) -> bytes | None:
    try:
        return compression.rebuild(chain)
    except compression.Corrupt:
        return None
