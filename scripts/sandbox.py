"""A throwaway installation for the soak and the benchmarks."""

import os
import socket
import tempfile
from pathlib import Path

import django

from ladder.config.environment import isolate


def set_up(name: str) -> Path:
    """Point this process and its children at a new data folder. Call it before importing any model."""
    home = Path(tempfile.mkdtemp(prefix=f"ladder-{name}-"))
    captures = os.environ.get("LADDER_CAPTURES", "")
    isolate(home)
    os.environ["LADDER_CAPTURES"] = captures
    os.environ["DJANGO_SETTINGS_MODULE"] = "ladder.settings"
    django.setup()
    return home


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
