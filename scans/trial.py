"""Walking a board once as its first scan would, and keeping the exchange in memory in place of the database."""

import time
from dataclasses import dataclass

from django.utils import timezone

from scans.claim import require_fetching
from scans.commit import UNVERIFIED
from scans.gateway.client import Forbidden
from scans.gateway.transport import Reply
from scans.models import Scan
from scans.reading import Reading
from scans.recorder import Recorder
from scans.verdict import Evidence, Verdict, judge
from scans.walk import Walker
from sources.adapters.types import BrokenResponse, Incomplete, Request
from sources.models import Source


@dataclass(frozen=True)
class Exchange:
    purpose: str
    request: Request
    reply: Reply


@dataclass(frozen=True)
class TrialWalk:
    verdict: Verdict
    exchanges: list[Exchange]
    reading: Reading | None  # None if the list could not be read whole.
    ran_out_of_time: bool


class MemoryRecorder(Recorder):
    def __init__(self, source: Source, seconds: float | None) -> None:
        super().__init__(Scan(source=source, started_at=timezone.now()), fenced=False)
        self.seconds = seconds
        self.started = time.monotonic()
        self.ran_out_of_time = False
        self.exchanges: list[Exchange] = []

    def permit(self) -> None:
        require_fetching()
        if self.seconds is not None and time.monotonic() - self.started > self.seconds:
            self.ran_out_of_time = True
            raise Incomplete("out_of_time", f"The trial stopped after {self.seconds:g} seconds. A scan would go on.")

    def record(self, request: Request, reply: Reply, purpose: str) -> None:
        self.fetched_at = timezone.now()
        self.exchanges.append(Exchange(purpose, request, reply))


def walk_once(source: Source, seconds: float | None = None) -> TrialWalk:
    """`source` is not in the database, so the walk finds no earlier posting, page or hold."""
    recorder = MemoryRecorder(source, seconds)
    walker = Walker(recorder.scan, recorder)
    try:
        reading = walker.read()
    except (Forbidden, BrokenResponse) as error:
        verdict = Verdict(walker.state_after(error), error.reason, str(error))
        return TrialWalk(verdict, recorder.exchanges, None, recorder.ran_out_of_time)
    return TrialWalk(first_verdict(source, reading), recorder.exchanges, reading, recorder.ran_out_of_time)


def first_verdict(source: Source, reading: Reading) -> Verdict:
    if reading.is_empty and source.adapter.empty_is_ambiguous:
        return UNVERIFIED
    nothing: frozenset[int] = frozenset()
    return judge(Evidence(nothing, nothing, nothing, nothing, doubt=reading.board_list.doubt), None)
