"""Every list here is synthetic."""

import json

import pytest

from ladder.maintenance import integrity
from ladder.simulator.board import Answer

LIST_URL = "https://lists.example/listings.json"


def add(rig, title="Robotics Intern", *options, company="Acme Robotics", url="https://acme.example/jobs/1"):
    return rig.run("job", "add", "--company", company, "--title", title, "--url", url, "--approve", "Asked.", *options)


def listing(number, **more):
    return {
        "company_name": f"Firm {number}",
        "title": f"Intern {number}",
        "url": f"https://firm{number}.example/1",
        **more,
    }


def serve(rig, content, url=LIST_URL, status=200):
    body = content if isinstance(content, str) else json.dumps(content)
    rig.simulator.pages[url.removeprefix("https://")] = Answer(status, body.encode())


@pytest.fixture
def sound(rig):
    """What is stored when the test ends must pass the integrity check."""
    yield
    assert [found for found in integrity.verify() if found.breaches] == []
