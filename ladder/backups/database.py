"""A database as PostgreSQL's own client programs reach it."""

import os
import subprocess
import time
from functools import cached_property
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo

from ladder.services.programs import CLIENTS, installed_versions
from ladder.services.server import install_command
from sources.errors import Refusal

# A table that only Ladder has.
LANDMARK = "sources_policydecision"
# Everything else that is worth keeping hangs from one of these.
ROOTS = ("sources_company", "auth_user")
OTHER_CLIENTS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND backend_type = 'client backend'
        AND pid <> pg_backend_pid()
"""


class Database:
    def __init__(self, django_settings: dict[str, Any]) -> None:
        names = {"dbname": "NAME", "user": "USER", "host": "HOST", "port": "PORT", "password": "PASSWORD"}
        known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
        given = {name: django_settings.get(key) for name, key in names.items()} | django_settings.get("OPTIONS", {})
        self.parameters = {name: value for name, value in given.items() if value and name in known}

    def ask(self, query: str) -> list[Any]:
        """The first column of an answer. No connection stays open, for `require_alone` to find."""
        with psycopg.connect(**self.parameters, autocommit=True) as connection:
            return [row[0] for row in connection.execute(query)]

    def tables(self) -> set[str]:
        return set(self.ask("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))

    def holds_data(self) -> bool:
        return any(self.ask(f"SELECT 1 FROM {table} LIMIT 1") for table in self.tables().intersection(ROOTS))

    def require_alone(self) -> None:
        deadline = time.monotonic() + 1  # A connection that has just closed stays listed for a moment.
        while self.ask(OTHER_CLIENTS)[0]:
            if time.monotonic() > deadline:
                raise Refusal("The database is in use. Stop Ladder's web server, workers and scheduler first.")
            time.sleep(0.05)

    @cached_property
    def version(self) -> int:
        return int(self.ask("SHOW server_version_num")[0]) // 10000

    @cached_property
    def programs(self) -> Path:
        """The server's own version: an older pg_dump refuses, and a newer one writes what this server cannot load."""
        if folder := installed_versions(CLIENTS).get(self.version):
            return folder
        fix = install_command(f"postgresql-client-{self.version}", f"postgresql@{self.version}")
        raise Refusal(
            f"The server is PostgreSQL {self.version}, and that version's pg_dump is not installed."
            f" Run `{fix}`, or put its programs on the PATH."
        )

    def client(self, program: str, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
        """Start a program that connects. Any user can read a command line, so no secret goes there."""
        public = {name: value for name, value in self.parameters.items() if "password" not in name}
        secret = {"PGPASSWORD": self.parameters["password"]} if "password" in self.parameters else {}
        command = [str(self.programs / program), "--no-password", "--dbname", make_conninfo(**public), *arguments]
        return subprocess.Popen(command, env=os.environ | secret | {"LC_ALL": "C"}, **streams)


def error_summary(stderr: bytes) -> str:
    """The line of a program's complaint that names the cause."""
    lines = stderr.decode(errors="replace").strip().splitlines() or ["it was stopped"]
    line = next((line for line in lines if "error:" in line.lower() or "FATAL:" in line), lines[0])
    return " ".join(line.split()).rstrip(".")
