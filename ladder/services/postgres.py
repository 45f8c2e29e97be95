"""A private PostgreSQL cluster that listens on a Unix socket only."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import psycopg

from ladder.services.server import PrivateServer, install_command
from sources.errors import Refusal

OLDEST_VERSION = 15
NAME = "ladder"
PROGRAM_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)
OPTIONS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": ".",  # The data folder, however long its path.
    "max_connections": "200",
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "random_page_cost": "1.1",
    "jit": "off",
    "timezone": "UTC",
    "log_checkpoints": "off",
}


class Postgres(PrivateServer):
    title = "PostgreSQL"
    pid_file = "data/postmaster.pid"
    stop_signal = signal.SIGINT

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self.data = self.folder / "data"

    @property
    def django_settings(self) -> dict[str, Any]:
        host = str(self.reachable(self.data))
        return {
            "ENGINE": "django.db.backends.postgresql",
            "NAME": NAME,
            "USER": NAME,
            "HOST": host,
            "PORT": 5432,
        }

    def connect(self) -> psycopg.Connection[Any]:
        self.link(self.data)
        host = str(self.reachable(self.data))
        return psycopg.connect(host=host, port=5432, user=NAME, dbname="postgres", autocommit=True)

    def answers(self) -> bool:
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def create_database(self) -> bool:
        """True if Ladder's database was not there yet."""
        with self.connect() as connection:
            if connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [NAME]).fetchone():
                return False
            connection.execute(f"CREATE DATABASE {NAME}")
        return True

    def launch(self, lock: int) -> subprocess.Popen[bytes]:
        programs = self.programs()
        folder, account = self.folder, {}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root, and another user may be unable to pass through root's
            # folders. On Linux, the descriptor that it inherits is a way in that passes through none.
            account = unprivileged_account()
            os.chown(self.folder, account["user"], account["group"])
            folder = Path(f"/proc/self/fd/{lock}") if sys.platform == "linux" else folder
        if not self.data.exists():
            self.initialise(programs, folder, lock, account)
        for leftover in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            (self.data / leftover).unlink(missing_ok=True)
        options = [f"--{name}={value}" for name, value in OPTIONS.items()]
        return self.spawn([programs / "postgres", "-D", folder / "data", *options], lock, **account)

    def initialise(self, programs: Path, folder: Path, lock: int, account: dict[str, Any]) -> None:
        # Made under another name, so that a cluster whose creation was interrupted is never started.
        shutil.rmtree(self.folder / "draft", ignore_errors=True)
        options = ["-U", NAME, "--auth=trust", "-E", "UTF8", f"--locale={utf8_locale()}"]
        if self.spawn([programs / "initdb", "-D", folder / "draft", *options], lock, **account).wait():
            raise self.failure("could not be created")
        (self.folder / "draft").rename(self.data)

    def programs(self) -> Path:
        """The folder of the server that made this cluster, or of the newest one for a new cluster."""
        installed = installed_versions()
        if self.data.exists():
            made_by = int((self.data / "PG_VERSION").read_text())
            if made_by not in installed:
                fix = install_command(f"postgresql-{made_by}", f"postgresql@{made_by}")
                raise Refusal(f"{self.data} needs PostgreSQL {made_by}, which is not installed. Run `{fix}`.")
            return installed[made_by]
        if max(installed, default=0) < OLDEST_VERSION:
            fix = install_command("postgresql", "postgresql@17")
            raise Refusal(f"PostgreSQL {OLDEST_VERSION} or newer is not installed. Run `{fix}`, or set DATABASE_URL.")
        return installed[max(installed)]


def installed_versions() -> dict[int, Path]:
    folders = [folder for pattern in PROGRAM_FOLDERS for folder in Path("/").glob(pattern)]
    if on_path := shutil.which("postgres"):
        folders.insert(0, Path(on_path).resolve().parent)
    versions = {}
    for folder in folders:
        if (folder / "postgres").exists() and (folder / "initdb").exists():
            answer = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True, check=False)
            if version := re.search(r"\d+", answer.stdout):
                versions[int(version[0])] = folder
    return versions


def unprivileged_account() -> dict[str, Any]:
    try:
        entry = pwd.getpwnam("postgres")
    except KeyError:
        entry = pwd.getpwnam("nobody")
    return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}


def utf8_locale() -> str:
    # Left to the environment, initdb can make an SQL_ASCII cluster.
    return "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
