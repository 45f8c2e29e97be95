"""Postings outside the scope wait without a job, and lose nothing by it."""

import random

import pytest
from django.utils import timezone

from api.scope import read_scope
from jobs import rescoping
from jobs.models import Change, Job, SearchDocument
from jobs.projector import project
from ladder.actions import on_jobs, on_sources
from ladder.maintenance import integrity, retention
from ladder.pipeline import deferral, renewal
from ladder.workers.scheduler import Scheduler
from scans.descriptions import text_of
from scans.models import Deferred, Occurrence, Revision, Snapshot
from sources.facts.level import Level
from sources.models import Source
from tests.scans.test_quarantine import rotate

EARLY_CAREER = "level=internship,new_grad"
FOR_GRADUATES = "<p>This is an entry-level role.</p>"
TEXTS = ("<p>Five years of experience.</p>", "<p>Build things.</p>", FOR_GRADUATES, "")
TITLES = ("Senior Engineer", "senior  engineer", "Analyst", "Data Intern", "Designer")


def set_scope(rig, scope):
    return rig.run("site", "set", "scope", scope, "--yes")


def breaches():
    return [check.rule for check in integrity.verify() if check.breaches]


@pytest.fixture
def watched(rig):
    set_scope(rig, EARLY_CAREER)
    watched = rig.watch(company="Acme")
    watched.board.add("Data Intern")
    watched.board.add("Analyst", description=FOR_GRADUATES)
    watched.board.fill(4)
    watched.board.add("Senior Engineer")
    assert watched.scan().new == 7
    return watched


def test_only_postings_within_the_scope_get_a_job_whether_title_or_text_says_so(rig, watched):
    assert rig.titles() == ["Analyst", "Data Intern"]
    assert (Job.objects.count(), Revision.objects.count(), Deferred.objects.count()) == (2, 2, 5)
    assert len(watched.ids()) == 7
    assert breaches() == []


def test_an_edit_leaves_a_posting_deferred_until_it_brings_it_within_the_scope(rig, watched):
    senior = watched.board.live[-1]
    senior.location = "Oslo, Norway"
    assert watched.scan().changed == 1
    assert Deferred.objects.count() == 5
    senior.title = "Robotics Intern"
    assert watched.scan().changed == 1
    assert "Robotics Intern" in rig.titles()
    history = watched.posting(senior).revisions.order_by("pk").values_list("fields__title", flat=True)
    assert list(history) == ["Senior Engineer", "Robotics Intern"]
    assert breaches() == []


def test_deferred_postings_count_for_the_breaker_and_get_jobs_for_its_reviewer(rig, watched):
    watched.board.remove(*watched.board.live[3:])
    assert watched.scan().reason == "mass_expiry"
    assert [task.kind for task in rig.tasks()] == ["mass_expiry_suspected"]
    assert (Job.objects.count(), Deferred.objects.count()) == (6, 1)
    assert breaches() == []


def test_staff_can_make_their_jobs_and_correct_one_into_the_scope(rig, watched, admin_client):
    page = admin_client.get(f"/admin/sources/source/{watched.source_id}/change/")
    assert "5 deferred" in page.text
    admin_client.post("/admin/sources/source/", {"action": "complete", "_selected_action": watched.source_id})
    job_id = watched.public_id(watched.board.live[-1])
    on_jobs.override(job_id, "level", "internship", "tests", "")
    project()
    assert rig.titles() == ["Analyst", "Data Intern", "Senior Engineer"]
    assert "Senior Engineer" in rig.text("explain", job_id)


def test_the_scheduler_finishes_a_widening_from_bytes_that_retention_kept_and_none_is_news(rig, watched):
    watched.board.remove(*watched.board.live[:2])  # Nothing else cites the first page once these are forgotten.
    watched.scan(times=3)
    rig.wait(days=100)
    watched.board.add("Later Intern")
    watched.scan()
    retention.prune()
    assert rescoping.forecast(read_scope("")).untried == 5
    rescoping.set_scope(read_scope(""))
    newest = Change.objects.latest("pk").pk
    [widening] = [duty for duty in Scheduler().duties if duty.name == "Widening the scope"]
    assert widening.do().errors == []
    project()
    assert len(rig.titles()) == 6
    assert list(Change.objects.filter(pk__gt=newest).values_list("kind", "backfill")) == [("opened", True)] * 5
    assert breaches() == []


def test_pruning_keeps_the_chain_under_a_deferred_posting_and_under_a_packed_description(rig, watched):
    texts = {title: f"<p>{random.Random(title).randbytes(200).hex()}</p>" for title in ("Senior Chemist", "Lab Intern")}
    watched.board.fill(20)
    for title, text in texts.items():
        watched.board.add("Senior Passer-by")  # Its own version of the page is then only a base.
        watched.scan()
        watched.board.live[-1].title = "Senior Resident"
        watched.board.add(title, description=text)
        watched.scan()
    rig.wait(days=100)
    watched.board.add("Later Intern")
    watched.scan()

    assert retention.prune()["snapshots"] >= 2
    assert breaches() == []
    assert Deferred.objects.filter(snapshot__body__base__isnull=False).exists()
    set_scope(rig, "")
    assert {title: text_of(Job.objects.get(title=title).description_id) for title in texts} == texts
    assert breaches() == []


def test_a_posting_that_is_found_after_the_first_scan_is_no_news_when_the_scope_widens(rig, watched):
    watched.board.add("Senior Latecomer")
    watched.scan()
    assert set_scope(rig, "")["appeared"] == 6


def test_a_scan_from_the_command_line_finishes_a_widening(rig, watched):
    rescoping.set_scope(read_scope(""))
    rig.run("scan")
    assert len(rig.titles()) == 7


def test_they_close_at_the_third_strike_and_are_never_listed_by_a_wider_scope(rig, watched):
    senior = watched.board.live[-1]
    watched.board.remove(senior)
    assert [watched.scan().expired for _ in range(3)] == [0, 0, 1]
    assert Deferred.objects.count() == 5
    set_scope(rig, "")
    assert len(rig.titles()) == 6
    assert Job.objects.get(title=senior.title).status == "expired"
    assert breaches() == []


def test_retiring_their_source_can_be_undone(rig, watched):
    on_sources.retire(watched.source, "tests")
    assert not watched.ids()
    on_sources.resume(watched.source, "tests")
    assert (len(watched.ids()), Deferred.objects.count()) == (7, 5)
    assert breaches() == []
    set_scope(rig, "")
    assert len(rig.titles()) == 7


def test_a_long_closed_one_is_forgotten_and_read_afresh_if_it_returns(rig, watched):
    senior = watched.board.live[-1]
    watched.board.remove(senior)
    watched.scan(times=3)
    rig.wait(days=100)
    watched.scan()
    retention.prune()
    assert Deferred.objects.count() == 4
    watched.put_back([senior])
    watched.scan()
    assert senior.id in watched.ids()
    assert breaches() == []


@pytest.mark.parametrize("how", ["renewal", "replay"])
def test_new_rules_read_them_again(rig, watched, monkeypatch, how):
    monkeypatch.setattr(deferral, "level_alone", lambda one: Level.NEW_GRAD if "Senior" in one.title else Level.UNKNOWN)
    if how == "renewal":
        renewal.renew_company(watched.source.company_id)
    else:
        rig.run("replay", "--apply")
    assert Deferred.objects.count() == 4
    assert Job.objects.filter(title="Senior Engineer").exists()


def test_one_whose_bytes_cannot_be_read_waits_for_the_next_scan(rig, watched):
    Deferred.objects.update(snapshot=Snapshot.objects.latest("pk").pk + 1)
    assert breaches() == ["A deferred posting cites stored bytes of its own source, and has no job or revision"]
    set_scope(rig, "")
    assert breaches() == []
    watched.scan()
    assert len(rig.titles()) == 7


def test_a_move_hands_their_jobs_over(rig, watched):
    new = rig.watch("lever", company="Acme")
    new.put_back(watched.board.live)
    on_jobs.move(watched.source, rig.simulator.url(new.board), "tests")
    new.scan()
    assert Job.objects.filter(status="active", source_ids__len=2).count() == 7
    assert breaches() == []


@pytest.mark.parametrize("undone", [False, True])
def test_a_confirmed_hold_closes_them_until_it_is_undone(rig, watched, undone):
    watched.board.remove(*watched.board.live[3:])
    watched.scan()
    [task] = rig.tasks()
    rig.run("review", "resolve", task.pk, "confirm")
    if undone:
        rig.run("review", "undo", task.pk)
    set_scope(rig, "")
    assert len(rig.titles()) == (7 if undone else 3)
    assert breaches() == []


@pytest.mark.parametrize("undone", [False, True])
def test_rotated_ids_keep_one_job_each_with_its_age(rig, watched, undone):
    first_seen = Occurrence.objects.earliest("pk").first_seen_at
    rotate(watched)
    rig.wait(hours=1)
    assert watched.scan().reason == "ids_rotated"
    [task] = rig.tasks()
    rig.run("review", "resolve", task.pk, "accept")
    if undone:
        rig.run("review", "undo", task.pk)
    set_scope(rig, "")
    assert list(SearchDocument.objects.filter(status="active").values_list("first_seen_at")) == [(first_seen,)] * 7
    assert breaches() == []


def test_the_backstop_closes_them(rig, watched):
    on_sources.pause(watched.source)
    rig.wait(days=40)
    assert rig.run("expire_stale")["expired"] == 7
    set_scope(rig, "")
    assert (rig.titles(), breaches()) == ([], [])


def test_merging_their_companies_finds_duplicates_among_them(rig, watched):
    other = rig.watch("lever", company="Bcme", scan=False)
    other.put_back(watched.board.live)
    other.scan()
    assert Deferred.objects.count() == 10
    rig.run("company", "merge", other.source.company.slug, "--into", watched.source.company.slug)
    set_scope(rig, "")
    assert len(rig.titles()) == 7
    assert breaches() == []


def change_something(board, gone, dice):
    step, job = dice.random(), dice.choice(board.live)
    if step < 0.3:
        board.add(dice.choice(TITLES), description=dice.choice(TEXTS))
    elif step < 0.45:
        job.title, job.description = dice.choice(TITLES), dice.choice(TEXTS)
    elif step < 0.7:
        board.remove(job)
        gone.append(job)
    elif step < 0.9 and gone:
        earlier = dice.choice(gone)
        board.add(earlier.title, description=earlier.description)
    elif gone:
        board.jobs[gone[0].id] = gone[0]
        del gone[0]


def live_through(rig, name, vendor, seed):
    """Postings come, change, leave, return and are reposted. In some histories a second board repeats them."""
    dice = random.Random(seed)
    watched = rig.watch(vendor, company=name)
    board = watched.board
    board.fill(6)
    gone, days = [], []
    for day in range(9):
        for _ in range(3):
            change_something(board, gone, dice)
        days.append(timezone.now())
        watched.scan()
        if day == 6 and seed % 3 == 2:
            second = rig.watch("lever", company=name)
            second.put_back(board.live[::2])
            second.scan()
        rig.wait(hours=12)
    return watched.source.company_id, days


def outcome(company_id, days):
    """All that is known of a company's jobs, apart from their ids and its name."""
    postings = Occurrence.objects.filter(source__company=company_id).order_by("source__vendor", "external_id")
    jobs = {}
    for posting in postings.select_related("member__job", "source"):
        job = posting.member.job
        document = SearchDocument.objects.get(job=job)
        age = sum(day <= job.first_seen_at for day in days)
        facts = job.facts | {"posted_at": None}
        known = [job.status, facts, age, job.backfill, text_of(job.description_id), document.status, document.level]
        jobs.setdefault(job.pk, known).append((posting.source.vendor, posting.external_id, posting.status))
    sources = Source.objects.filter(company=company_id)
    tasks = [task.summary for source in sources for task in source.tasks.open()]
    return list(jobs.values()), sorted(tasks)


HISTORIES = [
    pytest.param(vendor, seed, marks=() if (vendor, seed) == ("greenhouse", 1) else pytest.mark.exhaustive)
    for vendor in ("greenhouse", "workday")
    for seed in range(9)
]


@pytest.mark.parametrize(("vendor", "seed"), HISTORIES)
def test_widening_gives_what_an_unscoped_load_gives(rig, vendor, seed):
    unscoped = outcome(*live_through(rig, "Acme", vendor, seed))
    set_scope(rig, EARLY_CAREER)
    history = live_through(rig, "Bcme", vendor, seed)
    assert Deferred.objects.exists() or seed % 3 == 2 or vendor == "workday"
    assert breaches() == []
    set_scope(rig, "")
    assert outcome(*history) == unscoped
    assert breaches() == []
