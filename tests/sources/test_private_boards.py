"""Boards that an employer does not mean for the public: by their names, or by robots.txt."""

import csv
from contextlib import suppress
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from ladder.simulator.board import Answer
from sources.adapters import recognise
from sources.models import Source
from sources.private_boards import private_word
from tests.admin.conftest import logged_in
from tests.sources.test_own_sites import add, serve

URLS = ["boards.greenhouse.io/acme", "boards.greenhouse.io/acmeprivate"]


def approved():
    return sorted(
        source.token for source in Source.objects.allowed_to("fetch", timezone.now()).exclude(status="retired")
    )


@pytest.mark.parametrize(
    "token",
    [
        "acmeprivate",
        "acmereferrals",
        "acme/wd5/only_confidential_executive_recruiting",
        "acme/wd5/PrivatePostings",
        "acme/wd5/ExternalNonPublic",
        "internal-acme",
    ],
)
def test_these_names_look_private(token):
    assert private_word(token)


@pytest.mark.parametrize(
    "token",
    ["privateequityclub", "acmeprivatelimited", "acmeinternational", "hiddenacme", "acme/wd5/Acme_Private_Bank"],
)
def test_these_names_are_employers_own(token):
    assert private_word(token) == ""


@pytest.mark.skipif(not settings.LABELLED, reason="LADDER_LABELLED is not set")
def test_few_real_boards_look_private_and_no_employers_own_name_does():
    folder = Path(settings.LABELLED)
    urls = (folder / "list_urls.txt").read_text().splitlines()
    with (folder / "board_urls.tsv").open(encoding="utf-8") as file:
        urls += [row["url"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    tokens = set()
    for url in urls:
        with suppress(ValueError):
            tokens.add(recognise(url).token)

    private = {token for token in tokens if private_word(token)}

    assert len(private) == 23
    assert not [token for token in private if "equity" in token or "limited" in token or "international" in token]


def test_approving_a_list_leaves_a_private_board_for_a_decision_of_its_own(rig, tmp_path):
    (tmp_path / "list.txt").write_text("\n".join(URLS))

    output = rig.text("import_sources", tmp_path / "list.txt", "--approve", "Public")
    assert approved() == ["acme"]
    assert "ladder policy approve greenhouse:acmeprivate --reason" in output

    assert rig.run("policy", "approve", "--all", "--reason", "Public")["awaiting_decision"] == [
        "greenhouse:acmeprivate"
    ]
    assert rig.run("add_source", *URLS, "--approve", "Public")["awaiting_decision"] == ["greenhouse:acmeprivate"]
    assert approved() == ["acme"]

    rig.run("policy", "approve", "greenhouse:acmeprivate", "--reason", "They said so")
    assert approved() == ["acme", "acmeprivate"]
    assert rig.run("add_source", *URLS, "--approve", "Public")["awaiting_decision"] == []


def test_approving_one_address_is_a_decision_of_its_own(rig):
    rig.run("add_source", URLS[1], "--approve", "They said so")

    assert approved() == ["acmeprivate"]


def test_a_private_board_that_discovery_finds_is_not_approved(rig):
    serve(rig, "/", f'<a href="https://{URLS[1]}">Jobs</a>')

    row = add(rig, "--discover")

    assert row["source"] == "greenhouse:acmeprivate"
    assert row["result"] == "added"
    assert approved() == []


def test_the_admins_import_leaves_a_private_board_out_and_says_so(rig):
    operator = logged_in("operator")
    url = reverse("admin:upload")
    file = SimpleUploadedFile("list.txt", "\n".join(URLS).encode())
    preview = operator.post(url, {"file": file, "url_column": "url", "approval": "Public"})
    assert b"looks private" in preview.content

    done = operator.post(url, {"previewed": preview.context["previewed"]}, follow=True)

    assert b"look private: greenhouse:acmeprivate" in done.content
    assert approved() == ["acme"]


def bar(rig, host, path):
    rig.simulator.robots[host] = Answer(200, f"User-agent: *\nDisallow: {path}".encode())


@pytest.mark.parametrize("rule", ["/Campus/", "/campus/"])
def test_a_workday_site_whose_pages_are_barred_is_refused_until_it_is_exempt(rig, rule):
    barred = rig.watch("workday", 1, token="acme/wd5/Campus", scan=False)
    sibling = rig.watch("workday", 1, token="acme/wd5/CampusEvents", scan=False)
    bar(rig, barred.source.host, rule)

    scan = barred.scan()
    assert scan.state == "refused"
    assert "an operator can exempt the source" in scan.message
    assert rig.calls("list") == []
    assert sibling.scan().state == "committed"

    rig.run("policy", "exempt", barred.name, "--reason", "They said so")
    assert barred.scan().state == "committed"


@pytest.mark.parametrize(
    ("vendor", "host", "rule"),
    [
        ("oracle", "acme.fa.oraclecloud.com", "/hcmUI/"),
        ("eightfold", "acme.eightfold.ai", "/careers"),
        ("workable", "apply.workable.com", "/acme/"),
        ("jobvite", "jobs.jobvite.com", "/acme/job/"),
        ("breezy", "acme.breezy.hr", "/p/"),
        ("recruitee", "acme.recruitee.com", "/o/"),
        ("personio", "acme.jobs.personio.de", "/job/"),
        ("teamtailor", "acme.teamtailor.com", "/jobs/"),
        ("successfactors", "acme.jobs2web.com", "/job/"),
    ],
)
def test_a_rule_that_bars_a_boards_pages_bars_its_list_on_the_same_host(rig, vendor, host, rule):
    watched = rig.watch(vendor, 1, token="acme", scan=False)
    bar(rig, host, rule)

    assert watched.scan().reason == "robots"
    assert rig.calls("list") == []


def test_eightfolds_usual_rules_allow_its_boards(rig):
    watched = rig.watch("eightfold", 1, scan=False)
    bar(rig, watched.source.host, "/\nAllow: /careers\nAllow: /api/apply\nAllow: /api/pcsx")

    assert watched.scan().state == "committed"
