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

from jobs.projector import project
from ladder.accounts import add_user
from ladder.actions.on_sources import import_sources
from ladder.maintenance import upkeep
from ladder.pipeline.scanning import scan_source
from ladder.services.ready import stop_servers
from ladder.simulator import FAULTS, SimulatedBoard, Simulator
from scans.gateway import transport
from sources.errors import Refusal
from sources.models import Source
from sources.policy import Signing
from sources.registry import Entry

MARK = "made-by-ladder-demo"
USER = "demo"
DAYS = 21


def reset_demo(home: Path) -> None:
    """Start from nothing, but never delete a folder that the demo did not make."""
    if home.exists() and any(home.iterdir()):
        if not (home / MARK).exists():
            raise Refusal(f"{home} is in the way of the demo's data. Move it, or set another LADDER_HOME.")
        stop_servers(home)
        shutil.rmtree(home)
    home.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.mkdir(mode=0o700, exist_ok=True)
    (home / MARK).touch()


@contextmanager
def days_ago(days: int) -> Iterator[None]:
    now = timezone.now
    with patch.object(timezone, "now", lambda: now() - timedelta(days=days)):
        yield


def load_demo(simulator: Simulator) -> tuple[str, str]:
    """Play each board's story, a scan a day. Gives a login and its password."""
    fixture = json.loads((settings.LADDER_ASSETS / "fixtures/demo/boards.json").read_text(encoding="utf-8"))
    settings.LADDER_FETCH_ORIGIN, settings.LADDER_HOST_RATE, settings.LADDER_RETRY_SECONDS = simulator.origin, 0, 0
    with days_ago(DAYS - 1):
        employers = [Employer(simulator, spec, fixture) for spec in fixture["boards"]]
    for days in tqdm(range(DAYS - 1, -1, -1), desc="Playing three weeks", unit="day", disable=None, leave=False):
        with days_ago(days):
            for employer in employers:
                employer.live_a_day(days)
                scan_source(employer.source)
            project()
            upkeep.run_upkeep(try_due_first=True)
    transport.connections().close()  # The web server is about to fork.
    password = secrets.token_urlsafe(12)
    add_user(USER, "operator", password)
    return USER, password


class Employer:
    def __init__(self, simulator: Simulator, spec: dict[str, Any], fixture: dict[str, Any]) -> None:
        self.spec, self.fixture, self.random = spec, fixture, random.Random(spec["token"])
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
        extras = self.random.sample(self.fixture["extras"], 2) if "Senior" not in title else []
        closing = f"{timezone.now() + timedelta(days=self.random.randrange(25, 50)):%B %d, %Y}"
        self.board.add(
            title,
            location=self.fixture["places"][(turn + len(self.spec["token"])) % len(self.fixture["places"])],
            description="".join([self.fixture["description"], *extras]).format(
                title=title, closing=closing, **self.spec
            ),
            department=self.spec["field"],
            workplace=self.random.choice(["onsite", "hybrid", "remote"]),
            hourly_pay=(low := self.random.randrange(24, 40), low + 8) if "Intern," in title else None,
            posted_at=timezone.now() - timedelta(days=days_old),
        )

    def live_a_day(self, days_left: int) -> None:
        board, story = self.board, self.spec.get("story")
        if days_left > self.spec.get("days_ago", -1):
            board.fault = FAULTS["server_error"] if 0 < days_left < DAYS - 1 and self.random.random() < 0.04 else None
            if self.random.random() < 0.35 and len(board.live) > 5:
                board.remove(board.live[0])
            if self.random.random() < 0.4:
                self.post()
        elif days_left == self.spec["days_ago"]:
            board.fault = FAULTS.get(story or "")
            match story:
                case "loses_most":
                    board.remove(*board.live[2:])
                    self.post()
                case "rotates_ids":
                    board.jobs = {job.id: job for job in (replace(one, id=f"7{one.id}") for one in board.live)}
                case "posts_twice":
                    twin = next(
                        job for job in reversed(board.live) if "Intern" in job.title and "Internal" not in job.title
                    )
                    board.jobs["9001"] = replace(twin, id="9001", department="Talent", posted_at=timezone.now())
