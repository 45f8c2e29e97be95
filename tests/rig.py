"""Drives the real pipeline against the simulator, and reads the result as a user would."""

import io
import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from datetime import timedelta
from itertools import product

import pytest
import requests
from django.core.management import call_command
from django.utils import timezone

from jobs.projector import project
from ladder.actions.on_sources import import_sources
from ladder.pipeline.scanning import scan_source
from ladder.reviews.models import ReviewTask
from ladder.services.ready import stop_servers
from ladder.simulator import FAULTS
from sources.models import Source
from sources.policy import Signing
from sources.registry import Entry

VENDORS = ["greenhouse", "lever", "ashby", "smartrecruiters", "workday"]


def default_token(vendor, number):
    return f"acme{number}/wd5/Careers" if vendor == "workday" else f"acme{number}"


def combinations(*choices, usual):
    """Every combination, as a test's parameters. Those that are not `usual` run only with --exhaustive."""
    return [pytest.param(*one, marks=() if usual(*one) else pytest.mark.exhaustive) for one in product(*choices)]


class Watched:
    """A simulated board, and Ladder's source for it."""

    def __init__(self, rig, board, source):
        self.rig, self.board, self.source_id, self.name = rig, board, source.pk, source.name

    @property
    def source(self):
        return Source.objects.get(pk=self.source_id)

    def scan(self, times=1):
        for _ in range(times):
            scan = scan_source(self.source)
        project()
        return scan

    def break_with(self, fault):
        self.board.fault = FAULTS[fault] if isinstance(fault, str) else fault

    def mend(self):
        self.board.fault = None

    def take_down(self, count):
        jobs = self.board.live[:count]
        self.board.remove(*jobs)
        return jobs

    def put_back(self, jobs):
        self.board.jobs.update({job.id: job for job in jobs})

    def ids(self, status="active"):
        return set(self.source.occurrences.filter(status=status).values_list("external_id", flat=True))

    def strikes(self):
        """How many open postings have each number of strikes above zero."""
        struck = self.source.occurrences.still_open().filter(strikes__gt=0)
        return Counter(struck.values_list("strikes", flat=True))

    def posting(self, job):
        return self.source.occurrences.get(external_id=job.id)

    def public_id(self, job):
        return str(self.posting(job).member.job_id)


class Rig:
    def __init__(self, simulator, clock, client):
        self.simulator, self.clock, self.client = simulator, clock, client

    def watch(self, vendor="greenhouse", jobs=0, *, token=None, company="", approve=True, scan=True, **details):
        board = self.simulator.add(vendor, token or default_token(vendor, len(self.simulator.boards)), **details)
        board.fill(jobs)
        approval = Signing("tests", "A simulated board.", timezone.now()) if approve else None
        entry = Entry(self.simulator.url(board), company, vendor if vendor == "jsonld" else "")
        watched = Watched(self, board, import_sources([entry], approval)[0].source)
        if scan and jobs:
            assert watched.scan().state == "committed"
        return watched

    def wait(self, **span):
        self.clock.shift(timedelta(**span))

    def jobs(self, **filters):
        found, response = [], self.client.get("/api/v1/jobs/", {"page_size": 500, **filters})
        while True:
            assert response.status_code == 200, response.content
            found += response.json()["results"]
            if not response.json()["next"]:
                return found
            response = self.client.get(response.json()["next"])

    def titles(self, **filters):
        return sorted(job["title"] for job in self.jobs(**filters))

    def detail(self, public_id):
        return self.client.get(f"/api/v1/jobs/{public_id}/")

    def tasks(self):
        return list(ReviewTask.objects.open().order_by("pk"))

    def calls(self, kind):
        return [call for call in self.simulator.calls if call.kind == kind]

    def text(self, *arguments):
        """A command's standard output. Its status and standard error are left on the rig."""
        out, err = io.StringIO(), io.StringIO()
        self.exit_code = 0
        try:
            call_command(*map(str, arguments), stdout=out, stderr=err)
        except SystemExit as ending:
            self.exit_code = ending.code
        self.stderr = err.getvalue()
        return out.getvalue()

    def run(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Installation:
    def __init__(self, home, simulator):
        self.home, self.simulator, self.processes = home, simulator, []
        self.env = {
            "PATH": os.environ["PATH"],
            "LADDER_HOME": str(home),
            "LADDER_FETCH_ORIGIN": simulator.origin,
            "LADDER_HOST_RATE": "0",
            "LADDER_RETRY_SECONDS": "0",
        }

    def start(self, *arguments, **env):
        command = [sys.executable, "-m", "ladder", *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(command, env=self.env | env, text=True, start_new_session=True, **pipes)
        self.processes.append(process)
        return process

    def call(self, *arguments, **env):
        process = self.start(*arguments, **env)
        out, err = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def run(self, *arguments, **env):
        done = self.call(*arguments, "--json", **env)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def serve(self, command="serve", **env):
        """Start a web server. Gives its process and its address, once it answers."""
        port = free_port()
        process = self.start(command, "--port", port, **env)

        def answers():
            assert process.poll() is None, process.stderr.read()
            try:
                return requests.get(f"http://127.0.0.1:{port}/", timeout=60).ok
            except requests.ConnectionError:
                return False

        eventually(answers)
        return process, f"http://127.0.0.1:{port}"

    def close(self):
        for process in self.processes:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            with process:
                pass
        stop_servers(self.home)
        stop_servers(self.home / "demo")
