"""Stored jobs follow today's rules after an upgrade, with no scan of their boards."""

import pytest

from jobs.models import Change, Job, SearchDocument
from ladder.maintenance.upkeep import renew_outdated
from ladder.pipeline import renewal
from scans.models import Occurrence, Revision
from sources.models import Source
from sources.models import source as source_module


@pytest.fixture
def upgrade(monkeypatch):
    """Until it is called, the rules know no categories."""
    with monkeypatch.context() as old:
        old.setattr("sources.facts.summary.categories_of", lambda title, department: None)
        old.setattr(source_module, "RULES_VERSION", 0)
        yield old.undo


def test_closed_jobs_and_those_of_a_paused_board_gain_facts_and_are_not_news(rig, upgrade):
    watched = rig.watch(jobs=4)
    closed = watched.board.add("Data Science Intern")
    watched.board.add("Accounting Intern")
    watched.scan()
    closed_id = watched.public_id(closed)
    watched.board.remove(closed)
    watched.scan(times=3)
    Source.objects.update(status="paused")
    last_change = Change.objects.latest("pk").pk
    upgrade()

    assert renew_outdated().errors == []

    assert {job["title"]: job["categories"] for job in rig.jobs()}["Accounting Intern"] == ["finance"]
    assert rig.detail(closed_id).json()["categories"] == ["data"]
    assert set(Change.objects.filter(pk__gt=last_change).values_list("kind", flat=True)) == {"updated"}
    assert renewal.outdated_companies() == []
    assert rig.run("verify")["ok"] is True


@pytest.mark.parametrize("is_scanned_first", [False, True])
def test_a_job_that_new_rules_let_into_the_scope_is_not_news(rig, upgrade, is_scanned_first):
    rig.run("site", "set", "scope", "category=finance")
    watched = rig.watch(jobs=1)
    older = watched.board.add("Accounting Intern")
    watched.scan()
    upgrade()
    rig.wait(hours=1)
    newer = watched.board.add("Tax Intern")

    if is_scanned_first:
        watched.scan()
    renew_outdated()
    watched.scan()

    is_backfill = {str(change.job_id): change.backfill for change in Change.objects.filter(kind="opened")}
    assert is_backfill == {watched.public_id(older): True, watched.public_id(newer): False}


def test_the_document_of_a_job_that_has_not_changed_is_written_again(rig, monkeypatch):
    rig.watch(jobs=2).scan()
    assert renewal.outdated_companies() == []
    SearchDocument.objects.update(tags=[])
    changes = Change.objects.count()
    monkeypatch.setattr(source_module, "RULES_VERSION", 99)

    renew_outdated()

    assert len(rig.jobs(country="CA")) == 2
    assert Change.objects.count() == changes


def test_a_job_whose_text_was_pruned_keeps_its_facts_and_gains_new_ones(rig, upgrade):
    watched = rig.watch(jobs=4)
    closed = watched.board.add("Data Science Intern", description="<p>We cannot sponsor visas.</p>")
    watched.scan()
    closed_id = watched.public_id(closed)
    watched.board.remove(closed)
    watched.scan(times=3)
    facts = Job.objects.get(pk=closed_id).facts
    del facts["categories"]
    Job.objects.filter(pk=closed_id).update(facts=facts)
    rig.wait(days=400)
    rig.run("prune")
    assert (
        not Revision.objects.filter(occurrence__status=Occurrence.Status.EXPIRED)
        .exclude(description_digest=None)
        .exists()
    )
    upgrade()

    renew_outdated()

    renewed = Job.objects.get(pk=closed_id).facts
    assert renewed["sponsorship"] == "not_offered"
    assert renewed["categories"] == ["data"]


def test_a_company_that_fails_stops_no_other_and_is_tried_again(rig, upgrade, monkeypatch):
    first, second = (rig.watch(token=name, company=name, jobs=1) for name in ("one", "two"))
    first.scan()
    second.scan()
    upgrade()
    failing, _ = renewal.outdated_companies()
    digests_of = renewal.digests_of
    monkeypatch.setattr(renewal, "digests_of", lambda pk: 1 / 0 if pk == failing else digests_of(pk))

    [error] = renew_outdated().errors

    assert "ZeroDivisionError" in error
    assert renewal.outdated_companies() == [failing]
