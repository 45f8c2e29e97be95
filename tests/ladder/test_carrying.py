"""What was forbidden before `restore --replace` is forbidden after it."""

import json
from pathlib import Path

import psycopg
import pytest
from django.db import connection

from ladder.backups.database import Database
from ladder.backups.restoring import restore
from ladder.services.postgres import Postgres
from sources.models import Source

RELEASED = Path(__file__).parents[2] / "fixtures/stored/1"


@pytest.fixture
def rig(shared_rig, monkeypatch):
    """On a copy of the test database, because a restore drops every table."""
    server = Database(connection.settings_dict | {"NAME": "postgres"})
    connection.close()
    with psycopg.connect(**server.parameters, autocommit=True) as session:
        # An earlier test's thread may have left its connection open, and a database in use cannot be copied.
        others = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        session.execute(others, [connection.settings_dict["NAME"]])
        session.execute(f"CREATE DATABASE replaced TEMPLATE {connection.settings_dict['NAME']}")
        with monkeypatch.context() as patch:
            patch.setitem(connection.settings_dict, "NAME", "replaced")
            yield shared_rig
            connection.close()
        session.execute("DROP DATABASE replaced (FORCE)")


@pytest.fixture
def backup(rig, tmp_path):
    return lambda: Path(rig.run("backup", tmp_path)["path"])


def decide(rig, verb, watched, *options):
    rig.run("policy", verb, watched.name, "--reason", "They wrote to us.", "--by", "Staff", *options)


def hide(rig, watched, job):
    rig.run("job", "hide", watched.public_id(job), "--note", "A scam.")


def scans_by_source(rig):
    return {scan["source"]: scan for scan in rig.run("scan")["scans"]}


def test_revocations_narrowed_permissions_and_hidden_jobs_are_carried_over_and_nothing_is_widened(rig, backup):
    revoked, narrowed, shortened, widened, steady = (rig.watch(scan=False) for _ in range(5))
    for watched, title in ((revoked, "Revoked"), (narrowed, "Narrowed"), (widened, "Widened"), (steady, "Steady")):
        watched.board.add(title)
    scam = steady.board.add("Scam")
    rig.run("scan")
    decide(rig, "revoke", widened)
    decide(rig, "approve", narrowed, "--no-apply")
    path = backup()
    decide(rig, "revoke", revoked)
    decide(rig, "approve", narrowed, "--no-descriptions")
    decide(rig, "approve", shortened, "--days", "3")
    decide(rig, "approve", widened)
    decide(rig, "renew", steady)
    hide(rig, steady, scam)
    lapses_at = shortened.source.publish_until

    carried = rig.run("restore", path, "--replace")["carried"]

    assert rig.titles() == ["Narrowed", "Steady"]
    job = rig.detail(narrowed.public_id(narrowed.board.live[0])).json()
    assert not job["description_html"]
    assert not job["apply_url"]
    assert shortened.source.publish_until == lapses_at
    assert {one["source"] for one in carried["revoked"]} == {revoked.name}
    assert {one["source"] for one in carried["narrowed"]} == {narrowed.name, shortened.name}
    assert carried["hidden"] == [{"source": steady.name, "title": "Scam"}]
    decision = revoked.source.decisions.not_superseded().get(kind="acquisition")
    assert decision.decided_by == "Staff"
    assert decision.reason == "They wrote to us. (Carried over a restore.)"
    scans = scans_by_source(rig)
    assert scans[revoked.name]["reason"] == "no_acquisition"
    assert scans[steady.name]["state"] == "committed"
    assert rig.run("verify")["ok"]
    rig.run("job", "unhide", steady.public_id(scam))
    assert "Scam" in rig.titles()


def test_sources_and_jobs_that_the_backup_lacks_stay_forbidden_when_they_are_found_again(rig, backup):
    known = rig.watch(jobs=1)
    path = backup()
    revoked, with_a_scam, innocent = (rig.watch(scan=False) for _ in range(3))
    revoked.board.add("Revoked")
    innocent.board.add("Innocent")
    with_a_scam.board.add("Honest")
    scams = [(known, known.board.add("Scam")), (with_a_scam, with_a_scam.board.add("Another scam"))]
    scams.append((known, known.board.add("A scam that comes and goes")))
    rig.run("scan")
    for watched, job in scams:
        hide(rig, watched, job)
    known.board.remove(scams[-1][1])
    known.scan(times=3)
    decide(rig, "revoke", revoked)

    said = rig.text("restore", path, "--replace")

    assert f"Carried over: the revocation of acquisition for {revoked.name}." in said
    assert f'Carried over: "Scam" of {known.name} is hidden.' in said
    assert f"The backup lacks {with_a_scam.name}." in said
    assert Source.objects.count() == 3
    assert rig.run("verify")["ok"]
    known.put_back([scams[-1][1]])
    rig.run("add_source", *map(rig.simulator.url, rig.simulator.boards.values()), "--approve", "The usual list.")
    scans = scans_by_source(rig)
    assert {name for name, scan in scans.items() if scan["state"] != "committed"} == {revoked.name}
    assert rig.titles() == ["Engineer 1", "Honest", "Innocent"]
    assert len(known.ids()) == 3
    assert rig.run("verify")["ok"]


def test_a_hidden_posting_without_a_job_and_a_new_sources_short_term_outlast_two_restores(rig, backup):
    known = rig.watch(jobs=1)
    path = backup()
    scam = known.board.add("Scam")
    known.scan()
    hide(rig, known, scam)
    short = rig.watch(scan=False)
    short.board.add("Short")
    decide(rig, "approve", short, "--days", "2")
    before = short.source

    said = rig.text("restore", path, "--replace")
    rig.run("restore", path, "--replace")
    rig.run("add_source", rig.simulator.url(short.board), "--approve", "The usual list.")
    rig.run("scan")

    after = Source.objects.get(key=before.key)
    assert f"{before.name} is paused" in said
    assert after.fetch_until == before.fetch_until
    assert after.publish_until == before.publish_until
    assert rig.titles() == ["Engineer 1"]
    assert len(known.ids()) == 2
    assert rig.run("verify")["ok"]


def test_a_backup_keeps_its_own_newer_decisions(rig, backup):
    watched = rig.watch(jobs=1)
    hide(rig, watched, watched.board.live[0])
    decide(rig, "revoke", watched)
    older = backup()
    decide(rig, "approve", watched)
    rig.run("job", "unhide", watched.public_id(watched.board.live[0]))
    newer = backup()
    rig.run("restore", older, "--replace")

    said = rig.text("restore", newer, "--replace")

    assert "no later revocation" in said
    assert rig.titles() == ["Engineer 1"]


def test_nothing_is_public_or_fetched_when_a_restore_dies_after_loading_and_a_second_one_forgets_nothing(rig, backup):
    revoked, with_a_scam, steady = rig.watch(jobs=1), rig.watch(jobs=2), rig.watch(scan=False)
    steady.board.add("Steady")
    steady.scan()
    path = backup()
    decide(rig, "revoke", revoked)
    hide(rig, with_a_scam, with_a_scam.board.live[0])
    connection.close()

    restore(Database(connection.settings_dict), path, replace=True)

    assert rig.titles() == ["Steady"]
    assert revoked.scan().reason == "no_acquisition"

    rig.run("restore", path, "--replace")

    assert rig.titles() == ["Engineer 2", "Steady"]
    assert rig.run("verify")["ok"]


def test_an_external_database_gets_them_with_the_first_command_after_an_older_backup_is_migrated(new_installation):
    scam = json.loads((RELEASED / "shown.json").read_bytes())["jobs"][0]
    new_installation.run("restore", RELEASED / "database.dump")
    new_installation.run("job", "hide", scam["id"])
    new_installation.run("policy", "revoke", "greenhouse:held", "--reason", "They wrote to us.")
    database = Database(Postgres(new_installation.home).django_settings)
    new_installation.env["DATABASE_URL"] = f"postgres://ladder@{database.parameters['host'].replace('/', '%2F')}/ladder"

    restored = new_installation.call("restore", RELEASED / "database.dump", "--replace")

    assert "run `ladder migrate` first" in restored.stdout
    assert database.ask("SELECT publish_until FROM sources_source WHERE key = 'held'") == [None]
    new_installation.call("migrate")

    verified = new_installation.call("verify")

    assert verified.returncode == 0
    assert "Carried over: the revocation of redistribution for greenhouse:held." in verified.stderr
    assert database.ask(f"SELECT hidden FROM jobs_job WHERE id = '{scam['id']}'") == [True]
