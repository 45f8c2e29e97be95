"""What each released version stored opens whole in this one."""

import json
from datetime import datetime
from pathlib import Path

import pytest
import requests

from ladder.simulator import SimulatedJob
from tests.stored.save import listing

FORMATS = sorted((Path(__file__).parents[2] / "fixtures/stored").iterdir())
A_CENTURY_MS = "3000000000000"  # The saved postings grow older each day, and must not meet the age backstop.


def serve_boards(simulator, boards):
    for name, jobs in boards.items():
        vendor, _, token = name.partition(":")
        board = simulator.add(vendor, token, employer=jobs[0]["title"].split(" ", 1)[1].partition(" Intern")[0])
        for job in jobs:
            board.jobs[job["id"]] = SimulatedJob(**job | {"posted_at": datetime.fromisoformat(job["posted_at"])})


def as_saved(document, saved, site, shown):
    """The document with the saved site's address, and without the fields that later versions have added."""
    if isinstance(document, dict) and isinstance(saved, dict):
        return {key: as_saved(document[key], saved[key], site, shown) for key in saved}
    if isinstance(document, list) and isinstance(saved, list):
        return [as_saved(one, other, site, shown) for one, other in zip(document, saved, strict=True)]
    return document.replace(site, shown["site"]) if isinstance(document, str) else document


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: f"format {folder.name}")
def test_a_released_database_is_restored_migrated_verified_and_rescanned(new_installation, folder):
    shown = json.loads((folder / "shown.json").read_bytes())
    new_installation.env["LADDER_JOB_MAX_AGE_MS"] = A_CENTURY_MS
    serve_boards(new_installation.simulator, shown["boards"])

    new_installation.run("restore", folder / "database.dump")
    new_installation.run("verify")
    _, site = new_installation.serve()

    def get(path):
        return requests.get(site + path, timeout=30, allow_redirects=False)

    changes = get(f"/api/v1/changes/?page_size=500&cursor={shown['cursor']}").json()
    second_page = get(shown["second_page"]).json()["results"]
    assert as_saved(listing(site), shown["jobs"], site, shown) == shown["jobs"]
    assert as_saved(changes, shown["changes"], site, shown) == shown["changes"]
    assert [job["id"] for job in second_page] == [job["id"] for job in shown["jobs"][5:10]]
    assert as_saved(new_installation.run("review", "list"), shown["tasks"], site, shown) == shown["tasks"]

    scans = {scan["source"]: scan for scan in new_installation.run("scan")["scans"]}

    assert {name: scan["reason"] for name, scan in scans.items() if scan["reason"]} == {
        "greenhouse:held": "mass_expiry",
        "ashby:rotated": "ids_rotated",
        "smartrecruiters:revoked": "no_acquisition",
    }
    assert sum(scan["new"] + scan["expired"] + scan["reopened"] for scan in scans.values()) == 0
    assert scans["workday:steady/wd5/Careers"]["struck"] == 1
    assert {job["id"]: job["title"] for job in listing(site)} == {job["id"]: job["title"] for job in shown["jobs"]}
    later = get(f"/api/v1/changes/?page_size=500&cursor={shown['changes']['cursor']}").json()["results"]
    assert {change["kind"] for change in later} <= {"updated"}
    # The scans of two of these boards were not applied, and their jobs have gained the newer facts all the same.
    assert {job["categories"][0] for job in listing(site) if job["department"]} == {"engineering"}
    assert {change["job"]["id"] for change in later if change["job"]} == {job["id"] for job in shown["jobs"]}
    merged = [get(f"/api/v1/jobs/{shown['ids'][f'{vendor} Acme Intern 0']}/") for vendor in ("Greenhouse", "Lever")]
    assert sorted(response.status_code for response in merged) == [200, 301]

    [hold_task] = [task for task in shown["tasks"]["tasks"] if task["kind"] == "mass_expiry_suspected"]
    new_installation.run("review", "resolve", hold_task["id"], "confirm")

    assert len(listing(site)) == len(shown["jobs"]) - 4
    new_installation.run("prune")
    new_installation.run("verify")
