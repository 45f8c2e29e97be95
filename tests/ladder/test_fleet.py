"""Many boards at once, in one process and across real workers."""

import json
import os
import signal
import threading
import time
from pathlib import Path

import pytest
import redis
import requests
import rq
from django.db import OperationalError

from ladder.services.postgres import Postgres
from ladder.services.redis import Redis
from ladder.workers import tasks
from ladder.workers.loop import next_due
from ladder.workers.worker import ScanWorker
from scans.models import Scan
from tests.rig import eventually


def blocked_until(event):
    return lambda board, call, answer: event.wait(30) and answer


def test_boards_are_walked_at_once(shared_rig, settings):
    settings.LADDER_CONCURRENCY = 20
    together = threading.Barrier(20, timeout=20)  # Passed only if all twenty requests are in flight.
    for _ in range(20):
        shared_rig.watch(jobs=2, scan=False).break_with(lambda board, call, answer: (together.wait(), answer)[1])

    assert {scan["state"] for scan in shared_rig.run("scan")["scans"]} == {"committed"}


def test_a_first_scan_does_the_cheap_boards_first(rig):
    for vendor in ("workday", "greenhouse", "smartrecruiters", "lever"):
        rig.watch(vendor, 1, scan=False)

    assert {source.vendor for source in next_due(2, set())} == {"greenhouse", "lever"}
    rig.run("scan")
    assert [scan.source.vendor for scan in Scan.objects.order_by("pk")][:2] == ["greenhouse", "lever"]


def test_a_costly_board_that_has_waited_long_is_not_starved_by_cheap_ones(rig):
    rig.watch("workday", 1, scan=False)
    rig.wait(minutes=40)
    rig.watch("greenhouse", 1, scan=False)

    assert [source.vendor for source in next_due(1, set())] == ["workday"]


@pytest.mark.parametrize(("vendor", "rate"), [("workday", 0), ("lever", 1)])
def test_slow_boards_do_not_hold_up_one_that_falls_due_later(shared_rig, settings, vendor, rate):
    settings.LADDER_CONCURRENCY, settings.LADDER_HOST_RATE, release = 4, rate, threading.Event()
    slow = [shared_rig.watch(vendor, 1, scan=False) for _ in range(4)]
    for watched in slow:
        watched.break_with(blocked_until(release))
    shift = threading.Thread(target=tasks.scan_due_sources)
    shift.start()
    try:
        eventually(lambda: shared_rig.calls("list"))
        late = shared_rig.watch("ashby", 1, scan=False)

        assert eventually(late.ids, 15)
        assert not any(watched.ids() for watched in slow)
    finally:
        release.set()
        shift.join()
    assert all(watched.ids() for watched in slow)


def add_boards(installation, count):
    boards = [installation.simulator.add("greenhouse", f"acme{number}") for number in range(count)]
    for board in boards:
        board.fill(2)
    installation.run("add_source", *map(installation.simulator.url, boards), "--approve", "Simulated")
    return boards


def listed(origin):
    try:
        return len(requests.get(f"{origin}/api/v1/jobs/?page_size=500", timeout=30).json()["results"])
    except (requests.RequestException, ValueError):
        return None


def children_of(process):
    return [int(pid) for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.skipif(not Path("/proc/self/task").exists() or os.cpu_count() < 2, reason="needs Linux and two cores")
def test_a_large_scan_uses_several_processes_and_outlives_or_stops_them(installation):
    boards, release = add_boards(installation, 20), threading.Event()
    assert [scan["new"] for scan in installation.run("scan")["scans"]] == [2] * 20

    def blocked_scan():
        installation.simulator.calls.clear()
        process = installation.start("scan", "--json")
        eventually(lambda: len(installation.simulator.calls) == 20)
        return process, children_of(process)

    for board in boards:
        board.fault = blocked_until(release)
    killed, children = blocked_scan()
    killed.kill()
    eventually(lambda: not any(map(is_alive, children)))
    assert (len(children), installation.run("status")["scans_running"]) == (2, 0)

    bereaved, children = blocked_scan()
    os.kill(children[0], signal.SIGKILL)
    release.set()
    report = json.loads(bereaved.communicate(timeout=30)[0])
    assert (bereaved.returncode, len(report["scans"]), len(report["errors"])) == (1, 10, 10)


def test_an_interrupt_ends_a_large_scan_at_once_however_few_its_threads(installation):
    release = threading.Event()
    for board in add_boards(installation, 20):
        board.fault = blocked_until(release)
    process = installation.start("scan", LADDER_CONCURRENCY="2")
    eventually(lambda: sum(call.kind == "list" for call in installation.simulator.calls) == 2)

    os.killpg(process.pid, signal.SIGINT)

    try:
        assert process.wait(10) == 130
    finally:
        release.set()
    assert installation.run("status")["scans_running"] == 0


def test_a_large_scan_outlasts_the_loss_of_its_connections(installation):
    release = threading.Event()
    for board in add_boards(installation, 20):
        board.fault = blocked_until(release)
    process = installation.start("scan", "--json")
    eventually(lambda: sum(call.kind == "list" for call in installation.simulator.calls) == 20)

    with Postgres(installation.home).connect() as server:
        time.sleep(1.5)  # The parent connects when it first publishes, after a second at most.
        server.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'ladder'")
    time.sleep(1.5)
    release.set()

    out, err = process.communicate(timeout=30)
    assert process.returncode == 0, err
    assert [scan["new"] for scan in json.loads(out)["scans"]] == [2] * 20


def test_a_scan_gives_up_within_seconds_when_postgresql_dies(installation):
    release = threading.Event()
    for board in add_boards(installation, 4):
        board.fault = blocked_until(release)
    process = installation.start("scan")
    eventually(lambda: sum(call.kind == "list" for call in installation.simulator.calls) == 4)

    Postgres(installation.home).stop()
    release.set()

    _, complaint = process.communicate(timeout=45)  # It waits 15 seconds for a restart.
    assert process.returncode == 1
    assert complaint.splitlines()[-1].startswith("Error: the database failed")
    assert "Traceback" not in complaint


def test_a_source_that_hit_a_database_error_rests_across_shifts(shared_rig, monkeypatch):
    shared_rig.watch(jobs=1, scan=False)
    claims = []
    monkeypatch.setattr(
        "ladder.workers.pool.claim_all", lambda *args, **kwargs: claims.append(1) or raise_(OperationalError())
    )

    tasks.scan_due_sources()
    tasks.scan_due_sources()

    assert len(claims) == 1


def test_a_worker_that_redis_has_forgotten_registers_again(installation):
    installation.run("scan", "--queue")
    with redis.Redis.from_url(Redis(installation.home).url) as client:
        worker = ScanWorker([tasks.QUEUE], connection=client)
        worker.register_birth()
        client.flushall()

        worker.heartbeat()

        assert [one.name for one in rq.Worker.all(client)] == [worker.name]


def raise_(error):
    raise error


@pytest.mark.parametrize("boards", [25, pytest.param(50, marks=pytest.mark.exhaustive)])
def test_four_workers_keep_many_boards_within_one_hosts_rate(installation, boards):
    add_boards(installation, boards)
    installation.simulator.rate_limit = 5
    installation.run("scan", "--queue")

    # A busy machine delays some requests and so bunches them, which takes more room than the default pace leaves.
    workers = [installation.start("worker", "--burst", LADDER_HOST_RATE="3") for _ in range(4)]
    logs = [[json.loads(line) for line in worker.communicate(timeout=55)[1].splitlines()] for worker in workers]

    states = [[entry["scan"]["state"] for entry in log if entry["message"] == "scan"] for log in logs]
    assert sum(states, []) == ["committed"] * boards  # noqa: RUF017
    assert sum(map(bool, states)) > 1
    assert {call.status for call in installation.simulator.calls} == {200, 404}  # No 429. The 404 is robots.txt.


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads Linux's process tree")
def test_up_scans_by_itself_outlives_its_servers_and_children_and_stops_cleanly(installation):
    first, second = add_boards(installation, 2)
    up, origin = installation.serve("up", LADDER_TICK_SECONDS="0.2")
    threading.Thread(target=up.stderr.read, daemon=True).start()
    eventually(lambda: listed(origin) == 4)
    assert requests.get(f"{origin}/healthz", timeout=30).json()["scheduler"] == "running"

    for server in (Postgres(installation.home), Redis(installation.home)):
        os.kill(int((server.folder / server.pid_file).read_text().split()[0]), signal.SIGKILL)
    for child in children_of(up):
        if b"worker" in Path(f"/proc/{child}/cmdline").read_bytes():
            os.kill(child, signal.SIGKILL)
    first.add()
    release = threading.Event()
    second.fault = blocked_until(release)
    time.sleep(2)
    installation.run("scan", "--queue")
    eventually(lambda: listed(origin) == 5, 60)
    eventually(lambda: requests.get(f"{origin}/healthz", timeout=30).json()["scans_running"] == 1)

    children = [pid for pid in children_of(up) if b"ladder\0" in Path(f"/proc/{pid}/cmdline").read_bytes()[:200]]
    up.terminate()
    assert up.wait(15) == 0
    release.set()
    status = installation.run("status", "--check")
    assert (status["scheduler"], status["scans_running"], status["queue_depth"]) == ("off", 0, 1)
    assert len(children) >= 4
    assert not [pid for pid in children if is_alive(pid) and b"-m\0" in Path(f"/proc/{pid}/cmdline").read_bytes()]


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="reads Linux's process tree")
def test_killing_up_leaves_no_orphan(installation):
    up, _ = installation.serve("up")
    children = [pid for pid in children_of(up) if b"-m\0" in Path(f"/proc/{pid}/cmdline").read_bytes()]

    up.kill()

    assert len(children) == 4
    eventually(lambda: not any(map(is_alive, children)))
