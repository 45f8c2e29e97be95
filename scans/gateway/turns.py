"""How long one scan waits before each request, and when it has waited or worked for too long."""

import math
import time
from collections.abc import Callable, Iterator

from django.conf import settings

from scans.connections import release_connection
from scans.gateway import pace, throttle, waiting
from scans.models import Throttle
from sources.adapters.base import Adapter
from sources.adapters.types import Incomplete

MAX_CRAWL_DELAY = 30
# Where each employer has a host of its own, one edge or data centre still serves them all.
DOMAIN_RATE = 10
# Requests leave a little further apart than the rate says, because they do not arrive evenly.
PACE_MARGIN = 1.05
# Waiting for the vendor or for neighbours is not a scan's own time. It may take this many times as long again.
SHARED_WAIT_FACTOR = 3
KEEP_ALIVE_SECONDS = 15


class WaitTooLong(Exception):
    """The request's turn is further off than it can wait."""


class Turns:
    def __init__(self, adapter: Adapter, keep_alive: Callable[[], None]) -> None:
        """`keep_alive` is called during a long wait. It renews the lease, or raises if the scan should end."""
        self.adapter = adapter
        self.keep_alive = keep_alive
        self.deadline = time.monotonic() + settings.LADDER_SCAN_SECONDS
        self.shared_wait_left = settings.LADDER_SCAN_SECONDS * SHARED_WAIT_FACTOR
        self.seconds_paused = 0.0
        self.seconds_unreported = 0.0  # Waited since `keep_alive` was last called.

    def take(self, host: str, crawl_delay: float, patience: float) -> Throttle:
        """Wait until a request may go to this host, for at most `patience` seconds of pauses."""
        if time.monotonic() > self.deadline:
            raise Incomplete("too_slow", f"The scan took longer than {settings.LADDER_SCAN_SECONDS:g} seconds.")
        group = self.adapter.limit_group(host)
        give_up_at = self.seconds_paused + patience
        state = throttle.current(group)
        while True:
            if pause := throttle.seconds_left(state):
                if self.seconds_paused + pause > give_up_at:
                    raise WaitTooLong(f"Requests to {group} are paused for {in_words(pause)} more.")
                self.seconds_paused += pause
                self.wait_for_others(group, pause)
            elif not self.keep_pace(host, crawl_delay, throttle.slowdown(state)):
                return state
            # Another worker may have been refused while this one waited.
            was_paused = pause > 0
            state = throttle.current(group)
            if not was_paused and not throttle.seconds_left(state):
                return state

    def keep_pace(self, host: str, crawl_delay: float, slowdown: float) -> bool:
        """Take a turn among the host's neighbours, and then at the host itself. True if either meant waiting."""
        shared_wait = 0.0
        own_wait = 0.0
        stretch = slowdown * PACE_MARGIN
        if shared := shared_pace(self.adapter, host):
            name, rate = shared
            shared_wait = pace.reserve(name, stretch / rate)
            self.wait_for_others(name, shared_wait)
        if gap := own_gap(self.adapter, host, crawl_delay):
            own_wait = pace.reserve(host, stretch * gap)
            self.deadline += own_wait * (1 - 1 / slowdown)  # The part that the slowdown added.
            self.wait(own_wait)
        return shared_wait + own_wait > 0

    def wait_for_others(self, name: str, seconds: float) -> None:
        if seconds > self.shared_wait_left:
            waited = settings.LADDER_SCAN_SECONDS * SHARED_WAIT_FACTOR - self.shared_wait_left
            raise WaitTooLong(f"The scan has waited {in_words(waited)} for its turns at {name}.")
        self.shared_wait_left -= seconds
        started = time.monotonic()
        self.wait(seconds)
        self.deadline += time.monotonic() - started

    def wait(self, seconds: float) -> None:
        while seconds > 0:
            stretch = min(seconds, keep_alive_seconds())
            release_connection()
            waiting.wait(stretch)
            seconds -= stretch
            self.seconds_unreported += stretch
            if self.seconds_unreported >= keep_alive_seconds():
                self.seconds_unreported = 0
                self.keep_alive()


def shared_pace(adapter: Adapter, host: str) -> tuple[str, float] | None:
    """The name and the rate of the pace that this host shares with others."""
    if settings.LADDER_HOST_RATE is not None:
        return None
    if adapter.shared_rate:
        return f"all of {adapter.limit_group(host)}", adapter.shared_rate
    domain = host.partition(".")[2]
    return (f"*.{domain}", DOMAIN_RATE) if "." in domain else None


def own_gap(adapter: Adapter, host: str, crawl_delay: float) -> float:
    if settings.LADDER_HOST_RATE is None:
        return max(1 / adapter.rate_at(host), min(crawl_delay, MAX_CRAWL_DELAY))
    return 1 / float(settings.LADDER_HOST_RATE) if settings.LADDER_HOST_RATE else 0


def paces_of(adapter: Adapter, host: str) -> Iterator[tuple[str, float]]:
    """The name of each limit on requests to this host, and how many a second it allows."""
    if shared := shared_pace(adapter, host):
        yield shared
    if gap := own_gap(adapter, host, crawl_delay=0):
        yield host, 1 / gap
    if adapter.known_limit:
        yield f"the limit of {adapter.limit_group(host)}", adapter.known_limit / adapter.throttle_seconds


def keep_alive_seconds() -> float:
    lease: float = settings.LADDER_LEASE.total_seconds()
    return min(KEEP_ALIVE_SECONDS, lease / 4)


def in_words(seconds: float) -> str:
    return f"{math.ceil(seconds)} seconds" if seconds < 120 else f"{round(seconds / 60)} minutes"
