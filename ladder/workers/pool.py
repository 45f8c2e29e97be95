"""Scanning many boards at once. Scans wait on the network, so each gets a thread."""

import logging
import math
import queue
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Q
from django.utils import timezone

from ladder.pipeline.scanning import Summary, run_scan, summary
from scans.claim import abandon, claim_all
from scans.connections import release_connection, shared_connections
from scans.models import Scan
from scans.schedule import CHEAP_REQUESTS
from sources.adapters import ADAPTERS
from sources.adapters.types import Board
from sources.models import Source

# Costly boards never take every thread, so a cheap one that falls due need not wait for them.
COSTLY_SHARE = 0.75
# A guess at the pages of a board that has not been walked, where the vendor pages.
UNKNOWN_COST = 20
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScanResult:
    source_id: int
    source: str
    scan: Summary | None = None  # None if the source turned out not to be due, or on an error.
    error: str = ""


def cost(source: Source) -> int:
    return source.cost or (UNKNOWN_COST if source.adapter.needs_details else 1)


def is_cheap() -> Q:
    """`cost(source) <= CHEAP_REQUESTS`, for a query."""
    paging = [vendor for vendor, adapter in ADAPTERS.items() if adapter.needs_details]
    return Q(cost__lte=CHEAP_REQUESTS) & ~Q(cost=0, vendor__in=paging)


def host(source: Source) -> str:
    return first_host(source.board)


@lru_cache(4096)
def first_host(board: Board) -> str:
    return next(ADAPTERS[board.vendor].walk(board)).host


def host_limit(source: Source) -> float:
    """Enough walks to use a host's pace. More would only hold threads that other hosts could use."""
    rate = source.adapter.rate if settings.LADDER_HOST_RATE is None else settings.LADDER_HOST_RATE
    return max(2, rate * 2) if rate else math.inf


class ScanPool:
    """Add sources, then iterate over `run`: each step gives a finished scan, or None after a second of waiting."""

    def __init__(self, *, only_if_due: bool, threads: int) -> None:
        self.only_if_due = only_if_due
        self.threads = threads
        self.unfinished: dict[int, Source] = {}
        self.cheap: deque[Source] = deque()
        self.costly: deque[Source] = deque()
        self.parked: defaultdict[str, deque[Source]] = defaultdict(deque)
        self.walking: Counter[str] = Counter()
        self.in_flight = self.costly_in_flight = self.threads_started = 0
        self.stopped = False
        self.claimed: dict[int, Scan] = {}
        self.starting: queue.SimpleQueue[Scan | None] = queue.SimpleQueue()
        self.results: queue.SimpleQueue[ScanResult] = queue.SimpleQueue()

    def add(self, sources: Iterable[Source]) -> None:
        for source in sorted(sources, key=cost):
            if source.pk not in self.unfinished:
                self.unfinished[source.pk] = source
                self.line_for(source).append(source)

    def has_room(self) -> bool:
        """Whether a thread is idle although everything that may start has started."""
        self.dispatch()
        return self.results.empty() and self.in_flight < self.threads

    def line_for(self, source: Source) -> deque[Source]:
        return self.cheap if cost(source) <= CHEAP_REQUESTS else self.costly

    def run(self) -> Generator[ScanResult | None, None, None]:
        with ExitStack() as stack:
            if self.threads > 1:
                stack.enter_context(shared_connections(self.threads))
            stack.callback(self.hand_back)
            while self.unfinished:
                self.dispatch()
                release_connection()
                try:
                    result = self.results.get(timeout=1)
                except queue.Empty:
                    yield None
                else:
                    source = self.unfinished.pop(result.source_id)
                    self.count(source, -1)
                    if parked := self.parked[host(source)]:
                        self.line_for(parked[0]).appendleft(parked.popleft())
                    yield result

    def dispatch(self) -> None:
        """Start what may start. Finished scans are reported first, so that their successors are claimed together."""
        if not self.results.empty() or not (sources := list(self.next_in_line())):
            return
        try:
            scans = claim_all([source.pk for source in sources], timezone.now(), only_if_due=self.only_if_due)
        except Exception as error:
            for source in sources:
                self.results.put(self.failure(source, error))
            return
        self.claimed |= scans
        for source in sources:
            if source.pk not in scans:
                self.results.put(ScanResult(source.pk, source.name))
            elif self.threads == 1:
                self.scan(scans[source.pk])
            else:
                self.starting.put(scans[source.pk])
        while self.threads > 1 and self.threads_started < self.in_flight:
            self.threads_started += 1
            threading.Thread(target=self.work, daemon=True).start()

    def next_in_line(self) -> Iterator[Source]:
        while self.in_flight < self.threads:
            room_for_costly = self.costly_in_flight < self.threads * COSTLY_SHARE
            line = self.cheap or (self.costly if room_for_costly else None)
            if not line:
                return
            source = line.popleft()
            if self.walking[host(source)] >= host_limit(source):
                self.parked[host(source)].append(source)
            else:
                self.count(source, +1)
                yield source

    def work(self) -> None:
        """Not an executor's thread: those would keep an interrupted process alive until each walk had ended."""
        while (scan := self.starting.get()) and not self.stopped:
            self.scan(scan)

    def count(self, source: Source, step: int) -> None:
        self.in_flight += step
        self.costly_in_flight += step * (self.line_for(source) is self.costly)
        self.walking[host(source)] += step

    def scan(self, scan: Scan) -> None:
        try:
            result = ScanResult(scan.source_id, scan.source.name, summary(run_scan(scan)))
        except Exception as error:
            result = self.failure(scan.source, error)
        del self.claimed[scan.source_id]
        with suppress(DatabaseError):
            release_connection()
        self.results.put(result)

    def failure(self, source: Source, error: Exception) -> ScanResult:
        """The database itself is in trouble. Any lease will run out."""
        if not self.stopped and not isinstance(error, DatabaseError):
            log.error("The scan of %s could not be recorded", source, exc_info=error)
        return ScanResult(source.pk, source.name, error=" ".join(f"{type(error).__name__}: {error}".split()))

    def hand_back(self) -> None:
        """After an interruption, free the boards that are under way instead of leaving them leased."""
        self.stopped = True
        for _ in range(self.threads_started):
            self.starting.put(None)
        with suppress(DatabaseError):
            for scan in list(self.claimed.values()):
                abandon(scan, timezone.now())
