"""Keeping the web server, the workers and the scheduler running, and stopping them together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass

from ladder.services.ready import revive_servers
from sources.errors import Refusal

SUPERVISED = "LADDER_SUPERVISED"
STOP_SECONDS = 20
CHECK_SECONDS = 1
LONGEST_RESTART_WAIT = 30
log = logging.getLogger(__name__)


@dataclass
class Child:
    arguments: list[str]
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    wait: float = 0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            log.warning(
                "%s ended, and will be started again", self.arguments[0], extra={"status": self.process.returncode}
            )
            self.reap(0)
            # One that dies at once would otherwise be restarted in a tight loop.
            brief = now - self.started_at < 2 * LONGEST_RESTART_WAIT
            self.wait = min(self.wait * 2 + 1, LONGEST_RESTART_WAIT) if brief else 0
        if self.process is None and now >= self.started_at + self.wait:
            self.started_at = now
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "ladder", *self.arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                env=os.environ | {SUPERVISED: "1"},
                process_group=0,  # Ctrl-C reaches the supervisor alone. A second signal would mean "stop at once".
            )

    def reap(self, seconds: float) -> None:
        if self.process:
            with self.process:
                try:
                    self.process.wait(seconds)
                except subprocess.TimeoutExpired:
                    self.process.kill()
            self.process = None


def stop_on_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # Respect nohup.
            signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def supervise(commands: list[list[str]]) -> None:
    stop, children = stop_on_signal(), [Child(arguments) for arguments in commands]
    try:
        while not stop.is_set():
            try:
                revive_servers()
            except (Refusal, OSError) as problem:
                log.error("%s", problem)
                stop.wait(LONGEST_RESTART_WAIT)
            for child in children:
                child.keep_running()
            stop.wait(CHECK_SECONDS)
    finally:
        for child in children:
            if child.process:
                child.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            child.reap(max(0, deadline - time.monotonic()))


def follow() -> None:
    """In a child: stop when the supervisor is gone, even by kill -9. Its end of our input then closes."""

    def wait_for_the_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.environ.get(SUPERVISED):
        threading.Thread(target=wait_for_the_end, daemon=True).start()
