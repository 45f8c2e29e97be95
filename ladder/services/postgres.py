"""A private PostgreSQL cluster that listens on a Unix socket only."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psycopg

from ladder.services.programs import OLDEST_VERSION, SERVER, installed_versions
from ladder.services.server import PrivateServer, install_command
from sources.errors import Refusal

NAME = "ladder"
# Within LADDER_HOME, where an upgrade fills its new cluster.
UPGRADE_HOME = "postgresql-upgrade"
OPTIONS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": ".",  # The data folder, however long its path.
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "16MB",  # With less, a bitmap of a million jobs names only pages, whose every row is then read.
    "max_wal_size": "2GB",
    "default_toast_compression": "lz4",
    "wal_compression": "lz4",
    "random_page_cost": "1.1",
    "jit": "off",
    "timezone": "UTC",
    "log_checkpoints": "off",
    "log_min_error_statement": "fatal",  # A count that is given up for an estimate would log the visitor's search.
}


class Postgres(PrivateServer):
    title = "PostgreSQL"
    pid_file = "data/postmaster.pid"

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self.data = self.folder / "data"
        self.successor = self.folder / "successor"  # A whole cluster, about to take the place of `data`.

    @property
    def version(self) -> int | None:
        """The major version that made the cluster, if there is one."""
        try:
            return int((self.data / "PG_VERSION").read_text()) if self.data.exists() else None
        except PermissionError:
            raise Refusal(f"{self.folder} belongs to another user. Run Ladder as that user.") from None
        except (OSError, ValueError):
            raise Refusal(f"{self.data} is damaged. Move it away, and run `ladder restore` on a backup.") from None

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
        if self.successor.exists() and not self.data.exists():  # An upgrade was cut off at its last step.
            self.successor.rename(self.data)
        programs = self.programs()
        folder, account = self.folder, {}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root, and another user may be unable to pass through root's
            # folders. On Linux, the descriptor that it inherits is a way in that passes through none.
            account = unprivileged_account()
            if self.data.exists() and self.data.stat().st_uid != account["user"]:
                raise Refusal(f"{self.data} belongs to {self.data.owner()}. Run Ladder as the user who made it.")
            os.chown(self.folder, account["user"], account["group"])
            folder = Path(f"/proc/self/fd/{lock}") if sys.platform == "linux" else folder
        if not self.data.exists():
            self.initialise(programs, folder, lock, account)
        for leftover in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            (self.data / leftover).unlink(missing_ok=True)
        options = [f"--{name}={value}" for name, value in OPTIONS.items()]
        return self.spawn([programs / "postgres", "-D", folder / "data", *options], lock, **account)

    def ask_to_stop(self) -> None:
        with suppress(FileNotFoundError, ProcessLookupError):
            os.kill(int((self.folder / self.pid_file).read_text().split()[0]), signal.SIGINT)

    def replace_with(self, data: Path) -> Path:
        """Make another stopped cluster this one. Gives the place where the old one is kept."""
        kept = Path(tempfile.mkdtemp(prefix=f"old-{self.version}-", dir=self.folder))
        shutil.rmtree(self.successor, ignore_errors=True)
        data.rename(self.successor)
        self.data.rename(kept)
        self.successor.rename(self.data)
        return kept

    def initialise(self, programs: Path, folder: Path, lock: int, account: dict[str, Any]) -> None:
        # Made under another name, so that a cluster whose creation was interrupted is never started.
        shutil.rmtree(self.folder / "draft", ignore_errors=True)
        options = ["-U", NAME, "--auth=trust", "-E", "UTF8", f"--locale={utf8_locale()}"]
        if self.spawn([programs / "initdb", "-D", folder / "draft", *options], lock, **account).wait():
            raise self.failure("could not be created")
        (self.folder / "draft").rename(self.data)

    def programs(self) -> Path:
        """The folder of the server that made this cluster, or of the newest one for a new cluster."""
        installed = installed_versions(SERVER)
        if made_by := self.version:
            if made_by not in installed:
                fix = install_command(f"postgresql-{made_by}", f"postgresql@{made_by}")
                upgrade = (
                    f" `ladder upgrade_database` then moves the data to PostgreSQL {max(installed)}."
                    " With `--from-backup FILE` it needs no old programs."
                    if max(installed, default=0) > made_by
                    else ""
                )
                raise Refusal(
                    f"{self.data} needs PostgreSQL {made_by}, which is not installed. The data is untouched."
                    f" Run `{fix}`, or put that version's programs on the PATH.{upgrade}"
                )
            return installed[made_by]
        if max(installed, default=0) < OLDEST_VERSION:
            fix = install_command("postgresql", "postgresql@17")
            raise Refusal(f"PostgreSQL {OLDEST_VERSION} or newer is not installed. Run `{fix}`, or set DATABASE_URL.")
        return installed[max(installed)]


def unprivileged_account() -> dict[str, Any]:
    try:
        entry = pwd.getpwnam("postgres")
    except KeyError:
        entry = pwd.getpwnam("nobody")
    return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}


def utf8_locale() -> str:
    # Left to the environment, initdb can make an SQL_ASCII cluster.
    return "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
