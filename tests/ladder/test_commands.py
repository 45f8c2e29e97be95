import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError

from sources.adapters import ADAPTERS
from sources.errors import Refusal
from sources.models import Company, PolicyDecision, Source

ACME = "https://job-boards.greenhouse.io/acme"


def results(document):
    return [(row["source"], row["result"]) for row in document["rows"]]


def test_many_urls_of_one_board_make_one_source(rig):
    document = rig.run("add_source", ACME, "boards.greenhouse.io/ACME/jobs/1", "--approve", "Public API")

    assert results(document) == [("greenhouse:acme", "added"), ("greenhouse:acme", "already_known")]
    assert sorted(PolicyDecision.objects.values_list("kind", flat=True)) == ["acquisition", "redistribution"]


def test_an_unsupported_url_is_an_error_that_says_why(rig):
    assert results(rig.run("add_source", "https://careers.example/")) == [(None, "unsupported")]
    assert (rig.exit_code, len(rig.stderr.splitlines()), "supported vendor" in rig.stderr) == (1, 1, True)


def test_a_guessed_company_name_gives_way_to_the_boards_and_a_given_one_does_not(rig):
    rig.watch(jobs=1, token="acme-labs", employer="ACME Laboratories")
    rig.watch(jobs=1, company="Given", employer="Other")

    assert {tuple(job["company"].values()) for job in rig.jobs()} == {
        ("acme-laboratories", "ACME Laboratories"),
        ("given", "Given"),
    }


def test_one_name_is_one_company_and_lookalike_names_are_not(rig):
    for token, name in [("a", "C Co"), ("b", "c co"), ("c", "C++ Co"), ("d", "株式会社"), ("e", "+++")]:
        rig.run("add_source", f"jobs.lever.co/{token}", "--company", name)

    assert [company.slug for company in Company.objects.order_by("pk")] == ["c-co", "c-co-2", "株式会社", "e"]


def test_importing_twice_changes_nothing_and_never_revives_a_revocation(rig, tmp_path):
    path = tmp_path / "boards.csv"
    path.write_text(f"url,company\n{ACME},Acme\nhttps://careers.example/,X\nnonsense,Y\n")
    assert results(rig.run("import_sources", path, "--approve", "Listed")) == [
        ("greenhouse:acme", "added"),
        (None, "unsupported"),
        (None, "unreadable"),
    ]
    rig.run("policy", "revoke", "greenhouse:ACME", "--reason", "They asked")

    again = rig.text("import_sources", path, "--approve", "Listed")

    assert "1 source will not be scanned until" in again
    assert (Source.objects.count(), Company.objects.count(), PolicyDecision.objects.count()) == (1, 1, 4)


def test_a_dry_run_stores_nothing(rig, tmp_path):
    (tmp_path / "boards.txt").write_text(ACME)

    document = rig.run("import_sources", tmp_path / "boards.txt", "--dry-run", "--approve", "Listed")

    assert results(document) == [("greenhouse:acme", "added")]
    assert [model.objects.count() for model in (Source, Company, PolicyDecision)] == [0, 0, 0]


def test_scan_reports_each_source_for_people_and_for_programs(rig):
    good, bad = rig.watch(jobs=2, scan=False), rig.watch("lever", 2, scan=False)
    bad.break_with("not_found")

    first = rig.run("scan")["scans"][0]
    words = rig.text("scan")

    counts = {"seen": 2, "new": 2, "changed": 0, "struck": 0, "expired": 0, "reopened": 0}
    assert first.items() >= {"source": good.name, "generation": 1, "state": "committed", **counts}.items()
    assert "Scans: 1 committed, 1 failed." in words
    assert "does not know this board" in words


@pytest.mark.parametrize("threads", [1, 4])
def test_one_sources_exception_never_stops_anothers_scan(shared_rig, settings, monkeypatch, threads):
    settings.LADDER_CONCURRENCY = threads
    for vendor in ("greenhouse", "lever", "ashby"):
        shared_rig.watch(vendor, 2, scan=False)
    monkeypatch.setattr(type(ADAPTERS["lever"]), "read_changed_page", lambda *args: 1 / 0)

    scans = shared_rig.run("scan")["scans"]

    assert [(scan["state"], scan["reason"]) for scan in scans] == [
        ("committed", None),
        ("failed", "internal_error"),
        ("committed", None),
    ]
    assert len(shared_rig.jobs()) == 4


def test_status_tells_a_silent_source_from_a_healthy_empty_one(rig):
    empty, broken = rig.watch(), rig.watch(jobs=2)
    rig.run("status", "--check")
    assert rig.exit_code == 0
    broken.break_with("server_error")
    rig.wait(hours=3, minutes=1)
    rig.run("scan")

    rows = {row["source"]: row for row in rig.run("status", "--check")["sources"]}

    fields = ("status", "active_postings", "consecutive_failures", "silent")
    assert [rows[empty.name][name] for name in fields] == ["active", 0, 0, False]
    assert [rows[broken.name][name] for name in fields] == ["active", 2, 1, True]
    assert rig.exit_code == 1
    assert "Silent. The vendor answered HTTP 500." in rig.text("status")


def test_add_user_prints_a_password_that_logs_in_with_its_role(rig, rf):
    password = rig.run("add_user", "reviewer1", "--role", "reviewer")["password"]

    user = authenticate(rf.get("/"), username="reviewer1", password=password)
    assert (user.is_staff, user.is_superuser) == (True, False)
    assert (user.has_perm("reviews.resolve_reviewtask"), user.has_perm("sources.change_source")) == (True, False)
    with pytest.raises(Refusal, match="already exists"):
        rig.run("add_user", "reviewer1", "--role", "operator")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("scan acme", "not a source name"),
        ("scan greenhouse:nobody", "No source is named"),
        ("review resolve 7", "review resolve ID ACTION"),
        ("review undo 99999999999999999999", "no task"),
        ("policy approve --reason x", "Name the sources"),
        ("policy approve --all", "--reason"),
        ("policy renew --all --reason x --days 0", "--days"),
        ("policy revoke --all --reason x --no-apply", "go with `policy approve`"),
        ("add_user a/b --role viewer", "valid username"),
    ],
)
def test_a_wrong_call_names_its_cause(rig, arguments, cause):
    with pytest.raises((Refusal, CommandError), match=cause):
        rig.run(*arguments.split())
