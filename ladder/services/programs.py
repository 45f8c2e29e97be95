"""Finding PostgreSQL's programs. A machine can have several major versions, and most are not on the PATH."""

import os
import re
import subprocess
from pathlib import Path

OLDEST_VERSION = 15
PROGRAM_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)
SERVER = ("postgres", "initdb")
CLIENTS = ("pg_dump", "pg_restore", "psql")


def installed_versions(names: tuple[str, ...]) -> dict[int, Path]:
    """For each major version, a folder that has all of these programs."""
    on_path = [Path(folder, names[0]) for folder in os.get_exec_path()]
    folders = [program.resolve().parent for program in on_path if os.access(program, os.X_OK)]
    folders += [folder for pattern in PROGRAM_FOLDERS for folder in Path("/").glob(pattern)]
    versions = {}
    for folder in dict.fromkeys(folders):
        if all(os.access(folder / name, os.X_OK) for name in names):
            answer = subprocess.run([folder / names[0], "--version"], capture_output=True, text=True, check=False)
            if version := re.search(r"\d+", answer.stdout):
                versions[int(version[0])] = folder
    return versions
