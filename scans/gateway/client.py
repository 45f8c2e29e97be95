"""The requests of one scan: each is permitted, allowed by robots.txt, paced, retried and recorded."""

import time
from collections.abc import Mapping
from typing import Protocol

from django.conf import settings
from django.utils import timezone
from protego import Protego

from scans.connections import release_connection
from scans.gateway import pace, robots, transport
from scans.gateway.transport import Reply
from sources.adapters.types import BrokenResponse, Incomplete, Request
from sources.errors import Refusal

ATTEMPTS = 3
# Being told to slow down is no fault of the board's, so it earns more patience.
THROTTLED_ATTEMPTS = 6
MAX_WAIT_SECONDS = 120
MAX_CRAWL_DELAY = 30
# Where each employer has a host of its own, one edge or data centre still serves them all.
DOMAIN_RATE = 10
# Requests leave a little further apart than the rate says, because they do not arrive evenly.
PACE_MARGIN = 1.05
TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
TRANSIENT_ERRORS = ("network", "cut_off")


class Forbidden(Refusal):
    """The request may not be sent."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class RequestRecorder(Protocol):
    def permit(self) -> None:
        """Raise unless a request may be sent now."""

    def record(self, request: Request, reply: Reply, purpose: str) -> None:
        """Keep one attempt."""


class Gateway:
    def __init__(self, recorder: RequestRecorder, *, rate: float, accept: str, exempt_from_robots: bool) -> None:
        self.recorder = recorder
        self.rate = rate
        self.accept = accept
        self.exempt_from_robots = exempt_from_robots
        self.rules: dict[str, Protego] = {}
        self.deadline = time.monotonic() + settings.LADDER_SCAN_SECONDS

    def fetch(
        self, request: Request, purpose: str, headers: Mapping[str, str] | None = None, *, retry: bool = True
    ) -> Reply:
        """The last attempt's reply, whatever its status. Redirects are not followed."""
        if not self.exempt_from_robots:
            if request.host not in self.rules:
                self.rules[request.host] = robots.rules_for(request.host, self.fetch_robots)
            if not self.rules[request.host].can_fetch(request.url, robots.AGENT):
                raise Forbidden("robots", f"robots.txt on {request.host} forbids this request.")
        return self.attempt(request, purpose, {"Accept": self.accept, **(headers or {})}, retry)

    def fetch_robots(self, request: Request) -> Reply:
        # Workday answers 406 to text/plain alone.
        return self.attempt(request, "robots", {"Accept": "text/plain, */*"}, retry=True)

    def attempt(self, request: Request, purpose: str, headers: Mapping[str, str], retry: bool) -> Reply:
        attempts = 0
        while True:
            self.wait_for_turn(request.host)
            self.recorder.permit()
            release_connection()
            reply = transport.send(request, headers, max_bytes=settings.LADDER_MAX_BODY_BYTES)
            self.recorder.record(request, reply, purpose)
            attempts += 1
            backoff = settings.LADDER_RETRY_SECONDS * 2 ** (attempts - 1)
            asked = pace.read_retry_after(reply.headers.get("Retry-After", ""), timezone.now())
            if reply.status == 429 or (asked is not None and reply.status in (403, 503)):
                pace.pause(request.host, backoff if asked is None else asked)
                if attempts >= THROTTLED_ATTEMPTS:
                    return reply
            elif retry and attempts < ATTEMPTS and is_transient(reply):
                self.sleep(backoff)
            else:
                return reply

    def wait_for_turn(self, host: str) -> None:
        if time.monotonic() > self.deadline:
            raise Incomplete("too_slow", f"The scan took longer than {settings.LADDER_SCAN_SECONDS:g} seconds.")
        gaps = self.gaps(host)
        while True:
            paused = pace.paused_for(host)
            if paused > MAX_WAIT_SECONDS or time.monotonic() + paused > self.deadline + MAX_WAIT_SECONDS:
                raise BrokenResponse("throttled", f"{host} asked for no requests for {paused / 60:.0f} more minutes.")
            self.sleep(paused)
            waits = [self.take_turn(name, gap) for name, gap in gaps.items() if gap]
            # Another worker may have been told to pause while this one waited.
            if not (paused or any(waits)) or not pace.paused_for(host):
                return

    def take_turn(self, name: str, gap: float) -> float:
        wait = pace.reserve(name, gap * PACE_MARGIN)
        self.sleep(wait)
        return wait

    def gaps(self, host: str) -> dict[str, float]:
        """The seconds between requests to the host's neighbours as a whole, and then to the host itself."""
        if settings.LADDER_HOST_RATE is not None:
            return {host: 1 / float(settings.LADDER_HOST_RATE) if settings.LADDER_HOST_RATE else 0}
        crawl_delay = self.rules[host].crawl_delay(robots.AGENT) if host in self.rules else None
        domain = host.partition(".")[2]
        neighbours = {f"*.{domain}": 1 / DOMAIN_RATE} if "." in domain else {}
        return neighbours | {host: max(1 / self.rate, min(crawl_delay or 0, MAX_CRAWL_DELAY))}

    def sleep(self, seconds: float) -> None:
        if seconds > 0:
            release_connection()
            time.sleep(seconds)


def is_transient(reply: Reply) -> bool:
    return reply.status in TRANSIENT_STATUSES or reply.reason in TRANSIENT_ERRORS
