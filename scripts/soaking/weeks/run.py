"""Weeks with nobody at the desk: one process does what the workers and the scheduler do, on a simulated clock."""

import json
import logging
import time
from argparse import Namespace
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import time_machine
from django.conf import settings
from django.db import connection
from django.utils import timezone
from tqdm import trange

from jobs.projector import project
from ladder.actions.on_sources import import_sources
from ladder.maintenance import retention, upkeep
from ladder.pipeline.scanning import run_scan
from ladder.services.ready import ensure_database, stop_servers
from ladder.simulator import Simulator
from ladder.simulator.catalog import VENDORS
from ladder.workers.planning import plan_looks
from scans.claim import claim
from scans.gateway import waiting
from scripts.soaking.mirror import Mirror
from scripts.soaking.weeks.audit import audit
from scripts.soaking.weeks.looks import Looks
from scripts.soaking.weeks.stalls import short_stalls
from scripts.soaking.weeks.world import STEP, Employer, World
from sources.models import Source
from sources.policy import Signing
from sources.registry import Entry

START = datetime(2027, 1, 4, 9, tzinfo=UTC)
STEPS_A_DAY = timedelta(days=1) // STEP
# Long enough for the age backstop to take what nothing else can. Boards are scanned for as long as they are in doubt.
CALM_DAYS = 35


def soak(options: Namespace, home: Path) -> bool:
    started = time.monotonic()
    logging.getLogger("scans.gateway").setLevel(logging.ERROR)
    try:
        ensure_database()
        with connection.cursor() as cursor:
            cursor.execute("SET synchronous_commit = off")
        with Simulator() as simulator, time_machine.travel(START) as clock, patch.object(waiting, "sleep", clock.shift):
            settings.LADDER_FETCH_ORIGIN = simulator.origin
            settings.LADDER_HOST_RATE = 0
            world = World(simulator, options.vendors or list(VENDORS), options.boards, options.seed, START)
            run = Run(world, clock)
            run.live_through(options.days)
            run.calm_down()
            figures, failures = audit(run.employers, run.mirror)
            failures["internal errors"] = run.counts.pop("internal errors") + run.counts.pop("upkeep errors")
            failures |= run.looks.failures
    finally:
        stop_servers(home)
    report = {"seconds": round(time.monotonic() - started), "days": options.days, "boards": len(run.employers)}
    print(json.dumps(report | world.events | run.counts | figures | {"must be zero": failures}, indent=2))
    return not any(failures.values())


class Run:
    def __init__(self, world: World, clock: time_machine.Traveller) -> None:
        self.world = world
        self.clock = clock
        self.mirror = Mirror()
        self.counts: Counter[str] = Counter()
        self.next_step_at = START
        self.looks = Looks(self.counts)
        entries = [Entry(url, f"Employer at {url}", one.board.vendor) for url, one in world.employers.items()]
        added = import_sources(entries, Signing("soak", "A simulated board.", START))
        self.employers = {addition.source.pk: world.employers[addition.entry.url] for addition in added}

    def live_through(self, days: int) -> None:
        self.work(set(self.employers))
        for _ in trange(days, desc="Churn and faults", unit="day", disable=None):
            plan_looks()
            for _ in range(STEPS_A_DAY):
                self.advance(STEP)
                self.world.step(timezone.now())
                self.looks.take_due(self.employers)
                self.work(set(self.employers))
            retention.prune()

    def calm_down(self) -> None:
        self.world.calm()
        for day in trange(CALM_DAYS, desc="No more faults", unit="day", disable=None):
            everything = set(self.employers)
            in_doubt = {pk for pk in everything if day < 1 or is_in_doubt(pk, self.employers[pk])}
            # To save time, sound boards get a scan every third day, and after four days the rest get three a day.
            self.work(in_doubt if day % 3 else everything)
            pace = timedelta(hours=1 if day < 4 else 8)
            for _ in range(timedelta(days=1) // pace):
                self.advance(pace)
                self.work(in_doubt)

    def advance(self, span: timedelta) -> None:
        """Waits at a vendor's limit have moved the clock too, and may already have passed this step."""
        self.next_step_at += span
        self.clock.move_to(max(self.next_step_at, timezone.now()))

    def work(self, source_ids: set[int]) -> None:
        for source in Source.objects.due(timezone.now()).filter(pk__any=source_ids).order_by("next_scan_at"):
            self.scan(source, self.employers[source.pk])
        project()
        self.counts["upkeep errors"] += len(upkeep.run_upkeep(try_due_first=False).errors)
        project()
        self.mirror.catch_up()

    def scan(self, source: Source, employer: Employer) -> None:
        employer.begin_scan(timezone.now())
        waiting_lives = [life for life in employer.lives.values() if life.job.listed and not life.is_published]
        with short_stalls(employer):
            scan = run_scan(claim(source.pk, timezone.now(), only_if_due=True))
        self.looks.note_scan(scan, employer)
        self.counts["scans"] += 1
        self.counts["scans during a fault"] += bool(employer.fault)
        self.counts[f"scans {scan.state}{', unproven' if scan.reason == 'unproven' else ''}"] += 1
        self.counts["internal errors"] += scan.reason == "internal_error"
        if waiting_lives:
            published = active_ids(source.pk)
            for life in waiting_lives:
                life.is_published = life.job.id in published
                was_served = any(life.job.id.encode() in page for page in employer.served)
                life.scans_that_served_it += was_served and not employer.fault


def active_ids(source_id: int) -> set[str]:
    postings = Source(pk=source_id).occurrences.filter(status="active")
    return set(postings.values_list("external_id", flat=True))


def is_in_doubt(source_id: int, employer: Employer) -> bool:
    return bool(active_ids(source_id) - {job.id for job in employer.board.live})
