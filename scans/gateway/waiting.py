"""The one place where a scan waits.

A simulated clock replaces `sleep` with a function that moves its time on. Everything else here reads `timezone.now`.
"""

import time

sleep = time.sleep
# Set when the process is asked to stop. A plain flag, because a signal handler sets it.
stopping = False


class Stopped(Exception):
    """The process is stopping, so the scan that was waiting is given up."""


def wait(seconds: float) -> None:
    """Sleep a second at a time, so that a process that is asked to stop does so at once."""
    while seconds > 0:
        if stopping:
            raise Stopped
        sleep(min(seconds, 1))
        seconds -= 1
