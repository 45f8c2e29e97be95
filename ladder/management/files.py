"""Reading and replacing the files that commands are given."""

import filecmp
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from sources.errors import Refusal


def first_bytes(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None


def replace_file(path: Path, pieces: Iterable[bytes]) -> bool:
    """Write it whole or not at all, and leave it alone if it would be the same. Gives whether it has changed."""
    target = path.resolve()  # A link stays a link.
    if target.exists() and not target.is_file():
        raise Refusal(f"Cannot write {path}: it is not a plain file.")
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        if target.exists():
            if filecmp.cmp(draft, target, shallow=False):
                return False
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()
    return True
