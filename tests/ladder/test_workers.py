"""The order in which a worker scans, its suspension, and tasks from an earlier version."""

import json
import threading
import time
from pathlib import Path

import pytest
import redis
from django.utils import timezone

from ladder import cli
from ladder.actions.scan_now import scan_now
from ladder.monitoring import heartbeat
from ladder.monitoring.suspension import workers_are_suspended
from ladder.services.ready import ensure_redis
from ladder.services.redis import Redis
from ladder.simulator import faults
from ladder.simulator.board import Answer
from ladder.workers import tasks
from ladder.workers.worker import ScanWorker
from scans.claim import claim
from scans.models import Scan
from sources.errors import Refusal
from sources.models import Source
from tests.admin.conftest import logged_in
from tests.ladder.test_fleet import add_boards, blocked_until
from tests.rig import eventually

RELEASED = Path(__file__).parents[2] / "fixtures/stored/1/shown.json"


@pytest.fixture
def private_redis(settings):
    yield
    Redis(settings.LADDER_HOME).stop()


def scanned_since(scan_count):
    return [scan.source.name for scan in Scan.objects.order_by("pk")[scan_count:]]


@pytest.mark.parametrize("asker", ["the admin", "the command"])
def test_a_requested_scan_goes_before_overdue_boards_however_costly_it_is(shared_rig, private_redis, asker):
    for _ in range(6):
        shared_rig.watch(jobs=1, scan=False)
    shared_rig.wait(hours=2)
    wanted = shared_rig.watch("workday", 1, scan=False)
    heartbeat.beat("scheduler")
    heartbeat.beat("worker")

    if asker == "the admin":
        assert "1 source is first in line" in scan_now([wanted.source]).words
    else:
        shared_rig.run("scan", "--queue", wanted.name)
    tasks.scan_due_sources()

    assert scanned_since(0)[0] == wanted.name
    assert Scan.objects.count() == 7
    assert not Source.objects.exclude(scan_requested_at=None).exists()


def test_a_requested_scan_goes_before_the_boards_that_a_busy_worker_has_lined_up(shared_rig, settings):
    settings.LADDER_CONCURRENCY = 4
    wanted = shared_rig.watch("workday", 1)
    # Three costly boards fill their share of the threads, and the other three wait inside the worker.
    release = threading.Event()
    for _ in range(6):
        shared_rig.watch("workday", 1, scan=False).break_with(blocked_until(release))
    heartbeat.beat("scheduler")
    heartbeat.beat("worker")
    worker = threading.Thread(target=tasks.scan_due_sources)
    worker.start()
    try:
        eventually(lambda: Scan.objects.count() == 4)

        scan_now([wanted.source])

        eventually(lambda: Scan.objects.count() == 5, 10)
        assert scanned_since(4) == [wanted.name]
    finally:
        release.set()
        worker.join()


def test_scan_now_does_not_put_a_board_in_line_while_it_is_being_scanned(rig):
    watched = rig.watch(jobs=1)
    claim(watched.source.pk, timezone.now(), only_if_due=False)
    heartbeat.beat("scheduler")
    heartbeat.beat("worker")

    assert scan_now([watched.source]).words == "1 source is being scanned already."


def list_calls(installation):
    return sum(call.kind == "list" for call in installation.simulator.calls)


def test_a_suspended_worker_finishes_its_scans_and_starts_no_other_until_it_is_resumed(installation):
    release = threading.Event()
    for board in add_boards(installation, 5):
        board.fault = blocked_until(release)
    assert json.loads(installation.call("rqstats", "--json").stdout)["queues"][0]["name"] == "ladder"
    installation.run("scan", "--queue")
    installation.start("worker", LADDER_CONCURRENCY="2")
    eventually(lambda: list_calls(installation) == 2)

    installation.run("rqsuspend")
    release.set()
    eventually(lambda: installation.run("status")["scans_running"] == 0)
    time.sleep(1)

    status = installation.run("status")
    assert list_calls(installation) == 2
    assert status["queue_depth"] == 3
    assert status["problems"] == ["The workers are suspended, and start no scan until an operator resumes them."]
    assert "suspended" in installation.call("scan", "--queue", "--due").stdout

    installation.run("rqresume")

    eventually(lambda: list_calls(installation) == 5)
    assert installation.run("status")["problems"] == []

    # Now the worker is idle, and takes its next task without asking RQ whether it is suspended.
    with redis.Redis.from_url(Redis(installation.home).url) as client:
        eventually(lambda: client.llen("rq:queue:ladder") == 0)
        installation.run("rqsuspend", "--duration", "600")
        installation.run("scan", "--queue")
        eventually(lambda: client.hget(*client.smembers("rq:workers"), "state") == b"suspended")
    assert list_calls(installation) == 5


def test_a_worker_with_one_thread_stops_at_once_while_a_vendor_keeps_it_waiting(installation):
    [board] = add_boards(installation, 1)
    board.fault = faults.always(Answer(429, headers={"Retry-After": "100"}))
    installation.run("scan", "--queue")
    worker = installation.start("worker", LADDER_CONCURRENCY="1")
    eventually(lambda: list_calls(installation) == 1)

    worker.terminate()

    assert worker.wait(15) == 0
    assert installation.run("status")["scans_running"] == 0


def test_tasks_that_the_released_version_queued_scan_and_leave_nothing_behind(installation):
    add_boards(installation, 2)
    installation.call("rqstats")
    with redis.Redis.from_url(Redis(installation.home).url) as client:
        for task_id, fields in json.loads(RELEASED.read_bytes())["queued"].items():
            client.hset(f"rq:job:{task_id}", mapping={name: bytes.fromhex(value) for name, value in fields.items()})
            client.rpush("rq:queue:ladder", task_id)

        worker = installation.call("worker", "--burst")

        assert client.keys("rq:job:*") == []
        assert client.zcard("rq:failed:ladder") == 0
    log = [json.loads(line) for line in worker.stderr.splitlines()]
    assert worker.returncode == 0
    assert {entry["level"] for entry in log} == {"INFO"}
    assert [entry["scan"]["state"] for entry in log] == ["committed"] * 2
    assert installation.run("status")["problems"] == []


def test_django_rqs_own_worker_command_points_to_ours():
    with pytest.raises(Refusal, match="Run `ladder worker`"):
        cli.prepare("rqworker")


def test_scan_now_leaves_a_board_to_an_idle_worker_but_not_to_one_that_died(rig, private_redis):
    watched = rig.watch(jobs=1)
    heartbeat.beat("scheduler")
    ensure_redis()
    worker = ScanWorker([tasks.queue()], connection=tasks.queue().connection)
    worker.register_birth()
    assert "first in line" in scan_now([watched.source]).words

    worker.connection.delete(worker.key)

    assert "and saw 1 posting." in scan_now([watched.source]).words


def test_an_operator_suspends_and_resumes_the_workers_in_the_admin(db, private_redis):
    ensure_redis()
    operator = logged_in("operator")

    assert logged_in("reviewer").post("/admin/workers/", {"action": "suspend"}).status_code == 403
    assert "Resume the workers" in operator.post("/admin/workers/", {"action": "suspend"}, follow=True).text
    assert workers_are_suspended()
    operator.post("/admin/workers/", {"action": "resume"})
    assert not workers_are_suspended()
