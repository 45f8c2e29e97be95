"""External servers, TLS, outages, and the files in deploy/."""

import errno
import json
import logging
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.management import load_command_class
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from api import guard
from ladder.config import logs
from ladder.monitoring import health
from ladder.services import disk, ready
from ladder.services.postgres import Postgres
from ladder.services.trouble import explain
from sources.errors import Refusal

DEPLOY = settings.LADDER_ASSETS / "deploy"
BEHIND_TLS = """
import json, sys
from django.test import Client
from ladder.cli import main

sys.argv[1:] = ["check", "--deploy", "--fail-level", "WARNING"]
main()
answers = [
    Client(SERVER_NAME="localhost").get("/admin/login/", headers=headers)
    for headers in ({"X-Forwarded-Proto": "https"}, {}, {"X-Forwarded-Proto": "http"})
]
secure = answers[0].cookies["csrftoken"]["secure"]
print(json.dumps([secure, *(answer.get("Location", answer.status_code) for answer in answers)]))
"""


@pytest.fixture
def external(db, settings):
    settings.LADDER_PRIVATE_DATABASE = False
    return MigrationRecorder(connection)


@pytest.fixture
def full_disk(monkeypatch):
    monkeypatch.setattr(disk, "free_megabytes", lambda folder: 0)


def test_the_example_settings_pass_the_deployment_check_and_redirect_only_plain_http(tmp_path):
    shutil.copy(DEPLOY / "ladder.env", tmp_path)

    done = subprocess.run([sys.executable, "-c", BEHIND_TLS], env={"LADDER_HOME": tmp_path}, capture_output=True)

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == [True, 200, 200, "https://jobs.example.org/admin/login/"]


def test_each_unit_runs_a_command_with_arguments_that_it_takes():
    parsed = {}
    for unit in DEPLOY.glob("*.service"):
        name, *arguments = re.search(r"ExecStart=\S+/ladder (.*)", unit.read_text())[1].split()
        parsed[name] = load_command_class("ladder", name).create_parser("ladder", name).parse_args(arguments)

    assert (parsed.keys(), parsed["serve"].host) == ({"serve", "worker", "scheduler", "backup"}, "127.0.0.1")


def test_an_external_database_is_not_migrated_unasked(external):
    ready.ensure_database()
    external.migration_qs.filter(app="sessions").delete()

    with pytest.raises(Refusal, match="Run `ladder migrate`"):
        ready.ensure_database()


def test_a_database_from_a_newer_ladder_is_refused(external):
    external.record_applied("jobs", "0999_future")

    with pytest.raises(Refusal, match="newer Ladder"):
        ready.ensure_database()


@pytest.mark.parametrize(
    ("version", "encoding", "cause"), [(140011, "UTF8", "is PostgreSQL 14"), (150000, "LATIN1", "in LATIN1")]
)
def test_an_old_server_or_another_encoding_is_refused(monkeypatch, version, encoding, cause):
    info = SimpleNamespace(server_version=version, parameter_status={"server_encoding": encoding}.get)
    monkeypatch.setattr(
        ready, "connection", SimpleNamespace(ensure_connection=list, connection=SimpleNamespace(info=info))
    )

    with pytest.raises(Refusal, match=cause):
        ready.check_external_database()


@pytest.mark.parametrize("path", ["/", "/api/v1/jobs/"])
def test_the_site_answers_503_without_its_database_and_keeps_the_cause_to_its_log(client, monkeypatch, caplog, path):
    def fail(*arguments):
        raise OperationalError("no route to db.internal")

    monkeypatch.setattr(guard, "seconds_to_wait", fail)
    monkeypatch.setattr("api.site_settings.site_settings", fail)  # The page that says so asks for the site's name.

    response = client.get(path)

    assert (response.status_code, response["Retry-After"]) == (503, "30")
    assert ("db.internal" in response.text, "db.internal" in caplog.text) == (False, True)


def test_a_full_disk_is_named_wherever_it_shows(db, full_disk, tmp_path):
    assert "is full (0 MB free)" in explain(OperationalError("server closed the connection unexpectedly"))
    assert "is full (0 MB free)" in str(Postgres(tmp_path).failure("did not start"))
    assert "disk is full: out.csv" in explain(OSError(errno.ENOSPC, "No space left on device", "out.csv"))
    assert health.vitals(timezone.now()).problems() == ["The database's disk is nearly full: 0 MB free."]


@pytest.mark.parametrize(("error", "is_bug"), [(OperationalError("gone"), False), (DatabaseError("odd"), True)])
def test_only_a_bug_is_logged_with_its_traceback(error, is_bug):
    record = logging.makeLogRecord({"msg": "%s failed", "args": ("Upkeep",), "exc_info": (type(error), error, None)})

    logs.name_the_cause(record)

    assert bool(record.exc_info) == is_bug
    assert record.getMessage() == ("Upkeep failed" if is_bug else "Upkeep failed: the database failed: gone")


@pytest.mark.parametrize("name", ["ladder-web.service", "ladder-scheduler.service", "ladder-worker@.service"])
def test_each_service_stops_with_the_target_and_before_it(name):
    lines = (DEPLOY / name).read_text().splitlines()

    assert "PartOf=ladder.target" in lines
    assert "After=ladder.target" in lines  # systemd stops units in the reverse of their starting order.
