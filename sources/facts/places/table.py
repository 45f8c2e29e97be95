"""A table of the gazetteer, which is searched as it lies in its file. Only the rows that are asked for are decoded."""

import sys
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Entry = TypeVar("Entry")

FOLDER = Path(__file__).with_name("data")
BLOCK_BYTES = 2048


class Table(Generic[Entry]):
    """Each line holds a key, a tab and a JSON list of entries. The lines are in the order of their keys."""

    def __init__(self, name: str, entry: type[Entry]) -> None:
        self.path = FOLDER / f"{name}.zst"
        self.decode = msgspec.json.Decoder(list[entry]).decode  # type: ignore[valid-type]

    @cached_property
    def content(self) -> bytes:
        return zstd.decompress(self.path.read_bytes())

    @cached_property
    def blocks(self) -> tuple[list[bytes], list[int]]:
        """The first key of each block of lines, and where each block starts."""
        content = self.content
        starts = [content.rfind(b"\n", 0, offset) for offset in range(1, len(content), BLOCK_BYTES)]
        first_keys = [content[start + 1 : content.index(b"\t", start)] for start in starts]
        return first_keys, [*starts, len(content)]

    def get(self, key: str) -> list[Entry]:
        wanted = key.encode(errors="replace")
        first_keys, starts = self.blocks
        block = bisect_right(first_keys, wanted)
        line_start = b"\n%b\t" % wanted
        found = self.content.find(line_start, starts[block - 1], starts[block]) if block else -1
        if found < 0:
            return []
        start = found + len(line_start)
        return self.decode(self.content[start : self.content.index(b"\n", start)])

    def __contains__(self, key: str) -> bool:
        return bool(self.get(key))

    def __iter__(self) -> Iterator[str]:
        return (line.partition("\t")[0] for line in self.content.decode().split("\n") if line)

    def write(self, rows: Mapping[str, list[Entry]]) -> None:
        self.path.write_bytes(zstd.compress(content_of(rows), level=19))


def content_of(rows: Mapping[str, list[Entry]]) -> bytes:
    lines = [b"%b\t%b\n" % (key.encode(), msgspec.json.encode(rows[key])) for key in sorted(rows) if key]
    return b"\n" + b"".join(lines)
