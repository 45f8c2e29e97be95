"""The demo: three weeks in the life of some fictional boards, served by the simulator and really scanned."""

import json
import random
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

from django.conf import settings
from django.utils import timezone
from tqdm import tqdm

from jobs.models import SearchDocument
from jobs.projector import project
from ladder.accounts import add_user
from ladder.actions.on_sources import import_sources
from ladder.maintenance import upkeep
from ladder.pipeline.scanning import scan_source
from ladder.reviews import visitors
from ladder.reviews.evidence import Message
from ladder.services.ready import stop_servers
from ladder.simulator import FAULTS, SimulatedBoard, Simulator
from scans.gateway import transport
from sources.errors import Refusal
from sources.models import Source
from sources.policy import Signing
from sources.registry import Entry

MARKER_FILE = "made-by-ladder-demo"
USER = "demo"
DAYS = 21


def reset_demo(home: Path) -> None:
    """Start from nothing, but never delete a folder that the demo did not make."""
    if home.exists() and any(home.iterdir()):
        if not (home / MARKER_FILE).exists():
            raise Refusal(f"{home} is in the way of the demo's data. Move it, or set another LADDER_HOME.")
        stop_servers(home)
        shutil.rmtree(home)
    home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.mkdir(mode=0o700, exist_ok=True)
    (home / MARKER_FILE).touch()


@contextmanager
def days_ago(days: int) -> Iterator[None]:
    now = timezone.now
    with patch.object(timezone, "now", lambda: now() - timedelta(days=days)):
        yield


def load_demo(simulator: Simulator) -> tuple[str, str]:
    """Play each board's story, a scan a day. Returns a login and its password."""
    fixture = json.loads((settings.LADDER_ASSETS / "fixtures/demo/boards.json").read_text(encoding="utf-8"))
    settings.LADDER_FETCH_ORIGIN = simulator.origin
    settings.LADDER_HOST_RATE = 0
    settings.LADDER_RETRY_SECONDS = 0
    with days_ago(DAYS - 1):
        employers = [Employer(simulator, spec, fixture) for spec in fixture["boards"]]
    for days in tqdm(range(DAYS - 1, -1, -1), desc="Playing three weeks", unit="day", disable=None, leave=False):
        with days_ago(days):
            for employer in employers:
                employer.live_a_day(days)
                scan_source(employer.source)
            project()
            upkeep.run_upkeep(try_due_first=True)
    hear_from_visitors()
    transport.connections().close()  # The web server is about to fork.
    password = secrets.token_urlsafe(12)
    add_user(USER, "operator", password)
    return USER, password


def hear_from_visitors() -> None:
    """With these two, the queue has a task of every kind."""
    now = timezone.now()
    visitors.suggest(Message(url="https://quillfeather.example/careers", company="Quillfeather Optics"), now)
    listed = SearchDocument.objects.filter(status="active").latest("pk")
    visitors.report(listed.pk, Message(claim="closed", note="The form no longer takes applications."), now)


class Employer:
    """A fictional employer. Its board has ordinary days until its story happens, `spec["days_ago"]` before the end."""

    def __init__(self, simulator: Simulator, spec: dict[str, Any], fixture: dict[str, Any]) -> None:
        self.spec = spec
        self.fixture = fixture
        self.random = random.Random(spec["token"])
        self.board: SimulatedBoard = simulator.add(spec["vendor"], spec["token"], employer=spec["employer"])
        self.titles = self.random.sample(fixture["titles"], len(fixture["titles"]))
        for _ in range(spec["size"]):
            self.post(days_old=self.random.randrange(15))
        term = timedelta(days=DAYS + 5 if spec.get("story") == "lapses" else 365)
        approval = Signing(USER, "A fictional board in the demo.", timezone.now(), term)
        source = import_sources([Entry(simulator.url(self.board), self.board.employer)], approval)[0].source
        assert source
        self.source: Source = source

    def post(self, days_old: int = 0) -> None:
        turn = self.board.issued
        title = self.titles[turn % len(self.titles)].format(**self.spec)
        extras = [self.random.choice(choices) for choices in self.fixture["extras"]] if "Senior" not in title else []
        closing = f"{timezone.now() + timedelta(days=self.random.randrange(25, 50)):%B %d, %Y}"
        places = self.fixture["places"]
        template = "".join([self.fixture["description"], *extras])
        self.board.add(
            title,
            location=places[(turn + len(self.spec["token"])) % len(places)],
            description=template.format(title=title, closing=closing, **self.spec),
            department=self.spec["field"],
            workplace=self.random.choice(["onsite", "hybrid", "remote"]),
            hourly_pay=self.pay_range() if "Intern," in title else None,
            posted_at=timezone.now() - timedelta(days=days_old),
        )

    def pay_range(self) -> tuple[int, int]:
        low = self.random.randrange(24, 40)
        return low, low + 8

    def live_a_day(self, days_left: int) -> None:
        story_day = self.spec.get("days_ago", -1)
        if days_left > story_day:
            self.ordinary_day(may_fail=0 < days_left < DAYS - 1)
        elif days_left == story_day:
            self.play_story(self.spec.get("story", ""))

    def ordinary_day(self, *, may_fail: bool) -> None:
        fails = may_fail and self.random.random() < 0.04
        self.board.fault = FAULTS["server_error"] if fails else None
        if self.random.random() < 0.35 and len(self.board.live) > 5:
            self.board.remove(self.board.live[0])
        if self.random.random() < 0.4:
            self.post()

    def play_story(self, story: str) -> None:
        """A story is one of the simulator's faults, or one of the changes below."""
        board = self.board
        board.fault = FAULTS.get(story)
        match story:
            case "loses_most":
                board.remove(*board.live[2:])
                self.post()
            case "rotates_ids":
                renumbered = [replace(job, id=f"7{job.id}") for job in board.live]
                board.jobs = {job.id: job for job in renumbered}
            case "posts_twice":
                internships = [job for job in board.live if "Intern" in job.title and "Internal" not in job.title]
                board.jobs["9001"] = replace(internships[-1], id="9001", department="Talent", posted_at=timezone.now())
