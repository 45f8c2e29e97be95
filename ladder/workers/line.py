"""Which of a pool's waiting boards starts next."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator

from django.conf import settings

from ladder.workers.cost import cost, is_costly
from sources.adapters import first_host
from sources.models import Prompt, Source

# Costly boards never take every thread, so a cheap one that falls due need not wait for them.
COSTLY_SHARE = 0.75


class WaitingLine:
    """Boards that a person asked for start first, then cheap ones and looks, then costly ones."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.requested: deque[Source] = deque()
        self.cheap: deque[Source] = deque()
        self.costly: deque[Source] = deque()
        self.waiting_for_host: defaultdict[str, deque[Source]] = defaultdict(deque)
        self.looks: set[int] = set()  # The ids of the sources that wait or run for a look, not a scan.
        self.running: dict[int, Source] = {}
        self.running_costly: set[int] = set()
        self.running_by_host: Counter[str] = Counter()

    def add(self, sources: Iterable[Source]) -> None:
        for source in sorted(sources, key=cost):
            join(self.lane_of(source), source)

    def lane_of(self, source: Source) -> deque[Source]:
        if source.scan_requested_at:
            return self.requested
        return self.costly if self.is_costly(source) else self.cheap

    def is_costly(self, source: Source) -> bool:
        return is_costly(source) and source.pk not in self.looks

    def remove_waiting(self) -> list[Source]:
        """Empty the line, and give those that were in it. Running boards stay."""
        removed: list[Source] = []
        for lane in (self.requested, self.cheap, self.costly, *self.waiting_for_host.values()):
            removed.extend(lane)
            lane.clear()
        return removed

    @property
    def has_idle_thread(self) -> bool:
        return len(self.running) < self.threads

    def start_all(self) -> Iterator[Source]:
        """Each board that may start now. It counts as running until `finish`."""
        while self.has_idle_thread and (lane := self.next_lane()):
            source = lane.popleft()
            if self.running_by_host[host(source)] >= host_limit(source):
                join(self.waiting_for_host[host(source)], source)
                continue
            self.running[source.pk] = source
            self.running_by_host[host(source)] += 1
            if self.is_costly(source):
                self.running_costly.add(source.pk)
            yield source

    def next_lane(self) -> deque[Source] | None:
        if self.requested:
            return self.requested
        if self.cheap:
            return self.cheap
        has_room_for_costly = len(self.running_costly) < self.threads * COSTLY_SHARE
        return self.costly if has_room_for_costly else None

    def finish(self, source_id: int) -> None:
        """Free the board's thread, and give its turn at the host to the next board that waits for one."""
        source = self.running.pop(source_id)
        self.looks.discard(source_id)
        self.running_costly.discard(source_id)
        self.running_by_host[host(source)] -= 1
        if waiting := self.waiting_for_host[host(source)]:
            successor = waiting.popleft()
            self.lane_of(successor).appendleft(successor)


def join(lane: deque[Source], source: Source) -> None:
    """A board with a new early-career posting goes to the front, unless a person's request is there."""
    if source.prompt == Prompt.EARLY_CAREER and not (lane and lane[0].scan_requested_at):
        lane.appendleft(source)
    else:
        lane.append(source)


def host(source: Source) -> str:
    """The host that is asked first, or the name of all those that share its limit."""
    return source.adapter.limit_group(first_host(source.board))


def host_limit(source: Source) -> float:
    """Enough walks to use a host's pace. More would only hold threads that other hosts could use."""
    rate = settings.LADDER_HOST_RATE
    if rate is None:
        rate = source.adapter.shared_rate or source.adapter.rate
    return max(2, rate * 2) if rate else math.inf
