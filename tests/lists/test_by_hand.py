import pytest
from django.utils import timezone

from ladder.monitoring import health
from sources.errors import Refusal
from sources.models import Company, Source
from tests.lists.conftest import add

pytestmark = pytest.mark.usefixtures("sound")


def test_a_job_added_by_hand_has_facts_search_and_a_trail(rig):
    details = ["--location", "Austin, TX", "--pay", "$30 per hour", "--terms", "Summer 2027", "--work-mode", "hybrid"]
    added = add(rig, "Robotics Intern", *details, "--sponsorship", "not_offered", "--description", "Weld <things>.")

    [job] = rig.jobs(q="weld", level="internship", country="US", sponsorship="not_offered", work_mode="hybrid")
    assert job["id"] == added["id"]
    assert job["pay"]["min"] == 30
    assert len(job["terms"]) == 1
    assert "Weld &lt;things&gt;." in rig.detail(job["id"]).json()["description_html"]
    assert rig.client.get(job["apply_url"])["Location"] == "https://acme.example/jobs/1"
    assert "list:acme-robotics@by-hand" in rig.text("explain", job["id"])
    assert not Source.objects.get().occurrences.get().backfill
    assert not rig.simulator.calls


def test_it_is_published_only_while_its_source_is_approved(rig):
    said = rig.text("job", "add", "--company", "Acme", "--title", "Intern", "--url", "acme.example/1")
    assert "policy approve list:acme@by-hand" in said
    assert rig.titles() == []

    rig.run("policy", "approve", "list:acme@by-hand", "--reason", "Asked.")
    assert rig.titles() == ["Intern"]

    rig.run("policy", "revoke", "list:acme@by-hand", "--reason", "Asked again.")
    add(rig, company="Acme")
    assert rig.titles() == []


def test_each_leaves_at_its_own_end_and_is_never_silent_or_aged_out(rig):
    usual = add(rig, "Usual Intern")
    add(rig, "Brief Intern", "--deadline", "2027-01-10")
    add(rig, "Lasting Intern", "--until", "2027-06-01")

    rig.wait(days=6)
    rig.run("scan")
    assert len(rig.jobs()) == 3

    rig.wait(days=53)
    assert rig.run("scan")["scans"] == []
    assert rig.titles() == ["Lasting Intern", "Usual Intern"]
    assert health.report(timezone.now())["problems"] == []
    assert "may have closed" not in rig.client.get(f"/jobs/{usual['id']}/").text

    rig.wait(days=1, minutes=1)
    rig.run("expire_stale")
    assert rig.titles() == ["Lasting Intern"]
    assert "Its last day was 2027-03-05." in rig.text("explain", usual["id"])


def test_edits_and_removals_keep_the_id_and_are_undone_newest_first(rig):
    added = add(rig)
    edited = rig.run("job", "edit", added["id"], "--title", "Welding Intern")
    removed = rig.run("job", "remove", added["id"])
    assert rig.titles() == []
    with pytest.raises(Refusal, match="Undo that first"):
        rig.run("job", "revert", edited["change"])

    rig.run("job", "revert", removed["change"])
    assert [(job["id"], job["title"]) for job in rig.jobs()] == [(added["id"], "Welding Intern")]
    rig.run("job", "revert", edited["change"])
    assert rig.titles() == ["Robotics Intern"]
    rig.run("job", "revert", added["change"])
    assert rig.titles() == []
    assert add(rig)["id"] == added["id"]


@pytest.mark.parametrize(
    ("vendor", "token", "posting_id", "address"),
    [
        ("greenhouse", "acme1", "41", "https://boards.greenhouse.io/acme1/jobs/41?utm_source=list"),
        ("greenhouse", "acme1", "41", "https://careers.example/acme1?gh_jid=41&ref=list"),
        ("lever", "acme1", "0a1b2c-3d", "https://jobs.lever.co/acme1/0a1b2c-3d/apply"),
        ("smartrecruiters", "acme1", "744000012", "https://jobs.smartrecruiters.com/acme1/744000012-intern"),
        ("workday", "acme1/wd5/Careers", "R_77", "https://acme1.wd5.myworkdayjobs.com/en-US/Careers/job/X/Intern_R_77"),
    ],
)
def test_it_merges_when_its_board_is_added_and_then_closes_with_it(rig, vendor, token, posting_id, address):
    board = rig.simulator.add(vendor, token)
    posting = board.add("Software Engineering Intern (Summer)", id=posting_id)
    board.add("Other Intern")
    added = add(rig, "SWE Internship", url=address)

    rig.run("add_source", rig.simulator.url(board), "--approve", "Public.")
    rig.run("scan")

    assert rig.titles() == ["Other Intern", "Software Engineering Intern (Summer)"]
    assert rig.detail(added["id"]).json()["title"] == "Software Engineering Intern (Summer)"
    assert Company.objects.filter(merged_into=None).count() == 1
    board.remove(posting)
    for _ in range(3):
        rig.run("scan")
    assert rig.titles() == ["Other Intern"]


def test_the_same_title_merges_only_in_the_same_place(rig):
    watched = rig.watch(company="Acme Robotics")
    watched.board.add("Robotics Intern", location="Austin, TX")
    watched.scan()

    add(rig, "Robotics Intern", "--location", "Paris, France", url="https://acme.example/paris")
    assert len(rig.jobs()) == 2
    add(rig, "Robotics Intern", "--location", "Austin, Texas", url="https://acme.example/austin")
    assert len(rig.jobs()) == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--url", "javascript:alert(1)"], "not a web address"),
        (["--company", "N/A"], "needs a company"),
        (["--until", "2026-12-31"], "has passed"),
        (["--until", "03/04/2027"], "could be 2027-03-04 or 2027-04-03"),
        (["--until", "soon"], "not a whole date"),
    ],
)
def test_bad_details_are_refused_and_store_nothing(rig, options, words):
    with pytest.raises(Refusal, match=words):
        add(rig, "Intern", *options)

    assert not Company.objects.exists()


def test_a_job_that_is_kept_off_the_site_says_why(rig):
    rig.run("site", "set", "scope", "country=CA")
    job = ("job", "add", "--company", "Acme", "--url", "acme.example/1", "--approve", "Asked.", "--title")

    assert "counts as no vacancy" in rig.text(*job, "Join our Talent Community")
    assert "outside the site's scope" in rig.text(*job, "Data Intern", "--location", "Oslo, Norway")
    assert "not published" not in rig.text(*job, "Design Intern", "--location", "Toronto, Canada")
