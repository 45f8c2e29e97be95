"""What may be published, and how the projector follows it."""

import sys

import pytest
from django.utils import timezone

from jobs import outbox, projector
from jobs.models import Change, Job, OutboxEvent, SearchDocument
from ladder.actions.on_sources import decide_policy
from ladder.pipeline.scanning import scan_source
from sources import policy


def feed():
    return [change.kind for change in Change.objects.order_by("pk")]


def statuses(rig, job):
    return [rig.client.get(path).status_code for path in (f"/api/v1/jobs/{job['id']}/", job["url"], job["apply_url"])]


def test_a_revocation_hides_jobs_on_the_next_request_with_the_projector_stopped(rig):
    watched, _ = rig.watch(jobs=1, company="One"), rig.watch(jobs=1, company="Two")
    [job] = rig.jobs(company="one")

    decide_policy([watched.source_id], policy.revoke, policy.Signing("tests", "They asked", timezone.now()))

    assert (len(rig.jobs()), statuses(rig, job), SearchDocument.objects.count()) == (1, [404] * 3, 2)
    projector.project()
    assert (SearchDocument.objects.count(), feed()[-1]) == (1, "removed")


def test_a_lapse_hides_jobs_and_a_renewal_brings_them_back(rig):
    rig.watch(jobs=1)
    [job] = rig.jobs()
    rig.wait(days=365, seconds=1)
    assert (rig.jobs(), statuses(rig, job)) == ([], [404] * 3)
    projector.project()

    rig.run("policy", "renew", "--vendor", "greenhouse", "--reason", "Yearly")

    assert (statuses(rig, job), feed()) == ([200, 200, 302], ["opened", "removed", "reopened"])


def test_a_source_that_may_only_be_fetched_is_never_published(rig):
    watched = rig.watch(jobs=2, approve=False, scan=False)
    rig.run("policy", "approve", watched.name, "--no-publish", "--reason", "A trial")
    assert watched.scan().new == 2
    assert (rig.jobs(), feed()) == ([], [])

    rig.run("policy", "approve", watched.name, "--reason", "Agreed")

    assert len(rig.jobs()) == 2


@pytest.mark.parametrize(("option", "field"), [("--no-descriptions", "description_html"), ("--no-apply", "apply_url")])
def test_descriptions_and_the_hand_off_are_permitted_separately_and_stay_so_on_renewal(rig, option, field):
    watched = rig.watch(jobs=1)
    [job] = rig.jobs()
    rig.run("policy", "approve", watched.name, option, "--reason", "Their terms")
    rig.run("policy", "renew", "--all", "--reason", "Yearly")

    detail = rig.detail(job["id"]).json()

    assert [name for name in ("description_html", "apply_url") if detail[name] is None] == [field]
    assert rig.client.get(job["apply_url"]).status_code == (404 if field == "apply_url" else 302)


def test_a_commit_publishes_nothing_until_the_projector_runs(rig):
    watched = rig.watch(jobs=2, scan=False)
    scan_source(watched.source)
    assert (Job.objects.count(), rig.jobs()) == (2, [])

    projector.project()

    assert (len(rig.jobs()), outbox.waiting(timezone.now()).count()) == (2, 0)


def test_projecting_again_changes_nothing_and_a_rebuild_gives_the_same_documents(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(1)
    watched.scan(times=3)
    documents, entries = list(SearchDocument.objects.order_by("pk").values()), feed()

    outbox.announce_jobs(Job.objects.values_list("pk", flat=True), timezone.now())
    projector.project()
    assert feed() == entries
    SearchDocument.objects.all().delete()
    outbox.announce_jobs(Job.objects.values_list("pk", flat=True), timezone.now())
    projector.project()

    assert list(SearchDocument.objects.order_by("pk").values()) == documents


def test_an_event_that_commits_late_with_a_low_id_is_not_skipped(rig):
    watched = rig.watch(jobs=1)
    watched.board.live[0].title = "Renamed"
    scan_source(watched.source)
    OutboxEvent.objects.filter(job__isnull=False).update(id=-1)

    projector.project()

    assert rig.titles() == ["Renamed"]


def test_a_projector_that_dies_midway_loses_no_event(rig, monkeypatch):
    watched = rig.watch(jobs=3, scan=False)
    projector.project()
    scan_source(watched.source)
    with monkeypatch.context() as patch:
        patch.setattr(projector, "change_kind", lambda *args, **kwargs: sys.exit())
        with pytest.raises(SystemExit):
            projector.project()

    projector.project()

    assert (len(rig.jobs()), feed()) == (3, ["opened"] * 3)


def test_a_job_shown_from_its_permitted_source_alone_follows_that_source(rig):
    revoked, kept = rig.watch(jobs=1, company="Acme"), rig.watch("lever", jobs=1, company="Acme")
    assert len(rig.jobs()) == 1
    rig.run("policy", "revoke", revoked.name, "--reason", "They asked")
    kept.board.live[0].title = "Renamed"
    kept.scan()
    assert rig.titles() == ["Renamed"]

    kept.take_down(1)
    kept.scan(times=3)

    assert rig.jobs() == []
