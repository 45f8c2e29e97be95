"""Real responses from real boards. They belong to others, so LADDER_CAPTURES names a folder to read in place."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from django.conf import settings

from jobs.models import Change
from ladder.evaluation.data import OTHER_ENDPOINTS
from sources.adapters import ADAPTERS
from sources.adapters.types import Board
from sources.adapters.workday_paging import best_facet, true_size
from tests.rig import combinations

FOLDER = Path(settings.CAPTURES)
pytestmark = pytest.mark.skipif(not settings.CAPTURES, reason="LADDER_CAPTURES is not set")

UNPAGED = {"greenhouse", "lever", "ashby"}
# These postings are stored, but they offer no job and are not listed.
NO_VACANCY = ("General Interest:", "Initiative application")
HISTORIES = combinations(
    ["figma", "discord", "dropbox", "stripe"], [1, 3], usual=lambda board, repeats: repeats == 3 or board == "discord"
)


def index():
    if not settings.CAPTURES:
        return []
    with (FOLDER / "INDEX.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if row["vendor"] in ADAPTERS and row["vendor"] not in OTHER_ENDPOINTS]


def each(rows, usual=lambda row: True):
    cases = [pytest.param(row, id=row["file"], marks=() if usual(row) else pytest.mark.exhaustive) for row in rows]
    return pytest.mark.parametrize("capture", cases)


def series(board):
    return sorted(FOLDER.glob(f"greenhouse/{board}.2026-*T*.json"))


def rows_of(path):
    document = json.loads(path.read_bytes())
    return {str(row["id"]): row for row in (document if isinstance(document, list) else document["jobs"])}


@each(index())
def test_every_capture_parses(capture):
    adapter, body = ADAPTERS[capture["vendor"]], (FOLDER / capture["file"]).read_bytes()
    board = Board(adapter.vendor, "acme/wd5/Careers", "acme.wd5.myworkdayjobs.com")

    if capture["kind"] == "detail":
        postings = [adapter.read_detail(board, body)]
        assert postings[0].description
        assert postings[0].places
    elif capture["kind"] == "page":
        postings = [row.posting for row in adapter.read_page(board, body).rows]
        assert adapter.read_detail(board, body).title == postings[0].title
        assert "&lt;" not in postings[0].description
    else:
        page = adapter.read_page(board, body)
        postings = [row.posting for row in page.rows]
        assert len({row.id for row in page.rows}) == page.received
        if capture["vendor"] == "rippling":  # A row for each place.
            postings = [posting for posting in postings for _ in posting.places]
        assert all(posting.url for posting in postings)

    assert len(postings) == int(capture["postings"])
    assert all(posting.title for posting in postings)


@each(
    [row for row in index() if row["kind"] == "list" and row["whole"] == "yes" and row["vendor"] in UNPAGED],
    usual=lambda row: FOLDER / row["file"] not in series(row["board token"])[1:],  # The histories scan the others.
)
def test_a_whole_list_scans_to_exactly_its_postings(rig, capture):
    path = FOLDER / capture["file"]
    watched = rig.watch(capture["vendor"], token=capture["board token"], recording=path.read_bytes())

    scan = watched.scan()

    rows = rows_of(path)
    assert (scan.state, scan.reason, scan.new) == ("committed", "", int(capture["postings"]))
    assert watched.ids() == rows.keys()
    titles = [" ".join((row.get("title") or row["text"]).split()) for row in rows.values()]
    assert rig.titles() == sorted(title for title in titles if not title.startswith(NO_VACANCY))


@pytest.mark.parametrize(("board", "repeats"), HISTORIES)
def test_a_real_history_gives_the_openings_strikes_expiries_and_returns_that_it_implies(rig, board, repeats):
    watched = rig.watch(token=board)
    absences, totals = {}, Counter()
    for path in series(board):
        watched.board.recording, listed = path.read_bytes(), rows_of(path).keys()
        for _ in range(repeats):
            struck = [key for key, count in absences.items() if key not in listed and count < 3]
            expected = {
                "new": len(listed - absences.keys()),
                "reopened": sum(absences.get(key) == 3 for key in listed),
                "struck": len(struck),
                "expired": sum(absences[key] == 2 for key in struck),
            }
            absences |= {key: absences[key] + 1 for key in struck} | dict.fromkeys(listed, 0)

            scan = watched.scan()

            assert (scan.state, {name: getattr(scan, name) for name in expected}) == ("committed", expected)
            assert watched.ids() == {key for key, count in absences.items() if count < 3}
            totals.update(expected)

    events = Counter(Change.objects.values_list("kind", flat=True))
    assert [events["opened"], events["closed"], events["reopened"]] == [
        totals[name] for name in ("new", "expired", "reopened")
    ]
    assert totals["struck"] > 0
    print(board, repeats, dict(totals))


def test_a_mass_change_of_updated_at_gives_no_job_event(rig):
    earlier, later = (
        FOLDER / "greenhouse/dropbox.2026-08-05T1343.json",
        FOLDER / "greenhouse/dropbox.2026-08-05T1915.json",
    )
    before, after = rows_of(earlier), rows_of(later)
    assert sum(before[key]["updated_at"] != after[key]["updated_at"] for key in before.keys() & after.keys()) > 30
    watched = rig.watch(token="dropbox", recording=earlier.read_bytes())
    watched.scan()
    Change.objects.all().delete()
    watched.board.recording = later.read_bytes()

    retitled = sum(before[key]["title"] != after[key]["title"] for key in before.keys() & after.keys())
    assert watched.scan().changed == retitled == 1
    events = Counter(Change.objects.values_list("kind", flat=True))
    assert events == {"opened": len(after.keys() - before.keys()), "updated": retitled}


def test_real_workday_facets_give_the_true_size_and_a_useful_split():
    board = Board("workday", "acme/wd5/Careers", "acme.wd5.myworkdayjobs.com")
    page = ADAPTERS["workday"].read_page(board, (FOLDER / "workday/nvidia.facets.json").read_bytes())

    assert (page.total, true_size(page, {}), best_facet(page, {}).name) == (2000, 2548, "jobFamilyGroup")
