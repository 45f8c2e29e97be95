"""Reading a backup: one file in pg_dump's custom format."""

import os
import re
import subprocess
from pathlib import Path
from typing import IO

from ladder.backups.database import LANDMARK, error_summary
from sources.errors import Refusal

MAGIC = b"PGDMP"


class Archive:
    def __init__(self, path: Path, programs: Path) -> None:
        self.path, self.programs = path, programs

    def check(self) -> None:
        """Refuse a file that is not a whole backup of Ladder. It reads every byte."""
        try:
            if self.path.exists() and not self.path.is_file():
                raise Refusal(f"{self.path} is not a file. Name one backup.")
            with self.path.open("rb") as file:
                magic = file.read(len(MAGIC))
        except OSError as error:
            raise Refusal(f"Cannot read {self.path}: {error.strerror}.") from None
        if magic != MAGIC or f" TABLE DATA public {LANDMARK} " not in self.read("--list"):
            raise Refusal(f"{self.path} is not a backup that `ladder backup` made.")
        self.read("--file", os.devnull)

    def migrations(self) -> list[tuple[str, str]]:
        rows = self.read("--data-only", "--table", "django_migrations", "--file", "-")
        return re.findall(r"^\d+\t(\w+)\t(\w+)\t", rows, re.MULTILINE)

    def write_sql(self, output: IO[bytes]) -> bool:
        """False if it stopped short. The objects will belong to whoever runs the SQL."""
        options = ["--schema", "public", "--no-owner", "--no-privileges", "--no-tablespaces", "--file", "-"]
        return self.pg_restore(options, output).returncode == 0

    def read(self, *options: str) -> str:
        done = self.pg_restore(list(options), subprocess.PIPE)
        if b"unsupported version" in done.stderr:
            raise Refusal(f"{self.path} is from a newer PostgreSQL than this database's. Restore it to one as new.")
        if done.returncode:
            raise Refusal(f"{self.path} is cut short or damaged ({error_summary(done.stderr)}).")
        return done.stdout.decode(errors="replace")

    def pg_restore(self, options: list[str], output: IO[bytes] | int) -> subprocess.CompletedProcess[bytes]:
        command = [str(self.programs / "pg_restore"), *options, str(self.path.absolute())]
        return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, env=os.environ | {"LC_ALL": "C"})
