"""Runs the demo and the main job with the `ladder` that is installed beside this Python, as a user would."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

import ladder
from ladder.config.environment import isolate
from ladder.simulator import Simulator

PROGRAM = Path(sys.executable).with_name("ladder")


def run(*arguments: str) -> None:
    subprocess.run([PROGRAM, *arguments], check=True, stdout=subprocess.DEVNULL, timeout=120)


@contextmanager
def serving(command: str) -> Iterator[str]:
    with subprocess.Popen([PROGRAM, command, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            line = server.stdout.readline()
            assert line.startswith("Listing"), f"`ladder {command}` did not start"
            yield line.split()[-1].rstrip("/")
        finally:
            server.terminate()


def get(url: str) -> requests.Response:
    response = requests.get(url, timeout=60)
    response.raise_for_status()
    return response


def check_demo() -> None:
    with serving("demo") as origin:
        job = get(f"{origin}/api/v1/jobs/").json()["results"][0]
        for path in ("/", f"/jobs/{job['id']}/", "/api/v1/docs/", "/admin/login/"):
            files = re.findall(r'"(/static/[^"]+)"', get(origin + path).text)
            assert files, f"{path} names no static file"
            for file in files:
                get(origin + file)


def check_main_job() -> None:
    with Simulator() as simulator:
        os.environ.update(LADDER_FETCH_ORIGIN=simulator.origin, LADDER_HOST_RATE="0")
        board = simulator.add("greenhouse", "acme")
        titles = {job.title for job in board.fill(3)}
        run("add_source", simulator.url(board), "--approve", "Simulated")
        run("scan")
    with serving("serve") as origin:
        assert {job["title"] for job in get(f"{origin}/api/v1/jobs/").json()["results"]} == titles


assert Path(ladder.__file__).is_relative_to(sys.prefix), "this Python imports Ladder from a checkout"
with tempfile.TemporaryDirectory() as home:
    isolate(Path(home))
    try:
        check_demo()
        check_main_job()
    finally:
        run("down")
print("The installed Ladder ran the demo and the main job.")
