"""No request is sent without permission."""

import pytest
from django.utils import timezone

from ladder.pipeline import scanning
from scans.claim import claim
from scans.models import DatabaseMode
from sources.models import PolicyDecision


def assert_refused(rig, reason, fix):
    rig.simulator.calls.clear()
    [scan] = rig.run("scan")["scans"]
    assert (scan["state"], scan["reason"], rig.exit_code) == ("refused", reason, 1)
    assert fix in rig.stderr
    assert not rig.simulator.calls


def test_a_source_with_no_decision_is_refused(rig):
    watched = rig.watch(jobs=2, approve=False, scan=False)

    assert_refused(rig, "no_acquisition", f"ladder policy approve {watched.name}")
    assert (watched.source.consecutive_failures, DatabaseMode.objects.count()) == (0, 0)


def test_a_revoked_decision_refuses_and_renewing_does_not_revive_it(rig):
    rig.watch(jobs=2)
    rig.run("policy", "revoke", "--all", "--reason", "They asked")

    assert rig.run("policy", "renew", "--all", "--reason", "Yearly")["decisions"] == []
    assert_refused(rig, "no_acquisition", "policy approve")


def test_a_lapsed_decision_refuses_until_it_is_renewed(rig):
    watched = rig.watch(jobs=2)
    rig.wait(days=365, seconds=1)
    assert_refused(rig, "no_acquisition", "policy approve")

    rig.run("policy", "renew", watched.name, "--reason", "Yearly", "--by", "legal")

    assert [scan["state"] for scan in rig.run("scan", "--due")["scans"]] == ["committed"]
    latest = PolicyDecision.objects.not_superseded().get(kind="acquisition")
    assert (latest.decided_by, latest.reason, latest.supersedes.decided_by) == ("legal", "Yearly", "tests")


def test_live_fetching_is_off_by_default(rig, settings):
    rig.watch(jobs=2, scan=False)
    settings.LADDER_FETCH_ORIGIN = ""

    assert_refused(rig, "live_off", "LADDER_LIVE=1")


def test_a_live_database_refuses_a_rehearsal(rig):
    rig.watch(jobs=2, scan=False)
    DatabaseMode.objects.create(mode="live")

    assert_refused(rig, "wrong_database", "another LADDER_HOME")


def test_a_rehearsal_database_refuses_a_live_scan(rig, settings):
    watched = rig.watch(jobs=2)
    settings.LADDER_FETCH_ORIGIN, settings.LADDER_LIVE = "", True

    scan = claim(watched.source_id, timezone.now(), only_if_due=False)  # The claim alone: it sends nothing.

    assert (scan.state, scan.reason) == ("refused", "wrong_database")


@pytest.mark.parametrize(("vendor", "size"), [("workday", 60), ("smartrecruiters", 5)])
def test_a_revocation_in_mid_walk_stops_the_next_request(rig, monkeypatch, vendor, size):
    watched = rig.watch(vendor, size, scan=False)
    read_page = type(watched.source.adapter).read_changed_page

    def revoke_then_read(*arguments):
        rig.run("policy", "revoke", watched.name, "--reason", "They asked")
        return read_page(*arguments)

    monkeypatch.setattr(type(watched.source.adapter), "read_changed_page", revoke_then_read)
    scan = scanning.scan_source(watched.source)

    assert (scan.state, scan.reason, watched.ids()) == ("partial", "no_acquisition", set())
    assert (len(rig.calls("list")), rig.calls("detail")) == (1, [])


def test_one_refusal_among_scans_is_not_an_error(rig):
    rig.watch(jobs=2, approve=False, scan=False)
    rig.watch(jobs=2, scan=False)

    assert [scan["state"] for scan in rig.run("scan")["scans"]] == ["refused", "committed"]
    assert rig.exit_code == 0
