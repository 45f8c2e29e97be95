"""A world's week on a simulated clock. The product's own rules plan the looks, read their signs and set every due time.

Requests, commits and the queues at each pace are modelled. Workers are taken to have a thread for whatever is due.
"""

import heapq
import random
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.conf import settings

from scans import schedule
from scans.gateway.turns import PACE_MARGIN, paces_of
from scans.looks import cadence, prompting
from scans.looks.signs import Sign, sign_of
from scans.verdict import STRIKE_GAP, STRIKES_TO_EXPIRE
from scripts.benchmarks.freshness.world import COOL_DOWN, END, START, WARM_UP, Change, Employer, Title, World
from sources.adapters import first_host
from sources.adapters.types import Facet, Page, Row
from sources.models import Source

SECOND = timedelta(seconds=1)
HOUR = timedelta(hours=1)
ANSWER_TAKES = SECOND / 2
FAILURE_CHANCE = 0.005  # Of a scan or a look.
PLAN_EVERY = 2 * HOUR  # Less often than the scheduler does, to save time.


@dataclass
class Result:
    delays: list[timedelta] = field(default_factory=list)  # Of early-career postings.
    removals: list[timedelta] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    shares: dict[str, float] = field(default_factory=dict)  # The mean use of each vendor's busiest pace.
    busy: timedelta = timedelta(0)  # Of all threads.


@dataclass(slots=True)
class Pace:
    name: str
    turn: timedelta
    free_at: datetime
    requests: int = 0


@dataclass
class Missing:
    removed_at: datetime
    struck_at: datetime | None = None
    strikes: int = 0


@dataclass
class Watched:
    employer: Employer
    source: Source
    paces: list[Pace]
    times: list[datetime]  # Of its changes.
    applied: int = 0  # How many of its changes scans have seen.
    missing: list[Missing] = field(default_factory=list)
    last_sign: tuple[tuple[int, int], Sign | None] = ((0, 0), None)


class Week:
    def __init__(self, world: World, seed: int) -> None:
        random.seed(seed)  # The product's jitter.
        self.dice = random.Random(seed)
        self.begin = START - WARM_UP
        self.result = Result()
        self.paces: dict[str, Pace] = {}
        self.boards = [self.watch(number, employer) for number, employer in enumerate(world.employers)]
        self.jobs = [(pk, at) for pk, employer in enumerate(world.employers) for at in employer.earlier_jobs]
        self.tick = timedelta(seconds=settings.LADDER_TICK_SECONDS)

    def watch(self, number: int, employer: Employer) -> Watched:
        board = employer.board
        source = Source(pk=number, vendor=board.vendor, token=board.token, host=board.host, cost=employer.cost)
        source.last_success_at = self.begin
        source.next_scan_at = self.begin + HOUR * self.dice.random()
        paces = [
            self.paces.setdefault(name, Pace(name, SECOND * PACE_MARGIN / rate, self.begin))
            for name, rate in paces_of(source.adapter, first_host(board))
        ]
        return Watched(employer, source, paces, [change.at for change in employer.changes])

    def run(self) -> Result:
        free_at = [self.begin] * len(self.boards)
        now = self.begin
        while now < END + COOL_DOWN:
            self.plan(now)
            now += PLAN_EVERY
            line = [(max(due_at(one.source), free_at[pk]), pk) for pk, one in enumerate(self.boards)]
            heapq.heapify(line)
            while line[0][0] < now:
                at, pk = line[0]
                board = self.boards[pk]
                visit = self.scan if board.source.next_scan_at <= at else self.look
                free_at[pk] = visit(board, at + self.tick)
                heapq.heapreplace(line, (max(due_at(board.source), free_at[pk]), pk))
        return self.finish()

    def plan(self, now: datetime) -> None:
        sources = [board.source for board in self.boards]
        gaps = cadence.gaps(sources, cadence.recent_jobs(self.jobs, now))
        for source in sources:
            if cadence.is_new_gap(source, gaps[source.pk]):
                cadence.set_gap(source, gaps[source.pk], now)
                if source.next_look_at:
                    source.next_look_at = max(source.next_look_at, now)

    def send(self, board: Watched, requests: int, now: datetime, kind: str) -> datetime:
        """Each pace serves its boards in the order that they came. Returns when the last answer is in."""
        is_counted = START <= now < END
        done_at = now + ANSWER_TAKES * requests
        for pace in board.paces:
            pace.free_at = max(pace.free_at, now) + pace.turn * requests
            pace.requests += requests * is_counted
            done_at = max(done_at, pace.free_at - pace.turn + ANSWER_TAKES)
        if is_counted:
            self.result.counts[kind] += 1
            self.result.counts["requests"] += requests
            self.result.busy += done_at - now
        return done_at

    def look(self, board: Watched, now: datetime) -> datetime:
        done_at = self.send(board, 1, now, "looks")
        if self.dice.random() < FAILURE_CHANCE:
            prompting.rest_from_looks(board.source, now)
            return done_at
        span = (board.applied, bisect_right(board.times, now))
        if span != board.last_sign[0]:
            board.last_sign = span, first_page_sign(board.employer.changes[span[0] : span[1]])
        prompting.note_look(board.source, board.last_sign[1], done_at)
        return done_at

    def scan(self, board: Watched, now: datetime) -> datetime:
        source = board.source
        prompt = source.prompt
        schedule.forget_prompt(source)
        if self.dice.random() < FAILURE_CHANCE:
            done_at = self.send(board, 1, now, "scans")
            schedule.note_failure(source, "", done_at, in_incident=False)
            return done_at
        changes = board.employer.changes[board.applied : bisect_right(board.times, now)]
        board.applied += len(changes)
        new = [change for change in changes if not change.is_removal]
        details = sum(change.title is not Title.SENIOR for change in new) * source.adapter.needs_details
        done_at = self.send(board, source.cost + details, now, "scans")
        self.publish(source, new, done_at + self.tick)
        board.missing += [Missing(change.at) for change in changes if change.is_removal]
        is_busy = bool(new or board.missing)
        self.strike(board, done_at)
        source.stop_failing()
        schedule.note_success(source, done_at, busy=is_busy, doubt="", prompt=prompt)
        prompting.charge(source, prompt, done_at, found_new=bool(new), found_change=bool(changes))
        return done_at

    def publish(self, source: Source, new: list[Change], now: datetime) -> None:
        for change in new:
            if change.is_early_career:
                self.jobs.append((source.pk, change.at))
                if START <= change.at < END:
                    self.result.delays.append(now - change.at)

    def strike(self, board: Watched, now: datetime) -> None:
        for one in board.missing:
            if one.struck_at is None or now - one.struck_at >= STRIKE_GAP:
                one.struck_at = now
                one.strikes += 1
                if one.strikes == STRIKES_TO_EXPIRE and START <= one.removed_at < END:
                    self.result.removals.append(now - one.removed_at)
        board.missing = [one for one in board.missing if one.strikes < STRIKES_TO_EXPIRE]

    def finish(self) -> Result:
        """What is still unpublished or still listed counts as the longest wait of all."""
        shares: defaultdict[str, float] = defaultdict(float)
        for board in self.boards:
            unseen = [change for change in board.employer.changes[board.applied :] if change.at < END]
            self.result.delays += [timedelta.max for change in unseen if change.is_early_career]
            self.result.removals += [timedelta.max for change in unseen if change.is_removal]
            self.result.removals += [timedelta.max for one in board.missing if one.removed_at < END]
            for pace in board.paces:
                share = pace.requests * (pace.turn / PACE_MARGIN) / (END - START)
                kind = "measured limit" if pace.name.startswith("the limit") else "pace"
                name = f"{board.source.vendor}'s {kind}"
                shares[name] = max(shares[name], share)
        self.result.shares = dict(shares)
        return self.result


def due_at(source: Source) -> datetime:
    """As `Source.objects.due` and `due_for_look` have it."""
    if source.next_look_at is None or source.failing_since:
        return source.next_scan_at
    return min(source.next_scan_at, source.next_look_at)


def first_page_sign(changes: list[Change]) -> Sign | None:
    """What the product makes of a first page that shows these changes since the last scan."""
    unknown = [Row("new", change.title.value) for change in changes if change.on_first_page]
    growth = sum(-1 if change.is_removal else 1 for change in changes)
    facet_growth = sum(-1 if change.is_removal else 1 for change in changes if change.in_facet)
    return sign_of(first_page(growth, facet_growth), first_page(0, 0), unknown)


def first_page(growth: int, facet_growth: int) -> Page:
    facet = Facet("type", {"intern": 1000 + facet_growth}, {"intern": "Intern"})
    return Page([Row("known")], received=1, total=10_000 + growth, facets=(facet,))
