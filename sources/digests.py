"""A short hash of any values, to tell cheaply whether they have changed."""

import msgspec
from xxhash import xxh3_64_intdigest


def digest(*values: object) -> int:
    """A hash of the values that fits a signed 64-bit column."""
    return xxh3_64_intdigest(msgspec.msgpack.encode(values)) - 2**63
