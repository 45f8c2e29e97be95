"""Backups, restores and upgrades, with PostgreSQL's real programs on the tests' own cluster."""

import os
import shutil
import subprocess
from pathlib import Path

import psycopg
import pytest
from django.conf import settings
from django.contrib.auth import authenticate
from django.core.management import call_command
from django.db import connection

from ladder.accounts import add_user
from ladder.backups import saving, upgrade
from ladder.backups.archive import Archive
from ladder.backups.database import Database
from ladder.backups.restoring import restore
from ladder.services.postgres import Postgres
from sources.errors import Refusal

pytestmark = pytest.mark.django_db


def execute(database, *statements):
    with psycopg.connect(**database.parameters, autocommit=True) as session:
        for statement in statements:
            session.execute(statement)


@pytest.fixture(scope="module")
def original(django_db_setup):
    return Database(connection.settings_dict)


@pytest.fixture(scope="module")
def backup(original, tmp_path_factory):
    """Of a database with every table and no source."""
    return saving.back_up(original, tmp_path_factory.mktemp("backups") / "good.dump")


@pytest.fixture
def empty(original):
    """A database whose owner has no other privilege, as an external one should be."""
    execute(original, "CREATE ROLE owner LOGIN", "CREATE DATABASE other OWNER owner")
    yield Database(connection.settings_dict | {"NAME": "other", "USER": "owner"})
    execute(original, "DROP DATABASE other (FORCE)", "DROP ROLE owner")


@pytest.fixture
def occupied(empty):
    execute(empty, "CREATE TABLE sources_policydecision ()", "CREATE TABLE auth_user AS SELECT 'kept' AS username")
    return empty


def test_a_restore_keeps_ids_logins_and_cursors_and_gives_no_later_cursor_out_again(shared_rig, empty, tmp_path):
    rig = shared_rig

    def changes(cursor):
        return rig.client.get("/api/v1/changes/", {"cursor": cursor}).json()

    rig.watch(jobs=3)
    add_user("me", "reviewer", "a long password")
    before = changes("")
    path = Path(rig.run("backup", tmp_path)["path"])
    rig.watch(jobs=2)
    lost = changes("latest")["cursor"]

    with pytest.MonkeyPatch.context() as patch:
        connection.close()
        patch.setitem(connection.settings_dict, "NAME", "other")
        patch.setitem(connection.settings_dict, "USER", "owner")
        try:
            assert rig.run("restore", path)["before"] is None
            assert changes("") == before
            assert authenticate(rig.client.get("/healthz").wsgi_request, username="me", password="a long password")
            rig.watch(jobs=1)
            after = changes(before["cursor"])
            assert len(rig.jobs()) == len(before["results"]) + 1  # The feed's numbers no longer fit 32 bits.
            assert "Give none to start again" in changes(lost)["cursor"][0]
            assert rig.run("verify")["ok"]
        finally:
            connection.close()

    assert [change["kind"] for change in after["results"]] == ["opened"]
    assert int(after["cursor"]) > int(lost)
    assert path.stat().st_mode & 0o777 == 0o600


def test_data_is_replaced_only_when_asked_with_ladder_stopped_and_after_a_backup_of_it(occupied, backup):
    with pytest.raises(Refusal, match="--replace"):
        restore(occupied, backup, replace=False)
    with psycopg.connect(**occupied.parameters), pytest.raises(Refusal, match="in use"):
        restore(occupied, backup, replace=True)

    before = restore(occupied, backup, replace=True)

    assert occupied.ask("SELECT username FROM auth_user") == []
    assert "\nkept\n" in Archive(before, occupied.programs).read("--file", "-")


def test_a_restore_that_is_cut_off_changes_nothing(occupied, backup, monkeypatch):
    monkeypatch.setattr(Archive, "write_sql", lambda self, output: not output.write(b"CREATE TABLE half ();\n"))

    with pytest.raises(Refusal, match="the database is as it was"):
        restore(occupied, backup, replace=True)

    assert (occupied.ask("SELECT username FROM auth_user"), "half" in occupied.tables()) == (["kept"], False)


def test_another_programs_database_is_neither_replaced_nor_taken_for_a_backup(empty, backup, tmp_path):
    execute(empty, "CREATE TABLE recipes ()")
    assert empty.client("pg_dump", "--format=custom", f"--file={tmp_path / 'recipes.dump'}").wait() == 0

    with pytest.raises(Refusal, match="not Ladder's"):
        restore(empty, backup, replace=True)
    with pytest.raises(Refusal, match="not a backup"):
        restore(empty, tmp_path / "recipes.dump", replace=True)
    with pytest.raises(Refusal, match="nothing to back up"):
        saving.back_up(empty, tmp_path / "new.dump")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(lambda whole: whole[:-20], "cut short"), (lambda whole: b"url\n", "not a backup"), (None, "Cannot read")],
)
def test_a_bad_file_is_refused(original, backup, tmp_path, damage, cause):
    if damage:
        (tmp_path / "bad.dump").write_bytes(damage(backup.read_bytes()))

    with pytest.raises(Refusal, match=cause):
        restore(original, tmp_path / "bad.dump", replace=False)


def test_a_backup_from_a_newer_ladder_is_refused(original, backup, monkeypatch):
    applied = Archive(backup, original.programs).migrations()
    assert ("jobs", "0001_initial") in applied
    monkeypatch.setattr(Archive, "migrations", lambda self: [*applied, ("jobs", "0999_future")])

    with pytest.raises(Refusal, match=r"newer Ladder, which added migration jobs\.0999_future"):
        restore(original, backup, replace=False)


def test_a_backup_that_fails_leaves_nothing_and_deletes_nothing(original, backup, tmp_path, monkeypatch):
    good = shutil.copy(backup, saving.new_path(tmp_path))
    monkeypatch.setattr(saving, "dump", lambda database, file, path: os.write(file, backup.read_bytes()[:-20]))

    with pytest.raises(Refusal, match="cut short"):
        call_command("backup", tmp_path, keep=1)
    with pytest.raises(Refusal, match="never replaces a file"):
        call_command("backup", good)

    assert list(tmp_path.iterdir()) == [good]


def test_thinning_out_keeps_the_newest_and_whatever_someone_else_named(tmp_path):
    names = [f"ladder-{year}0101T000000.000Z.dump" for year in (2001, 2027, 2028, 2029)]
    kept = ["ladder-mine.dump", "before-restore-20260101T000000.000Z.dump", ".ladder-running.partial"]
    for name in [*names, *kept, ".ladder-killed.partial"]:
        (tmp_path / name).touch()
    os.utime(tmp_path / ".ladder-killed.partial", (0, 0))

    saving.thin_out(tmp_path / names[0], keep=2)  # The clock was wrong for the newest.

    assert {path.name for path in tmp_path.iterdir()} == {names[0], names[3], *kept}


def test_the_password_stays_off_the_command_line(original, monkeypatch):
    database = Database(connection.settings_dict | {"PASSWORD": "s3cret"})
    database.programs = original.programs
    monkeypatch.setattr(subprocess, "Popen", lambda command, env: (command, env))

    command, env = database.client("pg_dump")

    assert ("s3cret" in " ".join(command), env["PGPASSWORD"]) == (False, "s3cret")


def test_a_cluster_whose_programs_are_gone_says_so_and_is_upgraded_from_a_backup(backup, tmp_path):
    server = Postgres(tmp_path)
    server.data.mkdir(parents=True)
    (server.data / "PG_VERSION").write_text("9\n")
    with pytest.raises(Refusal, match=r"needs PostgreSQL 9.*upgrade_database"):
        server.programs()

    done = upgrade.upgrade(tmp_path, backup)
    server.data.rename(server.successor)  # As if it had been killed between its last two steps.

    try:
        with server.turn():
            server.start()
        assert "jobs_change" in Database(server.django_settings).tables()
    finally:
        server.stop()
    assert (done.old_cluster / "PG_VERSION").read_text() == "9\n"
    assert server.version == Postgres(settings.LADDER_HOME).version
