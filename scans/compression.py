"""Zstandard, alone or as the differences from other bytes."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Option = zstd.CompressionParameter
Corrupt = zstd.ZstdError
SMALLEST_WINDOW_BITS = 10
LARGEST_WINDOW_BITS = 27  # A reader refuses more unless it is told otherwise.


def compress(content: bytes) -> bytes:
    return zstd.compress(content)


def differences(content: bytes, base: bytes) -> bytes:
    """Only long-distance matching, in a window that holds both, finds all that two large pages share."""
    bits = (len(base) + len(content)).bit_length()
    options: dict[int, int] = {
        Option.enable_long_distance_matching: True,
        Option.window_log: min(max(bits, SMALLEST_WINDOW_BITS), LARGEST_WINDOW_BITS),
    }
    return zstd.compress(content, options=options, zstd_dict=zstd.ZstdDict(base, is_raw=True).as_prefix)


def decompress(compressed: bytes | memoryview, base: bytes | None = None) -> bytes:
    prefix = None if base is None else zstd.ZstdDict(base, is_raw=True).as_prefix
    return zstd.decompress(compressed, zstd_dict=prefix)
