"""Publishing on another core while a command scans."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import connection

from jobs.projector import project

# Between runs, so that each has a batch worth its queries.
REST_SECONDS = 0.1


@contextmanager
def publisher() -> Iterator[Callable[[], None]]:
    """Gives a function that wakes a projector in a child process. Enter it before any thread is started.

    The child only saves time. If it fails, the caller's own `project` does the work, or meets the same error.
    """
    connection.close()
    reading, writing = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(writing)
            while os.read(reading, 65536):  # Empty once the parent has finished, or died.
                time.sleep(REST_SECONDS)
                project(wait=False)
            connection.close()
        finally:
            os._exit(0)
    os.close(reading)
    os.set_blocking(writing, False)

    def wake() -> None:
        with suppress(BrokenPipeError, BlockingIOError):
            os.write(writing, b".")

    try:
        yield wake
    finally:
        os.close(writing)
    os.waitpid(child, 0)
