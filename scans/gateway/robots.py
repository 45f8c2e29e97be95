"""robots.txt, read as RFC 9309 says and kept for a day."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from django.db.models import QuerySet
from django.utils import timezone
from protego import Protego

from scans.connections import release_connection
from scans.gateway.transport import Reply
from scans.models import Host
from sources.adapters.types import BrokenResponse, Request
from sources.db.statements import compiled

AGENT = "Ladder"
FRESH_FOR = timedelta(days=1)
MAX_REDIRECTS = 5
MAX_BYTES = 500 * 1024

# Many boards share a host, and one of their threads is enough to ask it.
asking: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
failures: defaultdict[str, tuple[float, str]] = defaultdict(lambda: (0, ""))


def rules_for(host: str, fetch: Callable[[Request], Reply]) -> Protego:
    known = next(iter(stored(host)), None)
    if not is_fresh(known):
        release_connection()
        waiting_since = time.monotonic()
        with asking[host]:
            known = next(iter(stored(host)), None)
            # A failure while this thread waited is its answer too. Otherwise each would retry, one after another.
            if not is_fresh(known) and failures[host][0] < waiting_since:
                known = refresh(host, fetch) or known
            if known is None:
                raise BrokenResponse("robots_unreachable", f"robots.txt could not be read. {failures[host][1]}")
    return parse(known.robots if known else "")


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
