"""Making a backup, and thinning out old ones."""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from ladder.backups.archive import Archive
from ladder.backups.database import LANDMARK, Database, error_summary
from sources.errors import Refusal

ROUTINE = "ladder"
ROUTINE_NAME = re.compile(rf"{ROUTINE}-\d{{8}}T\d{{6}}\.\d{{3}}Z\.dump")
DRAFT_PREFIX, DRAFT_SUFFIX = ".ladder-", ".partial"
# Visitors' addresses, and signs of life that would be false after a restore.
PASSING = ("api_allowance", "ladder_heartbeat")


def new_path(folder: Path | None = None, occasion: str = ROUTINE) -> Path:
    moment = f"{timezone.now():%Y%m%dT%H%M%S.%f}"[:-3]
    return (folder or settings.LADDER_HOME / "backups") / f"{occasion}-{moment}Z.dump"


def back_up(database: Database, path: Path) -> Path:
    """Dump one consistent view while Ladder runs. The file gets its name only once it has been read back whole."""
    if LANDMARK not in database.tables():
        raise Refusal("The database has none of Ladder's tables, so there is nothing to back up.")
    try:
        if os.path.lexists(path):
            raise Refusal(f"{path} exists, and a backup never replaces a file. Name another, or a folder.")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(DRAFT_SUFFIX, DRAFT_PREFIX, path.parent)
        draft = Path(name)
        try:
            dump(database, descriptor, path)
            os.fsync(descriptor)
            Archive(draft, database.programs).check()
            draft.rename(path)
        finally:
            os.close(descriptor)
            draft.unlink(missing_ok=True)
        sync_folder(path.parent)
    except OSError as error:
        raise Refusal(f"Cannot write a backup in {path.parent}: {error.strerror}.") from None
    return path


def dump(database: Database, descriptor: int, path: Path) -> None:
    options = ["--format=custom", *(f"--exclude-table-data={table}" for table in PASSING)]
    with database.client("pg_dump", *options, stdout=descriptor, stderr=subprocess.PIPE) as process:
        _, complaint = process.communicate()
    if process.returncode:
        raise Refusal(
            f"No backup was made in {path.parent}, and earlier ones are untouched ({error_summary(complaint)})."
        )


def sync_folder(folder: Path) -> None:
    """The new name must be on the disk before an old backup leaves it."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def thin_out(newest: Path, keep: int) -> list[Path]:
    """Delete all but `keep` of the backups that Ladder named in its folder. `newest` stays, whatever the clock said."""
    others = sorted(path for path in newest.parent.iterdir() if ROUTINE_NAME.fullmatch(path.name) and path != newest)
    drafts = newest.parent.glob(f"{DRAFT_PREFIX}*{DRAFT_SUFFIX}")
    abandoned = [path for path in drafts if time.time() - path.stat().st_mtime > 86400]  # By a backup that was killed.
    doomed = others[::-1][keep - 1 :] + abandoned
    for path in doomed:
        path.unlink(missing_ok=True)
    return doomed
