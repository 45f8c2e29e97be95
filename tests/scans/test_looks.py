"""Looks bring scans forward, and do nothing else."""

from datetime import timedelta
from itertools import count

import pytest
from django.utils import timezone

from jobs.projector import project
from ladder.actions.on_sources import decide_policy, pause
from ladder.config import logs
from ladder.pipeline.scanning import run_scan
from ladder.simulator.board import Answer
from ladder.simulator.catalog import VENDORS
from ladder.workers.line import host
from ladder.workers.loop import WorkerLoop
from ladder.workers.planning import Planner, plan_looks
from scans import schedule
from scans.claim import claim
from scans.gateway import throttle
from scans.looks import cadence, prompting
from scans.looks.signs import Sign
from scans.looks.taking import claim_looks, take_look
from scans.models import Body, Snapshot
from sources import policy
from sources.models import Prompt, Source
from tests.rig import combinations

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)


@pytest.fixture(autouse=True)
def no_details(settings):
    settings.LADDER_DETAIL_BUDGET = 0
    settings.LADDER_CONCURRENCY = 1


def looked_at(rig, vendor="greenhouse", jobs=5, **details):
    watched = rig.watch(vendor, jobs, **details)
    Source.objects.update(look_every=5 * MINUTE, next_look_at=timezone.now() + 4 * MINUTE)
    return watched


def look(rig, watched, minutes=5):
    """Gives the requests that were sent."""
    rig.wait(minutes=minutes)
    rig.simulator.calls.clear()
    for one in claim_looks([watched.source_id], timezone.now()).values():
        take_look(one)
    return list(rig.simulator.calls)


def is_due(watched):
    return watched.source.next_scan_at <= timezone.now()


def scheduled_scan(rig, watched, minutes):
    rig.wait(minutes=minutes)
    Source.objects.update(next_scan_at=timezone.now())
    return run_scan(claim(watched.source_id, timezone.now(), only_if_due=True))


@pytest.mark.parametrize(
    "vendor", combinations([name for name in VENDORS if name != "jsonld"], usual=lambda name: name == "greenhouse")
)
def test_a_look_is_quiet_until_there_is_an_internship_and_then_only_makes_the_scan_due(rig, vendor):
    watched = looked_at(rig, vendor, token="acme/wd5/Careers" if vendor == "workday" else "acme")
    stored = (Snapshot.objects.count(), Body.objects.count(), watched.ids())

    assert 1 <= len(look(rig, watched)) <= 3
    assert (watched.source.look_error, watched.source.prompt, is_due(watched)) == ("", "due", False)

    watched.take_down(1)
    watched.board.add("Finance Intern")
    look(rig, watched)

    assert (watched.source.prompt, is_due(watched)) == ("early_career", True)
    assert (Snapshot.objects.count(), Body.objects.count(), watched.ids()) == stored
    assert not watched.strikes()


def test_a_worker_publishes_an_internship_that_only_the_facet_shows_and_staff_see_why(rig, admin_client):
    watched = looked_at(rig, "workday", 61)
    assert len(look(rig, watched)) == 1
    watched.board.add("Finance Intern")
    rig.wait(minutes=5)

    WorkerLoop(None).run()
    project()

    assert rig.titles(level="internship") == ["Finance Intern"]
    page = admin_client.get(f"/admin/scans/scan/{watched.source.scans.latest('pk').pk}/change/").text
    assert "The count of &quot;Intern&quot; went from 0 to 1." in page
    assert "2 looks since the scan before" in page


def test_a_senior_posting_only_ends_a_quiet_boards_long_wait(rig):
    watched = looked_at(rig, "workday", 61)
    watched.scan(times=2)
    assert watched.source.interval == 4 * HOUR
    watched.take_down(1)
    watched.board.jobs = {"9": watched.board.add("Senior Director", id="9"), **watched.board.jobs}

    look(rig, watched)

    assert watched.source.next_scan_at == watched.source.last_success_at + HOUR


def test_a_first_page_that_is_always_new_gets_three_early_scans_an_hour():
    start = timezone.now()
    source = Source(cost=1, look_every=5 * MINUTE, last_success_at=start, next_scan_at=start + HOUR)
    scans = []
    for minute in range(5, 6 * 60, 5):
        now = start + minute * MINUTE
        prompting.note_look(source, Sign(Prompt.EARLY_CAREER, ""), now)
        if source.next_scan_at <= now:
            schedule.note_success(source, now, busy=True, doubt="", prompt=source.prompt)
            prompting.charge(source, source.prompt, now, found_new=True, found_change=True)
            scans.append(minute)

    assert scans[:9] == list(range(5, 50, 5))
    assert sum(minute > 4 * 60 for minute in scans) in (5, 6)


def test_false_alarms_soon_bring_no_scan_forward(rig):
    watched = looked_at(rig)
    prompts = []
    for _ in range(4):
        ghost = watched.board.add("Finance Intern")
        look(rig, watched)
        watched.board.remove(ghost)
        if scan := claim(watched.source_id, timezone.now(), only_if_due=True):
            prompts.append(run_scan(scan).prompt)

    assert prompts == ["early_career", "early_career"]


def test_a_failed_look_is_shown_and_is_no_failure_of_the_board(rig, admin_client):
    watched = looked_at(rig)
    due_at = watched.source.next_scan_at
    watched.break_with("not_found")

    assert look(rig, watched)

    source = watched.source
    assert (source.next_scan_at, source.is_failing, source.healthy) == (due_at, False, True)
    assert "and failed: The vendor" in admin_client.get(f"/admin/sources/source/{source.pk}/change/").text
    assert not look(rig, watched, minutes=20)


def test_no_look_is_sent_without_permission_or_against_robots_or_to_a_failing_board(rig):
    barred, revoked, failing = (looked_at(rig, vendor) for vendor in ("lever", "greenhouse", "ashby"))
    decide_policy([revoked.source_id], policy.revoke, policy.Signing("tests", "Withdrawn.", timezone.now()))
    rig.simulator.robots["api.lever.co"] = Answer(200, b"User-agent: *\nDisallow: /")
    rig.wait(days=1)
    failing.break_with("server_error")
    failing.scan()
    Source.objects.update(next_scan_at=timezone.now() + 2 * HOUR)

    assert [call.kind for call in look(rig, barred)] == ["robots"]
    assert not look(rig, revoked)
    assert not look(rig, failing)


def test_a_look_waits_for_its_turn_at_the_host(rig, real_pace):
    first, second = looked_at(rig, "lever"), looked_at(rig, "lever")
    look(rig, first)
    started = timezone.now()

    assert look(rig, second, minutes=0)
    assert timezone.now() - started > timedelta(seconds=0.5)


def test_a_look_that_is_under_way_sends_nothing_once_its_source_is_paused(rig):
    watched = looked_at(rig)
    rig.wait(minutes=5)
    [claimed] = claim_looks([watched.source_id], timezone.now()).values()
    pause(watched.source)
    rig.simulator.calls.clear()

    take_look(claimed)

    assert not rig.simulator.calls


def test_a_vendor_that_has_slowed_its_pace_gets_no_looks_until_that_wears_off(rig):
    watched = looked_at(rig, "lever")
    for _ in range(3):
        throttle.note_refusal(host(watched.source), most_pauses=7, retry_after=0, is_certain=True)
    Source.objects.update(next_scan_at=timezone.now() + 12 * HOUR)

    assert not look(rig, watched)
    assert "fewer requests" in watched.source.look_error
    assert look(rig, watched, minutes=60)


def test_scheduled_scans_strike_a_posting_at_most_once_in_45_minutes(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(1)

    scans = [scheduled_scan(rig, watched, minutes) for minutes in (5, 5, 39, 2, 44, 2)]

    assert [scan.struck for scan in scans] == [1, 0, 0, 1, 0, 1]
    assert [scan.expired for scan in scans] == [0, 0, 0, 0, 0, 1]


def test_scans_that_an_operator_queues_strike_at_once(rig):
    watched = rig.watch(jobs=5)
    watched.take_down(1)

    for arguments in ([], [watched.name]):
        rig.text("scan", "--queue", *arguments)
        run_scan(claim(watched.source_id, timezone.now(), only_if_due=True))

    assert watched.strikes() == {2: 1}


def test_a_large_loss_in_quick_slices_trips_the_breaker(rig):
    watched = rig.watch(jobs=130)
    watched.take_down(30)
    assert scheduled_scan(rig, watched, 5).state == "committed"
    watched.take_down(30)

    assert scheduled_scan(rig, watched, 5).reason == "mass_expiry"


def test_frequent_scans_of_a_short_board_make_direct_checks_once_in_45_minutes(rig):
    watched = rig.watch("workday", 12)
    rig.simulator.give(watched.board, "drops_rows")

    scans = [scheduled_scan(rig, watched, minutes) for minutes in (5, 20, 20, 20)]

    assert [scan.snapshots.filter(purpose="check").exists() for scan in scans] == [True, False, False, True]


def test_quick_scans_of_a_new_board_do_not_complete_a_move(rig):
    old = rig.watch(jobs=3, company="Acme")
    new = rig.watch("lever", company="Acme")
    new.board.add("Something Else")
    rig.run("move", old.name, "--to", rig.simulator.url(new.board))

    for minutes in (5, 5, 5, 46):
        scheduled_scan(rig, new, minutes)
    assert len(old.ids()) == 3

    scheduled_scan(rig, new, 46)
    assert not old.ids()


def test_a_board_gets_looks_as_soon_as_it_has_been_scanned(rig):
    watched = rig.watch("greenhouse", 5, scan=False)
    planner = Planner()
    planner.plan_if_due()
    assert watched.source.look_every is None

    watched.scan()
    planner.plan_if_due()
    assert watched.source.look_every is not None


def test_a_service_logs_a_look_that_shows_news(rig, caplog):
    watched = looked_at(rig)
    watched.board.add("Finance Intern")
    for name, logger in logs.FOR_SERVICES["loggers"].items():
        caplog.set_level(logger["level"], name)
    caplog.handler.setLevel("INFO")

    look(rig, watched)

    [record] = caplog.records
    assert (record.message, record.source) == ("look", watched.name)
    assert "Finance Intern" in record.outcome


def test_the_plan_looks_most_where_early_career_jobs_are_and_can_be_switched_off(rig, settings):
    rich, poor = rig.watch(), rig.watch()
    poor.board.fill(4, title="Senior Director")
    poor.scan()
    rich.board.fill(4, title="Finance Intern", posted_at=timezone.now())
    rich.scan()

    plan_looks()
    assert 5 * MINUTE <= rich.source.look_every < 6 * MINUTE < 25 * MINUTE < poor.source.look_every < HOUR

    settings.LADDER_LOOK_EVERY = timedelta(0)
    plan_looks()
    assert not Source.objects.exclude(next_look_at=None).exists()


@pytest.mark.parametrize(("boards", "has_looks"), [(600, True), (1500, False)])
def test_looks_take_only_what_scans_leave_of_a_vendors_pace(settings, boards, has_looks):
    settings.LADDER_HOST_RATE = None
    ids = count(1)
    lever = [Source(pk=next(ids), vendor="lever", token=f"firm{n}", cost=1) for n in range(boards)]
    others = [
        Source(
            pk=next(ids), vendor="workday", token=f"firm{n}/wd5/Jobs", host=f"firm{n}.wd5.myworkdayjobs.com", cost=100
        )
        for n in range(100)
    ]

    gaps = cadence.gaps(lever + others, {source.pk: 10 for source in lever + others})

    looks_an_hour = sum(HOUR / gaps[source.pk] for source in lever if gaps[source.pk])
    assert looks_an_hour == pytest.approx(3600 * cadence.SHARE_OF_PACE - boards if has_looks else 0)
    assert all(gaps[source.pk] for source in others)


def test_an_operators_interval_wins_until_it_is_taken_back(rig, admin_client):
    watched = looked_at(rig)

    rig.run("interval", watched.name, "360")
    plan_looks()
    assert not look(rig, watched, minutes=120)
    assert not is_due(watched)
    watched.break_with("server_error")
    watched.scan()
    assert 5 * HOUR < watched.source.next_scan_at - timezone.now() <= 6 * HOUR

    watched.mend()
    admin_client.post(f"/admin/sources/source/{watched.source_id}/interval/", {"value": "auto"})
    watched.scan()
    plan_looks()
    assert (watched.source.interval, bool(watched.source.look_every)) == (HOUR, True)


def test_a_short_interval_does_not_make_a_source_silent_sooner(rig):
    watched = rig.watch(jobs=1)
    rig.run("interval", watched.name, "5")
    watched.scan()
    assert watched.source.next_scan_at - timezone.now() <= 5 * MINUTE

    assert not Source.objects.silent(timezone.now() + 2 * HOUR)
    assert Source.objects.silent(timezone.now() + 4 * HOUR)


@pytest.mark.parametrize("is_failing", [False, True])
def test_taking_back_a_long_interval_ends_the_wait_and_makes_no_source_silent(rig, is_failing):
    watched = rig.watch(jobs=1)
    rig.run("interval", watched.name, "1440")
    if is_failing:
        watched.break_with("server_error")
        watched.scan()
    rig.wait(hours=10)

    rig.run("interval", watched.name, "auto")

    assert watched.source.next_scan_at <= timezone.now() + HOUR
    assert not Source.objects.silent(timezone.now())


@pytest.mark.parametrize("written", ["4", "1441", "soon", "7.5"])
def test_an_interval_out_of_bounds_is_refused(rig, admin_client, written):
    watched = rig.watch()

    answer = admin_client.post(f"/admin/sources/source/{watched.source_id}/interval/", {"value": written}, follow=True)

    assert "from 5 to 1440" in answer.text
    assert watched.source.fixed_interval is None


def test_the_desk_shows_the_delay_of_new_early_career_jobs_that_have_a_time(rig, admin_client):
    watched = rig.watch()
    watched.board.add("Backfilled Intern", posted_at=timezone.now() - 50 * HOUR)
    watched.scan()
    for minutes in (4, 8, 180):
        watched.board.add(f"Intern {minutes}", posted_at=timezone.now() - minutes * MINUTE)
    watched.board.add("Senior Director", posted_at=timezone.now() - 20 * HOUR)
    watched.board.add("Dated Intern", posted_at=timezone.now().replace(hour=0, minute=0, second=0, microsecond=0))
    watched.scan()

    page = " ".join(admin_client.get("/admin/").text.split())

    assert "Half within <b>8 minutes</b>" in page
    assert "95% within <b>3.0 hours</b>" in page
    assert "Measured on 3 open early-career jobs of the last 7 days. 1 more has only a date" in page
