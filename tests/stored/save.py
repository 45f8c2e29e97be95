"""Saves a small synthetic installation, as the checked-out version stores it.

Run `python -m tests.stored.save fixtures/stored/N` at each release that changes what is stored.
"""

import json
import sys
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import redis
import requests

TEN_YEARS = 3650
SOURCES = {
    "greenhouse:acme": "Acme",
    "lever:acme": "Acme",
    "greenhouse:held": "Held Up",
    "ashby:rotated": "Rotated",
    "workday:steady/wd5/Careers": "Steady",
    "smartrecruiters:revoked": "Revoked",
}


def add_boards(installation):
    boards = {}
    for name, company in SOURCES.items():
        vendor, _, token = name.partition(":")
        board = boards[name] = installation.simulator.add(vendor, token, employer=company)
        for number in range(6):
            board.add(f"{vendor.title()} {company} Intern {number}, Summer 2027", hourly_pay=(30, 38))
        installation.run("add_source", installation.simulator.url(board), "--company", company)
    installation.run("policy", "approve", "--all", "--reason", "Simulated boards.", "--days", TEN_YEARS)
    return boards


def tell_story(installation, boards, site):
    """Gives a feed cursor from the middle of the story."""
    for name in ("greenhouse:acme", "lever:acme"):  # A rule merges these two.
        boards[name].add("Robotics Intern", description="<p>One synthetic posting on two boards.</p>")
    installation.run("scan")
    cursor = requests.get(f"{site}/api/v1/changes/?cursor=latest", timeout=30).json()["cursor"]
    ids = {job["title"].removesuffix(", Summer 2027"): job["id"] for job in listing(site)}

    held, rotated, steady = (boards[name] for name in list(SOURCES)[2:5])
    held.remove(*held.live[:4])
    rotated.jobs = {f"7{job.id}": replace(job, id=f"7{job.id}") for job in rotated.live}
    steady.remove(steady.live[0])
    installation.run("scan")
    installation.run("scan")
    steady.remove(steady.live[0])
    installation.run("scan")  # One of the two is closed, and the other has a strike.

    installation.run("job", "merge", ids["Greenhouse Acme Intern 0"], ids["Lever Acme Intern 0"])
    installation.run("job", "set", ids["Greenhouse Acme Intern 1"], "title", "Overridden Intern")
    installation.run("job", "hide", ids["Greenhouse Acme Intern 2"])
    installation.run("policy", "revoke", "smartrecruiters:revoked", "--reason", "The employer asked.")
    return {"cursor": cursor, "ids": ids}


def listing(site):
    return requests.get(f"{site}/api/v1/jobs/?page_size=500", timeout=30).json()["results"]


def queued_tasks(installation):
    """What Redis holds after `scan --queue`: each task's hash, with its bytes in hexadecimal."""
    from ladder.services.redis import Redis

    installation.run("scan", "--queue")
    with redis.from_url(Redis(installation.home).url) as client:
        task_ids = [task_id.decode() for task_id in client.lrange("rq:queue:ladder", 0, -1)]
        hashes = {task_id: client.hgetall(f"rq:job:{task_id}") for task_id in task_ids}
    return {key: {name.decode(): value.hex() for name, value in fields.items()} for key, fields in hashes.items()}


def save(folder):
    from ladder.simulator import Simulator
    from tests.rig import Installation

    with tempfile.TemporaryDirectory() as parent, Simulator() as simulator:
        Path(parent).chmod(0o755)
        installation = Installation(Path(parent) / "home", simulator)
        try:
            boards = add_boards(installation)
            _, site = installation.serve()
            shown = tell_story(installation, boards, site)
            first_page = requests.get(f"{site}/api/v1/jobs/?page_size=5", timeout=30).json()
            changes = requests.get(f"{site}/api/v1/changes/?page_size=500&cursor={shown['cursor']}", timeout=30)
            shown |= {
                "site": site,
                "jobs": listing(site),
                "second_page": first_page["next"].removeprefix(site),
                "changes": changes.json(),
                "tasks": installation.run("review", "list"),
                "boards": {name: [asdict(job) for job in board.live] for name, board in boards.items()},
            }
            folder.mkdir(parents=True)
            installation.run("backup", folder.resolve() / "database.dump")
            shown["queued"] = queued_tasks(installation)
        finally:
            installation.close()
    (folder / "shown.json").write_text(json.dumps(shown, indent=1, default=str) + "\n")


if __name__ == "__main__":
    from scripts.sandbox import set_up

    set_up("stored")
    save(Path(sys.argv[1]))
