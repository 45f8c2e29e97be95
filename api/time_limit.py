"""The bound on the time that one public request takes in PostgreSQL."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError, connection
from psycopg.errors import QueryCanceled

SECONDS = 5.0


class TooSlow(Exception):
    pass


class TimeLimit:
    """PostgreSQL stops a statement that takes `SECONDS`, and none is sent once the earlier ones have taken as long."""

    def __init__(self) -> None:
        self.spent = 0.0
        self.is_set = False

    @contextmanager
    def applied(self) -> Iterator[None]:
        try:
            with connection.execute_wrapper(self.execute):
                yield
        finally:
            # The admin shares this connection, and some of its work takes longer.
            if self.is_set:
                tell_server("RESET statement_timeout")

    def execute(self, execute: Callable[..., Any], *statement: Any) -> Any:
        if self.spent >= SECONDS:
            raise TooSlow
        if not self.is_set:
            tell_server(f"SET statement_timeout = {SECONDS * 1000:.0f}")
            self.is_set = True
        started = time.monotonic()
        try:
            with as_too_slow():
                return execute(*statement)
        finally:
            self.spent += time.monotonic() - started


@contextmanager
def as_too_slow() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise TooSlow from error
        raise


def tell_server(setting: str) -> None:
    """Through the driver, since Django's own cursor would call the wrapper again."""
    with connection.wrap_database_errors:
        connection.connection.execute(setting)
