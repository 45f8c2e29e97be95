"""Many walks at once, on a few database connections."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from psycopg_pool import ConnectionPool


def close_pool(pool: ConnectionPool) -> None:
    """The pool calls this in one of its own threads, and closing it there would fail: it waits for each of them."""
    threading.Thread(target=pool.close, kwargs={"timeout": 0}, daemon=True).start()


# Threads take turns at Python anyway, and each connection costs PostgreSQL as much to warm up as ten scans do.
THREADS_TO_A_CONNECTION = 12
POOL = {
    "min_size": 1,
    "timeout": 300,  # For a turn, behind other threads' large commits.
    # A restart of the server is waited out. If it stays away, every thread is told at once.
    "reconnect_timeout": 15,
    "reconnect_failed": close_pool,
}


@contextmanager
def shared_connections(threads: int) -> Iterator[None]:
    """Let this process's threads draw on one pool.

    Only scanning uses a pool: it waits for a server that is down, where a page or a command should say so at once.
    """
    connection.close()
    connection.settings_dict["OPTIONS"]["pool"] = POOL | {"max_size": max(2, threads // THREADS_TO_A_CONNECTION)}
    try:
        yield
    finally:
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
        del connection.settings_dict["OPTIONS"]["pool"]


def release_connection() -> None:
    """Hand this thread's connection back to the pool before a wait."""
    if "pool" in connection.settings_dict["OPTIONS"] and not connection.in_atomic_block:
        connection.close()
