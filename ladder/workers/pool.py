"""Scanning many boards at once. Scans wait on the network, so each gets a thread."""

import logging
import queue
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TypeVar

from django.db import Error as DatabaseError
from django.utils import timezone

from ladder.pipeline.scanning import Summary, run_scan, summary
from ladder.workers.line import WaitingLine
from scans.claim import abandon, claim_all
from scans.connections import release_connection, shared_connections
from scans.looks.taking import Look, claim_looks, take_look
from scans.models import Scan
from sources.models import Source

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScanResult:
    source_id: int
    source: str
    scan: Summary | None = None  # None if the source turned out not to be due, after a look, or on an error.
    error: str = ""
    looked: bool = False


Steps = Generator[ScanResult | None, None, None]
Work = TypeVar("Work", Scan, Look)


def result_of(work: Scan | Look) -> ScanResult:
    if isinstance(work, Look):
        take_look(work)
        return ScanResult(work.source_id, work.source.name, looked=True)
    return ScanResult(work.source_id, work.source.name, summary(run_scan(work)))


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
        self.starting: queue.SimpleQueue[Scan | Look | None] = queue.SimpleQueue()
        self.results: queue.SimpleQueue[ScanResult] = queue.SimpleQueue()

    def add(self, sources: Iterable[Source]) -> None:
        new = {source.pk: source for source in sources if source.pk not in self.unfinished}
        self.unfinished.update(new)
        self.line.add(new.values())

    def add_looks(self, sources: Iterable[Source]) -> None:
        new = [source for source in sources if source.pk not in self.unfinished]
        self.line.looks.update(source.pk for source in new)
        self.add(new)

    def put_first(self, requested: list[Source]) -> None:
        """Some may be waiting already, as they were read before a person asked for them."""
        requested_ids = {source.pk for source in requested}
        others = [source for source in self.line.remove_waiting() if source.pk not in requested_ids]
        self.unfinished |= requested_ids
        self.line.looks -= requested_ids
        self.line.add([*requested, *others])

    def drop_waiting(self) -> None:
        """Forget the sources that have not started. Nothing was claimed for them, so they are still due."""
        dropped = {source.pk for source in self.line.remove_waiting()}
        self.unfinished -= dropped
        self.line.looks -= dropped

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
        sources = list(self.line.start_all())
        to_scan = [source for source in sources if source.pk not in self.line.looks]
        to_look_at = [source for source in sources if source.pk in self.line.looks]
        scans = self.claim(to_scan, partial(claim_all, only_if_due=self.only_if_due))
        self.claimed |= {scan.source_id: scan for scan in scans}
        for scan in scans:
            self.start(scan)
        for look in self.claim(to_look_at, claim_looks):
            self.start(look)

    def claim(self, sources: list[Source], claim_each: Callable[[list[int], datetime], dict[int, Work]]) -> list[Work]:
        """A source that is not claimed gets its result at once."""
        if not sources:
            return []
        try:
            claimed = claim_each([source.pk for source in sources], timezone.now())
        except Exception as error:
            for source in sources:
                self.results.put(self.failure(source, error))
            return []
        for source in sources:
            if source.pk not in claimed:
                self.results.put(ScanResult(source.pk, source.name))
        return [claimed[source.pk] for source in sources if source.pk in claimed]

    def start(self, work: Scan | Look) -> None:
        if self.threads == 1:
            self.do(work)
            return
        self.starting.put(work)
        if self.threads_started < len(self.line.running):
            self.threads_started += 1
            threading.Thread(target=self.work, daemon=True).start()

    def work(self) -> None:
        """Not an executor's thread: those would keep an interrupted process alive until each walk had ended."""
        while (work := self.starting.get()) and not self.stopped:
            self.do(work)

    def do(self, work: Scan | Look) -> None:
        try:
            result = result_of(work)
        except Exception as error:
            result = self.failure(work.source, error)
        self.claimed.pop(work.source_id, None)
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
