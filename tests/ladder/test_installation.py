"""The `ladder` program itself, with real private servers."""

import json
import os
import re
import signal

import pytest
import requests

from ladder.reviews.models import ReviewTask
from ladder.services import programs
from ladder.services.postgres import Postgres
from ladder.services.redis import Redis
from sources.errors import Refusal
from tests.rig import Installation, eventually, free_port


def pid_of(server):
    return int((server.folder / server.pid_file).read_text().split()[0])


def test_the_main_job_from_the_command_line_to_the_api(new_installation):
    board = new_installation.simulator.add("greenhouse", "acme")
    dead, *live = board.fill(3)
    added = new_installation.call("add_source", new_installation.simulator.url(board), "--approve", "Simulated")
    assert f"Created a new database in {new_installation.home}" in added.stderr
    assert new_installation.run("scan")["scans"][0]["new"] == 3
    server, origin = new_installation.serve()
    board.remove(dead)

    for _ in range(3):
        new_installation.run("scan")

    listed = requests.get(f"{origin}/api/v1/jobs/", timeout=30).json()["results"]
    assert {job["title"] for job in listed} == {job.title for job in live}
    assert requests.get(f"{origin}/static/admin/css/base.css", timeout=30).ok
    assert not (new_installation.home / "redis").exists()
    server.terminate()
    assert server.wait(30) == 0
    assert new_installation.run("down") == {"stopped": ["PostgreSQL"]}
    assert new_installation.run("down") == {"stopped": []}


def test_commands_that_start_together_share_one_new_database_even_in_a_long_closed_folder(tmp_path, running_simulator):
    closed = tmp_path / ("a folder, with a very long name " * 4)
    closed.mkdir(mode=0o700)
    installation = Installation(closed / "home", running_simulator)
    try:
        processes = [installation.start("add_source", "jobs.lever.co/acme", "--json") for _ in range(3)]
        outputs = [process.communicate(timeout=120) for process in processes]
    finally:
        installation.close()

    assert sorted(json.loads(out)["rows"][0]["result"] for out, _ in outputs) == ["added", *["already_known"] * 2]
    assert sum("Created a new database" in err for _, err in outputs) == 1


def test_the_database_comes_back_whole_after_a_kill(installation):
    installation.run("add_source", "jobs.lever.co/acme")
    server = Postgres(installation.home)
    os.kill(pid_of(server), signal.SIGKILL)
    pid_file = server.folder / server.pid_file
    pid_file.write_text(re.sub(r"^\d+", str(os.getpid()), pid_file.read_text()))  # As if its pid was reused.

    assert [row["source"] for row in installation.run("status")["sources"]] == ["lever:acme"]


def test_redis_comes_back_after_a_kill(tmp_path):
    server = Redis(tmp_path)
    try:
        for _ in range(2):
            with server.turn():
                server.start()
            assert server.answers()
            os.kill(eventually(lambda: (server.folder / server.pid_file).exists() and pid_of(server)), signal.SIGKILL)
            eventually(lambda: not server.is_running())
    finally:
        server.stop()


@pytest.mark.parametrize(("kind", "package"), [(Postgres, "postgresql"), (Redis, "redis")])
def test_a_missing_server_program_names_the_install_command(tmp_path, monkeypatch, kind, package):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "PROGRAM_FOLDERS", ())
    server = kind(tmp_path)

    with pytest.raises(Refusal, match=f"install {package}"), server.turn():
        server.start()


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["scan", "--nonsense"], {}, "unrecognized arguments"),
        (["status"], {"LADDER_HOST_RATE": "fast"}, "LADDER_HOST_RATE must be a number"),
        (["status"], {"LADDER_FETCH_ORIGIN": "localhost:1"}, "LADDER_FETCH_ORIGIN must be an address"),
        (["status"], {"DATABASE_URL": "sqlite:///x"}, "DATABASE_URL must look like"),
        (["status"], {"DATABASE_URL": "postgres://%2Fnowhere/x"}, "the database failed"),
    ],
)
def test_a_wrong_call_or_setting_is_one_line_and_creates_nothing(new_installation, arguments, env, cause):
    done = new_installation.call(*arguments, **env)

    assert (done.returncode != 0, done.stdout, len(done.stderr.splitlines())) == (True, "", 1)
    assert cause in done.stderr
    assert not new_installation.home.exists()


def test_settings_can_stand_in_the_env_file(new_installation):
    new_installation.home.mkdir()
    (new_installation.home / "ladder.env").write_text("\ufeffLADDER_LIVE=maybe\r\n")

    assert "LADDER_LIVE must be 1 or 0, not 'maybe'" in new_installation.call("status").stderr


def test_the_demo_ignores_inherited_settings_and_serves_its_own_data(new_installation):
    inherited = {"DATABASE_URL": "postgres://%2Fnowhere/x", "LADDER_HOST_RATE": "nonsense"}
    port = free_port()
    demo = new_installation.start("demo", "--port", port, **inherited)
    password = next(line.split()[-1] for line in demo.stdout if "password" in line)

    jobs = requests.get(f"http://127.0.0.1:{port}/api/v1/jobs/", timeout=30).json()["results"]
    with requests.Session() as browser:
        login = f"http://127.0.0.1:{port}/admin/login/?next=/admin/reviews/reviewtask/"
        token = browser.get(login).cookies["csrftoken"]
        tasks = browser.post(login, {"username": "demo", "password": password, "csrfmiddlewaretoken": token}).text
    demo.send_signal(signal.SIGINT)

    assert (len(jobs), [label for label in ReviewTask.Kind.labels if f": {label}" not in tasks]) == (50, [])
    assert any(job["graduation_years"] for job in jobs)
    assert any(job["experience_years"] is not None for job in jobs)
    assert demo.wait(30) == 0
    assert [path.name for path in new_installation.home.iterdir()] == ["demo"]
    assert not Postgres(new_installation.home / "demo").is_running()


def test_ladder_alone_lists_its_own_commands_and_starts_nothing(new_installation):
    done = new_installation.call()

    assert [line.split()[0] for line in done.stdout.splitlines()[2:4]] == ["add_source", "add_user"]
    assert ("axes" in done.stdout, new_installation.home.exists()) == (False, False)
