"""The requests of one scan: each is permitted, allowed by robots.txt, paced, retried and recorded."""

from collections.abc import Mapping
from http.cookiejar import CookieJar
from typing import Protocol

from django.conf import settings
from django.utils import timezone

from scans.connections import release_connection
from scans.gateway import pace, robots, throttle, transport
from scans.gateway.transport import Reply
from scans.gateway.turns import Turns, WaitTooLong
from scans.models import Snapshot
from sources.adapters.base import Adapter
from sources.adapters.types import BrokenResponse, Request
from sources.errors import Refusal

Purpose = Snapshot.Purpose
LOOK = "look"  # The one purpose that has no snapshots.
OPTIONAL = (Purpose.DETAIL, Purpose.CHECK, LOOK)
ATTEMPTS = 3
TRANSIENT_STATUSES = (408, 500, 502, 503, 504)
TRANSIENT_ERRORS = ("network", "cut_off")
# Seconds of pauses that one request waits through. A walk with pages to lose waits longest.
OPTIONAL_PATIENCE = 20
MID_WALK_PATIENCE = 1800
# Of a vendor's known limit, detail pages may take this share, and direct checks and looks as much again each.
OPTIONAL_SHARE = 0.2


class Forbidden(Refusal):
    """The request may not be sent."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class Postponed(Forbidden):
    """The vendor refused other boards, and this one cannot wait any longer. That is no failure of its own."""


class RequestRecorder(Protocol):
    def permit(self) -> None:
        """Raise unless a request may be sent now."""

    def record(self, request: Request, reply: Reply, purpose: str) -> None:
        """Keep one attempt."""


class Gateway:
    def __init__(self, recorder: RequestRecorder, adapter: Adapter, *, exempt_from_robots: bool, is_unreadable: bool):
        """`is_unreadable` means that the board's last scan could not read it."""
        self.recorder = recorder
        self.adapter = adapter
        self.exempt_from_robots = exempt_from_robots
        self.is_unreadable = is_unreadable
        self.turns = Turns(adapter, recorder.permit)
        self.rules: dict[str, robots.Rules] = {}
        self.has_answered = False
        self.cookies = CookieJar() if adapter.keeps_cookies else None

    def fetch(
        self, request: Request, purpose: str, headers: Mapping[str, str] | None = None, *, retry: bool = True
    ) -> Reply:
        """The last attempt's reply, whatever its status. Redirects are not followed.

        Without `retry` an error is final. A refusal by throttling is still waited out, if that is quick.
        """
        if not self.exempt_from_robots and not self.rules_for(request.host).allow(request.url):
            raise Forbidden("robots", f"robots.txt on {request.host} forbids this request.")
        return self.attempt(request, purpose, {"Accept": self.adapter.accept, **(headers or {})}, retry)

    def require_public(self, url: str) -> None:
        """A rule that bars a board's public pages bars its API too."""
        host = Request(url).host
        if not self.exempt_from_robots and not self.rules_for(host).allow_in_any_case(url):
            raise Forbidden("robots", f"robots.txt on {host} forbids this board's pages, and so its API too.")

    def quota(self, host: str, purpose: str, wanted: int) -> int:
        """How many of the wanted optional requests may be made now, so that most of a known limit is left for lists."""
        if not (wanted and self.adapter.known_limit):
            return wanted
        name = f"{purpose} at {self.adapter.limit_group(host)}"
        size = int(self.adapter.known_limit * OPTIONAL_SHARE)
        return pace.draw(name, wanted, size=size, seconds=self.adapter.throttle_seconds)

    def rules_for(self, host: str) -> robots.Rules:
        if host not in self.rules:
            self.rules[host] = robots.rules_for(host, self.fetch_robots, self.recorder.permit)
        return self.rules[host]

    def fetch_robots(self, request: Request) -> Reply:
        # Workday answers 406 to text/plain alone.
        return self.attempt(request, Purpose.ROBOTS, {"Accept": "text/plain, */*"}, retry=True)

    def attempt(self, request: Request, purpose: str, headers: Mapping[str, str], retry: bool) -> Reply:
        group = self.adapter.limit_group(request.host)
        crawl_delay = self.rules[request.host].crawl_delay if request.host in self.rules else 0
        give_up_at = self.turns.seconds_paused + self.patience(purpose)
        errors = 0
        refusals = 0
        while True:
            try:
                state = self.turns.take(request.host, crawl_delay, give_up_at - self.turns.seconds_paused)
            except WaitTooLong as wait:
                raise gave_up(wait, purpose, was_refused=refusals > 0) from None
            reply = self.send(request, purpose, headers)
            if self.is_throttled(reply, purpose, amid_refusals=state.refusals > 0):
                refusals += 1
                if not self.pause(group, reply, purpose, refusals):
                    return reply
            elif retry and errors < ATTEMPTS - 1 and is_transient(reply):
                self.turns.wait(settings.LADDER_RETRY_SECONDS * 2**errors)
                errors += 1
            else:
                # robots.txt may be served whatever the limit, so it shows nothing.
                is_answer = reply.status in (200, 304) or self.adapter.is_gone(reply.status, reply.body)
                if is_answer and purpose != Purpose.ROBOTS:
                    self.has_answered = True
                    if state.refusals or refusals:
                        throttle.note_answer(group)
                return reply

    def send(self, request: Request, purpose: str, headers: Mapping[str, str]) -> Reply:
        self.recorder.permit()
        release_connection()
        reply = transport.send(request, headers, max_bytes=settings.LADDER_MAX_BODY_BYTES, cookies=self.cookies)
        self.recorder.record(request, reply, purpose)
        return reply

    def patience(self, purpose: str) -> float:
        if purpose in OPTIONAL:
            return OPTIONAL_PATIENCE
        return MID_WALK_PATIENCE if self.has_answered else 2 * self.adapter.throttle_seconds

    def is_throttled(self, reply: Reply, purpose: str, *, amid_refusals: bool) -> bool:
        if is_surely_throttled(reply):
            return True
        # A 403 on robots.txt means that there are no rules, unless the vendor is refusing everything.
        if purpose == Purpose.ROBOTS and not amid_refusals:
            return False
        return self.adapter.is_throttled(reply.status, reply.body)

    def pause(self, group: str, reply: Reply, purpose: str, refusals: int) -> bool:
        """Pause the group after this request's latest refusal. False if the request is not to be tried again."""
        most_pauses = throttle.pauses_to_outlast(self.adapter.throttle_seconds)
        is_certain = is_surely_throttled(reply)
        if not is_certain:
            # One barred posting, or a board that is known to be blocked, must not hold up its neighbours on every scan.
            looks_blocked = purpose in OPTIONAL or (self.is_unreadable and not self.has_answered)
            if looks_blocked and refusals >= ATTEMPTS:
                return False
            if refusals > most_pauses:
                throttle.note_block(group)
                return False
        throttle.note_refusal(group, most_pauses=most_pauses, retry_after=retry_after(reply), is_certain=is_certain)
        return refusals <= most_pauses


def gave_up(wait: WaitTooLong, purpose: str, *, was_refused: bool) -> Exception:
    if was_refused or purpose in OPTIONAL:
        return BrokenResponse("throttled", f"The vendor asks for fewer requests. {wait}")
    return Postponed("postponed", f"{wait} This board was not at fault, and will be tried again.")


def retry_after(reply: Reply) -> float | None:
    return throttle.read_retry_after(reply.headers.get("Retry-After", ""), timezone.now())


def is_surely_throttled(reply: Reply) -> bool:
    return reply.status == 429 or (reply.status in (403, 503) and retry_after(reply) is not None)


def is_transient(reply: Reply) -> bool:
    return reply.status in TRANSIENT_STATUSES or reply.reason in TRANSIENT_ERRORS
