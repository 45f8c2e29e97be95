"""The soak's loop: as each board's scan ends, change the board, choose its fault, and make it due again."""

import json
import time
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from jobs.projector import project
from ladder.actions.on_sources import import_sources
from ladder.answers import decide
from ladder.reviews.models import ReviewTask
from ladder.services.ready import ensure_database, ensure_redis, stop_servers
from ladder.simulator import Simulator
from scans.models import Affected, Occurrence, Scan
from scripts.soaking.crashes.audit import audit
from scripts.soaking.crashes.chaos import Cluster
from scripts.soaking.crashes.world import World
from scripts.soaking.mirror import Mirror
from sources.errors import Refusal
from sources.models import Prompt, Source
from sources.policy import Signing
from sources.registry import Entry

STRIKES = 14
CALM_SCANS = 6


def soak(options: Namespace, home: Path) -> bool:
    started = time.monotonic()
    try:
        ensure_database()
        ensure_redis()
        with Simulator() as simulator:
            world, mirror = World(simulator, options.boards, options.seed), Mirror()
            for name in world.boards:
                world.step(name, timezone.now(), calm=True)
            entries = [Entry(simulator.url(board)) for board in world.boards.values()]
            import_sources(entries, Signing("soak", "A simulated board.", timezone.now()))
            cluster = Cluster(home, simulator.origin, options.workers)
            try:
                finished = drive(options, world, cluster, mirror)
            finally:
                cluster.stop()
        project()
        mirror.catch_up()
        figures, failures = audit(world, mirror)
    finally:
        stop_servers(home)
    seconds = round(time.monotonic() - started)
    print(json.dumps({"seconds": seconds, "events": cluster.done, **figures, "must be zero": failures}, indent=2))
    return finished and not any(failures.values())


def drive(options: Namespace, world: World, cluster: Cluster, mirror: Mirror) -> bool:
    deadline, struck = time.monotonic() + options.minutes * 60, 0
    calm_scans: Counter[str] = Counter()
    while time.monotonic() < deadline:
        cluster.keep_running()
        scans = Scan.objects.count()
        calm = scans >= options.scans and struck >= STRIKES
        if not calm and scans > options.scans * (struck + 1) / (STRIKES + 1):
            struck += cluster.strike(struck)
        with transaction.atomic():
            now = timezone.now()
            idle = Source.objects.filter(lease_until=None, next_scan_at__gt=now)
            resting = list(idle.select_for_update(no_key=True, skip_locked=True))
            # An incident holds its boards' absences, so their calm scans count only from its end.
            for member in Affected.objects.still_bad().select_related("source"):
                calm_scans[member.source.name] = 0
            going = [source for source in resting if calm_scans[source.name] < CALM_SCANS]
            for source in going:
                world.step(source.name, timezone.now(), calm=calm)
                calm_scans[source.name] += calm
            Source.objects.filter(pk__any=[source.pk for source in going]).update(next_scan_at=now, prompt=Prompt.ASKED)
        if calm and not going and len(resting) == options.boards:
            return True
        review(world, busy=cluster.thaw_at is not None)
        mirror.catch_up()
        time.sleep(0.3)
    return False


def review(world: World, *, busy: bool) -> None:
    """A reviewer who looks at the employer's site, and confirms a hold when its postings have really gone."""
    tasks = ReviewTask.objects.open().filter(kind="mass_expiry_suspected").select_related("source")
    for task in [] if busy else tasks:  # A frozen worker may hold the company's lock.
        held = Occurrence.objects.filter(pk__any=task.evidence["held"]).values_list("external_id", flat=True)
        if not world.history[task.source.name][-1].live.intersection(held):
            with suppress(Refusal):
                decide.resolve(task.pk, "confirm", by="soak", shown=decide.fingerprint(task))
