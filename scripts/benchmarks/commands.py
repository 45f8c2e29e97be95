"""Each command as a whole process, on one installation and then on one with ten times as much of everything."""

import csv
import io
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client

from jobs.models import Job, Member, SearchDocument
from ladder.accounts import add_user
from ladder.admin.base import list_of
from ladder.reviews.models import ReviewTask
from ladder.services.ready import ensure_database
from ladder.simulator import SimulatedBoard, Simulator
from scans.models import Revision
from scripts.benchmarks import command_inputs as inputs
from scripts.benchmarks.report import print_growth
from sources.models import Source

# At the small size, which has 2,000 postings.
BIG_BOARD = 300
BOARDS, BOARD_SIZE = 15, 100
SMALL_BOARDS, SMALL_BOARD_SIZE = 20, 10
URLS = 500
APPROVE = ("--approve", "A simulated board.")
Kind = ReviewTask.Kind


def run(home: Path) -> None:
    ensure_database()
    settings.ALLOWED_HOSTS.append("testserver")
    results = []
    for scale in (1, 10):
        call_command("flush", interactive=False)
        with Simulator() as simulator:
            results.append(Tour(home, simulator, scale).take())
    print_growth(*results)


def listed() -> set[object]:
    return set(SearchDocument.objects.filter(status=Job.Status.ACTIVE).values_list("job", flat=True))


def name_of(board: SimulatedBoard) -> str:
    return f"{board.vendor}:{board.token}"


class Tour:
    """Every step leaves the installation to the next, and checks that the work it timed was done."""

    def __init__(self, home: Path, simulator: Simulator, scale: int) -> None:
        self.home, self.simulator, self.scale, self.rng = home, simulator, scale, random.Random(scale)
        self.env = os.environ | {"LADDER_FETCH_ORIGIN": simulator.origin, "LADDER_HOST_RATE": "0"}
        self.seconds: dict[str, float] = {}
        self.big = self.board("greenhouse", "big", BIG_BOARD * scale)
        self.ordinary = [
            self.board(("greenhouse", "lever")[number % 2], f"board{number}", BOARD_SIZE)
            for number in range(BOARDS * scale)
        ]
        self.small = [self.board("ashby", f"small{number}", SMALL_BOARD_SIZE) for number in range(SMALL_BOARDS * scale)]

    def take(self) -> dict[str, float]:
        boards = [self.big, *self.ordinary, *self.small]
        self.ladder("add_source", *map(self.simulator.url, boards), *APPROVE)
        self.scan(*boards)
        assert len(listed()) == sum(len(board.live) for board in boards)
        assert self.timed("start-up: `review list` with no task", "review", "list") == {"tasks": []}
        self.import_lists()
        self.read_out()
        self.replay()
        self.decide_policy()
        self.curate()
        self.confirm_big_hold()
        self.accept_rotated_ids()
        self.move()
        self.merge_companies()
        self.confirm_in_bulk()
        self.expire_and_prune()
        assert self.ladder("verify")["ok"]
        return self.seconds

    def board(self, vendor: str, token: str, size: int) -> SimulatedBoard:
        board = self.simulator.add(vendor, token, employer=token.title())
        inputs.post(board, size, self.rng)
        return board

    def output(self, *arguments: object, status: int = 0) -> str:
        command = [sys.executable, "-m", "ladder", *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout

    def ladder(self, *arguments: object, status: int = 0) -> Any:
        return json.loads(self.output(*arguments, "--json", status=status))

    def scan(self, *boards: SimulatedBoard) -> None:
        self.ladder("scan", *map(name_of, boards))

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # Or the plans would depend on when autovacuum last came by.
        started = time.perf_counter()
        yield
        self.seconds[name] = time.perf_counter() - started
        print(f"×{self.scale} {name}: {self.seconds[name]:.1f} s", file=sys.stderr)

    def timed(self, name: str, *arguments: object, status: int = 0) -> Any:
        with self.timing(name):
            return self.ladder(*arguments, status=status)

    def import_lists(self) -> None:
        for suffix in ("txt", "csv", "xlsx"):
            path, before = inputs.write_list(self.home / f"list.{suffix}", URLS * self.scale), Source.objects.count()
            self.timed(f"`import_sources --approve`, {suffix}", "import_sources", path, *APPROVE)
            assert Source.objects.filter(publish_until__isnull=False).count() == before + URLS * self.scale

    def read_out(self) -> None:
        sources, jobs = Source.objects.count(), {str(pk) for pk in listed()}
        assert len(self.timed("`status`", "status")["sources"]) == sources
        with self.timing("`export_sources`"):
            table = self.output("export_sources")
        assert len({row["url"] for row in csv.DictReader(io.StringIO(table))}) == sources
        with self.timing("`export`, csv"):
            table = self.output("export")
        assert {row["id"] for row in csv.DictReader(io.StringIO(table))} == jobs
        with self.timing("`export`, jsonl"):
            lines = self.output("export", "--format", "jsonl")
        assert {json.loads(line)["id"] for line in lines.splitlines()} == jobs

    def replay(self) -> None:
        misread = inputs.misread_internships()
        shown = SearchDocument.objects.filter(facts__department="Misread")
        checks = self.timed("`verify`", "verify", status=1)["checks"]
        assert [check["breaches"] for check in checks if check["breaches"]] == [misread]
        assert len(self.timed("`replay`", "replay")["differences"]) == misread == shown.count()
        assert len(self.timed("`replay --apply`", "replay", "--apply")["differences"]) == misread
        assert not shown.exists()
        jobs = listed()
        SearchDocument.objects.update(facts={"department": "Misread"})
        self.timed("`rebuild_search`", "rebuild_search")
        assert (listed(), shown.exists()) == (jobs, False)

    def decide_policy(self) -> None:
        jobs = listed()
        for verb, published in (("revoke", set()), ("approve", jobs), ("renew", jobs)):
            recorded = self.timed(f"`policy {verb} --all`", "policy", verb, "--all", "--reason", "Timed.")
            assert (len(recorded["decisions"]), listed()) == (2 * Source.objects.count(), published)

    def curate(self) -> None:
        jobs, own = listed(), Member.objects.filter(occurrence__source__token=self.big.token).order_by("pk")
        first, second = own.values_list("job", flat=True)[:2]
        self.timed("`job merge`, two of the big board", "job", "merge", first, second)
        assert listed() == jobs - {second}
        assert len(self.timed("`explain`", "explain", first)["postings"]) == 2
        self.timed("`job split`", "job", "split", first)
        assert listed() == jobs

    def confirm_big_hold(self) -> None:
        jobs, gone = listed(), self.big.live[: len(self.big.live) * 9 // 10]
        self.big.remove(*gone)
        self.scan(self.big)
        task = ReviewTask.objects.open().get(kind=Kind.MASS_EXPIRY_SUSPECTED)
        self.timed("`review resolve`, confirm 90% of the big board", "review", "resolve", task.pk, "confirm")
        assert len(listed()) == len(jobs) - len(gone)
        self.timed("`review undo` of that", "review", "undo", task.pk)
        assert listed() == jobs
        self.big.jobs |= {job.id: job for job in gone}
        self.scan(self.big)

    def accept_rotated_ids(self) -> None:
        jobs = listed()
        self.big.jobs = {f"7{job.id}": replace(job, id=f"7{job.id}") for job in self.big.live}
        self.scan(self.big)
        task = ReviewTask.objects.open().get(kind=Kind.SCAN_QUARANTINED)
        self.timed("`review resolve`, accept the big board's new ids", "review", "resolve", task.pk, "accept")
        postings = Source.objects.get(token=self.big.token).occurrences.still_open()
        assert (listed(), set(postings.values_list("external_id", flat=True))) == (jobs, set(self.big.jobs))

    def move(self) -> None:
        jobs, new = listed(), self.simulator.add("lever", "moved", jobs=self.big.jobs)
        self.timed("`move`, the big board", "move", name_of(self.big), "--to", self.simulator.url(new))
        self.ladder("policy", "approve", name_of(new), "--reason", "A simulated board.")
        with self.timing("the new board's first `scan`, which ends the move"):
            self.scan(new)
        assert (listed(), Source.objects.get(token=self.big.token).occurrences.still_open().count()) == (jobs, 0)

    def merge_companies(self) -> None:
        jobs, twin = listed(), self.simulator.add("greenhouse", "twin", employer="Twin", jobs=self.big.jobs)
        self.ladder("add_source", self.simulator.url(twin), *APPROVE)
        self.scan(twin)
        assert len(listed()) == len(jobs) + len(twin.live)
        self.timed("`company merge`, a twin of the big board", "company", "merge", "twin", "--into", "big")
        assert listed() == jobs

    def confirm_in_bulk(self) -> None:
        jobs = listed()
        for board in self.small:
            board.remove(*board.live[1:])
        self.scan(*self.small)  # So many losses at one vendor are an incident. Once it is released, each asks.
        self.ladder("review", "resolve", ReviewTask.objects.open().get(kind=Kind.VENDOR_INCIDENT).pk, "release")
        self.scan(*self.small)
        tasks = self.timed("`review list`", "review", "list")["tasks"]
        holds = [task["id"] for task in tasks if task["kind"] == Kind.MASS_EXPIRY_SUSPECTED]
        client, form = Client(), {"action": "confirm", "_selected_action": holds}
        client.force_login(add_user("timed", "reviewer", "for the benchmark"))
        with self.timing("the admin's question before a bulk confirm"):
            question = client.post(list_of(ReviewTask), form)
        shown = [entry for _, entry, _ in question.context_data["tasks"]]
        with self.timing("the admin's bulk confirm, a task for each small board"):
            client.post(list_of(ReviewTask), form | {"confirmed": 1, "shown": shown})
        assert len(listed()) == len(jobs) - len(self.small) * (SMALL_BOARD_SIZE - 1)

    def expire_and_prune(self) -> None:
        jobs = listed()
        self.env["LADDER_JOB_MAX_AGE_MS"] = "1"
        assert self.timed("`expire_stale`, everything", "expire_stale")["expired"] >= len(jobs)
        assert not listed()
        inputs.age_history(days=90)
        deleted = self.timed("`prune`, everything 90 days later", "prune")["deleted"]
        assert deleted["revisions"] >= len(jobs)
        assert not Revision.objects.exclude(description_digest=None).exists()
