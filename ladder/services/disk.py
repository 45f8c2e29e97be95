"""Telling that a disk is full. A server that dies of it cannot write that in its log."""

import shutil
from pathlib import Path

# PostgreSQL takes room in files of 16 MB, and gives back one that it could not finish.
FULL_BELOW_MB = 32


def free_megabytes(folder: Path) -> int | None:
    try:
        return shutil.disk_usage(folder).free // 2**20
    except OSError:
        return None


def complaint(folder: Path) -> str:
    """What to tell a person if this folder's disk is full, else nothing."""
    free = free_megabytes(folder)
    if free is None or free >= FULL_BELOW_MB:
        return ""
    return f"The disk that holds {folder} is full ({free} MB free). Make room there: what was stored is safe."
