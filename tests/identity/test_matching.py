"""Which postings are one job without anyone being asked, and which earn a question."""

import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity import keys
from identity.models import IdentityDecision
from jobs.models import Change
from jobs.projector import project
from ladder.pipeline.scanning import scan_source

TEXT = "<p>Build the things that our customers use every day.</p>"
TITLES = ["Data Intern", "Стажёр-аналитик", "データ分析インターン", "متدرب بيانات", "डेटा इंटर्न"]


def req(value):
    return {"requisition_id": value}


@pytest.fixture
def boards(rig):
    """Two boards of one company."""
    return rig.watch(company="Acme"), rig.watch(company="Acme")


def post(watched, title="Data Intern", requisition=None, **details):
    watched.board.issued += 1000 * watched.source_id  # No two boards share a posting id.
    return watched.board.add(title, **{"description": TEXT, "extra": req(requisition), **details})


def scan(*boards):
    for watched in boards:
        watched.scan()


def kinds(rig):
    return [task.kind for task in rig.tasks()]


@pytest.mark.parametrize("title", TITLES)
def test_one_text_on_two_vendors_boards_is_one_job_that_keeps_every_place(rig, title):
    first = rig.watch(company="Acme")
    second = rig.watch("lever", company="Acme")
    post(first, title, description="<div>We’re <b>hiring</b>&nbsp;now &amp; soon.</div>")
    categories = {"location": "Toronto, Ontario, Canada", "allLocations": ["Lisbon, Portugal"]}
    post(second, title.upper(), description="<p>We're hiring now & soon.</p>", extra={"categories": categories})

    scan(first, second)

    [job] = rig.jobs()
    assert job["title"] == title
    assert [place["city"] for place in job["locations"]] == ["Toronto", "Lisbon"]
    assert IdentityDecision.objects.get().rule == "description/1"
    assert rig.tasks() == []


@pytest.mark.parametrize("title", TITLES)
def test_titles_that_differ_by_a_word_never_merge_by_themselves(rig, boards, title):
    post(boards[0], f"{title}, Data Platform", "R100")
    post(boards[1], f"{title}, Ads Platform", "R100")

    scan(*boards)

    assert len(rig.jobs()) == 2
    assert kinds(rig) == ["duplicate_suspected"]


def test_a_requisition_merges_without_a_description(rig, boards):
    post(boards[0], requisition="R-100", description="")
    post(boards[1], requisition="r100", description="<p>Other words</p>")

    scan(*boards)

    assert len(rig.jobs()) == 1
    assert IdentityDecision.objects.get().rule == "requisition/1"


@pytest.mark.parametrize(
    "placeholder", ["See Opening ID", "TBD", "N/A", "-", "0000", "1", "1234", "REQ-000", "未定", None]
)
def test_a_placeholder_requisition_is_no_evidence(rig, boards, placeholder):
    post(boards[0], requisition=placeholder, description="<p>One thing</p>")
    post(boards[1], requisition=placeholder, description="<p>Another thing</p>")

    scan(*boards)

    assert len(rig.jobs()) == 2
    assert rig.tasks() == []


def test_a_requisition_that_unrelated_titles_share_is_no_evidence(rig, boards):
    for title in ("Data Intern", "Night Porter"):
        post(boards[0], title, "2027", description=f"<p>{title}</p>")
    post(boards[1], "Data Intern", "2027", description="<p>Another thing</p>")

    scan(*boards)

    assert len(rig.jobs()) == 3
    assert rig.tasks() == []


def test_strong_evidence_in_different_places_is_one_task_for_the_group(rig, boards):
    post(boards[0], requisition="R100", location="Leeds, UK")
    post(boards[1], requisition="R100", location="Lyon, France")
    post(boards[1], requisition="R100", location="Porto, Portugal")

    scan(*boards, *boards)

    assert [len(task.evidence["occurrences"]) for task in rig.tasks()] == [3]


def test_the_question_goes_when_a_better_match_arrives(rig, boards):
    post(boards[0], requisition="R100", location="Leeds, UK")
    post(boards[1], requisition="R100", location="Lyon, France")
    scan(*boards)
    post(boards[1], requisition="R100", location="Leeds, UK")

    scan(*boards)

    assert len(rig.jobs()) == 2
    assert rig.tasks() == []


def test_side_by_side_postings_are_siblings_and_only_twins_are_asked_about(rig, boards):
    watched = boards[0]
    leeds = post(watched, "Data Intern, Summer 2027 - Leeds", "R100", location="Leeds, UK")
    post(watched, "Data Intern, Fall 2027 - Lyon", "R100", location="Lyon, France")
    scan(watched)
    assert len(rig.jobs()) == 2
    assert rig.tasks() == []
    assert [job["places"] for job in rig.run("explain", watched.public_id(leeds))["family"]] == ["Lyon, France"]

    post(watched, leeds.title, "R100", location="Leeds, UK")
    scan(watched)

    assert len(rig.jobs()) == 3
    assert kinds(rig) == ["duplicate_suspected"]


def test_workday_copies_on_a_tenants_other_site_merge_and_another_tenants_do_not(rig):
    sites = [rig.watch("workday", token=token) for token in ("acme/wd5/Main", "acme/wd5/Campus", "other/wd5/Main")]
    for site, ids in zip(sites, (["R100", "R-101"], ["R100-1"], ["R100"]), strict=True):
        for posting_id in ids:
            site.board.add("Intern", id=posting_id, description=f"<p>{site.name} {posting_id}</p>")

    scan(*sites)

    assert len(rig.jobs()) == 3


def test_the_url_is_never_the_identity(rig):
    watched = rig.watch()
    first = watched.board.add("Intern A", extra={"absolute_url": "https://careers.example/careers?gh_jid=1"})
    watched.board.add("Intern B", extra={"absolute_url": "https://careers.example/careers?gh_jid=2"})
    watched.scan()
    ids = {job["id"] for job in rig.jobs()}

    for path in ("careers?gh_jid=1&utm_source=x", "de/de/job/42/data-intern", "us/en/job/42/ml-intern"):
        first.extra = {"absolute_url": f"https://careers.example/{path}"}
        watched.scan()

    assert {job["id"] for job in rig.jobs()} == ids
    assert len(ids) == 2


def test_only_the_later_posting_is_a_repost(rig):
    watched = rig.watch(jobs=5)
    first = post(watched)
    second = post(watched, description="<p>Another team</p>")
    watched.scan()
    original = rig.detail(watched.public_id(first)).json()
    watched.board.remove(first)
    watched.scan(times=3)
    rig.wait(days=7)
    third = post(watched, posted_at=first.posted_at.replace(year=2027, month=1))

    watched.scan()

    repost = rig.detail(watched.public_id(third)).json()
    assert [repost[name] for name in ("id", "first_seen_at", "posted_at", "status")] == [
        original[name] for name in ("id", "first_seen_at", "posted_at", "status")
    ]
    assert watched.public_id(second) != original["id"]
    assert [change.kind for change in Change.objects.filter(job=original["id"]).order_by("pk")][-1] == "reopened"


@pytest.mark.parametrize(("days", "change", "jobs"), [(59, {}, 1), (61, {}, 2), (1, {"location": "Lyon, France"}, 2)])
def test_a_repost_has_the_same_place_and_comes_within_sixty_days(rig, days, change, jobs):
    watched = rig.watch()
    first = post(watched)
    watched.scan()
    watched.board.remove(first)
    watched.scan(times=3)
    rig.wait(days=days)
    rig.run("prune")
    second = post(watched, **change)

    watched.scan()

    assert len({watched.public_id(first), watched.public_id(second)}) == jobs


def test_a_posting_replaced_in_one_scan_never_closes_and_parts_again_if_both_are_listed(rig):
    watched = rig.watch(jobs=5)
    first = post(watched)
    watched.scan()
    public_id = watched.public_id(first)
    watched.board.remove(first)
    second = post(watched)
    watched.scan(times=3)
    assert watched.public_id(second) == public_id
    assert Change.objects.filter(kind="closed").count() == 0

    watched.put_back([first])
    watched.scan()

    assert watched.public_id(first) == public_id
    assert len(rig.jobs()) == 7


def test_matching_runs_again_when_a_late_description_arrives(rig, settings):
    first = rig.watch(company="Acme")
    second = rig.watch("workday", company="Acme")
    post(first)
    late = second.board.add("Data Intern", description=TEXT)
    settings.LADDER_DETAIL_BUDGET = 0
    scan(first, second)
    own_id = second.public_id(late)
    settings.LADDER_DETAIL_BUDGET = 5

    second.scan()

    [job] = rig.jobs()
    response = rig.detail(own_id)
    assert response.status_code == 301
    assert response["Location"] == f"http://testserver/api/v1/jobs/{job['id']}/"
    assert rig.client.get(f"/jobs/{own_id}/apply/")["Location"] == f"/jobs/{job['id']}/apply/"
    assert str(Change.objects.get(kind="merged").merged_into_id) == job["id"]


def test_a_merged_job_survives_an_edit_and_closes_with_its_last_posting(rig, boards):
    first, second = (post(watched) for watched in boards)
    scan(*boards)
    second.title = "Renamed"
    scan(*boards)
    assert rig.titles() == ["Data Intern"]

    boards[0].board.remove(first)
    boards[0].scan(times=3)
    assert rig.titles() == ["Renamed"]
    boards[1].board.remove(second)
    boards[1].scan(times=3)
    assert rig.jobs() == []
    assert rig.run("verify")["ok"] is True


def test_a_revoked_sources_facts_leave_a_merged_job(rig, boards):
    post(boards[0], department="Secret")
    post(boards[1], department="Public")
    scan(*boards)
    [before] = rig.jobs()

    rig.run("policy", "revoke", boards[0].name, "--reason", "They asked")

    [after] = rig.jobs()
    assert before["department"] == "Secret"
    assert after["department"] == "Public"
    assert after["id"] == before["id"]
    assert boards[1].board.token in rig.client.get(after["apply_url"])["Location"]
    assert rig.run("verify")["ok"]


def test_matching_costs_the_same_for_each_posting_among_thousands_with_one_title(rig):
    seconds = []
    queries = []
    for size in (200, 1600):
        pair = [rig.watch(company=f"Size {size}") for _ in range(2)]
        for watched in pair:
            watched.board.issued = 10**6 * watched.source_id
            watched.board.fill(size, title="Cashier", description=TEXT, extra=req(None))
        pair[0].scan()
        started = time.process_time()
        with CaptureQueriesContext(connection) as captured:
            scan_source(pair[1].source)
        seconds.append((time.process_time() - started) / size)
        queries.append(len(captured))
        project()  # Not counted: it works in batches, so its queries do grow with the board.

    assert len(rig.jobs()) == 1800
    assert queries[0] == queries[1]
    assert seconds[1] < seconds[0] * 4  # It would be eight times if each were compared with each.


def test_signs_in_a_title_matter():
    assert len({keys.title_key(f"{language} Intern") for language in ("C", "C++", "C#")}) == 3
