"""Choosing how a new body is stored: whole, or as its differences from one that is stored already."""

from typing import NamedTuple

from scans import compression
from scans.models import Body
from scans.models.body import chain_of, content_of

SMALLEST_WORTH_COMPARING = 1000  # Bytes.
# A version rests on the one that is the longest of these steps back that divides its number. Short steps store little,
# and long ones keep the chain short: it takes at most 7 of the longest, and 6 of each other.
STEPS = (49, 7, 1)
WHOLE_EVERY = 392
LONGEST_CHAIN = 20


class Packed(NamedTuple):
    compressed: bytes | None
    base: str | None = None
    version: int = 0


class Sibling(NamedTuple):
    """A body that was just stored whole. One site's postings share their markup and much of their text."""

    sha256: str
    content: bytes
    stored_size: int


def whole(content: bytes) -> Packed:
    return Packed(compression.compress(content))


def beside(sibling: Sibling, content: bytes) -> Packed:
    packed = Packed(compression.differences(content, sibling.content), sibling.sha256, 1)
    return packed if len(packed.compressed or b"") < sibling.stored_size else whole(content)


def after(previous: str, content: bytes) -> Packed:
    """The next version of the page whose last version has this hash."""
    chain = chain_of(previous) if len(content) >= SMALLEST_WORTH_COMPARING else []
    if not chain or chain[-1].version + 1 >= WHOLE_EVERY:
        return whole(content)
    version = chain[-1].version + 1
    chain = [body for body in chain if body.version <= base_version(version)]
    # Only a chain that was begun with other steps can be too long.
    if chain[-1].size < SMALLEST_WORTH_COMPARING or len(chain) >= LONGEST_CHAIN:
        return whole(content)
    try:
        differences = compression.differences(content, content_of(chain))
    except compression.Corrupt:  # `verify` reports that body. It must not stop the board's scans too.
        return whole(content)
    return Packed(differences, chain[-1].sha256, version) if is_worth_it(differences, chain[0]) else whole(content)


def base_version(version: int) -> int:
    """15 rests on 14, 14 on 7, and 7 on 0."""
    return version - next(step for step in STEPS if version % step == 0)


def is_worth_it(differences: bytes, first: Body) -> bool:
    """A page that has little left in common with its base starts a new chain, so that the old one can be pruned."""
    return len(differences) * 2 < len(first.compressed)
