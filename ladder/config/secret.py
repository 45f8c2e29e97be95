"""The key that signs sessions: made on first use, and readable by its owner alone."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from sources.errors import Refusal


@cache
def stored_secret(home: Path) -> str:
    path = home / "secret_key"
    try:
        if not path.exists():
            make_secret(path)
        return path.read_text().strip()
    except OSError as error:
        raise Refusal(f"Cannot use {path}: {error.strerror}. Mend that, or set LADDER_SECRET_KEY.") from None


def make_secret(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):  # Of two processes that start together, the first one's key stands.
            os.link(draft.name, path)
