"""Which jobs are announced, and that each is announced once."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from msgspec.structs import replace as with_fields

from api.scope import read_scope
from jobs.models import Scope
from jobs.projector import project, project_batch, rebuild
from ladder.actions.on_scope import change_scope
from ladder.actions.on_sources import complete_postings, decide_policy
from ladder.alerts import announcing, ending, restoring
from ladder.alerts.models import Announcement, Delivery, News, Subscription
from ladder.maintenance.upkeep import complete_admitted
from ladder.pipeline.renewal import renew_company
from ladder.pipeline.scanning import scan_source
from sources import policy
from sources.facts import level, sifting, summary
from tests.alerts.conftest import send

SPONSORS = "<p>Visa sponsorship is available.</p>"
LONG_TEXT = f"<p>{'Work with our data. ' * 20}</p>"


def publish(board, *titles, **details):
    jobs = [board.board.add(title, **details) for title in titles]
    board.scan()
    return jobs


def edit(board, job, **changes):
    board.board.jobs[job.id] = replace(board.board.jobs[job.id], **changes)
    board.scan()


def test_a_new_job_is_announced_once_to_each_search_that_it_matches(rig, board, receiver, add_alert):
    publish(board, "Earlier Intern")
    add_alert("interns", "level=internship")
    add_alert("data", "q=data")
    add_alert("oslo", "city=Oslo")
    intern, _ = publish(board, "Data Intern", "Senior Data Engineer")
    add_alert("late")

    assert rig.run("scan")["alerts"] == {"delivered": 2, "failures": []}
    edit(board, intern, description="<p>Other words</p>")
    rig.run("scan")

    assert receiver.titles("interns") == [["Data Intern"]]
    assert receiver.titles("data") == [["Data Intern", "Senior Data Engineer"]]
    assert len(receiver.posts) == 2


def test_a_job_that_matches_only_after_its_details_arrive_is_announced_then(rig, receiver, add_alert, settings):
    board = rig.watch("workday", jobs=1)
    add_alert("all")
    add_alert("visas", "sponsorship=offered")
    settings.LADDER_DETAIL_BUDGET = 0
    publish(board, "Data Intern", description=SPONSORS)
    send()
    assert receiver.titles("visas") == []

    rig.wait(days=2)
    settings.LADDER_DETAIL_BUDGET = 10
    board.scan()
    send()

    assert receiver.titles("visas") == [["Data Intern"]]
    assert receiver.titles("all") == [["Data Intern"]]


def test_an_edit_makes_news_of_neither_an_old_job_nor_one_from_a_first_scan(rig, receiver, add_alert):
    add_alert("visas", "sponsorship=offered")
    board = rig.watch()
    first, _ = publish(board, "First Intern", "Other Intern", posted_at=timezone.now())
    [old] = publish(board, "Old Intern")
    send()
    edit(board, first, description=SPONSORS)
    rig.wait(days=8)
    edit(board, old, description=SPONSORS)
    send()

    assert len(rig.jobs(sponsorship="offered")) == 2
    assert receiver.posts == []


def test_a_first_scan_and_a_job_that_reopens_are_no_news(rig, receiver, add_alert):
    add_alert()
    board = rig.watch(jobs=3)
    gone = board.take_down(1)
    board.scan(times=3)
    board.put_back(gone)
    board.scan()
    send()

    assert len(rig.jobs()) == 3
    assert receiver.posts == []


@pytest.mark.parametrize(
    ("text", "expected"), [(LONG_TEXT, []), (LONG_TEXT.replace("data", "money"), [["Data Intern"]])]
)
def test_a_job_that_may_be_a_repost_waits_for_its_description(rig, receiver, add_alert, settings, text, expected):
    board = rig.watch("workday")
    old, _ = publish(board, "Data Intern", "Other Intern", description=LONG_TEXT)
    add_alert()
    board.board.remove(old)
    settings.LADDER_DETAIL_BUDGET = 0
    publish(board, "Data Intern", description=text)
    send()
    assert receiver.posts == []

    settings.LADDER_DETAIL_BUDGET = 10
    board.scan()
    send()

    assert receiver.titles() == expected


def test_a_repost_is_no_news(rig, board, receiver, add_alert):
    [old] = publish(board, "Data Intern", description=LONG_TEXT)
    add_alert()
    board.board.remove(old)
    board.scan(times=3)
    [new] = publish(board, "Data Intern", description=old.description)
    send()

    assert board.public_id(new) == board.public_id(old)
    assert receiver.posts == []


def test_a_merge_and_a_split_announce_nothing_again(rig, board, receiver, add_alert):
    add_alert("oslo", "city=Oslo")
    add_alert("both", "city=Leeds&country=NO")
    [older] = publish(board, "Data Intern", location="Leeds, UK")
    [newer] = publish(board, "Analytics Intern", location="Oslo, Norway")
    send()
    rig.run("job", "merge", board.public_id(older), board.public_id(newer))
    send()
    assert len(rig.jobs(city="Leeds", country="NO")) == 1
    assert receiver.at("both") == []

    edit(board, older, description="<p>Other words</p>")
    send()
    rig.run("job", "split", board.public_id(older))
    send()

    assert len(rig.jobs(level="internship")) == 2
    assert receiver.titles("oslo") == [["Analytics Intern"]]


def test_a_copy_that_was_merged_at_first_sight_is_no_news_when_it_is_split_off(rig, receiver, add_alert):
    board = rig.watch(company="Acme")
    other = rig.watch("lever", jobs=1, company="Acme")
    [job] = publish(board, "Data Intern", description=LONG_TEXT)
    add_alert()
    publish(other, "Data Intern", description=job.description)
    assert len(rig.jobs(level="internship")) == 1

    rig.run("job", "split", board.public_id(job))
    send()

    assert len(rig.jobs(level="internship")) == 2
    assert receiver.posts == []


def test_two_new_jobs_that_merge_while_they_wait_are_announced_as_one(rig, board, receiver, add_alert):
    add_alert("oslo", "city=Oslo")
    [older] = publish(board, "Data Intern", location="Leeds, UK")
    [newer] = publish(board, "Analytics Intern", location="Oslo, Norway")
    announcing.collect()
    rig.run("job", "merge", board.public_id(older), board.public_id(newer))
    send()

    assert receiver.titles("oslo") == [["Data Intern"]]


@pytest.fixture
def new_rule(monkeypatch):
    """From the call on, a "Builder" is an intern."""

    def level_in_fields(posting):
        return level.level_in_fields(with_fields(posting, title=posting.title.replace("Builder", "Intern")))

    def change():
        monkeypatch.setattr("sources.models.source.RULES_VERSION", 9999)
        for module in (summary, sifting):
            monkeypatch.setattr(module, "level_in_fields", level_in_fields)

    return change


@pytest.mark.parametrize("how", ["replay", "scan", "correction", "renewal"])
@pytest.mark.parametrize("scope", ["", "level=internship"])
def test_a_job_that_ladder_reads_differently_is_no_news(rig, board, receiver, add_alert, new_rule, how, scope):
    rig.run("site", "set", "scope", scope)
    add_alert("interns", "level=internship")
    [job] = publish(board, "Data Builder")
    send()

    if how == "correction":
        complete_postings([board.source])
        project()
        rig.run("job", "set", board.public_id(job), "level", "internship")
    elif how == "renewal":
        new_rule()
        renew_company(board.source.company_id)
    else:
        new_rule()
        rig.run(*(["replay", "--apply"] if how == "replay" else ["scan"]))
    list(rebuild())
    send()

    assert rig.titles(level="internship") == ["Data Builder"]
    assert receiver.posts == []


def test_a_wider_scope_announces_nothing_but_details_that_bring_a_job_into_scope_do(rig, board, receiver, add_alert):
    rig.run("site", "set", "scope", "sponsorship=offered")
    add_alert()
    outside, late = publish(board, "Outside Intern", "Late Intern")
    send()
    rig.wait(hours=1)
    edit(board, late, description=SPONSORS)
    send()
    rig.run("site", "set", "scope", "")
    project()
    send()
    edit(board, outside, description="<p>Other words</p>")
    send()

    assert "Outside Intern" in rig.titles()
    assert receiver.titles() == [["Late Intern"]]


@pytest.mark.parametrize(("scope", "announced"), [("level=internship", [["Cook Intern"]]), ("", [])])
def test_an_edit_makes_news_of_a_deferred_posting_only_if_that_lets_it_in(
    rig, board, receiver, add_alert, scope, announced
):
    rig.run("site", "set", "scope", "level=internship")
    add_alert()
    [job] = publish(board, "Senior Cook")
    send()
    change_scope(read_scope(scope), seconds=0)
    edit(board, job, title="Cook Intern")
    send()

    assert "Cook Intern" in rig.titles()
    assert receiver.titles() == announced


def test_a_new_job_goes_ahead_of_those_that_a_wider_scope_lets_in(rig, board, receiver, add_alert, monkeypatch):
    rig.run("site", "set", "scope", "level=internship")
    add_alert()
    publish(board, "Senior Cook", "Senior Baker")
    change_scope(Scope(), seconds=0)
    complete_admitted()
    board.board.add("Data Intern")
    scan_source(board.source)
    monkeypatch.setattr("jobs.projector.BATCH", 1)
    project_batch(timezone.now(), wait=True)
    send()
    assert receiver.titles() == [["Data Intern"]]

    project()
    send()

    assert "Senior Cook" in rig.titles()
    assert receiver.titles() == [["Data Intern"]]


@pytest.mark.parametrize("ending", ["closed", "hidden", "revoked", "out of scope", "no longer matching"])
def test_a_job_that_leaves_while_it_waits_is_not_announced(rig, board, receiver, add_alert, ending):
    add_alert("hook", "sponsorship=-not_offered")
    [job] = publish(board, "Data Intern")
    announcing.collect()
    assert Announcement.objects.count() == 1

    if ending == "closed":
        board.board.remove(job)
        board.scan(times=3)
    elif ending == "hidden":
        rig.run("job", "hide", board.public_id(job))
    elif ending == "revoked":  # The projector has not heard of it.
        decide_policy([board.source_id], policy.revoke, policy.Signing("tests", "They asked", timezone.now()))
    elif ending == "out of scope":
        rig.run("site", "set", "scope", "level=new_grad")
    else:
        edit(board, job, description="<p>We do not offer visa sponsorship.</p>")
    send()

    assert receiver.tries == []
    assert not Announcement.objects.exists()


def test_a_restore_repeats_nothing_and_brings_back_no_subscription(rig, board, receiver, add_alert):
    add_alert()
    removed = add_alert("removed")
    publish(board, "Waiting Intern")
    announcing.collect()
    publish(board, "Unread Intern")
    rig.wait(hours=1)
    board.board.add("Lost Intern", posted_at=timezone.now())
    rig.wait(hours=1)
    with connection.cursor() as cursor:
        cursor.execute(restoring.BEFORE_LOADING)
        cursor.execute("INSERT INTO ended VALUES (%s)", [removed.key])
        cursor.execute(restoring.after_loading(timezone.now()))
    rig.wait(hours=1)

    publish(board, "Fresh Intern", posted_at=timezone.now())
    send()
    publish(board, "Backdated Intern")
    send()

    assert receiver.titles() == [["Fresh Intern"], ["Backdated Intern"]]
    assert [alert.name for alert in Subscription.objects.all()] == ["hook"]


def test_a_job_is_not_lost_while_nothing_publishes_or_sends(rig, board, receiver, add_alert):
    add_alert()
    board.board.add("Data Intern")
    scan_source(board.source)
    rig.wait(hours=2)
    send()
    rig.wait(hours=2)
    project()
    rig.wait(days=10)
    send()

    assert receiver.titles() == [["Data Intern"]]


def test_old_records_are_pruned(rig, board, add_alert):
    add_alert()
    publish(board, "Data Intern")
    send()
    ending.prune(timezone.now() + timedelta(days=8))
    assert Announcement.objects.count() == 1

    rig.wait(days=31)
    rig.run("prune")

    assert [model.objects.count() for model in (News, Announcement, Delivery)] == [0, 0, 0]
