"""Rebuilding every stored body, to find those that no longer come back."""

import hashlib
from collections.abc import Iterator

from django.db import connection

from scans import compression
from scans.models import Body
from scans.packing import LONGEST_CHAIN

BODIES_AT_ONCE = 20
# Each body comes after its base and that one's earlier descendants. One that no whole body leads to has no depth.
DEPTH_FIRST = """
    WITH RECURSIVE tree AS (
        SELECT sha256, version, ARRAY[sha256::text] AS path FROM scans_body WHERE base_id IS NULL
        UNION ALL
        SELECT body.sha256, body.version, tree.path || body.sha256::text
        FROM tree JOIN scans_body AS body ON body.base_id = tree.sha256 AND body.version > tree.version
    )
    SELECT sha256, cardinality(path) FROM scans_body LEFT JOIN tree USING (sha256) ORDER BY path
"""


def damaged_bodies() -> Iterator[str]:
    """Those with other bytes than their hash names, or a chain that is broken or too long. Each is unpacked once."""
    chain: list[bytes | None] = []
    for body, depth in depth_first():
        if depth is None or depth > LONGEST_CHAIN:
            yield body.sha256
            continue
        del chain[depth - 1 :]
        content = unpacked(body, chain)
        chain.append(content)
        if content is None or hashlib.sha256(content).hexdigest() != body.sha256:
            yield body.sha256


def depth_first() -> Iterator[tuple[Body, int | None]]:
    """The caller's transaction holds the cursor."""
    with connection.connection.cursor(name="bodies") as cursor:
        cursor.execute(DEPTH_FIRST)
        while depths := dict(cursor.fetchmany(BODIES_AT_ONCE)):
            bodies = Body.objects.in_bulk(depths)
            yield from ((bodies[sha256], depth) for sha256, depth in depths.items())


def unpacked(body: Body, bases: list[bytes | None]) -> bytes | None:
    if bases and bases[-1] is None:
        return None
    try:
        return compression.decompress(body.compressed, bases[-1] if bases else None)
    except compression.Corrupt:
        return None
