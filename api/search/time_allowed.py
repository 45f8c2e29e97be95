"""Trying queries that can be done without, for as long as a visitor will not mind."""

import time
from collections.abc import Callable
from typing import TypeVar

from api.search import sql
from api.time_limit import TooSlow, as_too_slow

LEAST_SECONDS = 0.01  # With less left, no query is begun.

Answer = TypeVar("Answer")


class TimeAllowed:
    def __init__(self, seconds: float) -> None:
        self.seconds_left = seconds

    @property
    def is_spent(self) -> bool:
        return self.seconds_left < LEAST_SECONDS

    def attempt(self, ask: Callable[[], Answer]) -> Answer | None:
        """None if the time runs out."""
        if self.is_spent:
            return None
        started = time.monotonic()
        try:
            with as_too_slow(), sql.setting("statement_timeout", f"{self.seconds_left * 1000:.0f}"):
                return ask()
        except TooSlow:  # If it is the whole request's time that has run out, the next statement will say so again.
            return None
        finally:
            self.seconds_left -= time.monotonic() - started
