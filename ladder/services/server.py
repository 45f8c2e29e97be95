"""What the private servers share: a folder, a socket in it, and a lock that shows whether they run."""

import fcntl
import hashlib
import os
import stat
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from ladder.services import disk
from sources.errors import Refusal

PATIENCE_SECONDS = 120
# A Unix socket's whole path must fit in about a hundred bytes.
LONGEST_SOCKET_FOLDER = 80


def install_command(debian: str, homebrew: str) -> str:
    return f"brew install {homebrew}" if sys.platform == "darwin" else f"sudo apt-get install {debian}"


class PrivateServer(ABC):
    """Every process of a server inherits a lock on its folder, so the kernel knows whether one is left.

    A pid file cannot tell: after a kill -9 it may name a zombie, or someone else's process.
    """

    title: ClassVar[str]
    pid_file: ClassVar[str]

    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / self.title.lower()
        self.log = home / f"{self.title.lower()}.log"

    @abstractmethod
    def answers(self) -> bool: ...

    @abstractmethod
    def launch(self, lock: int) -> subprocess.Popen[bytes]:
        """Start the server, of which no process is left."""

    @abstractmethod
    def ask_to_stop(self) -> None: ...

    def reachable(self, folder: Path) -> Path:
        """A path to `folder` that is short and plain enough to hold a socket."""
        if len(os.fsencode(folder)) <= LONGEST_SOCKET_FOLDER and "," not in str(folder):
            return folder
        return Path(f"/tmp/ladder-{os.geteuid()}") / hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]

    def link(self, folder: Path) -> None:
        short = self.reachable(folder)
        if short != folder:
            short.parent.mkdir(mode=0o700, exist_ok=True)
            found = short.parent.lstat()
            if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
                raise Refusal(f"{short.parent} is not a private folder of this user's. Remove it.")
            with suppress(FileExistsError):
                short.symlink_to(folder)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Of commands that start together, one at a time starts, migrates or stops this server."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            file = (self.home / f"{self.title.lower()}.lock").open("w")
        except OSError as error:
            raise Refusal(f"Cannot use {self.home} as LADDER_HOME: {error.strerror}.") from None
        with file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @contextmanager
    def vacancy(self) -> Iterator[int | None]:
        """The folder's lock, if no process of the server holds it."""
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield None
            else:
                yield descriptor
        finally:
            os.close(descriptor)

    def start(self) -> None:
        """Return once the server answers. Call it within `turn`."""
        process = None
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.answers():
            if time.monotonic() > deadline or (process and process.poll() is not None):
                raise self.failure("did not start")
            with self.vacancy() as lock:
                if lock is not None and process is None:
                    process = self.launch(lock)
            time.sleep(0.02)
        if process:
            process.returncode = 0  # It outlives this command, on purpose.

    def spawn(self, command: Sequence[str | Path], lock: int, **options: Any) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                start_new_session=True,
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C"},
                **options,
            )

    def stop(self) -> bool:
        """Stop the server and wait for it. False if it was not running."""
        if not self.folder.is_dir():
            return False
        with self.turn():
            return self.halt()

    def halt(self) -> bool:
        """`stop`, for a caller within `turn`."""
        if not self.is_running():
            return False
        self.ask_to_stop()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.is_running():
            if time.monotonic() > deadline:
                raise self.failure("did not stop")
            time.sleep(0.02)
        return True

    def is_running(self) -> bool:
        with self.vacancy() as lock:
            return lock is None

    def failure(self, what: str) -> Refusal:
        if full := disk.complaint(self.folder):
            return Refusal(f"The private {self.title} {what}. {full}")
        lines = self.log.read_text(errors="replace").strip().splitlines()[-3:] if self.log.exists() else []
        return Refusal(f"The private {self.title} {what}. The end of {self.log} says: {' '.join(lines)}")
