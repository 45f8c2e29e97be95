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
from ladder.simulator.catalog import VENDORS

PROGRAM = Path(sys.executable).with_name("ladder")


def run(*arguments: str) -> None:
    done = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, f"`ladder {arguments[0]}` failed:\n{done.stdout}{done.stderr}"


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


def check_main_job(home: Path) -> None:
    """A board of every vendor is added and scanned, a worker scans it again, and its jobs are read."""
    with Simulator() as simulator:
        os.environ.update(LADDER_FETCH_ORIGIN=simulator.origin, LADDER_HOST_RATE="0")
        boards = [simulator.add(vendor, token(vendor)) for vendor in VENDORS]
        rows = [f"{simulator.url(board)},{board.vendor}" for board in boards]
        (home / "boards.csv").write_text("\n".join(["url,vendor", *rows]))
        titles = {board.add(f"Intern {number}").title for number, board in enumerate(boards)}
        run("import_sources", str(home / "boards.csv"), "--approve", "Simulated")
        run("scan")
        titles |= {board.add(f"Graduate {number}").title for number, board in enumerate(boards)}
        run("scan", "--queue")
        run("worker", "--burst")
    run("rqstats")
    run("verify")
    with serving("serve") as origin:
        jobs = get(f"{origin}/api/v1/jobs/?page_size=500").json()["results"]
        assert {job["title"] for job in jobs} == titles
        assert "A synthetic posting" in get(f"{origin}/api/v1/jobs/{jobs[0]['id']}/").json()["description_html"]
        assert jobs[0]["title"] in get(f"{origin}/jobs/{jobs[0]['id']}/").text
        for path in ("/", "/api/v1/schema/", "/admin/login/", "/healthz"):
            get(origin + path)


def token(vendor: str) -> str:
    return f"{vendor}/wd5/Careers" if vendor == "workday" else vendor


assert Path(ladder.__file__).is_relative_to(sys.prefix), "this Python imports Ladder from a checkout"
with tempfile.TemporaryDirectory() as home:
    isolate(Path(home))
    try:
        if "--no-demo" not in sys.argv:
            check_demo()
        check_main_job(Path(home))
    finally:
        run("down")
print("The installed Ladder works.")
