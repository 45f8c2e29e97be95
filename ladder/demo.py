"""The demo: fictional boards, served by the simulator and scanned by the real pipeline."""

import json
import secrets
import shutil
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from jobs.projector import project
from ladder.accounts import add_user
from ladder.operations import import_sources
from ladder.pipeline import scan_source
from ladder.services.ready import stop_servers
from ladder.simulator import FAULTS, SimulatedBoard, Simulator
from scans.verdict import STRIKES_TO_EXPIRE
from sources.errors import Refusal
from sources.policy import Signature
from sources.registry import Entry

MARK = "made-by-ladder-demo"
USER = "demo"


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


def load_demo(say: Callable[[str], None]) -> tuple[str, str]:
    """Play each board's story. Gives a login and its password."""
    fixture = json.loads((settings.LADDER_ASSETS / "fixtures/demo/boards.json").read_text(encoding="utf-8"))
    with Simulator() as simulator:
        settings.LADDER_FETCH_ORIGIN, settings.LADDER_HOST_RATE = simulator.origin, 0
        settings.LADDER_RETRY_SECONDS = 0
        for number, spec in enumerate(fixture["boards"]):
            board = build_board(simulator, spec, fixture, number)
            approval = Signature(USER, "A fictional board in the demo.", timezone.now())
            source = import_sources([Entry(simulator.url(board), board.employer)], approval)[0].source
            assert source
            scan_source(source)
            project()
            story = tell(spec["story"], board)
            for _ in range(STRIKES_TO_EXPIRE):
                scan_source(source)
            say(f"{board.employer:<18}{story}")
    project()
    password = secrets.token_urlsafe(12)
    add_user(USER, "operator", password)
    return USER, password


def build_board(simulator: Simulator, spec: dict[str, str], fixture: dict[str, Any], number: int) -> SimulatedBoard:
    board = simulator.add(spec["vendor"], spec["token"], employer=spec["employer"])
    for index, title in enumerate(fixture["titles"]):
        turn = number + index * 5
        board.add(
            title.format(**spec),
            location=fixture["places"][turn % len(fixture["places"])],
            description=fixture["description"].format(**spec),
            department=spec["field"],
            workplace=("onsite", "hybrid", "remote")[turn % 3],
            hourly_pay=(28 + number, 36 + turn) if "Intern," in title else None,
            posted_at=timezone.now() - timedelta(days=1 + (number * 3 + index * 7) % 20),
        )
    return board


def tell(story: str, board: SimulatedBoard) -> str:
    """Change the board as its story says, and say what Ladder should make of it."""
    match story:
        case "loses_one":
            board.remove(board.live[0])
            return "took a posting down. It expires on the third scan without it."
        case "breaks":
            board.fault = FAULTS["html"]
            return "answers with a challenge page. Its scans fail, and its jobs stay."
        case "empties":
            board.jobs.clear()
            return "suddenly lists nothing. Its jobs are held, and a task asks you."
        case "grows":
            board.add("Data Science Intern, Summer 2027", posted_at=timezone.now())
            return "added an internship. It is listed at once."
    return "has not changed."
