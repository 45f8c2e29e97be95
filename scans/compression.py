"""Zstandard, alone or as the differences from other bytes."""

import sys
from collections.abc import Iterable, Iterator, Sequence

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Option = zstd.CompressionParameter
Corrupt = zstd.ZstdError
SMALLEST_WINDOW_BITS = 10
LARGEST_WINDOW_BITS = 27  # A reader refuses more unless it is told otherwise.
# Zstandard refuses a shorter dictionary, and misreads one that happens to begin with its own mark.
DICTIONARY_START = bytes(8)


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


def rebuild(chain: Sequence[bytes | memoryview]) -> bytes:
    """The first is compressed alone, and each other as its differences from the one before."""
    content = decompress(chain[0])
    for compressed in chain[1:]:
        content = decompress(compressed, content)
    return content


def each_against(base: bytes, contents: Iterable[bytes]) -> list[bytes]:
    """The differences of many small contents from one base, which is indexed only once."""
    compressor = zstd.ZstdCompressor(zstd_dict=dictionary(base).as_digested_dict)
    return [compressor.compress(content, compressor.FLUSH_FRAME) for content in contents]


def each_from(base: bytes, packed: Iterable[bytes]) -> Iterator[bytes]:
    """The reverse of `each_against`. One that is damaged comes back empty, so that the others can be read."""
    shared = dictionary(base)
    for compressed in packed:
        try:
            yield zstd.decompress(compressed, zstd_dict=shared)
        except Corrupt:
            yield b""


def dictionary(base: bytes) -> zstd.ZstdDict:
    return zstd.ZstdDict(DICTIONARY_START + base, is_raw=True)
