import pytest
from django.db import OperationalError
from prometheus_client.parser import text_string_to_metric_families

from ladder.monitoring import health, heartbeat
from ladder.pipeline.scanning import scan_source
from sources.models import Source


@pytest.fixture
def views(rig, client, settings):
    """The problems in `status --check` and /healthz, which must agree, and the gauges in /metrics."""
    settings.LADDER_METRICS_TOKEN = "token"

    def read():
        problems, probe = rig.run("status", "--check")["problems"], client.get("/healthz")
        assert (probe.status_code, rig.exit_code) == (200, int(bool(problems)))
        assert probe.json()["status"] == ("degraded" if problems else "ok")
        text = client.get("/metrics", headers={"Authorization": "Bearer token"}).content.decode()
        samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
        return " ".join(problems), {sample.name: sample.value for sample in samples if not sample.labels}

    return read


def test_a_scheduler_that_dies_is_stalled_and_one_that_was_stopped_is_not(rig, views):
    heartbeat.beat("scheduler")
    assert views()[1]["ladder_scheduler_up"] == 1
    rig.wait(minutes=3)

    problems, gauges = views()

    assert ("scheduler has stalled" in problems, gauges["ladder_scheduler_stalled"]) == (True, 1)
    heartbeat.sign_off("scheduler")
    assert views()[0] == ""


def test_projector_lag_shows(rig, views):
    scan_source(rig.watch(jobs=2, scan=False).source)
    rig.wait(minutes=5)

    problems, gauges = views()

    assert ("projector is 30" in problems, round(gauges["ladder_projector_lag_seconds"], -1)) == (True, 300)


def test_a_queue_that_no_worker_takes_shows_and_a_busy_one_is_no_problem(rig, views):
    rig.watch(jobs=1), rig.watch(jobs=1)
    rig.wait(minutes=70)
    heartbeat.beat("scheduler")

    problems, gauges = views()

    assert (problems, gauges["ladder_queue_depth"]) == ("2 sources are due, and no worker is scanning.", 2)
    heartbeat.beat("worker")
    assert views()[0] == ""


def test_metrics_are_off_without_a_token_and_closed_to_a_wrong_one(rig, client, settings):
    assert client.get("/metrics").status_code == 404
    settings.LADDER_METRICS_TOKEN = "token"

    assert [client.get("/metrics", headers={"Authorization": word}).status_code for word in ("", "Bearer é")] == [
        401
    ] * 2


def test_healthz_fails_without_its_database(client, monkeypatch):
    def fail(now):
        raise OperationalError

    monkeypatch.setattr(health, "vitals", fail)

    assert client.get("/healthz").status_code == 503


@pytest.mark.parametrize(("kept", "silent"), [(False, 1), (True, 0)])
def test_status_and_metrics_count_the_same_silent_sources(rig, client, settings, kept, silent):
    settings.LADDER_METRICS_TOKEN = "token"
    rig.watch(jobs=1)
    Source.objects.update(kept_unreachable=kept)
    rig.wait(hours=4)

    metrics = client.get("/metrics", headers={"Authorization": "Bearer token"}).text

    assert f"ladder_sources_silent {silent}.0" in metrics
    assert rig.run("status")["problems"].count("1 silent source") == silent
