"""Scanning many boards at once. Scans wait on the network, so each gets a thread."""

import logging
import queue
import threading
from collections.abc import Generator, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from django.db import Error as DatabaseError
from django.utils import timezone

from ladder.pipeline.scanning import Summary, run_scan, summary
from ladder.workers.line import WaitingLine
from scans.claim import abandon, claim_all
from scans.connections import release_connection, shared_connections
from scans.models import Scan
from sources.models import Source

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScanResult:
    source_id: int
    source: str
    scan: Summary | None = None  # None if the source turned out not to be due, or on an error.
    error: str = ""


Steps = Generator[ScanResult | None, None, None]


class ScanPool:
    """Add sources, then iterate over `run`: each step gives a finished scan, or None after a second of waiting."""

    def __init__(self, *, only_if_due: bool, threads: int) -> None:
        self.only_if_due = only_if_due
        self.threads = threads
        self.line = WaitingLine(threads)
        self.unfinished: set[int] = set()  # The ids of the sources that wait or run.
        self.claimed: dict[int, Scan] = {}
        self.threads_started = 0
        self.stopped = False
        self.starting: queue.SimpleQueue[Scan | None] = queue.SimpleQueue()
        self.results: queue.SimpleQueue[ScanResult] = queue.SimpleQueue()

    def add(self, sources: Iterable[Source]) -> None:
        new = {source.pk: source for source in sources if source.pk not in self.unfinished}
        self.unfinished.update(new)
        self.line.add(new.values())

    def put_first(self, requested: list[Source]) -> None:
        """Some may be waiting already, as they were read before a person asked for them."""
        requested_ids = {source.pk for source in requested}
        others = [source for source in self.line.remove_waiting() if source.pk not in requested_ids]
        self.unfinished |= requested_ids
        self.line.add([*requested, *others])

    def drop_waiting(self) -> None:
        """Forget the sources that have not started. Nothing was claimed for them, so they are still due."""
        self.unfinished -= {source.pk for source in self.line.remove_waiting()}

    def has_room(self) -> bool:
        """Whether a thread is idle although everything that may start has started."""
        self.dispatch()
        return self.results.empty() and self.line.has_idle_thread

    def run(self) -> Steps:
        with ExitStack() as stack:
            if self.threads > 1:
                stack.enter_context(shared_connections(self.threads))
            stack.callback(self.hand_back)
            while self.unfinished:
                self.dispatch()
                release_connection()
                yield self.next_result()

    def next_result(self) -> ScanResult | None:
        try:
            result = self.results.get(timeout=1)
        except queue.Empty:
            return None
        self.unfinished.remove(result.source_id)
        self.line.finish(result.source_id)
        return result

    def dispatch(self) -> None:
        """Start what may start. Finished scans are reported first, so that their successors are claimed together."""
        if not self.results.empty():
            return
        if sources := list(self.line.start_all()):
            for scan in self.claim(sources):
                self.start(scan)

    def claim(self, sources: list[Source]) -> list[Scan]:
        """A source that gets no scan gets its result at once."""
        try:
            scans = claim_all([source.pk for source in sources], timezone.now(), only_if_due=self.only_if_due)
        except Exception as error:
            for source in sources:
                self.results.put(self.failure(source, error))
            return []
        self.claimed |= scans
        for source in sources:
            if source.pk not in scans:
                self.results.put(ScanResult(source.pk, source.name))
        return [scans[source.pk] for source in sources if source.pk in scans]

    def start(self, scan: Scan) -> None:
        if self.threads == 1:
            self.scan(scan)
            return
        self.starting.put(scan)
        if self.threads_started < len(self.line.running):
            self.threads_started += 1
            threading.Thread(target=self.work, daemon=True).start()

    def work(self) -> None:
        """Not an executor's thread: those would keep an interrupted process alive until each walk had ended."""
        while (scan := self.starting.get()) and not self.stopped:
            self.scan(scan)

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
