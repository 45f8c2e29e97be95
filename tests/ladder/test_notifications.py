"""Each cause is told once, through real Apprise, to a server of our own."""

import pytest

from ladder.monitoring import notifications
from ladder.simulator.board import Answer
from tests.admin.conftest import logged_in


@pytest.fixture
def inbox(rig, settings):
    """Apprise posts JSON to the simulator's robots route, whose answer a test can choose."""
    settings.LADDER_NOTIFY_URLS = f"json://{rig.simulator.origin.removeprefix('http://')}/chat.example/robots.txt"
    rig.simulator.robots["chat.example"] = Answer(200)

    def read():
        rig.run("scan")
        calls = [call for call in rig.simulator.calls if call.host == "chat.example" and call.status == 200]
        rig.simulator.calls.clear()
        return [(call.body["title"].removeprefix("Ladder: "), call.body["message"]) for call in calls]

    return read


def topics(messages):
    return [topic for topic, _ in messages]


def test_a_mass_expiry_is_told_once(rig, inbox):
    watched = rig.watch(jobs=4)
    watched.take_down(4)

    [(topic, message)] = inbox()

    assert (topic, f"{watched.name}: 4 of 4" in message, inbox()) == ("mass expiry suspected", True, [])


def test_an_incident_is_one_message_however_long_it_lasts(rig, inbox):
    for number in range(8):
        rig.watch(jobs=4).break_with(["says_empty", "server_error"][number % 2])

    assert topics(inbox()) == ["vendor incident"]
    rig.wait(days=4)
    assert inbox() == []


def test_the_scheduler_lets_a_boards_alarm_wait_for_the_vendors_other_scans(rig, inbox):
    watched = rig.watch(jobs=4)
    rig.watch(jobs=4, scan=False)
    watched.take_down(4)
    watched.scan()

    notifications.send_pending(patient=True)
    assert not [call for call in rig.simulator.calls if call.host == "chat.example"]
    rig.wait(minutes=3)
    notifications.send_pending(patient=True)
    assert [call for call in rig.simulator.calls if call.host == "chat.example"]


def test_newly_silent_sources_are_told_together_and_again_only_after_recovering(rig, inbox):
    boards = [rig.watch(jobs=1), rig.watch(jobs=1)]
    for _ in range(2):
        for watched in boards:
            watched.break_with("server_error")
        assert inbox() == []
        rig.wait(hours=4)
        [(topic, message)] = inbox()
        assert (topic, len(message.splitlines()), inbox()) == ("silent sources", 2, [])
        for watched in boards:
            watched.mend()
            watched.scan()


def test_a_lapse_is_warned_of_thirty_seven_and_one_days_before(rig, inbox):
    rig.watch(jobs=1)
    told = []
    for step in (334, 1.5, 10, 13, 1, 5, 0.2):
        rig.wait(days=step)
        told.append(len(inbox()))

    assert told == [0, 1, 0, 1, 0, 1, 0]


def test_an_undelivered_message_is_sent_again_and_pings_nobody(rig, inbox):
    watched = rig.watch(jobs=4)
    watched.board.jobs.clear()
    watched.board.employer = "@everyone <!channel>"
    watched.board.fill(4, title="Another")
    rig.simulator.robots["chat.example"] = Answer(500)
    assert inbox() == []
    rig.simulator.robots["chat.example"] = Answer(200)

    [(topic, message)] = inbox()

    assert (topic, "everyone" in message, "@" in message, "<!" in message) == ("scan quarantined", True, False, False)


def test_pausing_names_the_day_that_the_jobs_leave_and_staff_are_warned_a_week_before(rig, inbox):
    watched = rig.watch(jobs=2)
    form = {"action": "pause", "_selected_action": watched.source_id, "confirmed": "1"}

    paused = logged_in("operator").post("/admin/sources/source/", form, follow=True)

    assert b"2 open postings will start to close on 2027-02-03" in paused.content
    rig.wait(days=22)
    assert inbox() == []
    assert rig.run("status")["problems"] == []
    rig.wait(days=1, minutes=1)
    assert topics(inbox()) == ["paused sources about to lose their jobs"]
    assert inbox() == []
    assert "2027-02-03" in rig.run("status")["problems"][0]
    assert b"is paused, so jobs start to leave on 2027-02-03" in logged_in("viewer").get("/admin/").content
