"""A throwaway installation for the soak and the benchmarks."""

import os
import socket
import tempfile
from pathlib import Path

import django

from ladder.config.environment import isolate


def set_up(name: str, home: Path | None = None) -> Path:
    """Point this process and its children at a data folder, by default a new one. Call it before importing a model."""
    home = home or Path(tempfile.mkdtemp(prefix=f"ladder-{name}-"))
    inputs = {name: os.environ.get(name, "") for name in ("LADDER_CAPTURES", "LADDER_LABELLED")}
    isolate(home)
    os.environ.update(inputs)
    os.environ["DJANGO_SETTINGS_MODULE"] = "ladder.settings"
    django.setup()
    return home


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
