"""Matching 1,000 new jobs against 10,000 different saved searches, from the change feed to the stored announcements."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

import psutil
from django.conf import settings
from django.db import connection, transaction
from django.http import QueryDict
from django.utils import timezone

from api.search.filters import search_for
from jobs.projector import project
from ladder.actions.on_sources import import_sources
from ladder.alerts import announcing
from ladder.alerts.models import Announcement, News, Subscription
from ladder.pipeline.scanning import scan_source
from ladder.services.ready import ensure_database
from ladder.simulator import Simulator
from scripts.benchmarks import web_seed
from scripts.benchmarks.report import print_table
from sources.policy import Signing
from sources.registry import Entry

SEARCHES = 10_000
NEW_JOBS = 1000
CHECKED = 200
# Each filter's values, and the share of searches that use it.
FILTERS = {
    "level": (["internship", "new_grad", "internship,new_grad"], 0.9),
    "category": (["software", "data", "hardware", "finance", "product", "marketing", "software,data", "-sales"], 0.5),
    "country": (["US", "CA", "GB", "IN", "DE", "US,CA"], 0.3),
    "term": (["summer-2027", "fall-2027", "summer-2027,unknown"], 0.3),
    "work_mode": (["remote", "hybrid", "remote,hybrid"], 0.2),
    "sponsorship": (["offered", "-not_offered,-citizens_only"], 0.3),
    "degree": (["bachelor,unknown", "phd"], 0.2),
}


class Students:
    def __init__(self, author: web_seed.Author) -> None:
        self.author = author
        self.rng = random.Random(2)
        self.places = [place for place in author.place.values if ";" not in place][:200]

    def filters(self) -> dict[str, str]:
        return {name: self.rng.choice(values) for name, (values, share) in FILTERS.items() if self.rng.random() < share}

    def mixed(self) -> dict[str, str]:
        search = self.filters()
        if self.rng.random() < 0.5:
            search["q"] = self.rng.choice([self.author.field(), self.author.team(), f"{self.author.field()} python"])
        if self.rng.random() < 0.3:
            search["near"] = self.rng.choice(self.places)
        return search

    def with_own_words(self) -> dict[str, str]:
        return {"level": "internship,new_grad", "q": f"{self.author.field()} {self.author.words(2)}"}


def run(home: Path) -> None:
    ensure_database()
    web_seed.load()
    since = timezone.now()
    author = web_seed.Author(since)
    publish_new_jobs(author)
    connection.cursor().execute("VACUUM ANALYZE")
    students = Students(author)
    rows = []
    for name, draw in (("mixed filters", students.mixed), ("no two with the same words", students.with_own_words)):
        with transaction.atomic():
            subscriptions = Subscription.objects.bulk_create(
                Subscription(kind="email", search=search, for_rehearsal=True, created_at=since, started_at=since)
                for search in different(draw)
            )
            rows.append([name, *timed(announcing.collect), f"{Announcement.objects.count():,}"])
            check(random.Random(3).sample(subscriptions, CHECKED))
            transaction.set_rollback(True)
    print_table(["searches", "seconds", "CPU seconds: Ladder", "PostgreSQL", "announcements"], rows)


def publish_new_jobs(author: web_seed.Author) -> None:
    """All are early-career, so all have a description to search."""
    web_seed.EARLY_SHARE = 1
    with Simulator() as simulator:
        settings.LADDER_FETCH_ORIGIN = simulator.origin
        board = simulator.add("greenhouse", "news", employer="Busy Employer")
        author.post(board)
        [imported] = import_sources([Entry(simulator.url(board))], Signing("bench", "A simulated board.", author.now))
        scan_source(imported.source)
        for _ in range(NEW_JOBS):
            author.post(board)
        scan_source(imported.source)
    project()


def different(draw: Callable[[], dict[str, str]]) -> list[str]:
    searches: dict[str, None] = {}
    while len(searches) < SEARCHES:
        searches[urlencode(draw())] = None
    return list(searches)


def timed(work: Callable[[], None]) -> list[str]:
    server = psutil.Process(connection.connection.info.backend_pid)
    clocks = (time.perf_counter, time.process_time, lambda: sum(server.cpu_times()[:2]))
    before = [clock() for clock in clocks]
    work()
    return [f"{clock() - start:.1f}" for clock, start in zip(clocks, before, strict=True)]


def check(subscriptions: list[Subscription]) -> None:
    news = list(News.objects.values_list("pk", flat=True))
    assert len(news) == NEW_JOBS, len(news)
    for subscription in subscriptions:
        listed = search_for(QueryDict(subscription.search)).qs.filter(job__any=news).values_list("job", flat=True)
        announced = subscription.announcements.filter(due_at__isnull=False).values_list("job", flat=True)
        assert set(announced) == set(listed), subscription.search
