"""Finding the board behind a page, and lists that go in and out."""

import threading

import pytest
from django.utils import timezone

from ladder.actions import discovery
from ladder.actions.on_sources import import_sources
from ladder.simulator.board import Answer
from scans.connections import release_connection
from sources.errors import Refusal
from sources.models import PolicyDecision, Source
from sources.policy import Signing
from sources.registry import Entry
from tests.admin.conftest import logged_in
from tests.sources.test_own_sites import HOST, add, linking, page, scan, serve


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('<script src="//boards.greenhouse.io/embed/job_board/js?for=acme"></script>', "greenhouse:acme"),
        ('{"board": "https:\\/\\/jobs.lever.co\\/acme"}', "lever:acme"),
        (Answer(302, headers={"Location": "https://jobs.ashbyhq.com/acme"}), "ashby:acme"),
        ('<img src="https://rmkcdn.successfactors.com/logo.png">', f"successfactors:{HOST}"),
        (page("Intern"), f"jsonld:{HOST}"),
        ('<div data-careersite="acme"></div><script src="//jobs.jobvite.com/__assets__/a.js">', "jobvite:acme"),
        ('<img src="//assets-cdn.breezy.hr/a.png">' * 2 + '<a href="//acme.breezy.hr">', "breezy:acme"),
        (
            '<script src="https://scripts.teamtailor-cdn.com/widgets/a"></script>' + page("Intern"),
            f"jsonld:{HOST}",
        ),
    ],
    ids=range(8),
)
def test_discovery_finds_the_board_once(rig, content, name):
    serve(rig, "/", content)

    assert (add(rig, "--discover")["source"], Source.objects.get().company.name) == (name, "Acme")
    calls = len(rig.simulator.calls)
    assert (add(rig, "--discover")["result"], len(rig.simulator.calls)) == ("already_known", calls)
    assert (Source.objects.count(), PolicyDecision.objects.count(), rig.run("verify")["ok"]) == (1, 2, True)


def test_many_postings_of_one_site_are_one_source_and_one_fetch(rig):
    linking(rig, *(paths := [f"/job/{number}" for number in range(4)]))
    for path in paths:
        serve(rig, path, page(f"Intern {path}"))

    rows = rig.run("add_source", *(HOST + path for path in paths), "--discover", "--approve", "Public")["rows"]

    assert [row["result"] for row in rows] == ["added", *["already_known"] * 3]
    assert sum("job" in call.path for call in rig.simulator.calls) == 1
    assert (Source.objects.get().name, scan(rig)["new"]) == (f"jsonld:{HOST}", 4)


def test_sites_are_asked_at_once_and_two_that_name_one_board_make_one_source(shared_rig, settings, monkeypatch):
    settings.LADDER_CONCURRENCY = 4
    boards = {"a.test": "one", "b.test": "two", "c.test": "one"}
    for host, token in boards.items():
        shared_rig.simulator.pages[f"{host}/"] = Answer(200, f'<a href="//jobs.lever.co/{token}">'.encode())
    together, look = threading.Barrier(len(boards), timeout=20), discovery.look
    monkeypatch.setattr(discovery, "look", lambda one: (release_connection(), together.wait(), look(one))[-1])
    approval = Signing("tests", "Public", timezone.now())
    entries = [Entry(url) for url in ("a.test", "jobs.lever.co/three", "b.test", "c.test", "www.a.test")]

    rows = list(discovery.discover_all(import_sources(entries, approval), approval))

    assert [row.source.token for row in rows] == ["one", "three", "two", "one", "one"]
    assert sorted(Source.objects.enabled().values_list("token", flat=True)) == ["one", "three", "two"]


def test_a_page_that_has_moved_to_another_site_is_scanned_there(rig):
    serve(rig, "/", Answer(301, headers={"Location": "https://acmejobs.test/"}))
    rig.simulator.pages["acmejobs.test/"] = Answer(200, page("Intern").encode())

    assert (add(rig, "--discover")["source"], scan(rig)["new"]) == ("jsonld:acmejobs.test", 1)


def test_discovery_fetches_nothing_without_being_asked_approved_and_allowed(rig, settings):
    assert add(rig)["result"] == add(rig, "--discover", "--dry-run")["result"] == "unsupported"
    with pytest.raises(Refusal, match="--approve"):
        rig.run("add_source", HOST, "--discover")
    settings.LADDER_FETCH_ORIGIN = ""
    with pytest.raises(Refusal, match="LADDER_LIVE"):
        add(rig, "--discover")

    assert (len(rig.simulator.calls), Source.objects.count()) == (0, 0)


def test_a_page_that_cannot_be_read_is_unresolved_and_can_be_tried_again(rig):
    assert (add(rig, "--discover")["result"], rig.run("scan")["scans"]) == ("unreadable", [])
    serve(rig, "/", '<a href="https://jobs.lever.co/acme">Jobs</a>')

    assert (add(rig, "--discover")["source"], Source.objects.get().status) == ("lever:acme", "active")


@pytest.mark.parametrize(
    ("vendor", "token", "fits"), [("greenhouse", "acme", False), ("lever", "other", False), ("lever", "acmehq", True)]
)
def test_a_discovered_board_with_another_name_is_flagged_before_anything_is_published(rig, vendor, token, fits):
    board = rig.simulator.add(vendor, token, employer="Someone Else")
    board.fill(1)
    serve(rig, "/", f'<a href="{rig.simulator.url(board)}">Jobs</a>')
    add(rig, "--discover")

    scan(rig, 2)

    assert (len(rig.jobs()), len(rig.tasks())) == ((1, 0) if fits else (0, 1))
    for task in rig.tasks():
        rig.run("review", "resolve", task.pk, "accept")
    assert (scan(rig)["state"], len(rig.jobs())) == ("committed", 1)


def test_exported_sources_and_mended_rows_import_again(rig, tmp_path):
    (tmp_path / "in.csv").write_text(f"url,company\njobs.eu.lever.co/a,=cmd()\n{HOST},Acme\n")
    rig.run("import_sources", tmp_path / "in.csv", "--unresolved", tmp_path / "mend.csv")
    (tmp_path / "mend.csv").write_text((tmp_path / "mend.csv").read_text().replace("Acme,,", "Acme,teamtailor,"))
    assert rig.run("import_sources", tmp_path / "mend.csv")["rows"][0]["source"] == f"teamtailor:{HOST}"

    (tmp_path / "out.csv").write_text(exported := rig.text("export_sources"))

    assert ",'=cmd()," in exported
    assert {row["result"] for row in rig.run("import_sources", tmp_path / "out.csv")["rows"]} == {"already_known"}
    with pytest.raises(Refusal, match="Give --unresolved a new name"):
        rig.run("import_sources", tmp_path / "in.csv", "--unresolved", tmp_path / "in.csv")


def test_an_upload_is_previewed_before_anything_is_stored(rig, tmp_path):
    (tmp_path / "in.csv").write_text(f"URL;Company\njobs.lever.co/a;<b>A</b>\njobs.lever.co/a/1;A\n{HOST};B\n?;C\n")
    operator, url = logged_in("operator"), "/admin/sources/source/import/"
    with (tmp_path / "in.csv").open("rb") as file:
        preview = operator.post(url, {"file": file, "url_column": "url", "approval": "Listed"})

    assert preview.context["counts"] == {"to be added": 1, "already known": 1, "unsupported": 1, "unreadable": 1}
    assert (Source.objects.count(), b"<b>A" in preview.content) == (0, False)
    assert logged_in("reviewer").post(url, {"previewed": preview.context["previewed"]}).status_code == 403
    operator.post(url, {"previewed": preview.context["previewed"]})
    assert (Source.objects.count(), PolicyDecision.objects.count()) == (1, 2)
