"""robots.txt, read as RFC 9309 says and kept for a day."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from django.db.models import QuerySet
from django.utils import timezone
from protego import Protego

from scans.connections import release_connection
from scans.gateway.transport import Reply
from scans.gateway.turns import keep_alive_seconds
from scans.models import Host
from sources.adapters.types import BrokenResponse, Request
from sources.db.compiled import compiled

AGENT = "Ladder"
FRESH_FOR = timedelta(days=1)
MAX_REDIRECTS = 5
MAX_BYTES = 500 * 1024

# Many boards share a host, and one of their threads is enough to ask it.
asking: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
failures: defaultdict[str, tuple[float, str]] = defaultdict(lambda: (0, ""))


class Rules:
    def __init__(self, text: str) -> None:
        self.text = text
        self.crawl_delay = parse(text).crawl_delay(AGENT) or 0

    def allow(self, url: str) -> bool:
        return parse(self.text).can_fetch(url, AGENT)

    def allow_in_any_case(self, url: str) -> bool:
        """For a page that the vendor serves however its name is spelt, which a pasted address may do another way."""
        return self.allow(url) and parse(self.text.lower()).can_fetch(url.lower(), AGENT)


def rules_for(host: str, fetch: Callable[[Request], Reply], keep_alive: Callable[[], None]) -> Rules:
    known = next(iter(stored(host)), None)
    if not is_fresh(known):
        waiting_since = time.monotonic()
        with only_asker(host, keep_alive):
            known = next(iter(stored(host)), None)
            failed_at, problem = failures[host]
            # A failure while this thread waited is its answer too. Otherwise each would retry, one after another.
            if not is_fresh(known) and failed_at < waiting_since:
                known = refresh(host, fetch) or known
                _, problem = failures[host]
            if known is None:
                raise BrokenResponse("robots_unreachable", f"robots.txt could not be read. {problem}")
    return Rules(known.robots if known else "")


@contextmanager
def only_asker(host: str, keep_alive: Callable[[], None]) -> Iterator[None]:
    """The thread that is asking may be waiting out a long pause, and the others' leases must last meanwhile."""
    lock = asking[host]
    release_connection()
    while not lock.acquire(timeout=keep_alive_seconds()):
        keep_alive()
        release_connection()
    try:
        yield
    finally:
        lock.release()


@compiled
def stored(host: str) -> QuerySet[Host]:
    return Host.objects.filter(name=host)


def is_fresh(known: Host | None) -> bool:
    return known is not None and timedelta(0) <= timezone.now() - known.fetched_at < FRESH_FOR


def refresh(host: str, fetch: Callable[[Request], Reply]) -> Host | None:
    url = f"https://{host}/robots.txt"
    for _ in range(MAX_REDIRECTS + 1):
        reply = fetch(Request(url))
        target = redirect_target(url, reply)
        if not target:
            break
        url = target
    if reply.status in (0, 429) or reply.status >= 500:
        failures[host] = (time.monotonic(), reply.error or f"The host answered HTTP {reply.status}.")
        return None
    text = reply.body[:MAX_BYTES].decode("utf-8-sig", "replace").replace("\0", "") if reply.status == 200 else ""
    fresh = Host(name=host, robots=text, fetched_at=timezone.now())
    Host.objects.bulk_create(
        [fresh], update_conflicts=True, unique_fields=["name"], update_fields=["robots", "fetched_at"]
    )
    return fresh


def redirect_target(url: str, reply: Reply) -> str:
    if reply.status not in (301, 302, 303, 307, 308) or not reply.headers.get("Location", "").isprintable():
        return ""
    try:
        target = urljoin(url, reply.headers.get("Location", ""))
        return target if target != url and urlsplit(target).scheme in ("http", "https") else ""
    except ValueError:
        return ""


@lru_cache(maxsize=256)
def parse(text: str) -> Protego:
    return Protego.parse(text)
