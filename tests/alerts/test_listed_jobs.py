"""Which jobs from staff and from lists are news."""

import json

from django.utils import timezone

from tests.alerts.conftest import send
from tests.lists.conftest import LIST_URL, add, listing, serve


def test_a_job_by_hand_and_a_later_row_are_announced_and_a_first_reading_is_not(rig, receiver, add_alert, tmp_path):
    add_alert()
    today = int(timezone.now().timestamp())
    (file := tmp_path / "fair.json").write_text(json.dumps([listing(1, date_posted=today)]))
    serve(rig, [listing(2, date_posted=today)])
    rig.run("import_jobs", file, "--approve", "Ours.")
    rig.run("follow", "add", LIST_URL, "--publish-rows", "Its licence allows it.")
    add(rig)
    send()

    serve(rig, [listing(2, date_posted=today), listing(3)])
    rig.wait(hours=1)
    rig.run("follow", "read", LIST_URL)
    send()

    assert len(rig.jobs()) == 4
    assert receiver.titles() == [["Robotics Intern"], ["Intern 3"]]
